/* From a request, as JSON or as a map, to its operation, and back. */
#include "lib/basics/error.h"
#include "lib/basics/json.h"
#include "lib/basics/value.h"
#include "lib/commands/request.h"
#include "lib/operations/operation.h"

static void fill_inputs(osf_request *request)
{
    static const struct {
        const osf_parameter *parameter;
        void (*set)(osf_inputs *inputs, const char *text);
    } options[] = {
        {&osf_comment_parameter, osf_inputs_set_comment},
        {&osf_idempotency_key_parameter, osf_inputs_set_idempotency_key},
        {&osf_business_key_parameter, osf_inputs_set_business_key},
    };
    osf_value values = osf_map_get(request->members, osf_inputs_parameter.name);
    int64_t revision = osf_request_int(request, osf_revision_parameter.name, 0);

    for (size_t i = 0; values.type == OSF_MAP && i < osf_map_count(values.as.map); i++)
        osf_inputs_set(request->inputs, osf_map_key_at(values.as.map, i), osf_map_value_at(values.as.map, i));
    for (size_t i = 0; i < OSF_COUNT(options); i++) {
        const char *text = osf_request_text(request, options[i].parameter->name);
        if (text)
            options[i].set(request->inputs, text);
    }
    if (revision)
        osf_inputs_set_revision(request->inputs, revision);
}

static osf_status serve(const osf_operation *operation, osf_request *request, osf_error **err)
{
    osf_value groups = osf_map_get(request->members, osf_groups_parameter.name);

    if (!request->workflow || !request->inputs || !request->reply)
        return OSF_ENOMEM;
    for (size_t i = 0; groups.type == OSF_LIST && i < osf_list_count(groups.as.list); i++)
        osf_workflow_add_group(request->workflow, osf_value_text(osf_list_get(groups.as.list, i)));
    fill_inputs(request);
    OSF_TRY(osf_map_put(request->reply, "ok", osf_bool(true)));
    OSF_TRY(operation->run(request, err));
    if (request->reply_status != OSF_OK && operation->changes)
        return osf_fail(err, OSF_EUNKNOWN, "the change was made, but there was no memory for the reply");
    return request->reply_status;
}

static osf_workflow *make_workflow(const osf_operation *operation, osf_configuration *configuration,
                                   const osf_principal *person, const osf_map *members)
{
    osf_workflow *workflow = osf_workflow_new(
        configuration, person ? person->name : osf_value_text(osf_map_get(members, osf_as_parameter.name)));

    if (workflow && person) {
        workflow->caller.is_person = true;
        workflow->caller.is_administrator = person->role == OSF_AS_ADMINISTRATOR;
        workflow->caller.administers = operation->access == OSF_ACCESS_ADMINISTRATOR;
    }
    return workflow;
}

/* `person` is NULL for the application. */
static osf_status run(const osf_operation *operation, osf_configuration *configuration, const osf_principal *person,
                      const osf_map *members, osf_arena *arena, osf_map **reply, osf_error **err)
{
    *reply = NULL;
    OSF_TRY(osf_operation_check(operation, members, err));
    if (!configuration)
        OSF_TRY(osf_configuration_default(&configuration, err));

    osf_request request = {
        .configuration = configuration,
        .workflow = make_workflow(operation, configuration, person, members),
        .inputs = osf_inputs_new(),
        .members = members,
        .arena = arena,
        .reply = osf_map_new(arena),
    };
    osf_status status = serve(operation, &request, err);

    osf_inputs_free(request.inputs);
    osf_workflow_free(request.workflow);
    if (status == OSF_OK)
        *reply = request.reply;
    return osf_error_end(err, status);
}

osf_status osf_operation_run(const osf_operation *operation, osf_configuration *configuration, const osf_map *members,
                             osf_arena *arena, osf_map **reply, osf_error **err)
{
    return run(operation, configuration, NULL, members, arena, reply, err);
}

const char *osf_principal_role_name(osf_principal_role role)
{
    static const char *const names[] = {"user", "administrator", "application"};

    return (size_t)role < OSF_COUNT(names) ? names[role] : NULL;
}

static osf_status check_person(const osf_operation *operation, const osf_principal *person, const osf_map *members,
                               osf_error **err)
{
    static const osf_parameter *const vouched[] = {&osf_as_parameter, &osf_groups_parameter,
                                                   &osf_business_key_parameter};

    if (operation->access == OSF_ACCESS_ADMINISTRATOR && person->role != OSF_AS_ADMINISTRATOR)
        return osf_fail(err, OSF_EFORBIDDEN, "%s is for administrators", operation->name);
    /* Messages find an instance by its business key, so that of a new one is not a person's to choose. */
    for (size_t i = 0; i < OSF_COUNT(vouched); i++)
        if (osf_operation_parameter(operation, vouched[i]->name) == vouched[i] &&
            osf_map_get(members, vouched[i]->name).type != OSF_NULL &&
            (vouched[i] != &osf_business_key_parameter || operation->access != OSF_ACCESS_ADMINISTRATOR))
            return osf_fail(err, OSF_EFORBIDDEN, "only an application may send \"%s\"", vouched[i]->name);
    return OSF_OK;
}

