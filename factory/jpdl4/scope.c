/*
 * The variables and timers that last as long as an activity. A group's are held by a child token, which may fork
 * inside it; any other activity's by the token that is there.
 */
#include "factory/jpdl4/flow.h"
#include "factory/jpdl4/reader.h"
#include "lib/basics/timestamp.h"
#include "lib/behaviours/timers.h"
#include "lib/calendar/calendar.h"
#include "lib/kernel/jobs.h"
#include "lib/kernel/tasks.h"
#include "lib/kernel/variables.h"

typedef struct j4_timer {
    const osf_timer *common;
    const osf_activity *owner; /* NULL for the process */
    const char *event;
    const osf_transition *transition;
    bool is_fixed; /* at `local` by the calendar's clock */
    int64_t local;
} j4_timer;

osf_status j4_read_variables(j4_reader *reader, const osf_xml *parent)
{
    OSF_XML_EACH (element, parent, "variable") {
        J4_NEW(reader, j4_binding, variable);
        OSF_TRY(j4_read_name(reader, element, "name", &variable->name));
        OSF_TRY(j4_read_formula(reader, element, "init-expr", "init-expr-type", &variable->source.formula));
        if (element->children && variable->source.formula)
            OSF_TRY(osf_report_fault(reader->report, element->line, "<variable> takes init-expr or a value, not both"));
        else if (element->children)
            OSF_TRY(j4_read_value(reader, element, &variable->source.formula));
        OSF_TRY(osf_array_add(&reader->scope->variables, reader->arena, variable));
        reader->scope->is_needed = true;
    }
    return OSF_OK;
}

/* HH:mm dd/MM/yyyy */
static osf_status read_fixed_time(j4_reader *reader, const osf_xml *element, const char *written, j4_timer *timer)
{
    osf_span text = osf_text_trim(written);
    const char *at = text.data;
    const char *iso = "";

    if (text.size == strlen("HH:mm dd/MM/yyyy") && at[5] == ' ' && at[8] == '/' && at[11] == '/')
        iso = osf_arena_format(reader->report->arena, "%.4s-%.2s-%.2sT%.5s:00Z", at + 12, at + 9, at + 6, at);
    if (!iso)
        return OSF_ENOMEM;
    timer->is_fixed = osf_timestamp_read(iso, &timer->local);
    return timer->is_fixed
               ? OSF_OK
               : osf_report_fault(reader->report, element->line,
                                  "duedatetime must be written like \"17:30 31/12/2027\", not \"%s\"", written);
}

osf_status j4_read_timer(j4_reader *reader, const osf_xml *element, const char *event, const osf_transition *transition)
{
    const char *fixed = osf_xml_attribute_value(element, "duedatetime");
    osf_timer *common;
    J4_NEW(reader, j4_timer, timer);

    OSF_TRY(osf_timer_read(reader->reading, &j4_names, element, reader->activity, &common));
    *timer = (j4_timer){.common = common, .owner = reader->activity, .event = event, .transition = transition};
    common->name = event;
    common->data = timer;
    if (!common->due)
        OSF_TRY(fixed ? read_fixed_time(reader, element, fixed, timer)
                      : osf_report_fault(reader->report, element->line, "<%s> needs duedate or duedatetime",
                                         element->name));
    reader->scope->is_needed = true;
    return osf_array_add(&reader->scope->timers, reader->arena, timer);
}

bool j4_timer_interrupts(const osf_timer *timer)
{
    return ((const j4_timer *)timer->data)->transition != NULL;
}

osf_status j4_start_timer(osf_context *context, const osf_timer *common, const osf_token *token)
{
    const osf_calendar *calendar = context->engine->calendar;
    const j4_timer *timer = common->data;

    if (!timer->is_fixed)
        return osf_timer_start(context, common, token, NULL);

    osf_value time = osf_time_value(osf_zone_time(calendar ? calendar->zone : NULL, timer->local, context->now));
    osf_timer fixed = *common;
    fixed.due = &(osf_due){.offset = &(osf_formula){.constant = &time}};
    return osf_timer_start(context, &fixed, token, NULL);
}

static osf_status start_timers(osf_context *context, const j4_scope *scope, const osf_token *token)
{
    OSF_EACH (const j4_timer, timer, scope->timers)
        OSF_TRY(j4_start_timer(context, timer->common, token));
    return OSF_OK;
}

static osf_status initialize(osf_context *context, const j4_binding *variable)
{
    osf_value value;

    OSF_TRY(j4_evaluate(context, &variable->source, &value));
    return osf_context_set_variable(context, variable->name, value);
}

osf_status j4_open_process(osf_context *context, osf_token *token)
{
    const j4_scope *scope = &j4_process_of(context)->scope;

    OSF_EACH (const j4_binding, variable, scope->variables)
        OSF_TRY(initialize(context, variable));
    return start_timers(context, scope, token);
}

/* The token's data keeps a variable of its own, a foreach's, while one of the activity has that name. */
static osf_status set_aside(osf_context *context, osf_token *token, const char *name)
{
    osf_map *hidden = token->data.type == OSF_MAP ? token->data.as.map : osf_map_new(context->arena);
    osf_value value;

    if (!hidden)
        return OSF_ENOMEM;
    token->data = osf_map_value(hidden);
    OSF_TRY(osf_variables_get(context, &token->variables, name, &value));
    return osf_map_put(hidden, name, value);
}

