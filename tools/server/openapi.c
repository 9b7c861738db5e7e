/* The routes as an OpenAPI 3.0 document. Its fixed parts are written here with ' for ". */
#include "tools/server/server.h"

#include <inttypes.h>

static const char components[] =
    "'security':[{'token':[]},{'session':[],'csrf':[]}],'components':{"
    "'securitySchemes':{'token':{'type':'http','scheme':'bearer'},"
    "'session':{'type':'apiKey','in':'cookie','name':'osflow-session',"
    "'description':'Set by sign-in. Over HTTPS its name is __Host-osflow-session.'},"
    "'csrf':{'type':'apiKey','in':'header','name':'X-CSRF-Token','description':'The csrf of the session.'}},"
    "'responses':{'Problem':{'description':'Refused or failed',"
    "'content':{'application/problem+json':{'schema':{'$ref':'#/components/schemas/Problem'}}}}},"
    "'schemas':{'Problem':{'type':'object','required':['title','status','code','detail','fields'],'properties':{"
    "'title':{'type':'string'},'status':{'type':'integer'},'code':{'type':'string'},'detail':{'type':'string'},"
    "'line':{'type':'integer'},'fields':{'type':'array','items':{'type':'object','required':['field','message'],"
    "'properties':{'field':{'type':'string','nullable':true},'message':{'type':'string'}}}}}}}}";

static const char raw_bytes[] = "'content':{'application/octet-stream':{'schema':{'type':'string','format':'binary'}}}";

static const char *const types[] = {
    [OSF_PARAMETER_TEXT] = "'type':'string'",
    [OSF_PARAMETER_INTEGER] = "'type':'integer','format':'int64'",
    [OSF_PARAMETER_ID_OR_NAME] = "'oneOf':[{'type':'integer'},{'type':'string'}]",
    [OSF_PARAMETER_BOOLEAN] = "'type':'boolean'",
    [OSF_PARAMETER_TIME] = "'type':'string','example':'2027-01-04T09:30:00+08:00'",
    [OSF_PARAMETER_TEXTS] = "'type':'array','items':{'type':'string'}",
    [OSF_PARAMETER_OBJECT] = "'type':'object','additionalProperties':true",
    [OSF_PARAMETER_BYTES] = "'oneOf':[{'type':'string'},{'type':'object','additionalProperties':true}]",
};

static void put(osf_buffer *json, const char *fixed)
{
    for (; *fixed; fixed++)
        osf_buffer_append(json, *fixed == '\'' ? "\"" : fixed, 1);
}

static void put_text(osf_buffer *json, const char *lead, const char *text)
{
    const char *quoted = osf_value_to_json(json->arena, osf_text(text));

    put(json, lead);
    json->failed |= !quoted;
    osf_buffer_text(json, quoted ? quoted : "");
}

/* A comma, unless an object or a list has just begun. */
static void separate(osf_buffer *json)
{
    if (!json->failed && !strchr("{[", json->data[json->size - 1]))
        put(json, ",");
}

static void put_schema(osf_buffer *json, const osf_parameter *parameter)
{
    put(json, "{");
    put(json, types[parameter->type]);
    put_text(json, ",'description':", parameter->summary);
    if (parameter->type == OSF_PARAMETER_INTEGER && (parameter->least || parameter->most))
        osf_buffer_format(json, ",\"minimum\":%" PRId64, parameter->least);
    if (parameter->type == OSF_PARAMETER_INTEGER && parameter->most && parameter->most < INT64_MAX)
        osf_buffer_format(json, ",\"maximum\":%" PRId64, parameter->most);
    if (parameter->type == OSF_PARAMETER_TEXT && parameter->choices) {
        for (size_t i = 0; parameter->choices[i]; i++)
            put_text(json, i ? "," : ",'enum':[", parameter->choices[i]);
        put(json, "]");
    }
    put(json, "}");
}

typedef enum place { IN_PATH, IN_QUERY, IN_BODY, ELSEWHERE } place;

