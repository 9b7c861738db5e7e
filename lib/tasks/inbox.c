/* What waits for the caller, and what it has had a hand in. */
#include "lib/access/bars.h"
#include "lib/access/substitutes.h"
#include "lib/basics/error.h"
#include "lib/basics/text.h"
#include "lib/kernel/identity.h"
#include "lib/kernel/tasks.h"
#include "lib/queries/query.h"
#include "lib/tasks/handover.h"

#include <inttypes.h>

typedef struct gathering {
    osf_finder *finder;
    const char *user;
    osf_map groups;
    osf_id after_instance;
    int64_t after_item;
    size_t wanted;
    osf_array items;
    const osf_workflow *workflow;
    osf_array periods; /* of osf_substitute: for whom the user stands in */
    osf_error **err;
} gathering;

static osf_status require_caller(const osf_workflow *workflow, osf_error **err)
{
    return workflow->caller.name ? OSF_OK
                                 : osf_fail(err, OSF_EARGUMENT, "this needs a caller: say whom it is for with \"as\"");
}

osf_status osf_finder_aim_at_caller(osf_finder *finder, const osf_page_request *request, osf_error **err)
{
    static const osf_filter everything = {.kind = OSF_FILTER_ALL};

    finder->search.filter = &everything;
    finder->search.descending = true;
    return require_caller(request->workflow, err);
}

static osf_status fill_mine(osf_finder *finder, const osf_page_request *request, void *page, osf_error **err)
{
    const char *user = request->workflow->caller.name;

    OSF_TRY(osf_finder_aim_at_caller(finder, request, err));
    if (request->involvement & OSF_STARTED)
        OSF_TRY(osf_finder_add_lead(finder, OSF_BY_INITIATOR, user));
    if (request->involvement & OSF_HANDLED)
        OSF_TRY(osf_finder_add_lead(finder, OSF_BY_HISTORY_CALLER, user));
    if (finder->leads.count == 0)
        return osf_fail(err, OSF_EARGUMENT, "the involvement must be OSF_STARTED, OSF_HANDLED or both");
    return osf_matches_fill(finder, request, page, err);
}

osf_status osf_workflow_mine(osf_workflow *workflow, osf_involvement involvement, const char *after, size_t limit,
                             osf_matches **matches, osf_error **err)
{
    osf_page_request request = {fill_mine, workflow, after, limit, .involvement = involvement};
    osf_status status;

    *matches = osf_page_make(request, sizeof **matches, &status, err);
    return status;
}

static osf_status add_groups(gathering *self, const osf_array *groups)
{
    OSF_EACH (const char, group, *groups) {
        if (osf_map_has(&self->groups, group))
            continue;
        OSF_TRY(osf_map_put(&self->groups, group, osf_null()));
        OSF_TRY(osf_finder_add_lead(self->finder, OSF_BY_TASK_GROUP, group));
        OSF_TRY(osf_finder_add_lead(self->finder, OSF_BY_STEP_OWNER, group));
    }
    return OSF_OK;
}

static osf_status add_leads(gathering *self, const osf_caller *caller, osf_error **err)
{
    osf_finder *finder = self->finder;
    osf_array known = {0};

    OSF_TRY(osf_finder_add_lead(finder, OSF_BY_STEP_OWNER, self->user));
    OSF_TRY(osf_finder_add_lead(finder, OSF_BY_TASK_USER, self->user));
    OSF_TRY(osf_groups_of(finder->engine, finder->store, self->user, finder->arena, &known, err));
    OSF_TRY(add_groups(self, &known));
    OSF_TRY(osf_substitutes_find(finder->store, self->user, NULL, finder->engine->clock(finder->engine->clock_data),
                                 finder->arena, &self->periods, err));
    OSF_EACH (const osf_substitute, period, self->periods) {
        OSF_TRY(osf_finder_add_lead(finder, OSF_BY_STEP_OWNER, period->user));
        OSF_TRY(osf_finder_add_lead(finder, OSF_BY_TASK_USER, period->user));
    }
    return add_groups(self, &caller->groups);
}

