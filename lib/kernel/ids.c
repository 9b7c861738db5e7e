#include "lib/kernel/ids.h"

#include "lib/basics/thread.h"

#include <pthread.h>

/* Blocks grow while each is used up within RUSH_MS for each of its ids. */
enum { LARGEST_BLOCK = 1024, RUSH_MS = 50, SINGLES_FIRST = 8 };

typedef struct id_block {
    char padding[OSF_CACHE_LINE];
    pthread_mutex_t lock; /* guards the rest */
    osf_id next;
    osf_id end;
    int64_t size;
    int64_t reserved_at;
    unsigned forks; /* as of the reservation */
    int rushed;     /* reservations in a row that came in a rush */
} id_block;

struct osf_id_source {
    id_block lanes[OSF_LANE_COUNT];
};

/* How many lie between this process and the first. A child must leave what its parent reserved to the parent. */
static unsigned forks;
static int watch_failure;

static void count_fork(void)
{
    forks++;
}

static void watch_forks(void)
{
    watch_failure = pthread_atfork(NULL, NULL, count_fork);
}

osf_id_source *osf_id_source_new(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, watch_forks);
    osf_id_source *source = watch_failure ? NULL : osf_heap_new(sizeof *source);

    for (size_t i = 0; source && i < OSF_LANE_COUNT; i++)
        pthread_mutex_init(&source->lanes[i].lock, NULL);
    return source;
}

void osf_id_source_free(osf_id_source *source)
{
    for (size_t i = 0; source && i < OSF_LANE_COUNT; i++)
        pthread_mutex_destroy(&source->lanes[i].lock);
    osf_heap_free(source);
}

static osf_status refill(id_block *block, osf_store *store, osf_error **err)
{
    int64_t now = osf_ticks();
    osf_id first;

    if (now - block->reserved_at > RUSH_MS * block->size)
        block->rushed = 0;
    if (block->rushed < SINGLES_FIRST) {
        block->rushed++;
        block->size = 1;
    } else if (block->size < LARGEST_BLOCK) {
        block->size *= 2;
    }
    block->reserved_at = now;
    OSF_TRY(store->type->reserve_ids(store, block->size, &first, err));
    block->forks = forks;
    block->next = first;
    block->end = first + block->size;
    return OSF_OK;
}

/* In memory, threads keep apart. In a database, instances that run together should be neighbours and share pages. */
static id_block *block_for(osf_id_source *source, const osf_store *store)
{
    return &source->lanes[store->type->flags & OSF_STORE_VOLATILE ? osf_thread_lane() : 0];
}

osf_status osf_id_take(osf_id_source *source, osf_store *store, osf_id *id, osf_error **err)
{
    id_block *block = block_for(source, store);

    pthread_mutex_lock(&block->lock);
    osf_status status = block->next < block->end && block->forks == forks ? OSF_OK : refill(block, store, err);
    if (status == OSF_OK)
        *id = block->next++;
    pthread_mutex_unlock(&block->lock);
    return status;
}

void osf_id_return(osf_id_source *source, osf_store *store, osf_id id)
{
    id_block *block = block_for(source, store);

    pthread_mutex_lock(&block->lock);
    if (block->size == 1 && store->type->return_id)
        store->type->return_id(store, id);
    else if (block->next == id + 1)
        block->next = id;
    pthread_mutex_unlock(&block->lock);
}