/* All are worked out before any hides a variable further out. */
static osf_status declare(osf_context *context, const j4_scope *scope, osf_token *token)
{
    osf_map values = {.arena = context->arena};

    OSF_EACH (const j4_binding, variable, scope->variables) {
        osf_value value;
        OSF_TRY(j4_evaluate(context, &variable->source, &value));
        OSF_TRY(osf_map_put(&values, variable->name, value));
        if (osf_variables_have(&token->variables, variable->name))
            OSF_TRY(set_aside(context, token, variable->name));
    }
    for (size_t i = 0; i < values.count; i++)
        OSF_TRY(osf_variables_set(context, &token->variables, values.entries[i].key, values.entries[i].value));
    return OSF_OK;
}

static osf_status undeclare(osf_context *context, osf_token *token, const char *name)
{
    const osf_map *hidden = token->data.type == OSF_MAP ? token->data.as.map : NULL;

    return osf_map_has(hidden, name) ? osf_variables_set(context, &token->variables, name, osf_map_get(hidden, name))
                                     : osf_variables_remove(context, &token->variables, name);
}

osf_status j4_open_scope(osf_context *context, osf_token **token)
{
    const j4_scope *scope = &j4_node_of((*token)->at)->scope;

    if ((*token)->at->behaviour == &j4_group) {
        j4_set_wait(*token, J4_HOLDING, true);
        OSF_TRY(osf_token_branch(context, *token, NULL, token));
    } else {
        (*token)->flags |= J4_SCOPED;
    }
    context->token = *token;
    OSF_TRY(declare(context, scope, *token));
    return start_timers(context, scope, *token);
}

static osf_status discard_children(osf_context *context, osf_token *parent)
{
    osf_array children = {0};

    j4_set_wait(parent, J4_HOLDING | J4_FORKED, false);
    OSF_TRY(osf_token_children(context, parent, &children));
    return j4_discard(context, children);
}

static osf_status close_group(osf_context *context, osf_token **token, const osf_activity *group)
{
    osf_token *holder = *token;

    while (holder && !(holder->at == group && holder->flags & J4_HOLDING))
        holder = osf_token_parent(context, holder);
    if (!holder)
        return OSF_OK;
    *token = holder;
    return discard_children(context, holder);
}

osf_status j4_close_scope(osf_context *context, osf_token **at, const osf_activity *activity)
{
    const j4_scope *scope = &j4_node_of(activity)->scope;
    osf_token *token = *at;

    if (activity->behaviour == &j4_group)
        return close_group(context, at, activity);
    if (!(token->flags & J4_SCOPED))
        return OSF_OK;

    token->flags &= ~(int64_t)J4_SCOPED;
    OSF_EACH (const j4_timer, timer, scope->timers)
        osf_jobs_cancel(context, (osf_job_filter){.token = token->id, .origin = timer->common->key});
    OSF_EACH (const j4_binding, variable, scope->variables)
        OSF_TRY(undeclare(context, token, variable->name));
    token->data = osf_null();
    return OSF_OK;
}

static bool declares(const j4_scope *scope, const char *name)
{
    OSF_EACH (const j4_binding, variable, scope->variables)
        if (osf_text_equal(variable->name, name))
            return true;
    return false;
}

osf_status j4_change_scope(osf_context *context, osf_token *token, const j4_scope *old, const j4_scope *scope)
{
    j4_scope added = {0};

    OSF_EACH (const j4_binding, variable, old->variables) {
        if (declares(scope, variable->name))
            continue;
        OSF_TRY(undeclare(context, token, variable->name));
        if (token->data.type == OSF_MAP)
            osf_map_remove(token->data.as.map, variable->name);
    }
    OSF_EACH (const j4_binding, variable, scope->variables)
        if (!declares(old, variable->name))
            OSF_TRY(osf_array_add(&added.variables, context->arena, variable));
    return declare(context, &added, token);
}

osf_status j4_change_process_scope(osf_context *context, const j4_scope *old)
{
    OSF_EACH (const j4_binding, variable, j4_process_of(context)->scope.variables)
        if (!declares(old, variable->name) && !osf_context_has_variable(context, variable->name))
            OSF_TRY(initialize(context, variable));
    return OSF_OK;
}

/* Give up whatever the token waits for, and leave from where it is. */
static osf_status interrupt(osf_context *context, osf_token *token, const j4_timer *timer)
{
    while (token->flags & J4_HOLDING) {
        osf_array children = {0};
        OSF_TRY(osf_token_children(context, token, &children));
        if (children.count == 0)
            break;
        token = children.items[0];
    }

    bool has_forked = token->flags & J4_FORKED;
    osf_task_record *task = j4_task_of(context, token);
    j4_set_wait(token, J4_PAUSED | OSF_TOKEN_JOINED, false);
    osf_jobs_cancel(context, (osf_job_filter){.token = token->id, .kind = OSF_JOB_ASYNC});
    if (task)
        OSF_TRY(osf_task_cancel(context, task));
    if (!has_forked)
        return j4_fire(context, token, token->at, timer->event, timer->transition);
    OSF_TRY(discard_children(context, token));
    return j4_leave(context, token,
                    token->at->behaviour == &j4_group || !token->at->parent ? token->at : token->at->parent,
                    timer->transition);
}

osf_status j4_run_timer(osf_context *context, osf_token *token, osf_job_record *job)
{
    const osf_timer *common;

    OSF_TRY(osf_timer_of(context, job, &common));

    const j4_timer *timer = common->data;
    if (timer->transition)
        return interrupt(context, token, timer);
    OSF_TRY(osf_timer_repeat(context, common, job));
    context->task = j4_task_of(context, token);
    return j4_fire(context, token, timer->owner, timer->event, NULL);
}
