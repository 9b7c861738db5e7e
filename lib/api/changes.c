/* The operations that change an instance. Each only changes the one in hand; osf_command_change() does the rest. */
#include "lib/access/access.h"
#include "lib/access/assignees.h"
#include "lib/access/form_check.h"
#include "lib/access/task_access.h"
#include "lib/basics/error.h"
#include "lib/basics/text.h"
#include "lib/commands/command.h"
#include "lib/kernel/family.h"
#include "lib/kernel/jobs.h"
#include "lib/kernel/process.h"
#include "lib/kernel/tasks.h"
#include "lib/kernel/variables.h"
#include "lib/returning/routing.h"
#include "lib/rules/form.h"
#include "lib/signing/countersign.h"
#include "lib/signing/signers.h"

#include <inttypes.h>

static const osf_language *language_of(const osf_context *context)
{
    return context->process->definition->language;
}

/* A language with steps chooses the action by its conditions, and so checks the inputs itself. */
static osf_status start(osf_context *context, const osf_command *command)
{
    const osf_definition *definition = context->process->definition;

    if (!definition->language->steps_are_tasks && (context->caller->is_person || definition->has_forms))
        OSF_TRY(osf_form_check(
            context, osf_form_of_start(definition, osf_initial_action_of(&definition->descriptor, &command->signal))));
    return osf_process_start(context, &command->signal);
}

static osf_status initialize(osf_workflow *workflow, const char *name, int action_id, const char *action,
                             const osf_inputs *inputs, osf_id *id, osf_error **err)
{
    osf_command command = {.verb = "initialize",
                           .run = start,
                           .inputs = inputs,
                           .workflow = name,
                           .signal = {.id = action_id, .name = action},
                           .has_form = true};

    if (!name)
        return osf_fail(err, OSF_EARGUMENT, "the name of the workflow is NULL");
    OSF_TRY(osf_command_change(workflow, &command, err));
    if (id)
        *id = command.id;
    return OSF_OK;
}

osf_status osf_workflow_initialize(osf_workflow *workflow, const char *name, int action_id, const osf_inputs *inputs,
                                   osf_id *id, osf_error **err)
{
    return initialize(workflow, name, action_id, NULL, inputs, id, err);
}

osf_status osf_workflow_initialize_named(osf_workflow *workflow, const char *name, const char *action,
                                         const osf_inputs *inputs, osf_id *id, osf_error **err)
{
    return initialize(workflow, name, OSF_NO_ID, action, inputs, id, err);
}

static osf_status complete_task(osf_context *context, osf_task_record *task, const osf_signal *signal)
{
    const osf_definition *definition = context->process->definition;

    if (!definition->language->steps_are_tasks && (context->caller->is_person || definition->has_forms)) {
        const osf_activity *at = task->activity ? osf_definition_activity(definition, task->activity) : NULL;
        const osf_transition *transition = osf_transition_taken(definition, at, signal->name);
        OSF_TRY(osf_form_check(context, osf_form_of_task(definition, task, transition)));
    }
    return osf_ballot_complete(context, task, signal->name);
}

/* In a language without steps, an action may also signal a wait state, or somebody else's; a person's must not. */
static OSF_OUT_OF_LINE osf_status act_by_rules(osf_context *context, const osf_signal *signal)
{
    const osf_definition *definition = context->process->definition;
    osf_action_place place = osf_action_place_find(context, signal);
    bool is_person = context->caller->is_person;

    if (is_person && place.task)
        return complete_task(context, place.task, &(osf_signal){.id = OSF_NO_ID, .name = place.transition->name});
    if (is_person && !(place.transition && osf_waits_for_initiator(context, place.token)))
        return osf_context_fail(context, place.transition ? OSF_EFORBIDDEN : OSF_EACTION,
                                "%s has no task in instance %" PRId64 " with that action", context->caller->name,
                                osf_context_entry(context)->id);
    OSF_TRY(osf_form_check(context, place.task
                                        ? osf_form_of_task(definition, place.task, place.transition)
                                        : osf_form_of_step(place.token ? place.token->at : NULL, place.transition)));
    return definition->language->signal(context, signal);
}

/* A step may have gained signers with a new version of its definition. */
static osf_status before_acting(osf_context *context, int64_t *last_key)
{
    if (OSF_RARELY(context->process->definition->has_signers))
        OSF_TRY(osf_ballots_open(context));
    *last_key = context->process->instance.last_key;
    return OSF_OK;
}

static osf_status after_acting(osf_context *context, int64_t last_key)
{
    return OSF_RARELY(context->process->definition->has_skips) ? osf_skip_repeated(context, last_key) : OSF_OK;
}

static osf_status act_on_task(osf_context *context, const osf_signal *signal)
{
    osf_task_record *task = language_of(context)->task_of_action(context, signal);

    if (!task)
        return language_of(context)->signal(context, signal);
    OSF_TRY(osf_task_choose(context, task->id, NULL, &task));
    return complete_task(context, task, &(osf_signal){.id = OSF_NO_ID});
}