static place place_of(const osv_route *route, const osf_parameter *parameter)
{
    for (size_t i = 0; i < route->path.count; i++)
        if (route->captures[i] == parameter)
            return IN_PATH;
    if (parameter == route->upload || strcmp(parameter->name, "idempotency-key") == 0)
        return ELSEWHERE;
    return route->has_body ? IN_BODY : IN_QUERY;
}

static void put_header(osf_buffer *json, const osv_route *route, const char *header, const char *member)
{
    const osf_parameter *parameter = osf_operation_parameter(route->operation, member);

    if (!parameter)
        return;
    separate(json);
    put_text(json, "{'in':'header','schema':{'type':'string'},'name':", header);
    put_text(json, ",'description':", parameter->summary);
    put(json, "}");
}

static void put_parameters(osf_buffer *json, const osv_route *route)
{
    put(json, ",'parameters':[");
    for (const osf_parameter *const *at = route->operation->parameters; *at; at++) {
        place where = place_of(route, *at);
        bool is_json = (*at)->type == OSF_PARAMETER_OBJECT;
        if (where != IN_PATH && where != IN_QUERY)
            continue;
        separate(json);
        put_text(json, where == IN_PATH ? "{'in':'path','name':" : "{'in':'query','name':", (*at)->name);
        put(json, where == IN_PATH || (*at)->required ? ",'required':true" : "");
        put(json, is_json ? ",'content':{'application/json':{'schema':" : ",'schema':");
        put_schema(json, *at);
        put(json, is_json ? "}}}" : "}");
    }
    put_header(json, route, "Idempotency-Key", "idempotency-key");
    put_header(json, route, "If-Match", "revision");
    put(json, "]");
}

static void put_body(osf_buffer *json, const osv_route *route)
{
    const osf_parameter *const *parameters = route->operation->parameters;
    size_t required = 0;

    put(json, ",'requestBody':{'content':{'application/json':{'schema':{'type':'object',"
              "'additionalProperties':false,'properties':{");
    for (const osf_parameter *const *at = parameters; *at; at++) {
        if (place_of(route, *at) == IN_BODY) {
            separate(json);
            put_text(json, "", (*at)->name);
            put(json, ":");
            put_schema(json, *at);
        }
    }
    put(json, "}");
    for (const osf_parameter *const *at = parameters; *at; at++)
        if (place_of(route, *at) == IN_BODY && (*at)->required)
            put_text(json, required++ ? "," : ",'required':[", (*at)->name);
    put(json, required ? "]}}},'required':true}" : "}}}}");
}

/* These read a part of an operation's `result`, and move *words past it. */
static void put_members(osf_buffer *json, const char **words, bool is_reply);

static osf_span take_word(const char **words)
{
    osf_span word = {*words, strspn(*words, "abcdefghijklmnopqrstuvwxyz0123456789-")};

    *words += word.size;
    return word;
}

static const char *type_called(osf_span word)
{
    static const char *const known[][2] = {
        {"integer", "'type':'integer','format':'int64'"},
        {"boolean", "'type':'boolean'"},
        {"time", "'type':'string','format':'date-time'"},
        {"id-or-name", "'oneOf':[{'type':'integer','nullable':true},{'type':'string'}]"},
        {"map", "'type':'object','additionalProperties':true"},
        {"any", "'description':'Any value'"},
    };

    for (size_t i = 0; i < OSF_COUNT(known); i++)
        if (strlen(known[i][0]) == word.size && strncmp(known[i][0], word.data, word.size) == 0)
            return known[i][1];
    return "'type':'string'";
}

static void put_type(osf_buffer *json, const char **words)
{
    char opening = **words;

    if (opening != '[' && opening != '{') {
        put(json, type_called(take_word(words)));
        return;
    }
    ++*words;
    if (opening == '{') {
        put_members(json, words, false);
    } else {
        put(json, "'type':'array','items':{");
        put_type(json, words);
        put(json, "}");
    }
    *words += **words != '\0';
}