static bool is_user(const gathering *self, const char *name)
{
    return name && osf_text_equal(name, self->user);
}

/* OSWorkflow has no candidates, so descriptors make a group the owner. */
static bool owns(const gathering *self, const osf_token *step)
{
    return step->owner && (is_user(self, step->owner) || osf_map_has(&self->groups, step->owner));
}

static bool waits(const gathering *self, const osf_task_record *task)
{
    osf_task_row row;

    for (size_t place = 0; osf_task_row_at(task, place, &row); place++)
        if (is_user(self, row.user) || (row.group && osf_map_has(&self->groups, row.group)))
            return true;
    return false;
}

/* Of those for whom the user stands in, one that `task` waits for; or NULL. */
static const char *find_absent(const gathering *self, const osf_entry *entry, const osf_task_record *task)
{
    osf_task_row row;

    OSF_EACH (const osf_substitute, period, self->periods)
        for (size_t place = 0; osf_task_row_at(task, place, &row); place++)
            if (row.user && osf_text_equal(row.user, period->user) && osf_substitute_covers(period, entry->workflow))
                return period->user;
    return NULL;
}

static osf_status test_standing_in(osf_context *context, const osf_command *command)
{
    osf_work work;

    OSF_TRY(osf_work_find(context, command->item, &work));
    *(bool *)command->data = work.task && !osf_bar_to_taking(context, work.task, context->caller->name);
    return OSF_OK;
}

static osf_status test_self_approval(osf_context *context, const osf_command *command)
{
    osf_work work;

    OSF_TRY(osf_work_find(context, command->item, &work));
    *(bool *)command->data =
        work.task &&
        !osf_is_self_approval(context, work.task, osf_work_is_own(context, work) ? work.task->assignee : NULL);
    return OSF_OK;
}

/* Ask `test`, which needs the definition, whether the user may do it after all. One broken instance hides no others. */
static osf_status confirm(const gathering *self, osf_command_fn test, osf_id id, int64_t item, bool *may)
{
    osf_command command = {.run = test, .id = id, .item = item, .data = may};
    osf_error *error = NULL;
    osf_status status = osf_command_read((osf_workflow *)self->workflow, &command, NULL, &error);

    *may = *may && status == OSF_OK;
    status = status == OSF_ENOMEM || status == OSF_ESTORE || status == OSF_EBUSY ? osf_error_repeat(self->err, error)
                                                                                 : OSF_OK;
    osf_error_free(error);
    return status;
}

static bool may_be_applicant(const gathering *self, const osf_entry *entry)
{
    return self->workflow->caller.is_person && (entry->parent || is_user(self, entry->initiator));
}

/* `token` or `task` is NULL. */
static osf_status consider(gathering *self, const osf_instance *instance, const osf_token *token,
                           const osf_task_record *task)
{
    osf_arena *arena = self->finder->arena;

    if (instance->entry.id == self->after_instance && (token ? token->id : task->id) <= self->after_item)
        return OSF_OK;
    if (token && (token->flags & OSF_TOKEN_HIDDEN || token->ballots.type != OSF_NULL))
        return OSF_OK;

    bool is_own = token ? owns(self, token) : waits(self, task);
    const char *absent =
        is_own ? NULL
               : find_absent(self, &instance->entry, token ? &(osf_task_record){.assignee = token->owner} : task);
    bool may = is_own || absent;
    if (absent || (is_own && may_be_applicant(self, &instance->entry)))
        OSF_TRY(confirm(self, absent ? test_standing_in : test_self_approval, instance->entry.id,
                        token ? token->id : task->id, &may));
    if (!may)
        return OSF_OK;

    osf_inbox_item *item = OSF_NEW(arena, osf_inbox_item);
    if (!item)
        return OSF_ENOMEM;
    *item = (osf_inbox_item){&instance->entry, token ? osf_finder_view(self->finder, &instance->entry, token) : NULL,
                             token ? NULL : osf_task_view(arena, instance, task), absent,
                             token ? token->delegator : task->delegator};
    return item->step || item->task ? osf_array_add(&self->items, arena, item) : OSF_ENOMEM;
}

