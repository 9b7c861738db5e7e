#include "factory/jpdl3/tasks.h"

#include "factory/jpdl3/actions.h"
#include "factory/jpdl3/flow.h"
#include "factory/jpdl3/nodes.h"
#include "lib/kernel/tasks.h"
#include "lib/kernel/variables.h"

typedef struct ending {
    osf_task_record *record;
    const jp3_task *task;
    const jp3_transition *transition; /* or NULL */
    bool is_cancelled;
} ending;

osf_status jp3_fire_task(osf_context *context, osf_task_record *record, jp3_event event)
{
    const jp3_task *task = jp3_task_of(context, record);

    if (!task || !jp3_is_heard(&task->element, event))
        return OSF_OK;

    osf_token *token = jp3_token_or_ghost(context, record->token);
    return token ? jp3_spread(context, token, &(jp3_occasion){event, &task->element, .task = record}) : OSF_ENOMEM;
}

static osf_status open_variables(osf_context *context, const jp3_task *task, osf_task_record *record)
{
    OSF_EACH (const jp3_access, access, task->accesses) {
        osf_value value = access->is_read ? osf_context_variable(context, access->name) : osf_null();
        OSF_TRY(osf_variables_set(context, &record->variables, access->mapped_name, value));
    }
    context->task = record;
    return task->controller ? osf_delegate_do(context, task->controller, OSF_ROLE_OPEN_TASK) : OSF_OK;
}

static osf_status describe(osf_context *context, const jp3_task *task, osf_task_record *record)
{
    OSF_TRY(open_variables(context, task, record));
    OSF_TRY(osf_due_work_out(context, task->due, &record->due));
    return osf_formula_text(context, task->description, &record->description);
}

static osf_status assign(osf_context *context, osf_token *token, const void *data)
{
    osf_task_record *record = (osf_task_record *)data;
    const jp3_task *task = jp3_task_of(context, record);
    const char *before = record->assignee;
    const osf_assignment *assignment = task->swimlane ? &task->swimlane->assignment : &task->assignment;

    context->task = record;

    osf_status status = task->swimlane ? osf_swimlane_apply(context, task->swimlane->name, assignment, record)
                                       : osf_assignment_apply(context, assignment, record);
    if (status != OSF_OK)
        return assignment->handler ? jp3_catch(context, token, &task->element, status) : status;
    if (!task->swimlane && !assignment->assignee && record->assignee == before)
        return OSF_OK;
    return jp3_fire_task(context, record, JP3_TASK_ASSIGN);
}

static osf_status add(osf_context *context, osf_token *token, const jp3_task *task, osf_task_record **record)
{
    osf_task_record draft = {
        .origin = task->key, .name = task->element.name, .priority = task->priority, .flags = task->flags};
    osf_task_record *in_hand = context->task;
    osf_token *in_scope = context->token;

    OSF_TRY(osf_task_add_quietly(context, token, &draft, record));
    context->task = NULL;
    context->token = token;

    osf_status status = describe(context, task, *record);
    context->task = in_hand;
    context->token = in_scope;
    OSF_TRY(status);
    return jp3_fire_task(context, *record, JP3_TASK_CREATE);
}

static osf_status add_and_assign(osf_context *context, osf_token *token, const jp3_task *task, osf_operation_fn give,
                                 osf_task_record **record)
{
    OSF_TRY(add(context, token, task, record));
    OSF_TRY(osf_schedule(context, give, token, *record));
    return osf_task_announce(context, *record);
}

osf_status jp3_create_task(osf_context *context, osf_token *token, const jp3_task *task, osf_task_record **record)
{
    return add_and_assign(context, token, task, assign, record);
}

static osf_status give_to_caller(osf_context *context, osf_token *token, const void *data)
{
    osf_task_record *record = (osf_task_record *)data;
    const jp3_task *task = jp3_task_of(context, record);

    if (task->swimlane)
        OSF_TRY(osf_swimlane_apply(context, task->swimlane->name, NULL, record));
    OSF_TRY(osf_task_assign(context, record, context->caller->name));
    return jp3_fire_task(context, record, JP3_TASK_ASSIGN);
}

