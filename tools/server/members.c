/* From a request to the members of its operation. Types and ranges are left to osf_operation_check(). */
#include "tools/server/server.h"

#include <errno.h>
#include <stdlib.h>
#include <strings.h>

/* An integer if it is written as one would be, so that an action called 007 stays a name. */
static osf_value integer_or_text(const char *text)
{
    const char *digits = text + (*text == '-');

    if (!*digits || digits[strspn(digits, "0123456789")] || (*digits == '0' && text[1]))
        return osf_text(text);
    errno = 0;

    long long number = strtoll(text, NULL, 10);
    return errno ? osf_text(text) : osf_int(number);
}

static osf_status set_once(osv_exchange *exchange, const char *name, osf_value value, osf_error **err)
{
    if (osf_map_get(exchange->members, name).type != OSF_NULL)
        return osf_fail(err, OSF_EARGUMENT, "\"%.200s\" is given twice", name);
    return osf_map_set(exchange->members, name, value);
}

static osf_status add_item(osv_exchange *exchange, const char *name, const char *text, osf_error **err)
{
    if (osf_map_get(exchange->members, name).type != OSF_LIST)
        OSF_TRY(set_once(exchange, name, osf_list_value(osf_list_new(exchange->arena)), err));
    return osf_list_add(osf_map_get(exchange->members, name).as.list, osf_text(text));
}

static osf_status take_text(osv_exchange *exchange, const char *name, const char *text, osf_error **err)
{
    const osf_parameter *parameter = osf_operation_parameter(exchange->route->operation, name);
    osf_parameter_type type = parameter ? parameter->type : OSF_PARAMETER_TEXT;
    osf_value value = osf_text(text);

    if (type == OSF_PARAMETER_TEXTS)
        return add_item(exchange, name, text, err);
    if (type == OSF_PARAMETER_INTEGER || type == OSF_PARAMETER_ID_OR_NAME)
        value = integer_or_text(text);
    else if (type == OSF_PARAMETER_BOOLEAN && (!*text || !strcasecmp(text, "true") || !strcasecmp(text, "false")))
        value = osf_bool(strcasecmp(text, "false") != 0);
    else if (type == OSF_PARAMETER_OBJECT)
        OSF_TRY(osf_value_from_json(exchange->arena, text, strlen(text), &value, err));
    return set_once(exchange, name, value, err);
}

static osf_status take_argument(osv_exchange *exchange, const char *name, const char *text, osf_error **err)
{
    /* Logs keep URLs, and so would keep a password. */
    if (exchange->route->has_body)
        return osf_fail(err, OSF_EARGUMENT, "%s takes its members in a JSON body, not in the query", exchange->method);
    OSF_TRY(osv_decode(exchange->arena, name, strlen(name), &name, err));
    OSF_TRY(osv_decode(exchange->arena, text, strlen(text), &text, err));
    return take_text(exchange, name, text, err);
}

typedef struct query_walk {
    osv_exchange *exchange;
    osf_error **err;
    osf_status status;
} query_walk;

static enum MHD_Result visit_argument(void *data, enum MHD_ValueKind kind, const char *name, const char *text)
{
    query_walk *walk = data;

    if (*name)
        walk->status = take_argument(walk->exchange, name, text ? text : "", walk->err);
    return walk->status == OSF_OK ? MHD_YES : MHD_NO;
}

static bool has_type(const char *header, const char *type)
{
    return header && strcspn(header, "; ") == strlen(type) && strncasecmp(header, type, strlen(type)) == 0;
}

/* A file that happens to be JSON has its name in the query. */
bool osv_has_raw_body(const osv_exchange *exchange)
{
    return exchange->route->upload &&
           (!has_type(osv_header(exchange, MHD_HTTP_HEADER_CONTENT_TYPE), "application/json") ||
            MHD_get_connection_values(exchange->connection, MHD_GET_ARGUMENT_KIND, NULL, NULL) > 0);
}