/* Steps and tasks take their ids from one counter, so together they have one order. */
static osf_status gather(gathering *self, osf_error **err)
{
    osf_subject *subject;
    osf_status status = osf_finder_load(self->finder, &subject, err);

    if (status != OSF_OK || !osf_subject_fits(subject, &osf_waiting_states))
        return status == OSF_ENOTFOUND ? OSF_OK : status;

    const osf_instance *instance = &subject->instance;
    for (size_t i = 0, j = 0; self->items.count < self->wanted;) {
        const osf_token *token = i < instance->tokens.count ? instance->tokens.items[i] : NULL;
        const osf_task_record *task = j < instance->tasks.count ? instance->tasks.items[j] : NULL;
        if (token && (!task || token->id < task->id)) {
            OSF_TRY(consider(self, instance, token, NULL));
            i++;
        } else if (task) {
            OSF_TRY(consider(self, instance, NULL, task));
            j++;
        } else {
            break;
        }
    }
    return OSF_OK;
}

/* "INSTANCE:ITEM". The rest of that instance comes first. */
static osf_status resume(gathering *self, const char *after, osf_error **err)
{
    char *item = osf_arena_copy(self->finder->arena, after, strlen(after));
    char digits[OSF_INT_TEXT_SIZE];

    if (!item)
        return OSF_ENOMEM;
    if (!osf_text_to_int(strsep(&item, ":"), &self->after_instance) || self->after_instance < 1 || !item ||
        !osf_text_to_int(item, &self->after_item))
        return osf_fail(err, OSF_EARGUMENT, "\"after\" is not the \"next\" of a page of an inbox");
    self->finder->search.limit++;
    return osf_finder_resume(self->finder, osf_int_to_text(self->after_instance - 1, digits), err);
}

static osf_status fill_inbox(osf_finder *finder, const osf_page_request *request, void *page, osf_error **err)
{
    const osf_caller *caller = &request->workflow->caller;
    gathering self = {
        finder,    caller->name, {.arena = finder->arena}, .wanted = request->limit + 1, .workflow = request->workflow,
        .err = err};
    osf_inbox *inbox = page;

    OSF_TRY(require_caller(request->workflow, err));
    OSF_TRY(add_leads(&self, caller, err));
    if (request->after)
        OSF_TRY(resume(&self, request->after, err));
    finder->search.filter = &osf_waiting_states;
    for (const osf_hit *hit; self.items.count < self.wanted;) {
        OSF_TRY(osf_finder_next(finder, &hit, err));
        if (!hit)
            break;
        OSF_TRY(gather(&self, err));
    }
    *inbox = (osf_inbox){self.items.count, (const osf_inbox_item *const *)self.items.items, NULL};
    if (inbox->count <= request->limit)
        return OSF_OK;

    const osf_inbox_item *last = inbox->items[--inbox->count - 1];
    inbox->next = osf_arena_format(finder->arena, "%" PRId64 ":%" PRId64, last->entry->id,
                                   last->step ? last->step->id : last->task->id);
    return inbox->next ? OSF_OK : OSF_ENOMEM;
}

osf_status osf_workflow_inbox(osf_workflow *workflow, const char *after, size_t limit, osf_inbox **inbox,
                              osf_error **err)
{
    osf_page_request request = {.fill = fill_inbox, .workflow = workflow, .after = after, .limit = limit};
    osf_status status;

    *inbox = osf_page_make(request, sizeof **inbox, &status, err);
    return status;
}
