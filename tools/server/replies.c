/* From an operation's reply or error to a response. */
#include "tools/server/server.h"
#include "tools/terminal.h"

#include <inttypes.h>
#include <strings.h>

static const unsigned http_statuses[] = {
    [OSF_ENOMEM] = 503,     [OSF_EARGUMENT] = 400, [OSF_ENOTFOUND] = 404, [OSF_EACTION] = 409, [OSF_EINPUT] = 422,
    [OSF_EFORBIDDEN] = 403, [OSF_ESTATE] = 409,    [OSF_ECONFLICT] = 409, [OSF_ECONFIG] = 500, [OSF_EDEFINITION] = 500,
    [OSF_EHANDLER] = 500,   [OSF_ELIMIT] = 422,    [OSF_ESTORE] = 500,    [OSF_EBUSY] = 503,   [OSF_EUNKNOWN] = 500,
};

static const struct {
    unsigned http_status;
    const char *code;
} refusals[] = {
    {401, "unauthenticated"}, {405, "method-not-allowed"}, {412, "conflict"},          {413, "limit-exceeded"},
    {415, "bad-media-type"},  {421, "wrong-host"},         {429, "too-many-attempts"}, {503, "unavailable"},
};

/* Types that no browser runs as a page, script or style. Any other attachment goes out as plain bytes. */
static const char *const inert_types[] = {"application/pdf", "image/gif", "image/jpeg", "image/png", "image/webp"};

static const char page_policy[] = "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; "
                                  "frame-ancestors 'none'";
static const char data_policy[] = "default-src 'none'; frame-ancestors 'none'; sandbox";

osf_status osv_refuse(osv_exchange *exchange, osf_error **err, unsigned http_status, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *message = osf_arena_vformat(exchange->arena, format, arguments);
    va_end(arguments);
    if (!message)
        return OSF_ENOMEM;
    exchange->http_status = http_status;
    for (size_t i = 0; i < OSF_COUNT(refusals); i++)
        if (refusals[i].http_status == http_status)
            exchange->code = refusals[i].code;
    return osf_fail(err, OSF_EARGUMENT, "%s", message);
}

osf_status osv_add_header(osv_exchange *exchange, const char *name, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *value = osf_arena_vformat(exchange->arena, format, arguments);
    va_end(arguments);
    if (!value || (!exchange->headers && !(exchange->headers = osf_list_new(exchange->arena))))
        return OSF_ENOMEM;
    OSF_TRY(osf_list_add(exchange->headers, osf_text(name)));
    return osf_list_add(exchange->headers, osf_text(value));
}

osf_status osv_set_content(osv_exchange *exchange, const char *type, const char *text)
{
    exchange->content_type = type;
    exchange->content = (osf_span){text, text ? strlen(text) : 0};
    return text ? OSF_OK : OSF_ENOMEM;
}

static osf_status add_location(osv_exchange *exchange)
{
    osf_buffer url = {.arena = exchange->arena};
    const char *rest = exchange->route->created;

    for (const char *brace; (brace = strchr(rest, '{')); rest = strchr(brace, '}') + 1) {
        const char *name = osf_arena_copy(exchange->arena, brace + 1, strcspn(brace + 1, "}"));
        if (!name)
            return OSF_ENOMEM;
        osf_value value = osf_map_get(osf_map_has(exchange->reply, name) ? exchange->reply : exchange->members, name);
        osf_buffer_append(&url, rest, (size_t)(brace - rest));
        if (value.type == OSF_TEXT)
            osv_encode(&url, value.as.text.data);
        else
            osf_buffer_format(&url, "%" PRId64, value.as.integer);
    }
    return osf_buffer_finish(&url) ? osv_add_header(exchange, "Location", "/api%s%s", url.data, rest) : OSF_ENOMEM;
}

static osf_status present_file(osv_exchange *exchange)
{
    const char *name = osf_value_text(osf_map_get(exchange->reply, "name"));
    const char *type = osf_value_text(osf_map_get(exchange->reply, "type"));
    osf_buffer encoded = {.arena = exchange->arena};

    exchange->content = osf_map_get(exchange->reply, "content").as.bytes;
    exchange->content_type = "application/octet-stream";
    for (size_t i = 0; type && i < OSF_COUNT(inert_types); i++)
        if (strcasecmp(type, inert_types[i]) == 0)
            exchange->content_type = inert_types[i];
    osv_encode(&encoded, name && *name ? name : "attachment");
    if (!osf_buffer_finish(&encoded))
        return OSF_ENOMEM;
    return osv_add_header(exchange, "Content-Disposition", "attachment; filename*=UTF-8''%s", encoded.data);
}

osf_status osv_present_reply(osv_exchange *exchange)
{
    int64_t revision = osf_value_int(osf_map_get(exchange->reply, "revision"), 0);
    const char *accepted = osv_header(exchange, MHD_HTTP_HEADER_ACCEPT);

    if (exchange->route->downloads && !(accepted && strcasecmp(accepted, "application/json") == 0))
        return present_file(exchange);
    if (revision)
        OSF_TRY(osv_add_header(exchange, "ETag", "\"%" PRId64 "\"", revision));
    if (exchange->route->created)
        OSF_TRY(add_location(exchange));
    return osv_set_content(exchange, "application/json",
                           osf_value_to_json(exchange->arena, osf_map_value(exchange->reply)));
}

