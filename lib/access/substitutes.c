#include "lib/access/substitutes.h"

#include "lib/access/bars.h"
#include "lib/kernel/tokens.h"

static osf_status look_up(osf_context *context, osf_error **err)
{
    osf_standing *standing = &context->standing;

    if (standing->is_known)
        return OSF_OK;
    standing->is_known = true;
    return osf_substitutes_find(context->store, context->caller->name, NULL, context->now, context->arena,
                                &standing->periods, err);
}

static bool is_absent(const osf_context *context, const char *user)
{
    OSF_EACH (const osf_substitute, period, context->standing.periods)
        if (osf_text_equal(period->user, user) && osf_substitute_covers(period, osf_context_entry(context)->workflow))
            return true;
    return false;
}

bool osf_stands_in(osf_context *context, const osf_task_record *task, const char *user)
{
    osf_standing *standing = &context->standing;

    if (!user || !context->caller->name || context->status != OSF_OK)
        return false;
    if (context->changes && !standing->applies) {
        standing->is_wanted = true;
        return false;
    }
    if (osf_context_note(context, look_up(context, &context->error)) != OSF_OK || !is_absent(context, user) ||
        osf_bar_to_taking(context, task, context->caller->name))
        return false;
    standing->last = user;
    return context->status == OSF_OK;
}

bool osf_may_stand_in(osf_context *context)
{
    return look_up(context, NULL) != OSF_OK || context->standing.periods.count > 0;
}

bool osf_context_owns(osf_context *context, const osf_step *step)
{
    const osf_token *token = osf_token_find(context, step->id);
    osf_task_record work = {.id = step->id, .token = step->id, .activity = token ? token->activity : NULL};

    return !(token && token->delegator) && osf_acts_as(context, &work, step->owner);
}

/* The caller's first row that ended an absent person's work, or else just their first. */
osf_status osf_standing_record(osf_context *context)
{
    const char *user = context->standing.last;
    osf_history_row *host = NULL;

    context->process = context->processes.items[0];
    OSF_EACH (osf_history_row, row, context->process->change.history) {
        if (row->caller != context->caller->name)
            continue;
        host = host ? host : row;
        if ((row->kind == OSF_HISTORY_STEP || row->kind == OSF_HISTORY_TASK) && row->owner &&
            is_absent(context, row->owner)) {
            host = row;
            user = row->owner;
            break;
        }
    }
    if (!host)
        return OSF_OK;

    osf_map *details = osf_map_clone(context->arena, host->data.type == OSF_MAP ? host->data.as.map : NULL);
    if (!details)
        return OSF_ENOMEM;
    host->data = osf_map_value(details);
    return osf_map_put(details, "for", osf_text(user));
}