static int64_t rank_token(osf_context *context, const void *activity)
{
    OSF_EACH (const osf_token, token, context->process->instance.tokens)
        if (!(token->flags & OSF_TOKEN_LOCKED) && osf_text_equal(token->activity, activity))
            return token->started;
    return OSF_UNRANKED;
}

static osf_status act(osf_context *context, const osf_command *command)
{
    if (OSF_RARELY(command->signal.at))
        OSF_TRY(osf_family_choose(context, rank_token, command->signal.at));
    if (osf_context_entry(context)->state != OSF_ACTIVATED)
        return osf_context_refuse_state(context, "no action can be done", "");
    if (OSF_RARELY(osf_amendment_of(context)))
        return osf_context_fail(context, OSF_EACTION, "instance %" PRId64 " waits for its applicant to resubmit it",
                                command->id);

    int64_t last_key;
    OSF_TRY(before_acting(context, &last_key));
    if (command->signal.is_action && language_of(context)->task_of_action)
        OSF_TRY(act_on_task(context, &command->signal));
    else if (command->has_form && !language_of(context)->steps_are_tasks &&
             (context->caller->is_person || context->process->definition->has_forms))
        OSF_TRY(act_by_rules(context, &command->signal));
    else
        OSF_TRY(language_of(context)->signal(context, &command->signal));
    return after_acting(context, last_key);
}

osf_status osf_workflow_do_action(osf_workflow *workflow, osf_id id, int action_id, const osf_inputs *inputs,
                                  osf_error **err)
{
    osf_command command = {.verb = "do",
                           .run = act,
                           .inputs = inputs,
                           .id = id,
                           .signal = {.id = action_id, .is_action = true},
                           .has_form = true};

    return osf_command_change(workflow, &command, err);
}

osf_status osf_workflow_do_named_action(osf_workflow *workflow, osf_id id, const char *action, const osf_inputs *inputs,
                                        osf_error **err)
{
    osf_command command = {.verb = "do",
                           .run = act,
                           .inputs = inputs,
                           .id = id,
                           .signal = {.id = OSF_NO_ID, .name = action, .is_action = true},
                           .has_form = true};

    if (!action)
        return osf_fail(err, OSF_EARGUMENT, "the name of the action is NULL");
    return osf_command_change(workflow, &command, err);
}

osf_status osf_workflow_signal(osf_workflow *workflow, osf_id id, const char *token, const char *at,
                               const char *transition, const osf_inputs *inputs, osf_error **err)
{
    osf_signal signal = {.id = OSF_NO_ID, .name = transition, .token = token, .at = at};
    osf_command command = {.verb = "signal", .run = act, .inputs = inputs, .id = id, .signal = signal};

    return osf_command_change(workflow, &command, err);
}

/* One that is somebody else's comes last, but gives a better refusal than none. */
static int64_t rank_task(osf_context *context, const void *name)
{
    int64_t rank = OSF_UNRANKED;

    OSF_EACH (const osf_task_record, task, context->process->instance.tasks) {
        if (!task->name || !osf_text_equal(task->name, name))
            continue;
        if (osf_task_may_complete(context, task))
            return task->started;
        rank = OSF_UNRANKED - 1;
    }
    return rank;
}

static osf_status choose_task(osf_context *context, const osf_command *command, osf_task_record **task)
{
    const osf_array *tasks = &context->process->instance.tasks;

    if (command->item || command->signal.at)
        return osf_task_choose(context, command->item, command->signal.at, task);
    if (tasks->count == 1)
        return osf_task_choose(context, ((const osf_task_record *)tasks->items[0])->id, NULL, task);
    osf_context_fail(context, OSF_EACTION, "instance %" PRId64 " has %s", command->id,
                     tasks->count ? "several open tasks; say which" : "no open task");
    return OSF_EACTION;
}

static osf_status complete(osf_context *context, const osf_command *command)
{
    if (OSF_RARELY(command->signal.at))
        OSF_TRY(osf_family_choose(context, rank_task, command->signal.at));

    osf_state state = osf_context_entry(context)->state;
    bool has_leftovers = state == OSF_COMPLETED && context->process->instance.tasks.count > 0;
    osf_task_record *task;

    if (state != OSF_ACTIVATED && !has_leftovers)
        return osf_context_refuse_state(context, "no task can be completed", "");

    int64_t last_key;
    OSF_TRY(before_acting(context, &last_key));
    OSF_TRY(choose_task(context, command, &task));
    if (task == osf_amendment_of(context))
        return osf_resubmit(context, command);
    OSF_TRY(complete_task(context, task, &command->signal));
    return after_acting(context, last_key);
}

osf_status osf_workflow_complete_task(osf_workflow *workflow, osf_task_ref task, const char *transition,
                                      const osf_inputs *inputs, osf_error **err)
{
    osf_command command = osf_task_command("complete", complete, task, inputs);

    command.signal.id = OSF_NO_ID;
    command.signal.name = transition;
    command.has_form = true;
    return osf_command_change(workflow, &command, err);
}

