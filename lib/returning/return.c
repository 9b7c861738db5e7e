/* Returning a step to an earlier one or to the applicant. */
#include "lib/access/applicant.h"
#include "lib/access/assignees.h"
#include "lib/kernel/tasks.h"
#include "lib/kernel/tokens.h"
#include "lib/returning/routing.h"
#include "lib/returning/targets.h"
#include "lib/returning/tracing.h"
#include "lib/rules/ballot.h"
#include "lib/tasks/task_changes.h"

#include <inttypes.h>
#include <osflow/approval.h>

osf_status osf_require_active(osf_context *context, const char *done)
{
    if (osf_context_entry(context)->state == OSF_ACTIVATED)
        return OSF_OK;
    return osf_context_refuse_state(context, "nothing can be ", done);
}

/* Whoever is only asked for an opinion decides nothing. */
static osf_status is_callers(osf_context *context, osf_work work)
{
    if (work.task->delegator)
        return OSF_EFORBIDDEN;

    bool may = work.step ? osf_work_is_assigned(context, work) || osf_work_may_claim(context, work) == OSF_OK
                         : osf_task_may_complete(context, work.task);
    return may ? OSF_OK : OSF_EFORBIDDEN;
}

static bool is_allowed(const osf_context *context, const osf_token *token)
{
    const osf_definition *definition = context->process->definition;

    return context->caller->name ? osf_rules_allow(definition, token->at, OSF_ALLOW_RETURN) : definition->keeps_trail;
}

osf_status osf_may_return(osf_context *context, osf_work work)
{
    const osf_token *token = osf_work_token(context, work);
    osf_array targets = {0};
    osf_trail trail;

    if (!token || !is_allowed(context, token) || is_callers(context, work) != OSF_OK)
        return OSF_EFORBIDDEN;
    OSF_TRY(osf_context_note(context, osf_trail_load(context, &trail)));
    OSF_TRY(osf_context_note(context, osf_targets_find(context, &trail, token, 1, &targets)));
    return targets.count > 0 ? OSF_OK : OSF_EACTION;
}

/* The work that `command` means, and where it can go. */
typedef struct options {
    osf_work work;
    osf_trail trail;
    osf_array targets;
} options;

static osf_status find_options(osf_context *context, const osf_command *command, options *found)
{
    OSF_TRY(osf_require_active(context, "returned"));
    OSF_TRY(osf_work_choose(context, command, is_callers, &found->work));

    const osf_token *token = osf_work_token(context, found->work);
    if (!token)
        return osf_context_fail(context, OSF_EACTION, "no step waits for task %" PRId64 ", so it cannot be returned",
                                found->work.task->id);
    if (!is_allowed(context, token))
        return osf_context_fail(context, OSF_EFORBIDDEN, "the rule \"allow\" does not list \"return\" for \"%s\"",
                                osf_activity_title(token->at));
    OSF_TRY(osf_trail_load(context, &found->trail));
    return osf_targets_find(context, &found->trail, token, 0, &found->targets);
}

static osf_status refuse_target(osf_context *context, const options *found, const char *to)
{
    osf_buffer names = {.arena = context->arena};

    OSF_EACH (const osf_target, target, found->targets)
        osf_buffer_format(&names, target->step ? "%s\"%s\"" : "%s%s", names.size ? ", " : "",
                          target->step ? osf_activity_title(target->step) : "the applicant");
    if (!osf_buffer_finish(&names))
        return OSF_ENOMEM;
    return osf_context_fail(
        context, OSF_EACTION, "task %" PRId64 " cannot be returned to %s%.200s%s; it can go to %s%s",
        found->work.task->id, to ? "\"" : "", to ? to : "the applicant", to ? "\"" : "",
        names.size ? names.data : "no earlier step",
        osf_context_entry(context)->parent ? ", as a return cannot leave a called sub-process" : "");
}

/* A key comes before a name, which two steps may share. */
static osf_target *find_target(const options *found, const char *to)
{
    OSF_EACH (osf_target, target, found->targets)
        if (to ? target->step && osf_text_equal(target->step->key, to) : target->is_applicant)
            return target;
    OSF_EACH (osf_target, target, found->targets)
        if (to && target->step && osf_text_equal(osf_activity_title(target->step), to))
            return target;
    return NULL;
}

/* Who gets that step or task, or NULL. An applicant who left an approver's step, as by a recall, must not get it. */
static const char *heir_of(osf_context *context, const osf_target *target, int64_t id)
{
    const osf_value *found = osf_id_find(&target->doers, id);
    const char *doer = found ? osf_value_text(*found) : NULL;
    const char *applicant = doer && !target->is_applicant ? osf_applicant_of(context) : NULL;

    return applicant && osf_text_equal(doer, applicant) ? NULL : doer;
}

static osf_status give_back(osf_context *context, const osf_target *target)
{
    OSF_EACH (osf_task_record, task, target->undo.units.tasks) {
        const char *heir = heir_of(context, target, task->id);
        if (heir && !osf_task_is_seat(task))
            OSF_TRY(osf_task_assign(context, task, heir));
    }
    return OSF_OK;
}

