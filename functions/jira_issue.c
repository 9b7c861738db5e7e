#include "functions/jira.h"

#include <osflow/sys/support.h>

static const struct {
    const char *id;
    const char *name;
} events[] = {
    {"1", "issue-created"},        {"2", "issue-updated"},       {"3", "issue-assigned"},
    {"4", "issue-resolved"},       {"5", "issue-closed"},        {"6", "issue-commented"},
    {"7", "issue-reopened"},       {"8", "issue-deleted"},       {"9", "issue-moved"},
    {"10", "issue-work-logged"},   {"11", "issue-work-started"}, {"12", "issue-work-stopped"},
    {"13", "issue-generic-event"},
};

/* A null or empty value clears the field. */
static osf_status set_field(osf_context *context, const char *name, osf_value value)
{
    if (value.type == OSF_NULL || (value.type == OSF_TEXT && value.as.text.size == 0))
        return osf_context_remove_variable(context, name);
    return osf_context_set_variable(context, name, value);
}

/* A user's name may be all digits, and then arrives as a number. */
static osf_status give_step_to(osf_context *context, osf_value user)
{
    osf_map *holder = osf_map_new(osf_context_arena(context));

    OSF_TRY(osf_map_set(holder, "assignee", user));
    return osf_context_set_owner(context, osf_context_argument(context, holder, "assignee"));
}

static osf_status assign(osf_context *context, osf_value user)
{
    OSF_TRY(set_field(context, "assignee", user));
    return give_step_to(context, user);
}

osf_status osf_jira_status_function(osf_context *context, const osf_map *args, void *data)
{
    const osf_step *newest = NULL;
    const osf_step *step;
    osf_value assignee = osf_context_variable(context, "assignee");

    for (size_t i = 0; (step = osf_context_current_step(context, i)); i++)
        newest = step;
    if (newest)
        OSF_TRY(set_field(context, "status", osf_text(newest->name)));
    return assignee.type == OSF_NULL ? OSF_OK : give_step_to(context, assignee);
}

osf_status osf_jira_create_function(osf_context *context, const osf_map *args, void *data)
{
    const osf_map *inputs = osf_context_inputs(context);
    const char *caller = osf_context_caller(context);

    /* Only the application itself may report in another's name. */
    if (caller && !osf_context_has_variable(context, "reporter"))
        OSF_TRY(set_field(context, "reporter", osf_text(caller)));
    /* What an earlier function has set comes before the inputs. */
    for (size_t i = 0; i < osf_map_count(inputs); i++)
        if (osf_map_value_at(inputs, i).type != OSF_OBJECT &&
            !osf_context_has_variable(context, osf_map_key_at(inputs, i)))
            OSF_TRY(set_field(context, osf_map_key_at(inputs, i), osf_map_value_at(inputs, i)));
    return osf_jira_status_function(context, args, data);
}

osf_status osf_jira_assign_to_caller_function(osf_context *context, const osf_map *args, void *data)
{
    const char *caller = osf_context_caller(context);

    return caller ? assign(context, osf_text(caller)) : OSF_OK;
}

osf_status osf_jira_assign_to_lead_function(osf_context *context, const osf_map *args, void *data)
{
    /* While the issue is being created, its fields may still be inputs. */
    bool is_new = osf_context_entry(context)->state == OSF_CREATED && !osf_context_has_variable(context, "lead");
    osf_value lead = is_new ? osf_context_input(context, "lead") : osf_context_variable(context, "lead");

    return lead.type == OSF_NULL ? OSF_OK : assign(context, lead);
}

osf_status osf_jira_field_function(osf_context *context, const osf_map *args, void *data)
{
    const char *name = osf_context_argument(context, args, "field.name");
    const char *text = osf_context_argument(context, args, "field.value");
    osf_value value = osf_text(text);

    if (!name)
        return osf_context_fail(context, OSF_EHANDLER, "UpdateIssueFieldFunction needs <arg name=\"field.name\">");
    if (text && strcmp(text, "%%CURRENT_USER%%") == 0)
        value = osf_text(osf_context_caller(context));
    if (text && strcmp(text, "%%CURRENT_DATETIME%%") == 0)
        value = osf_time_value(osf_context_now(context));
    if (strcmp(name, "assignee") != 0)
        return set_field(context, name, value);
    /* Jira's "automatic" assignee. */
    if (text && strcmp(text, "-1") == 0)
        return osf_jira_assign_to_lead_function(context, args, data);
    return assign(context, value);
}

osf_status osf_jira_event_function(osf_context *context, const osf_map *args, void *data)
{
    const char *id = osf_context_argument(context, args, "eventTypeId");

    if (!id)
        return osf_context_fail(context, OSF_EHANDLER, "FireIssueEventFunction needs <arg name=\"eventTypeId\">");
    for (size_t i = 0; i < OSF_COUNT(events); i++)
        if (strcmp(events[i].id, id) == 0)
            return osf_context_emit(context, events[i].name);

    const char *name = osf_arena_format(osf_context_arena(context), "issue-event-%s", id);
    return name ? osf_context_emit(context, name) : OSF_ENOMEM;
}

osf_status osf_jira_bookkeeping_function(osf_context *context, const osf_map *args, void *data)
{
    return OSF_OK;
}