/* A timer can take a task away, so firing it early is up to those who could complete that task. */
static osf_status check_may_fire(osf_context *context, const osf_job_record *job)
{
    const osf_token *token = osf_token_find(context, job->token);

    if (context->caller->name && job->flags & OSF_JOB_OVERDUE)
        return osf_context_fail(context, OSF_EFORBIDDEN, "only the application can remind or escalate ahead of time");
    if (!context->caller->name || !token || !osf_text_equal(job->kind, OSF_JOB_TIMER))
        return OSF_OK;
    OSF_EACH (osf_task_record, task, context->process->instance.tasks) {
        if (!osf_token_is_within(context, osf_token_find(context, task->token), token))
            continue;
        if (osf_task_is_seat(task))
            return osf_context_fail(context, OSF_EFORBIDDEN, "only the application can fire a timer early on signers");
        if (!osf_task_may_complete(context, task))
            return osf_task_choose(context, task->id, NULL, &task);
    }
    return context->status;
}

static int64_t rank_job(osf_context *context, const void *unused)
{
    const osf_job_record *job = osf_job_choose(context, 0);

    return job ? osf_job_rank(context, job) : OSF_UNRANKED;
}

static osf_status fire(osf_context *context, const osf_command *command)
{
    if (!command->item)
        OSF_TRY(osf_family_choose(context, rank_job, NULL));
    if (osf_context_entry(context)->state == OSF_SUSPENDED)
        return osf_context_refuse_state(context, "its jobs wait", "");

    osf_job_record *job = osf_job_choose(context, command->item);
    if (!job && osf_state_is_final(osf_context_entry(context)->state))
        return osf_context_refuse_state(context, "it has no job to fire", "");
    if (!job)
        return osf_context_fail(context, OSF_EACTION, "instance %" PRId64 " has no %stimer or async job", command->id,
                                command->item ? "such " : "");
    OSF_TRY(check_may_fire(context, job));
    return osf_job_run(context, job);
}

osf_status osf_workflow_fire_job(osf_workflow *workflow, osf_id id, int64_t job_id, const osf_inputs *inputs,
                                 osf_error **err)
{
    osf_command command = {.verb = "fire", .run = fire, .inputs = inputs, .id = id, .item = job_id};

    return osf_command_change(workflow, &command, err);
}

static osf_status trigger(osf_context *context, const osf_command *command)
{
    if (!language_of(context)->trigger)
        return osf_context_fail(context, OSF_EACTION, "a %s definition has no trigger functions",
                                language_of(context)->name);
    return language_of(context)->trigger(context, command->signal.id);
}

osf_status osf_workflow_trigger(osf_workflow *workflow, osf_id id, int trigger_id, const osf_inputs *inputs,
                                osf_error **err)
{
    osf_command command = {.verb = "trigger", .run = trigger, .inputs = inputs, .id = id, .signal.id = trigger_id};

    return osf_command_change(workflow, &command, err);
}

static bool can_follow(osf_state state, osf_state present)
{
    switch (state) {
    case OSF_ACTIVATED:
        return present == OSF_CREATED || present == OSF_SUSPENDED;
    case OSF_SUSPENDED:
    case OSF_COMPLETED:
        return present == OSF_ACTIVATED;
    case OSF_KILLED:
        return !osf_state_is_final(present);
    default:
        return false;
    }
}

static osf_status change_state(osf_context *context, const osf_command *command)
{
    osf_state state = (osf_state)command->signal.id;
    osf_state present = osf_context_entry(context)->state;

    if (state == present)
        return OSF_OK;
    if (!can_follow(state, present))
        return osf_context_refuse_state(context, "it cannot become ", osf_state_name(state));
    if (osf_state_is_final(state))
        return osf_process_stop(context, state);
    context->process->instance.entry.state = state;
    return OSF_OK;
}

osf_status osf_workflow_set_state(osf_workflow *workflow, osf_id id, osf_state state, const osf_inputs *inputs,
                                  osf_error **err)
{
    osf_command command = {
        .verb = "set-state", .run = change_state, .inputs = inputs, .id = id, .signal.id = (int)state};

    if (!osf_state_name(state))
        return osf_fail(err, OSF_EARGUMENT, "%d is not a state", (int)state);
    return osf_command_change(workflow, &command, err);
}

static osf_status write_variables(osf_context *context, const osf_command *command)
{
    if (osf_state_is_final(osf_context_entry(context)->state))
        return osf_context_refuse_state(context, "its variables cannot change", "");
    return osf_variables_write(context, context->inputs);
}

osf_status osf_workflow_set_variables(osf_workflow *workflow, osf_id id, const osf_inputs *inputs, osf_error **err)
{
    osf_command command = {.verb = "set-variables", .run = write_variables, .inputs = inputs, .id = id};

    return osf_command_change(workflow, &command, err);
}