static osf_status assign_start_task(osf_context *context, osf_token *token, const void *record)
{
    if (!jp3_task_of(context, record)->swimlane)
        OSF_TRY(assign(context, token, record));
    return osf_schedule(context, give_to_caller, token, record);
}

static osf_status create_start_task(osf_context *context, osf_token *root, const void *task)
{
    osf_task_record *record;

    return jp3_is_done(root) ? OSF_OK : add_and_assign(context, root, task, assign_start_task, &record);
}

osf_status jp3_create_start_task(osf_context *context, osf_token *root, const jp3_task *task)
{
    return osf_schedule(context, create_start_task, root, task);
}

static bool is_awaiting_tasks(const osf_context *context, const osf_token *token)
{
    const osf_array *tasks = &context->process->instance.tasks;

    for (uint32_t i = tasks->count; i > 0; i--) {
        const osf_task_record *record = tasks->items[i - 1];
        if (jp3_task_holds(record, token) && record->flags & JP3_TASK_SIGNALS)
            return true;
    }
    return false;
}

osf_status jp3_create_if_wanted(osf_context *context, osf_token *token, const void *data)
{
    const jp3_task *task = data;
    osf_task_record *record;
    bool is_wanted;

    OSF_TRY(osf_formula_test(context, task->condition, &is_wanted));
    return is_wanted && !jp3_is_done(token) ? jp3_create_task(context, token, task, &record) : OSF_OK;
}

static osf_status leave_unless_held(osf_context *context, osf_token *token, const void *data)
{
    const jp3_node *node = data;

    if (token->at != &node->activity || (node->mode != JP3_UNSYNCHRONIZED && is_awaiting_tasks(context, token)))
        return OSF_OK;
    return jp3_leave(context, token, NULL);
}

static osf_status execute(osf_context *context, osf_token *token, const osf_transition *arrival)
{
    const jp3_node *node = jp3_node_of(token->at);

    if (node->creates_tasks) {
        OSF_EACH (const jp3_task, task, node->tasks)
            OSF_TRY(osf_schedule(context, jp3_create_if_wanted, token, task));
    }
    if (node->mode != JP3_FIRST && node->mode != JP3_LAST && node->mode != JP3_UNSYNCHRONIZED)
        return OSF_OK;
    return osf_schedule(context, leave_unless_held, token, node);
}

const osf_behaviour jp3_task_node_behaviour = {.kind = "task-node", .execute = execute, .signal = jp3_receive};

static osf_status check_required(osf_context *context, const jp3_task *task)
{
    osf_array missing = {0};

    OSF_EACH (const jp3_access, access, task->accesses)
        if (access->is_required && osf_context_variable(context, access->mapped_name).type == OSF_NULL)
            OSF_TRY(osf_array_add(&missing, context->arena, access));
    OSF_EACH (const jp3_access, access, missing)
        osf_context_reject(context, access->mapped_name, "is required");
    return context->status;
}

/* Without a controller, all the task's own variables go to the process. */
static osf_status submit_variables(osf_context *context, const jp3_task *task, osf_task_record *record)
{
    if (!task->has_controller) {
        OSF_EACH (const osf_variable, variable, record->variables) {
            osf_value value = osf_context_variable(context, variable->name);
            OSF_TRY(osf_context_set_process_variable(context, variable->name, value));
        }
    }
    OSF_EACH (const jp3_access, access, task->accesses) {
        osf_value value = access->is_written ? osf_context_variable(context, access->mapped_name) : osf_null();
        if (value.type != OSF_NULL)
            OSF_TRY(osf_context_set_process_variable(context, access->name, value));
    }
    return task->controller ? osf_delegate_do(context, task->controller, OSF_ROLE_SUBMIT_TASK) : context->status;
}

