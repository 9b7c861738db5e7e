/* The parameters that operations share, and the check of a request against its operation. */
#include "lib/basics/arena.h"
#include "lib/basics/error.h"
#include "lib/basics/text.h"
#include "lib/basics/timestamp.h"
#include "lib/basics/value.h"
#include "lib/operations/operation.h"

#include <inttypes.h>
#include <stdio.h>

const osf_parameter osf_id_parameter = {
    .name = "id", .summary = "the instance", .type = OSF_PARAMETER_INTEGER, .required = true, .positional = true};
const osf_parameter osf_workflow_parameter = {
    .name = "workflow", .summary = "the workflow's name", .required = true, .positional = true};
const osf_parameter osf_as_parameter = {.name = "as", .summary = "the caller; without one, the application itself"};
const osf_parameter osf_groups_parameter = {
    .name = "groups", .summary = "the caller's groups", .type = OSF_PARAMETER_TEXTS};
const osf_parameter osf_inputs_parameter = {
    .name = "inputs", .summary = "values for conditions, validators and functions", .type = OSF_PARAMETER_OBJECT};
const osf_parameter osf_comment_parameter = {.name = "comment", .summary = "a note for the history"};
const osf_parameter osf_idempotency_key_parameter = {.name = "idempotency-key",
                                                     .summary = "a repeat with the same key returns the first result"};
const osf_parameter osf_revision_parameter = {.name = "revision",
                                              .summary = "refuse unless the instance is still at this revision",
                                              .type = OSF_PARAMETER_INTEGER,
                                              .least = 1,
                                              .most = INT64_MAX};
const osf_parameter osf_business_key_parameter = {.name = "business-key",
                                                  .summary = "the application's own key for the instance"};

osf_time osf_request_time(const osf_request *request, const char *name)
{
    const char *text = osf_request_text(request, name);
    osf_time time;

    return text && osf_timestamp_read(text, &time) ? time : 0;
}

osf_status osf_refuse_choice(osf_error **err, const char *what, const char *name, const char *const *choices)
{
    osf_arena scratch;

    osf_arena_init(&scratch, NULL, 0);

    const char *advice = osf_text_advice(&scratch, name, choices);
    osf_status status = advice ? osf_fail(err, OSF_EARGUMENT, "%s \"%.200s\"%s", what, name, advice) : OSF_ENOMEM;
    osf_arena_release(&scratch);
    return status;
}

static bool is_list_of_text(osf_value value)
{
    for (size_t i = 0; value.type == OSF_LIST && i < osf_list_count(value.as.list); i++)
        if (!osf_value_is_string(osf_list_get(value.as.list, i)))
            return false;
    return value.type == OSF_LIST;
}

/* What `value` should be instead; NULL if it is of that type. */
static const char *wanted_type(osf_parameter_type type, osf_value value)
{
    osf_time time;

    switch (type) {
    case OSF_PARAMETER_TEXT:
        return osf_value_is_string(value) ? NULL : "text";
    case OSF_PARAMETER_INTEGER:
        return value.type == OSF_INT ? NULL : "an integer";
    case OSF_PARAMETER_ID_OR_NAME:
        return value.type == OSF_INT || osf_value_is_string(value) ? NULL : "an integer or text";
    case OSF_PARAMETER_BOOLEAN:
        return value.type == OSF_BOOL ? NULL : "true or false";
    case OSF_PARAMETER_TIME:
        return osf_value_is_string(value) && osf_timestamp_read(value.as.text.data, &time)
                   ? NULL
                   : "a time such as 2027-01-04 or 2027-01-04T09:30+08:00";
    case OSF_PARAMETER_TEXTS:
        return is_list_of_text(value) ? NULL : "a list of text";
    case OSF_PARAMETER_BYTES:
        return value.type == OSF_BYTES || value.type == OSF_TEXT ? NULL : "bytes or text";
    case OSF_PARAMETER_OBJECT:
        return value.type == OSF_MAP ? NULL : "an object";
    }
    return NULL;
}

static osf_status check_choice(const osf_parameter *parameter, const char *text, osf_error **err)
{
    char what[128];

    for (const char *const *choice = parameter->choices; *choice; choice++)
        if (osf_text_equal(*choice, text))
            return OSF_OK;
    snprintf(what, sizeof what, "\"%s\" cannot be", parameter->name);
    return osf_refuse_choice(err, what, text, parameter->choices);
}

static osf_status check_member(const osf_parameter *parameter, osf_value value, osf_error **err)
{
    const char *wanted = wanted_type(parameter->type, value);

    if (value.type == OSF_TEXT && !osf_value_is_string(value))
        return osf_fail(err, OSF_EARGUMENT, "\"%s\" must not hold U+0000", parameter->name);
    if (wanted && value.type == OSF_TEXT)
        return osf_fail(err, OSF_EARGUMENT, "\"%s\" must be %s, not the text \"%.200s\"", parameter->name, wanted,
                        value.as.text.data);
    if (wanted)
        return osf_fail(err, OSF_EARGUMENT, "\"%s\" must be %s", parameter->name, wanted);
    if (value.type == OSF_INT && (parameter->least || parameter->most)) {
        bool small = value.as.integer < parameter->least;
        if (small || value.as.integer > parameter->most)
            return osf_fail(err, OSF_EARGUMENT, "\"%s\" must be at %s %" PRId64, parameter->name,
                            small ? "least" : "most", small ? parameter->least : parameter->most);
    }
    return value.type == OSF_TEXT && parameter->choices ? check_choice(parameter, value.as.text.data, err) : OSF_OK;
}

static osf_status refuse_member(const osf_operation *operation, const char *name, osf_error **err)
{
    const char *names[64] = {NULL};
    char what[128];

    for (size_t i = 0; i < OSF_COUNT(names) - 1 && operation->parameters[i]; i++)
        names[i] = operation->parameters[i]->name;
    snprintf(what, sizeof what, "%s has no member", operation->name);
    return osf_refuse_choice(err, what, name, names);
}

static osf_status check_members(const osf_operation *operation, const osf_map *members, osf_error **err)
{
    for (size_t i = 0; i < osf_map_count(members); i++) {
        const osf_parameter *parameter = osf_operation_parameter(operation, osf_map_key_at(members, i));
        osf_value value = osf_map_value_at(members, i);
        if (!parameter)
            return refuse_member(operation, osf_map_key_at(members, i), err);
        if (value.type != OSF_NULL)
            OSF_TRY(check_member(parameter, value, err));
    }
    for (const osf_parameter *const *parameter = operation->parameters; *parameter; parameter++)
        if ((*parameter)->required && osf_map_get(members, (*parameter)->name).type == OSF_NULL)
            return osf_fail(err, OSF_EARGUMENT, "\"%s\" is missing: %s", (*parameter)->name, (*parameter)->summary);
    return OSF_OK;
}

osf_status osf_operation_check(const osf_operation *operation, const osf_map *members, osf_error **err)
{
    osf_error_begin(err);
    if (!operation)
        return osf_fail(err, OSF_EARGUMENT, "the operation is NULL");
    return osf_error_end(err, check_members(operation, members, err));
}