/* Paths, hosts and SQL are for the log. */
static void make_discreet(const osf_operation *operation, osf_status status, osf_error **err)
{
    bool is_internal = status == OSF_ESTORE || status == OSF_EBUSY || status == OSF_EUNKNOWN || status == OSF_ECONFIG ||
                       status == OSF_EDEFINITION;

    if (is_internal || status == OSF_EHANDLER)
        osf_log("osflow.engine", OSF_LOG_ERROR, "%s failed: %s", operation->name, osf_error_message(*err));
    if (!is_internal) {
        osf_error_unplace(*err);
        return;
    }
    osf_error_free(*err);
    *err = NULL;
    osf_error_end(err, status);
}

osf_status osf_operation_run_as(const osf_operation *operation, osf_configuration *configuration,
                                const osf_principal *principal, const osf_map *members, osf_arena *arena,
                                osf_map **reply, osf_error **err)
{
    if (principal && principal->role == OSF_AS_APPLICATION)
        return run(operation, configuration, NULL, members, arena, reply, err);
    *reply = NULL;
    osf_error_begin(err);
    if (!operation || !principal || !principal->name || !osf_principal_role_name(principal->role))
        return osf_fail(err, OSF_EARGUMENT, "this needs an operation, and a principal with a name and a role");
    OSF_TRY(check_person(operation, principal, members, err));

    osf_status status = run(operation, configuration, principal, members, arena, reply, err);
    if (status != OSF_OK && err && principal->role == OSF_AS_USER)
        make_discreet(operation, status, err);
    return status;
}

static void write_member(osf_buffer *json, const char *lead, osf_value value)
{
    osf_buffer_text(json, lead);
    osf_json_write(json, value);
}

char *osf_error_to_json(osf_arena *arena, const osf_error *error)
{
    osf_buffer json = {.arena = arena};
    const osf_field_error *complaint;

    write_member(&json, "{\"ok\":false,\"error\":", osf_text(osf_status_name(osf_error_status(error))));
    write_member(&json, ",\"message\":", osf_text(osf_error_message(error)));
    if (osf_error_file(error))
        write_member(&json, ",\"file\":", osf_text(osf_error_file(error)));
    if (osf_error_line(error) > 0)
        write_member(&json, ",\"line\":", osf_int(osf_error_line(error)));
    for (size_t i = 0; (complaint = osf_error_field(error, i)); i++) {
        write_member(&json, i > 0 ? "},{\"field\":" : ",\"fields\":[{\"field\":", osf_text(complaint->field));
        write_member(&json, ",\"message\":", osf_text(complaint->message));
    }
    osf_buffer_text(&json, osf_error_field(error, 0) ? "}]}" : "}");
    return osf_buffer_finish(&json);
}

static osf_status refuse_operation(osf_arena *arena, const char *name, osf_error **err)
{
    size_t count = 0;

    while (osf_operation_at(count))
        count++;

    const char **names = OSF_NEW_ARRAY(arena, const char *, count + 1);
    if (!names)
        return OSF_ENOMEM;
    for (size_t i = 0; i < count; i++)
        names[i] = osf_operation_at(i)->name;
    return osf_refuse_choice(err, "there is no operation", name, names);
}

static osf_status answer(osf_configuration *configuration, osf_arena *arena, osf_span json, osf_map **reply,
                         osf_error **err)
{
    osf_value request;

    if (json.size > OSF_REQUEST_MAX)
        return osf_fail(err, OSF_ELIMIT, "the request is longer than %ld MiB", OSF_REQUEST_MAX >> 20);
    OSF_TRY(osf_json_read(arena, json, &request, err));

    osf_value name = request.type == OSF_MAP ? osf_map_get(request.as.map, "op") : osf_null();
    if (name.type != OSF_TEXT || strlen(name.as.text.data) != name.as.text.size)
        return osf_fail(err, OSF_EARGUMENT, "a request must be an object whose \"op\" names an operation");

    const osf_operation *operation = osf_operation_find(name.as.text.data);
    if (!operation)
        return refuse_operation(arena, name.as.text.data, err);
    osf_map_remove(request.as.map, "op");
    return osf_operation_run(operation, configuration, request.as.map, arena, reply, err);
}

/*
 * The reply's block is taken before the operation runs, and holds the reply of any ordinary change, so that memory
 * cannot run out between a commit and the news of it.
 */
enum { USUAL_REPLY_SIZE = 256 };

static char *hand_out(char *block, const char *json)
{
    size_t size = json ? strlen(json) + 1 : 0;

    if (!json || size > USUAL_REPLY_SIZE) {
        osf_free(block);
        block = json ? osf_result_new(size) : NULL;
    }
    return block ? memcpy(block, json, size) : NULL;
}

osf_status osf_call_sized(osf_configuration *configuration, const char *request, size_t size, char **reply)
{
    int64_t first[1024];
    osf_arena arena;
    osf_map *members = NULL;
    osf_error *error = NULL;

    if (!reply)
        return OSF_EARGUMENT;
    *reply = osf_result_new(USUAL_REPLY_SIZE);
    if (!*reply)
        return OSF_ENOMEM;
    osf_arena_init(&arena, first, sizeof first);

    osf_status status = answer(configuration, &arena, (osf_span){request, size}, &members, &error);
    status = osf_error_end(&error, status);
    *reply = hand_out(*reply, status == OSF_OK ? osf_value_to_json(&arena, osf_map_value(members))
                                               : osf_error_to_json(&arena, error));
    osf_error_free(error);
    osf_arena_release(&arena);
    return *reply ? status : OSF_ENOMEM;
}

osf_status osf_call(osf_configuration *configuration, const char *request, char **reply)
{
    return osf_call_sized(configuration, request, request ? strlen(request) : 0, reply);
}