static bool gives_signal(const osf_context *context, const osf_token *token, const ending *end)
{
    const osf_activity *home = end->task->element.activity;

    if (!(end->record->flags & JP3_TASK_SIGNALS) || !home || jp3_is_done(token))
        return false;

    jp3_mode mode = jp3_node_of(home)->mode;
    if (mode == JP3_LAST || mode == JP3_LAST_WAIT)
        return !is_awaiting_tasks(context, token);
    return mode == JP3_FIRST || mode == JP3_FIRST_WAIT;
}

static osf_status close_task(osf_context *context, osf_token *token, const void *data)
{
    const ending *end = data;

    OSF_EACH (osf_job_record, job, context->process->instance.jobs) {
        const osf_timer *timer = job->task == end->record->id
                                     ? osf_definition_part(context->process->definition, "timer", job->origin)
                                     : NULL;
        if (timer && !((const jp3_timer *)timer->data)->ends_with_task)
            job->task = 0;
    }
    if (end->is_cancelled)
        return osf_task_cancel(context, end->record);
    OSF_TRY(osf_task_end(context, end->record, end->transition ? end->transition->edge.key : NULL));
    return gives_signal(context, token, end) ? jp3_signal(context, token, end->transition) : OSF_OK;
}

/* The record is closed only after the event, whose actions read its variables. */
static osf_status finish(osf_context *context, osf_token *token, const void *data)
{
    const ending *end = data;

    if (end->record->flags & JP3_TASK_ENDED)
        return OSF_OK;
    end->record->flags |= JP3_TASK_ENDED;
    context->task = end->record;
    if (!end->is_cancelled)
        OSF_TRY(check_required(context, end->task));
    OSF_TRY(submit_variables(context, end->task, end->record));
    OSF_TRY(jp3_fire_task(context, end->record, JP3_TASK_END));
    return osf_continue(context, close_task, token, end);
}

static osf_status schedule_end(osf_context *context, osf_task_record *record, const jp3_transition *transition,
                               bool is_cancelled)
{
    static const jp3_task bare;
    const jp3_task *task = jp3_task_of(context, record);
    osf_token *token = jp3_token_or_ghost(context, record->token);
    ending *end = OSF_NEW(context->arena, ending);

    if (!token || !end)
        return OSF_ENOMEM;
    *end = (ending){record, task ? task : &bare, transition, is_cancelled};
    return osf_schedule(context, finish, token, end);
}

osf_status jp3_end_task_by(osf_context *context, osf_task_record *record, const jp3_transition *transition)
{
    return schedule_end(context, record, transition, false);
}

osf_status jp3_end_task(osf_context *context, osf_task_record *record, const char *name)
{
    const jp3_task *task = jp3_task_of(context, record);
    const jp3_transition *transition = NULL;

    if (name && (!task || !task->element.activity))
        return osf_context_fail(context, OSF_EACTION, "the task belongs to no node, so it takes no transition");
    if (name)
        OSF_TRY(jp3_choose(context, task->element.activity, name, OSF_EACTION, &transition));
    return jp3_end_task_by(context, record, transition);
}

osf_status jp3_release_tasks(osf_context *context, osf_token *token)
{
    OSF_EACH (osf_task_record, record, context->process->instance.tasks) {
        if (record->token != token->id || record->flags & JP3_TASK_ENDED)
            continue;
        if (record->flags & JP3_TASK_BLOCKS && token->at->behaviour == &jp3_task_node_behaviour)
            return osf_context_fail(context, OSF_EACTION, "\"%s\" cannot be left while its task \"%s\" is open",
                                    token->activity, record->name ? record->name : "");
        record->flags &= ~(int64_t)(JP3_TASK_SIGNALS | JP3_TASK_BLOCKS);

        const jp3_task *task = jp3_node_of(token->at)->ends_tasks ? jp3_task_of(context, record) : NULL;
        if (task && task->element.activity == token->at)
            OSF_TRY(schedule_end(context, record, NULL, true));
    }
    return OSF_OK;
}