static unsigned status_of_failure(const osv_exchange *exchange)
{
    const osf_operation *operation = exchange->route ? exchange->route->operation : NULL;

    if (exchange->status == OSF_ECONFLICT && osv_header(exchange, MHD_HTTP_HEADER_IF_MATCH))
        return 412;
    /* The fault is the client's where the definition came with the request. */
    if (exchange->status == OSF_EDEFINITION && operation && osf_operation_parameter(operation, "source"))
        return 422;
    return http_statuses[exchange->status];
}

static void put_member(osf_buffer *json, const char *lead, osf_value value)
{
    const char *text = osf_value_to_json(json->arena, value);

    osf_buffer_text(json, lead);
    osf_buffer_text(json, text ? text : "null");
}

static void put_cause(osf_buffer *json, const osf_error *error)
{
    const osf_field_error *complaint;

    put_member(json, ",\"detail\":", osf_text(osf_error_message(error)));
    if (osf_error_line(error) > 0)
        put_member(json, ",\"line\":", osf_int(osf_error_line(error)));
    osf_buffer_text(json, ",\"fields\":[");
    for (size_t i = 0; (complaint = osf_error_field(error, i)); i++) {
        put_member(json, i > 0 ? ",{\"field\":" : "{\"field\":", osf_text(complaint->field));
        put_member(json, ",\"message\":", osf_text(complaint->message));
        osf_buffer_text(json, "}");
    }
    osf_buffer_text(json, "]}");
}

/* osf_operation_run_as() logs the faults that a user meets, and leaves out what is not for them. */
static bool is_made_discreet(const osv_exchange *exchange)
{
    return exchange->route && !exchange->route->own && exchange->caller.name && exchange->caller.role == OSF_AS_USER;
}

/* RFC 9457. The cause of the server's own fault can name files and hosts, so only administrators get it. */
static osf_status present_problem(osv_exchange *exchange)
{
    osf_buffer json = {.arena = exchange->arena};
    unsigned status = exchange->http_status ? exchange->http_status : status_of_failure(exchange);
    const char *code = exchange->http_status ? exchange->code : osf_status_name(exchange->status);
    bool is_fault = status >= 500 && !exchange->http_status && !is_made_discreet(exchange);

    exchange->http_status = status;
    if (!exchange->error)
        osf_fail(&exchange->error, exchange->status, "%s", code);
    if (is_fault)
        osp_print_line(stderr, "osflow: %s %.200s: %s", exchange->method, exchange->url,
                       osf_error_message(exchange->error));
    osf_buffer_format(&json, "{\"title\":\"%s\",\"status\":%u,\"code\":\"%s\"", MHD_get_reason_phrase_for(status),
                      status, code);
    if (is_fault && exchange->caller.role == OSF_AS_USER)
        osf_buffer_text(&json, ",\"detail\":\"the server's log has the cause\",\"fields\":[]}");
    else
        put_cause(&json, exchange->error);
    if (status == 401)
        OSF_TRY(osv_add_header(exchange, "WWW-Authenticate", "Bearer"));
    if (status == 503)
        OSF_TRY(osv_add_header(exchange, "Retry-After", "1"));
    return osv_set_content(exchange, "application/problem+json", osf_buffer_finish(&json));
}

static bool add_headers(const osv_exchange *exchange, struct MHD_Response *response)
{
    const osv_server *server = exchange->server;
    bool is_page = !exchange->route && exchange->status == OSF_OK;
    const char *const usual[][2] = {
        {"Content-Type", exchange->content_type},
        {"Content-Security-Policy", is_page ? page_policy : data_policy},
        {"X-Content-Type-Options", "nosniff"},
        {"Cache-Control", is_page ? "no-cache" : "no-store"},
        {"Referrer-Policy", is_page ? "same-origin" : NULL},
        {"Connection", server->stopping ? "close" : NULL},
    };
    bool added = true;

    for (size_t i = 0; i < OSF_COUNT(usual); i++)
        added = added && (!usual[i][1] || MHD_add_response_header(response, usual[i][0], usual[i][1]) == MHD_YES);
    for (size_t i = 0; i + 1 < osf_list_count(exchange->headers); i += 2)
        added = added && MHD_add_response_header(response, osf_list_get(exchange->headers, i).as.text.data,
                                                 osf_list_get(exchange->headers, i + 1).as.text.data) == MHD_YES;
    return added;
}

enum MHD_Result osv_send(osv_exchange *exchange)
{
    if (exchange->status != OSF_OK && present_problem(exchange) != OSF_OK)
        return MHD_NO;
    if (!exchange->http_status)
        exchange->http_status = exchange->route && exchange->route->created ? 201 : 200;

    /* The content lasts until osv_complete(). */
    struct MHD_Response *response =
        MHD_create_response_from_buffer(exchange->content.size, (void *)exchange->content.data, MHD_RESPMEM_PERSISTENT);
    if (!response)
        return MHD_NO;

    enum MHD_Result result = add_headers(exchange, response)
                                 ? MHD_queue_response(exchange->connection, exchange->http_status, response)
                                 : MHD_NO;
    MHD_destroy_response(response);
    return result;
}