static void put_members(osf_buffer *json, const char **words, bool is_reply)
{
    osf_buffer required = {.arena = json->arena};

    put(json, is_reply ? "'type':'object','properties':{'ok':{'type':'boolean'}" : "'type':'object','properties':{");
    put(&required, is_reply ? ",'ok'" : "");
    for (osf_span name; (name = take_word(words)).size > 0; *words += strspn(*words, "?, ")) {
        separate(json);
        osf_buffer_format(json, "\"%.*s\":{", (int)name.size, name.data);
        *words += strspn(*words, ": ");
        put_type(json, words);
        put(json, **words == '?' ? ",'nullable':true}" : "}");
        if (**words != '?')
            osf_buffer_format(&required, ",\"%.*s\"", (int)name.size, name.data);
    }
    put(json, "}");
    json->failed |= !osf_buffer_finish(&required);
    if (!json->failed && required.size > 0)
        osf_buffer_format(json, ",\"required\":[%s]", required.data + 1);
}

static void put_responses(osf_buffer *json, const osv_route *route)
{
    const char *result = route->operation->result ? route->operation->result : "";

    put(json, ",'responses':{'default':{'$ref':'#/components/responses/Problem'},");
    put(json, route->created ? "'201':{'headers':{'Location':{'schema':{'type':'string'}}}," : "'200':{");
    put_text(json, "'description':", route->downloads ? "The bytes" : "Done");
    put(json, ",");
    if (route->downloads) {
        put(json, raw_bytes);
    } else {
        put(json, "'content':{'application/json':{'schema':{");
        put_members(json, &result, true);
        put(json, "}}}");
    }
    put(json, "}}");
}

static void put_operation(osf_buffer *json, const osv_route *route)
{
    static const char *const callers[] = {[OSF_ACCESS_ADMINISTRATOR] = "administrator",
                                          [OSF_ACCESS_PARTICIPANT] = "participant",
                                          [OSF_ACCESS_USER] = "user"};
    bool is_public = route->own && route->own->is_public;

    separate(json);
    put(json, "'");
    for (const char *letter = route->method; *letter; letter++)
        osf_buffer_format(json, "%c", *letter - 'A' + 'a');
    put_text(json, "':{'operationId':", route->operation->name);
    put_text(json, ",'summary':", route->operation->summary);
    put_text(json, ",'tags':[", route->path.segments[0]);
    put_text(json, "],'x-access':", is_public ? "anybody" : callers[route->operation->access]);
    put(json, is_public ? ",'security':[]" : "");
    put_parameters(json, route);
    if (route->has_body)
        put_body(json, route);
    if (route->upload) {
        put(json, ",'requestBody':{'required':true,");
        put(json, raw_bytes);
        put(json, "}");
    }
    put_responses(json, route);
    put(json, "}");
}

static void put_path(osf_buffer *json, const osv_server *server, const char *pattern)
{
    separate(json);
    osf_buffer_format(json, "\"/api%s\":{", pattern);
    for (size_t i = 0; i < server->route_count; i++)
        if (strcmp(server->routes[i].pattern, pattern) == 0)
            put_operation(json, &server->routes[i]);
    put(json, "}");
}

osf_status osv_describe(osv_server *server, osf_arena *arena)
{
    osf_buffer json = {.arena = arena};
    osf_map *done = osf_map_new(arena);

    put_text(&json, "{'openapi':'3.0.3','info':{'title':'osflow','version':", osf_version());
    put(&json, "},'paths':{");
    for (size_t i = 0; i < server->route_count; i++) {
        if (!osf_map_has(done, server->routes[i].pattern))
            put_path(&json, server, server->routes[i].pattern);
        OSF_TRY(osf_map_set(done, server->routes[i].pattern, osf_null()));
    }
    put(&json, "},");
    put(&json, components);
    put(&json, "}");
    return (server->openapi = osf_buffer_finish(&json)) ? OSF_OK : OSF_ENOMEM;
}
