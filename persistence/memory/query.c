/* Searching: go through the ids of the lead, or through all, and try each instance. */
#include "lib/basics/value.h"
#include "persistence/memory/memory.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct tour tour;

struct tour {
    memory_store *store;
    const osf_search *search;
    osf_status (*visit)(tour *self, osf_subject *subject);
    osf_arena *arena;
    osf_hits *hits;
    osf_error **err;
    bool done;
};

static osf_status visit_id(tour *self, osf_id id)
{
    int64_t first[512];
    osf_arena scratch;
    osf_subject subject;

    osf_arena_init(&scratch, first, sizeof first);

    osf_status status = osf_subject_load(&subject, &self->store->base, id, &scratch, self->err);
    if (status == OSF_OK)
        status = self->visit(self, &subject);
    osf_arena_release(&scratch);
    return status == OSF_ENOTFOUND ? OSF_OK : status;
}

/* The id that the tour need only go on from; 0 if it starts at an end. */
static osf_id start_of(const osf_search *search)
{
    return search->order == OSF_BY_ID && search->after ? search->after->id : 0;
}

static osf_status visit_run(tour *self, memory_run run)
{
    bool descending = self->search->descending;
    osf_id start = start_of(self->search);

    while (run.bits && !self->done) {
        int bit = descending ? MEMORY_RUN_SIZE - 1 - __builtin_clzll(run.bits) : __builtin_ctzll(run.bits);
        osf_id id = run.number * MEMORY_RUN_SIZE + bit;
        run.bits &= ~(UINT64_C(1) << bit);
        if (!start || (descending ? id < start : id > start))
            OSF_TRY(visit_id(self, id));
    }
    return OSF_OK;
}

static int by_number(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left;
    int64_t b = *(const int64_t *)right;

    return (a > b) - (a < b);
}

static void list_pages(memory_store *store, osf_buffer *numbers)
{
    for (memory_shard *shard = store->shards; shard < store->shards + MEMORY_SHARD_COUNT; shard++) {
        osf_latch_close(&shard->latch);
        for (const memory_page *page = shard->pages; page; page = page->hh.next)
            osf_buffer_append(numbers, &page->number, sizeof page->number);
        osf_latch_open(&shard->latch);
    }
}

static osf_status visit_all(tour *self)
{
    enum { RUNS = MEMORY_PAGE_SLOTS / MEMORY_RUN_SIZE };
    osf_buffer list = {.arena = self->arena};

    list_pages(self->store, &list);

    int64_t *numbers = (int64_t *)(void *)osf_buffer_finish(&list);
    size_t count = list.size / sizeof *numbers;
    if (!numbers)
        return OSF_ENOMEM;
    qsort(numbers, count, sizeof *numbers, by_number);
    for (size_t i = 0; i < count * RUNS && !self->done; i++) {
        size_t place = self->search->descending ? count * RUNS - 1 - i : i;
        OSF_TRY(visit_run(self, (memory_run){numbers[place / RUNS] * RUNS + (int64_t)(place % RUNS), UINT64_MAX}));
    }
    return OSF_OK;
}

static osf_status add_to_index(tour *self, osf_subject *subject)
{
    return memory_index_add(&self->store->index, subject, self->search->lead->field);
}

/* Commits keep the field up from before the tour starts, so they go on meanwhile and nothing falls between the two. */
static osf_status complete_index(const tour *asking, unsigned losses)
{
    memory_index *index = &asking->store->index;
    osf_search_field field = asking->search->lead->field;
    osf_search all = {.lead = asking->search->lead};
    tour builder = {asking->store, &all, add_to_index, asking->arena, .err = asking->err};
    osf_status status = OSF_OK;

    pthread_mutex_lock(&index->building);
    if (index->whole_at[field] != losses + 1) {
        index->fields |= UINT32_C(1) << field;
        status = visit_all(&builder);
    }
    if (status == OSF_OK)
        index->whole_at[field] = losses + 1;
    pthread_mutex_unlock(&index->building);
    return status;
}