static osf_status take_upload(osv_exchange *exchange, const char *type, osf_error **err)
{
    const char *bytes = osf_buffer_finish(&exchange->body);

    if (has_type(type, "multipart/form-data"))
        return osv_refuse(exchange, err, 415, "the body must be the file itself, not a form");
    /* That is what curl claims unless it is told otherwise. */
    if (has_type(type, "application/x-www-form-urlencoded"))
        type = NULL;
    if (type && osf_operation_parameter(exchange->route->operation, "type") && !osv_member(exchange, "type"))
        OSF_TRY(osf_map_set(exchange->members, "type", osf_text(type)));
    return bytes ? set_once(exchange, exchange->route->upload->name, osf_bytes(bytes, exchange->body.size), err)
                 : OSF_ENOMEM;
}

static osf_status read_json(osv_exchange *exchange, const char *type, osf_error **err)
{
    static const char mark[] = "\xEF\xBB\xBF";
    const osf_buffer *json = &exchange->body;
    size_t skipped = json->size >= strlen(mark) && memcmp(json->data, mark, strlen(mark)) == 0 ? strlen(mark) : 0;
    osf_value body;

    if (!exchange->route->has_body && !exchange->route->upload)
        return osf_fail(err, OSF_EARGUMENT, "%s takes its members in the query, not in a body", exchange->method);
    if (!has_type(type, "application/json"))
        return osv_refuse(exchange, err, 415, "the body must have Content-Type: application/json");
    OSF_TRY(osf_value_from_json(exchange->arena, json->data + skipped, json->size - skipped, &body, err));
    if (body.type != OSF_MAP)
        return osf_fail(err, OSF_EARGUMENT, "the body must be a JSON object");
    exchange->members = body.as.map;
    return OSF_OK;
}

/* *text is NULL without the header, and otherwise its value without quotes around it. */
static osf_status read_quoted(osv_exchange *exchange, const char *header, const char **text)
{
    const char *value = *text = osv_header(exchange, header);
    size_t size = value ? strlen(value) : 0;

    if (size < 2 || value[0] != '"' || value[size - 1] != '"')
        return OSF_OK;
    return (*text = osf_arena_copy(exchange->arena, value + 1, size - 2)) ? OSF_OK : OSF_ENOMEM;
}

/* A safeguard that cannot be honoured is refused rather than ignored. */
static osf_status take_safeguards(osv_exchange *exchange, osf_error **err)
{
    const osf_operation *operation = exchange->route->operation;
    const char *key;
    const char *tag;

    OSF_TRY(read_quoted(exchange, "Idempotency-Key", &key));
    OSF_TRY(read_quoted(exchange, MHD_HTTP_HEADER_IF_MATCH, &tag));
    if (key && osf_operation_parameter(operation, "idempotency-key"))
        OSF_TRY(set_once(exchange, "idempotency-key", osf_text(key), err));
    else if (key && operation->changes && strcmp(exchange->method, "POST") == 0)
        return osf_fail(err, OSF_EARGUMENT, "%s takes no Idempotency-Key", operation->name);
    if (!tag || strcmp(tag, "*") == 0)
        return OSF_OK;
    if (!osf_operation_parameter(operation, "revision"))
        return osf_fail(err, OSF_EARGUMENT, "%s takes no If-Match", operation->name);
    if (osf_value_int(integer_or_text(tag), 0) < 1)
        return osv_refuse(exchange, err, 412, "If-Match must be one ETag of the instance, such as \"3\"");
    return set_once(exchange, "revision", integer_or_text(tag), err);
}

osf_status osv_read_members(osv_exchange *exchange, osf_error **err)
{
    const osv_route *route = exchange->route;
    const char *type = osv_header(exchange, MHD_HTTP_HEADER_CONTENT_TYPE);
    query_walk query = {exchange, err, OSF_OK};
    bool is_raw = osv_has_raw_body(exchange);

    if (exchange->body.size > 0 && !is_raw)
        OSF_TRY(read_json(exchange, type, err));
    else if (!(exchange->members = osf_map_new(exchange->arena)))
        return OSF_ENOMEM;
    for (size_t i = 0; i < route->path.count; i++)
        if (route->captures[i])
            OSF_TRY(take_text(exchange, route->captures[i]->name, exchange->path.segments[i], err));
    MHD_get_connection_values(exchange->connection, MHD_GET_ARGUMENT_KIND, visit_argument, &query);
    OSF_TRY(query.status);
    if (is_raw)
        OSF_TRY(take_upload(exchange, type, err));
    return take_safeguards(exchange, err);
}
