/* The tree is a treap whose nodes are made beforehand, because a commit must not fail halfway, as tsearch() can. */
#include "lib/basics/text.h"
#include "persistence/memory/memory.h"

struct memory_job {
    osf_queue_entry entry;
    uint64_t priority;
    memory_job *left, *right;
    memory_job *next; /* of the same instance */
    char queue[];
};

static int compare(const osf_queue_entry *a, const osf_queue_entry *b)
{
    int order = strcmp(a->queue, b->queue);

    if (order != 0)
        return order;
    if (a->due != b->due)
        return a->due < b->due ? -1 : 1;
    return (a->instance > b->instance) - (a->instance < b->instance);
}

static uint64_t scramble(uint64_t number)
{
    number = (number ^ number >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    number = (number ^ number >> 27) * UINT64_C(0x94D049BB133111EB);
    return number ^ number >> 31;
}

osf_status memory_jobs_make(const osf_instance *instance, osf_arena *scratch, memory_job **list)
{
    osf_array entries = {0};

    OSF_TRY(osf_instance_queues(scratch, instance, &entries));
    OSF_EACH (const osf_queue_entry, entry, entries) {
        size_t size = strlen(entry->queue) + 1;
        memory_job *node = osf_heap_new(sizeof *node + size);
        if (!node)
            return OSF_ENOMEM;
        node->entry = (osf_queue_entry){memcpy(node->queue, entry->queue, size), entry->due, entry->instance};
        node->priority = scramble(osf_text_hash(entry->queue, size) + (uint64_t)entry->instance);
        node->next = *list;
        *list = node;
    }
    return OSF_OK;
}

void memory_jobs_free(memory_job *list)
{
    while (list) {
        memory_job *next = list->next;
        osf_heap_free(list);
        list = next;
    }
}

static memory_job **link_towards(memory_job *from, const memory_job *node)
{
    return compare(&node->entry, &from->entry) < 0 ? &from->left : &from->right;
}

static void insert(memory_job **link, memory_job *node)
{
    memory_job **left = &node->left;
    memory_job **right = &node->right;

    while (*link && (*link)->priority > node->priority)
        link = link_towards(*link, node);
    for (memory_job *below = *link; below;) {
        memory_job **onward = link_towards(below, node);
        memory_job ***side = onward == &below->left ? &right : &left;
        **side = below;
        *side = onward;
        below = *onward;
    }
    *left = *right = NULL;
    *link = node;
}

static void take_out(memory_job **link, const memory_job *node)
{
    memory_job *left = node->left;
    memory_job *right = node->right;

    while (*link != node)
        link = link_towards(*link, node);
    while (left && right) {
        bool is_left = left->priority > right->priority;
        *link = is_left ? left : right;
        link = is_left ? &left->right : &right->left;
        *(is_left ? &left : &right) = *link;
    }
    *link = left ? left : right;
}

void memory_jobs_exchange(memory_jobs *jobs, memory_job **old, memory_job **new)
{
    memory_job *taken = *old;

    pthread_mutex_lock(&jobs->lock);
    for (const memory_job *node = taken; node; node = node->next)
        take_out(&jobs->root, node);
    for (memory_job *node = *new; node; node = node->next)
        insert(&jobs->root, node);
    pthread_mutex_unlock(&jobs->lock);
    *old = *new;
    *new = taken;
}

static osf_status collect(const memory_job *node, const osf_queue_entry *after, size_t *room, osf_arena *arena,
                          osf_array *entries)
{
    for (; node && *room > 0; node = node->right) {
        if (compare(&node->entry, after) <= 0)
            continue;
        OSF_TRY(collect(node->left, after, room, arena, entries));
        if (*room == 0 || !osf_text_equal(node->queue, after->queue))
            break;

        osf_queue_entry *entry = OSF_NEW(arena, osf_queue_entry);
        if (!entry)
            return OSF_ENOMEM;
        *entry = (osf_queue_entry){after->queue, node->entry.due, node->entry.instance};
        OSF_TRY(osf_array_add(entries, arena, entry));
        --*room;
    }
    return OSF_OK;
}

osf_status memory_find_jobs(osf_store *base, const osf_queue_entry *after, size_t limit, osf_arena *arena,
                            osf_array *entries, osf_error **err)
{
    memory_jobs *jobs = &((memory_store *)base)->jobs;

    pthread_mutex_lock(&jobs->lock);
    osf_status status = collect(jobs->root, after, &limit, arena, entries);
    pthread_mutex_unlock(&jobs->lock);
    return status;
}
