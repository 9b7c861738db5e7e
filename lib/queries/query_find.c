/* From a query to the searches of a store, and from their hits to one stream. */
#include "lib/basics/text.h"
#include "lib/definitions/catalog.h"
#include "lib/kernel/configuration.h"
#include "lib/kernel/tokens.h"
#include "lib/queries/query.h"

#include <inttypes.h>

/* For a filter that the store cannot finish, and that may so refuse most of a batch. */
enum { SIFTED_BATCH = OSF_PAGE_MAX };

/* What stands for the test of a variable in a copy of a filter. */
typedef enum stand_in { ITSELF, HOLDS, FAILS } stand_in;

typedef struct copier {
    osf_arena *arena;
    osf_time now;
    bool failed;
} copier;

#define STATE_IS(name) \
    { \
        OSF_BY_STATE, OSF_EQUAL, \
        { \
            OSF_TEXT, \
            { \
                .text = { name, sizeof(name) - 1 } \
            } \
        } \
    }

static const osf_filter is_completed = {.test = STATE_IS("completed")};
static const osf_filter is_activated = {.test = STATE_IS("activated"), .next = &is_completed};
const osf_filter osf_waiting_states = {.kind = OSF_FILTER_ANY, .parts = &is_activated};

osf_status osf_finder_open(osf_finder *finder, const osf_workflow *workflow, osf_arena *arena, size_t *limit,
                           osf_error **err)
{
    osf_configuration *configuration;

    *finder = (osf_finder){.arena = arena};
    OSF_TRY(osf_request_check(workflow, NULL, &configuration, err));
    finder->engine = &configuration->engine;
    finder->store = workflow->joined ? workflow->joined : configuration->engine.store;
    if (!finder->store->type->search)
        return osf_fail(err, OSF_ECONFIG, "this store answers no queries");
    if (*limit > OSF_PAGE_MAX)
        return osf_fail(err, OSF_ELIMIT, "a page has %d items at most", OSF_PAGE_MAX);
    *limit = *limit ? *limit : OSF_PAGE_DEFAULT;
    finder->search.limit = *limit + 1; /* which tells whether another page follows */
    return OSF_OK;
}

void osf_finder_close(osf_finder *finder)
{
    osf_arena_release(&finder->batch_arena);
    osf_arena_release(&finder->sifted_arena);
    osf_arena_release(&finder->tried_arena);
}

static osf_filter *make(copier *self, osf_filter filter)
{
    osf_filter *made = OSF_NEW(self->arena, osf_filter);

    if (made)
        *made = filter;
    self->failed |= !made;
    return made;
}

static const osf_filter *past_due(copier *self, osf_search_field field, const osf_filter *next)
{
    const osf_filter *test = make(self, (osf_filter){.test = {field, OSF_LESS, osf_int(self->now)}});

    return make(self, (osf_filter){
                          .kind = OSF_FILTER_SOME, .rows = osf_search_fields[field].rows, .parts = test, .next = next});
}

static osf_filter overdue(copier *self, const osf_test *test)
{
    const osf_filter *due = past_due(self, OSF_BY_STEP_DUE, past_due(self, OSF_BY_TASK_DUE, NULL));
    osf_filter waiting = osf_waiting_states;
    bool wanted = test->value.as.boolean == (test->comparison == OSF_EQUAL);

    waiting.next = make(self, (osf_filter){.kind = OSF_FILTER_ANY, .parts = due});
    return (osf_filter){.kind = wanted ? OSF_FILTER_ALL : OSF_FILTER_NOT, .parts = make(self, waiting)};
}

/* Copy `filter` and those after it. With HOLDS, the copy accepts all that they do, and maybe more. */
static const osf_filter *copy(copier *self, const osf_filter *filter, stand_in variables)
{
    if (!filter)
        return NULL;

    osf_filter made = *filter;
    stand_in opposite = variables == HOLDS ? FAILS : variables == FAILS ? HOLDS : ITSELF;
    if (filter->kind == OSF_FILTER_TEST && filter->test.field == OSF_BY_OVERDUE)
        made = overdue(self, &filter->test);
    else if (filter->kind == OSF_FILTER_VARIABLE && variables != ITSELF)
        made = (osf_filter){.kind = variables == HOLDS ? OSF_FILTER_ALL : OSF_FILTER_ANY};
    else
        made.parts = copy(self, filter->parts, filter->kind == OSF_FILTER_NOT ? opposite : variables);
    made.next = copy(self, filter->next, variables);
    return make(self, made);
}

/* Most instances have ended, so even without an index it pays to start from the steps or tasks. */
static int rank_test(const osf_store *store, const osf_test *test)
{
    const osf_field_info *field = &osf_search_fields[test->field];

    if (osf_test_is_indexed(test))
        return 1 + field->rank;
    return (store->type->flags & OSF_STORE_LISTS_WORK) &&
           (field->rows == OSF_ROWS_STEP || field->rows == OSF_ROWS_TASK);
}

