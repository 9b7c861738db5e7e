#include "persistence/memory/pool.h"

#include <sys/mman.h>

enum { PORTION = 16 * 1024, HUGE_PAGE = 2 * 1024 * 1024, LARGEST_REGION = 16 * HUGE_PAGE };

/* Each region adds a quarter, so a small store stays small. */
static void add_region(memory_supply *supply)
{
    size_t quarter = supply->regions.reserved / 4 / PORTION * PORTION;
    size_t size = quarter < PORTION ? PORTION : quarter < LARGEST_REGION ? quarter : LARGEST_REGION;
    char *region = osf_arena_take(&supply->regions, size);

    if (!region)
        return;
    supply->next = region;
    supply->left = size;

    size_t unaligned = -(uintptr_t)region % HUGE_PAGE;
    if (size >= unaligned + HUGE_PAGE)
        madvise(region + unaligned, (size - unaligned) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
}

static OSF_COLD bool refill(memory_pool *pool)
{
    memory_supply *supply = pool->supply;

    pthread_mutex_lock(&supply->lock);
    if (supply->left < PORTION)
        add_region(supply);

    bool has_enough = supply->left >= PORTION;
    if (has_enough) {
        pool->next = supply->next;
        pool->left = PORTION;
        supply->next += PORTION;
        supply->left -= PORTION;
    }
    pthread_mutex_unlock(&supply->lock);
    return has_enough;
}

static char *take(memory_pool *pool, size_t size)
{
    if (OSF_RARELY(size > MEMORY_LARGEST_POOLED))
        return osf_heap_resize(NULL, size);

    void **spare = &pool->spare[size / MEMORY_GRAIN];
    char *block = *spare;
    if (block) {
        memcpy(spare, block, sizeof *spare);
        return block;
    }
    if (pool->left < size && !refill(pool))
        return NULL;
    pool->left -= size;
    pool->next += size;
    return pool->next - size;
}

void memory_pool_give_back(memory_pool *pool, char *block, size_t size)
{
    if (OSF_RARELY(size > MEMORY_LARGEST_POOLED)) {
        osf_heap_free(block);
    } else if (block) {
        memcpy(block, &pool->spare[size / MEMORY_GRAIN], sizeof(void *));
        pool->spare[size / MEMORY_GRAIN] = block;
    }
}

char *memory_pool_resize(memory_pool *pool, char *block, size_t size, size_t new_size)
{
    if (OSF_RARELY(size > MEMORY_LARGEST_POOLED))
        return osf_heap_resize(block, new_size);

    char *larger = take(pool, new_size);
    if (larger && block) {
        memcpy(larger, block, size);
        memory_pool_give_back(pool, block, size);
    }
    return larger;
}