static osf_status reopen(osf_context *context, const osf_trail *trail, osf_target *target)
{
    OSF_EACH (osf_token, token, target->undo.units.tokens) {
        const char *heir = heir_of(context, target, token->id);
        token->owner = heir ? heir : token->owner;
    }
    target->undo.status = "Returned";
    target->undo.renews = true;
    OSF_TRY(osf_undo_units(context, &target->undo));
    OSF_TRY(osf_undo_facts(context, trail, target->chosen, true));
    return target->step ? give_back(context, target)
                        : osf_amendment_open(context, trail->moves[osf_trail_start(trail)]);
}

/* The return itself is a move, so coming straight back is taking that back. */
static osf_status park(osf_context *context, const osf_trail *trail, const osf_target *target, osf_move *move)
{
    move->step = target->step ? target->step->key : NULL;
    for (uint32_t i = 0; i < trail->count; i++)
        if (target->chosen[i])
            OSF_TRY(osf_id_put(context, move->parked, trail->moves[i]->number, osf_int(target->roles[i])));
    return osf_trail_append_return(context, trail, move);
}

static osf_status forget(osf_context *context, const osf_trail *trail, const osf_target *target)
{
    OSF_TRY(target->step ? osf_undo_drop(context, trail, target->chosen) : osf_trail_clear(context, 0));
    return osf_trail_append_return(context, trail, NULL);
}

static osf_status record(osf_context *context, const options *found, const osf_target *target, bool is_straight)
{
    osf_map *details = osf_map_new(context->arena);

    OSF_TRY(details ? osf_map_set(details, "to", osf_text(target->step ? osf_activity_title(target->step) : NULL))
                    : OSF_ENOMEM);
    OSF_TRY(osf_map_put(details, "applicant", osf_bool(target->is_applicant)));
    OSF_TRY(osf_map_put(details, "straight-back", osf_bool(is_straight)));
    return osf_route_note(context, "return", found->work.task->activity, details);
}

/* The signal has the target as its name, and the osf_way_back as its id. */
static osf_status send_back(osf_context *context, const osf_command *command)
{
    options found = {0};
    osf_move *move;

    /* An earlier return that was to come straight back now goes through the steps. */
    if (context->process->instance.detour) {
        OSF_TRY(osf_trail_load(context, &found.trail));
        OSF_TRY(osf_trail_drop_detour(context, &found.trail));
    }
    OSF_TRY(find_options(context, command, &found));

    osf_target *target = find_target(&found, command->signal.name);
    if (!target)
        return refuse_target(context, &found, command->signal.name);

    bool is_straight = command->signal.id == OSF_STRAIGHT_BACK && target->can_park;
    OSF_TRY(record(context, &found, target, is_straight));
    OSF_TRY(reopen(context, &found.trail, target));
    OSF_TRY(osf_undo_history(context, &found.trail, target->chosen));
    OSF_TRY(osf_trace_take(context, &move));
    return is_straight ? park(context, &found.trail, target, move) : forget(context, &found.trail, target);
}

osf_status osf_workflow_return(osf_workflow *workflow, osf_task_ref task, const char *step, osf_way_back way,
                               const osf_inputs *inputs, osf_error **err)
{
    osf_command command = osf_task_command("return", send_back, task, inputs);

    if (way != OSF_THROUGH_AGAIN && way != OSF_STRAIGHT_BACK)
        return osf_fail(err, OSF_EARGUMENT, "%d is not a way back", (int)way);
    command.signal.name = step;
    command.signal.id = (int)way;
    return osf_command_change(workflow, &command, err);
}

static osf_status add_view(osf_context *context, const osf_target *target, osf_array *views)
{
    osf_return_target *view = OSF_NEW(context->arena, osf_return_target);
    osf_map seen = {.arena = context->arena};
    osf_array names = {0};

    for (uint32_t i = 0; i < target->doers.count; i++) {
        const char *name = osf_value_text(target->doers.entries[i].value);
        if (!name || osf_map_has(&seen, name))
            continue;
        OSF_TRY(osf_map_put(&seen, name, osf_null()));
        OSF_TRY(osf_array_add(&names, context->arena, name));
    }
    if (!view)
        return OSF_ENOMEM;
    *view = (osf_return_target){.step = target->step ? target->step->key : NULL,
                                .name = target->step ? osf_activity_title(target->step) : NULL,
                                .is_applicant = target->is_applicant,
                                .done_by = {names.count, (const char *const *)names.items}};
    return osf_array_add(views, context->arena, view);
}

static osf_status list_targets(osf_context *context, const osf_command *command)
{
    options found = {0};
    osf_array views = {0};

    OSF_TRY(find_options(context, command, &found));
    OSF_EACH (const osf_target, target, found.targets)
        OSF_TRY(add_view(context, target, &views));
    *(osf_return_targets *)command->data =
        (osf_return_targets){views.count, (const osf_return_target *const *)views.items};
    return OSF_OK;
}

osf_status osf_workflow_return_targets(osf_workflow *workflow, osf_task_ref task, osf_return_targets **targets,
                                       osf_error **err)
{
    osf_status status;

    *targets = osf_command_result(workflow, osf_task_command("return", list_targets, task, NULL), sizeof **targets,
                                  &status, err);
    return status;
}
