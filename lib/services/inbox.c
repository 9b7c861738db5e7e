/* What waits for the caller, and what it has had a hand in. */
#include "lib/basics/text.h"
#include "lib/kernel/tasks.h"
#include "lib/services/identity.h"
#include "lib/services/query.h"

#include <inttypes.h>

typedef struct gathering {
    osf_finder *finder;
    const char *user;
    osf_map groups;
    osf_id after_instance;
    int64_t after_item;
    size_t wanted;
    osf_array items;
} gathering;

static osf_status require_caller(const osf_workflow *workflow, osf_error **err)
{
    return workflow->caller.name ? OSF_OK
                                 : osf_fail(err, OSF_EARGUMENT, "this needs a caller: say whom it is for with \"as\"");
}

static osf_status fill_mine(osf_finder *finder, const osf_page_request *request, void *page, osf_error **err)
{
    static const osf_filter everything = {.kind = OSF_FILTER_ALL};
    const char *user = request->workflow->caller.name;

    OSF_TRY(require_caller(request->workflow, err));
    if (request->involvement & OSF_STARTED)
        OSF_TRY(osf_finder_add_lead(finder, OSF_BY_INITIATOR, user));
    if (request->involvement & OSF_HANDLED)
        OSF_TRY(osf_finder_add_lead(finder, OSF_BY_HISTORY_CALLER, user));
    if (finder->leads.count == 0)
        return osf_fail(err, OSF_EARGUMENT, "the involvement must be OSF_STARTED, OSF_HANDLED or both");
    finder->search.filter = &everything;
    finder->search.descending = true;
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

/* `token` or `task` is NULL. */
static osf_status consider(gathering *self, const osf_instance *instance, const osf_token *token,
                           const osf_task_record *task)
{
    osf_arena *arena = self->finder->arena;

    if (instance->entry.id == self->after_instance && (token ? token->id : task->id) <= self->after_item)
        return OSF_OK;
    if (token ? (token->flags & OSF_TOKEN_HIDDEN) || !owns(self, token) : !waits(self, task))
        return OSF_OK;

    osf_inbox_item *item = OSF_NEW(arena, osf_inbox_item);
    if (!item)
        return OSF_ENOMEM;
    *item = (osf_inbox_item){&instance->entry, token ? osf_finder_view(self->finder, &instance->entry, token) : NULL,
                             token ? NULL : osf_task_view(arena, instance, task)};
    return item->step || item->task ? osf_array_add(&self->items, arena, item) : OSF_ENOMEM;
}

/* Steps and tasks take their ids from one counter, so together they have one order. */
static osf_status gather(gathering *self, osf_id id, osf_error **err)
{
    osf_finder *finder = self->finder;
    osf_subject *subject = OSF_NEW(finder->arena, osf_subject);
    osf_status status = subject ? osf_subject_load(subject, finder->store, id, finder->arena, err) : OSF_ENOMEM;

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
    gathering self = {finder, caller->name, {.arena = finder->arena}, .wanted = request->limit + 1};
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
        OSF_TRY(gather(&self, hit->id, err));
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