/* How good the leads are of which whatever fits `filter` must have one; 0 if there are none. */
static int rank_leads(const osf_store *store, const osf_filter *filter)
{
    int rank = 0;

    if (filter->kind == OSF_FILTER_TEST)
        return rank_test(store, &filter->test);
    for (const osf_filter *part = filter->parts; part && filter->kind != OSF_FILTER_NOT; part = part->next) {
        int own = rank_leads(store, part);
        if (part == filter->parts || (filter->kind == OSF_FILTER_ANY ? own < rank : own > rank))
            rank = own;
    }
    return rank;
}

static osf_status gather_leads(osf_finder *finder, const osf_filter *filter)
{
    int rank = rank_leads(finder->store, filter);

    if (rank > 0 && filter->kind == OSF_FILTER_TEST)
        return osf_array_add(&finder->leads, finder->arena, &filter->test);
    for (const osf_filter *part = filter->parts; part && rank > 0; part = part->next) {
        if (filter->kind == OSF_FILTER_ANY)
            OSF_TRY(gather_leads(finder, part));
        else if (rank_leads(finder->store, part) == rank)
            return gather_leads(finder, part);
    }
    return OSF_OK;
}

osf_status osf_finder_aim(osf_finder *finder, const osf_query *query, osf_error **err)
{
    copier self = {.arena = finder->arena, .now = finder->engine->clock(finder->engine->clock_data)};

    OSF_TRY(osf_query_check(query, err));
    finder->search.filter = copy(&self, &query->root, HOLDS);
    finder->search.order = query->order;
    finder->search.descending = query->descending;
    if (query->tests_variables) {
        finder->exact = copy(&self, &query->root, ITSELF);
        finder->search.limit = SIFTED_BATCH;
    }
    return self.failed ? OSF_ENOMEM : gather_leads(finder, finder->search.filter);
}

osf_status osf_finder_add_lead(osf_finder *finder, osf_search_field field, const char *text)
{
    osf_test *lead = OSF_NEW(finder->arena, osf_test);

    if (!lead)
        return OSF_ENOMEM;
    *lead = (osf_test){field, OSF_EQUAL, osf_text(text)};
    return osf_array_add(&finder->leads, finder->arena, lead);
}

/* "ID" in the order of ids, and otherwise "ID:KEY". */
const char *osf_finder_mark(const osf_finder *finder, const osf_hit *hit)
{
    char digits[OSF_INT_TEXT_SIZE];

    if (finder->search.order == OSF_BY_ID)
        return osf_arena_format(finder->arena, "%" PRId64, hit->id);
    return osf_arena_format(finder->arena, "%" PRId64 ":%s", hit->id,
                            hit->key.type == OSF_TEXT ? hit->key.as.text.data
                                                      : osf_int_to_text(hit->key.as.integer, digits));
}

osf_status osf_finder_resume(osf_finder *finder, const char *after, osf_error **err)
{
    osf_hit *hit = OSF_NEW(finder->arena, osf_hit);
    char *key = osf_arena_copy(finder->arena, after, strlen(after));
    osf_status status;

    if (!hit || !key)
        return OSF_ENOMEM;

    bool sound =
        osf_text_to_int(strsep(&key, ":"), &hit->id) && hit->id >= 0 && !key == (finder->search.order == OSF_BY_ID);
    hit->key = osf_search_fields[finder->search.order].type == OSF_TEXT ? osf_text(key) : osf_int(0);
    if (sound && key && hit->key.type == OSF_TEXT)
        sound = !*key || !osf_name_flaw(key, &status);
    else if (sound && key)
        sound = osf_text_to_int(key, &hit->key.as.integer);
    finder->search.after = hit;
    return sound ? OSF_OK : osf_fail(err, OSF_EARGUMENT, "\"after\" is not the \"next\" of a page in this order");
}

static osf_status search_into(osf_finder *finder, osf_arena *arena, osf_hits *batch, osf_error **err)
{
    osf_search search = finder->search;
    osf_store *store = finder->store;
    osf_hit *room = OSF_NEW_ARRAY(arena, osf_hit, search.limit * 2);

    if (!room)
        return OSF_ENOMEM;
    *batch = (osf_hits){.items = room};
    if (finder->leads.count == 0)
        return store->type->search(store, &search, arena, batch, err);
    for (uint32_t left = finder->leads.count; left > 0; left--) {
        osf_hits found = {.items = room + search.limit};
        search.lead = finder->leads.items[left - 1];
        OSF_TRY(store->type->search(store, &search, arena, &found, err));
        if (found.count == 0 && finder->leads.count > 1) /* it would find nothing for later batches either */
            osf_array_remove(&finder->leads, left - 1);
        for (size_t i = 0; i < found.count; i++)
            osf_hits_offer(batch, &search, found.items[i]);
    }
    return OSF_OK;
}