static osf_status visit_lead(tour *self)
{
    memory_index *index = &self->store->index;
    const osf_search *search = self->search;
    unsigned losses = index->losses;
    osf_id start = start_of(search) || !search->descending ? start_of(search) : INT64_MAX;
    memory_run run = {.number = start / MEMORY_RUN_SIZE};

    OSF_TRY(complete_index(self, losses));
    while (!self->done && memory_index_seek(index, search->lead, search->descending, &run)) {
        OSF_TRY(visit_run(self, run));
        run.number += search->descending ? -1 : 1;
    }
    return index->losses == losses ? OSF_OK : OSF_ENOMEM;
}

static osf_status try_instance(tour *self, osf_subject *subject)
{
    const osf_search *search = self->search;

    if ((search->lead && !osf_subject_has(subject, search->lead)) || !osf_subject_fits(subject, search->filter))
        return subject->status;
    if (search->limit == 0) {
        self->hits->count++;
        return subject->status;
    }

    osf_hit hit = osf_subject_hit(subject, search->order);
    if (subject->status != OSF_OK || (search->after && osf_hit_compare(search, &hit, search->after) <= 0))
        return subject->status;

    osf_hit *kept = osf_hits_offer(self->hits, search, hit);
    self->done = search->order == OSF_BY_ID && self->hits->count == search->limit;
    return kept ? osf_value_copy(self->arena, hit.key, &kept->key) : OSF_OK;
}

osf_status memory_search(osf_store *base, const osf_search *search, osf_arena *arena, osf_hits *hits, osf_error **err)
{
    tour self = {(memory_store *)base, search, try_instance, arena, hits, err, false};

    return search->lead ? visit_lead(&self) : visit_all(&self);
}

typedef struct census {
    tour base;
    osf_time now;
    osf_map places; /* of osf_tally */
    osf_array *tallies;
} census;

static osf_status count_step(census *self, osf_arena *scratch, const osf_entry *entry, const osf_token *step)
{
    osf_arena *arena = self->base.arena;
    osf_tally one = {
        .version = entry->version, .count = 1, .waited = self->now - step->started, .oldest = step->started};
    const char *key = osf_arena_format(scratch, "%" PRId64 " %zu %s%s", entry->version, strlen(entry->workflow),
                                       entry->workflow, step->activity);
    osf_tally *sum = key ? osf_map_pointer(&self->places, key) : NULL;

    if (sum) {
        osf_tally_add(sum, &one);
        return OSF_OK;
    }
    if (!key || !(sum = OSF_NEW(arena, osf_tally)))
        return OSF_ENOMEM;
    *sum = one;
    OSF_TRY(osf_arena_keep(arena, entry->workflow, &sum->workflow));
    OSF_TRY(osf_arena_keep(arena, step->activity, &sum->activity));
    OSF_TRY(osf_arena_keep(arena, key, &key));
    OSF_TRY(osf_map_put_pointer(&self->places, key, sum));
    return osf_array_add(self->tallies, arena, sum);
}

static osf_status count_steps(tour *self, osf_subject *subject)
{
    OSF_EACH (const osf_token, token, subject->instance.tokens)
        if (subject->instance.entry.state == OSF_ACTIVATED && !(token->flags & OSF_TOKEN_HIDDEN))
            OSF_TRY(count_step((census *)self, subject->arena, &subject->instance.entry, token));
    return OSF_OK;
}

/* Counts that commits kept up would cost every command, so this looks at each instance instead. */
osf_status memory_tally(osf_store *base, osf_time now, osf_arena *arena, osf_array *tallies, osf_error **err)
{
    census self = {
        {(memory_store *)base, &(osf_search){0}, count_steps, arena, .err = err}, now, {.arena = arena}, tallies};

    return visit_all(&self.base);
}
