#include "lib/access/bars.h"

#include "lib/access/applicant.h"
#include "lib/basics/text.h"
#include "lib/kernel/history.h"
#include "lib/kernel/tokens.h"
#include "lib/rules/ballot.h"

static bool is_same(const char *name, const char *user)
{
    return name && osf_text_equal(name, user);
}

static bool holds(const osf_task_record *task, const char *user)
{
    return is_same(task->assignee, user) || is_same(task->delegator, user);
}

/* A task that is open again was withdrawn. */
static bool is_vote_of(const osf_context *context, const osf_history_row *row, const osf_token *whole, const char *user)
{
    return row->token > whole->id && row->started >= whole->started && is_same(row->activity, whole->activity) &&
           is_same(row->status, "completed") && (is_same(row->caller, user) || is_same(row->owner, user)) &&
           !osf_array_find_id(&context->process->instance.tasks, row->token, NULL);
}

/* The history is read back only to where `whole` began. */
static bool has_completed(osf_context *context, const osf_token *whole, const char *user)
{
    osf_history_range range = {.kinds = OSF_KIND_BIT(OSF_HISTORY_TASK), .limit = 100};

    for (bool has_more = true; has_more;) {
        osf_array rows = {0};
        has_more = osf_history_read(context, range, &rows) == OSF_OK && rows.count == range.limit;
        OSF_EACH (const osf_history_row, row, rows) {
            if (is_vote_of(context, row, whole, user))
                return true;
            has_more &= row->ended >= whole->started;
            range.before = row->sequence;
        }
    }
    return false;
}

osf_token *osf_loop_of(const osf_context *context, const osf_task_record *task)
{
    const osf_token *own = osf_token_find(context, task->token);
    osf_token *whole =
        own && context->process->definition->language->loop_awaits ? osf_token_parent(context, own) : NULL;

    return whole && whole->at == own->at ? whole : NULL;
}

/* The tasks of a multi-instance activity are a countersign too: done, open or still to come. */
static bool signs_in_loop(osf_context *context, const osf_task_record *task, const char *user)
{
    const osf_language *language = context->process->definition->language;
    osf_token *whole = osf_loop_of(context, task);

    if (!whole)
        return false;
    OSF_EACH (const osf_task_record, other, context->process->instance.tasks) {
        const osf_token *token = osf_token_find(context, other->token);
        if (token && token->id != task->token && token->parent == whole->id && holds(other, user))
            return true;
    }
    return has_completed(context, whole, user) || language->loop_awaits(context, whole, user);
}

static bool signs_in_ballot(osf_context *context, const osf_task_record *task, const char *user)
{
    OSF_EACH (const osf_task_record, other, context->process->instance.tasks)
        if (other->id != task->id && other->token == task->token && holds(other, user))
            return true;

    osf_ballot ballot;
    osf_ballot_seat *own;
    if (!osf_task_is_seat(task) || osf_context_note(context, osf_ballot_of(context, task, &ballot, &own)) != OSF_OK)
        return false;

    const osf_ballot_seat *theirs = osf_ballot_find(&ballot, user);
    return theirs && theirs != own;
}

bool osf_signs_beside(osf_context *context, const osf_task_record *task, const char *user)
{
    return signs_in_ballot(context, task, user) || signs_in_loop(context, task, user);
}

const char *osf_bar_to_taking(osf_context *context, const osf_task_record *task, const char *user)
{
    if (is_same(osf_applicant_of(context), user))
        return "is the applicant";
    if (!task->token)
        return "is not the applicant, who alone can amend the request";
    return osf_signs_beside(context, task, user) ? "is another signer of this step" : NULL;
}