/* The last hit of a batch is where the next starts, so the old arena lasts until the new batch is in. */
static osf_status fetch_batch(osf_finder *finder, osf_error **err)
{
    osf_arena old = finder->batch_arena;

    if (finder->batch.count > 0)
        finder->search.after = &finder->batch.items[finder->batch.count - 1];
    finder->batch_arena = (osf_arena){0};

    osf_status status = search_into(finder, &finder->batch_arena, &finder->batch, err);
    osf_arena_release(&old);
    finder->taken = finder->first_ahead = finder->ahead_count = 0;
    finder->is_last_batch = finder->batch.count < finder->search.limit;
    return status;
}

static osf_status read_ahead(osf_finder *finder, size_t first, osf_error **err)
{
    osf_id ids[OSF_LOAD_MANY_MAX];
    size_t count = 0;

    for (; count < OSF_LOAD_MANY_MAX && first + count < finder->batch.count; count++) {
        ids[count] = finder->batch.items[first + count].id;
        finder->ahead[count] = NULL;
    }
    finder->first_ahead = first;
    finder->ahead_count = count;
    osf_arena_release(&finder->sifted_arena);
    if (count == 1 || !finder->store->type->load_many)
        return OSF_OK;
    return finder->store->type->load_many(finder->store, (osf_ids){count, ids},
                                          finder->exact ? &finder->sifted_arena : finder->arena, finder->ahead, err);
}

static osf_status load_in_hand(osf_finder *finder, osf_subject *subject, osf_arena *arena, osf_error **err)
{
    size_t index = finder->taken - 1;

    if (index >= finder->first_ahead + finder->ahead_count)
        OSF_TRY(read_ahead(finder, index, err));

    const osf_instance *instance = finder->ahead[index - finder->first_ahead];
    if (!instance)
        return osf_subject_load(subject, finder->store, finder->batch.items[index].id, arena, err);
    *subject = (osf_subject){.store = finder->store, .arena = arena, .err = err, .instance = *instance};
    return OSF_OK;
}

/* Its image is the one way to copy an instance. */
static osf_status keep_tried(osf_finder *finder, osf_subject *subject, osf_error **err)
{
    osf_span image;

    *subject = (osf_subject){.store = finder->store, .arena = finder->arena, .err = err};
    OSF_TRY(osf_instance_pack(finder->arena, &finder->tried.instance, &image));
    return osf_instance_unpack(finder->arena, image, &subject->instance);
}

osf_status osf_finder_load(osf_finder *finder, osf_subject **subject, osf_error **err)
{
    if (!(*subject = OSF_NEW(finder->arena, osf_subject)))
        return OSF_ENOMEM;
    return finder->exact ? keep_tried(finder, *subject, err) : load_in_hand(finder, *subject, finder->arena, err);
}

/* An instance or a value that has gone meanwhile does not fit. */
static osf_status sift(osf_finder *finder, bool *fits, osf_error **err)
{
    osf_subject *tried = &finder->tried;

    osf_arena_release(&finder->tried_arena);

    osf_status status = load_in_hand(finder, tried, &finder->tried_arena, err);
    *fits = status == OSF_OK && osf_subject_fits(tried, finder->exact) && tried->status == OSF_OK;
    status = status == OSF_OK ? tried->status : status;
    return status == OSF_ENOTFOUND ? OSF_OK : status;
}

osf_status osf_finder_next(osf_finder *finder, const osf_hit **hit, osf_error **err)
{
    for (bool fits = false; !fits;) {
        if (finder->taken == finder->batch.count && !finder->is_last_batch)
            OSF_TRY(fetch_batch(finder, err));
        *hit = finder->taken < finder->batch.count ? &finder->batch.items[finder->taken++] : NULL;
        if (!*hit || !finder->exact)
            break;
        OSF_TRY(sift(finder, &fits, err));
    }
    return OSF_OK;
}

/* One definition that cannot be loaded must not hide all the rest of a page, so its steps go without names. */
const osf_step *osf_finder_view(const osf_finder *finder, const osf_entry *entry, const osf_token *token)
{
    osf_step *view = OSF_NEW(finder->arena, osf_step);
    const osf_definition *definition = NULL;
    osf_status status = view ? osf_catalog_version(finder->engine->catalog, finder->store, entry->workflow,
                                                   entry->version, &definition, NULL)
                             : OSF_ENOMEM;

    if (status == OSF_ENOMEM)
        return NULL;

    const osf_activity *activity = status == OSF_OK ? osf_definition_activity(definition, token->activity) : NULL;
    osf_step_fill(view, token, activity);
    status = osf_arena_keep(finder->arena, view->name, &view->name);
    osf_definition_release(definition);
    return status == OSF_OK ? view : NULL;
}
