#include "persistence/memory/pool.h"

#include <sys/mman.h>

enum { PORTION = 16 * 1024, HUGE_PAGE = 2 * 1024 * 1024, LARGEST_REGION = 16 * HUGE_PAGE, IDLE_MAX = 64 * 1024 };

/* Each region adds a quarter, so a small store stays small. */
static void add_region(memory_supply *supply)
{
    size_t quarter = supply->reserved / 4 / PORTION * PORTION;
    size_t size = quarter < PORTION ? PORTION : quarter < LARGEST_REGION ? quarter : LARGEST_REGION;
    char *region = osf_heap_resize(NULL, MEMORY_GRAIN + size);

    if (!region)
        return;
    memcpy(region, &supply->regions, sizeof supply->regions);
    supply->regions = region;
    supply->reserved += size;
    supply->next = region + MEMORY_GRAIN;
    supply->left = size;

    size_t unaligned = -(uintptr_t)region % HUGE_PAGE;
    if (size >= unaligned + HUGE_PAGE)
        madvise(region + unaligned, (size - unaligned) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
}

void *memory_supply_take(memory_supply *supply, size_t size)
{
    pthread_mutex_lock(&supply->lock);
    if (supply->left < size)
        add_region(supply);

    char *block = supply->left >= size ? supply->next : NULL;
    if (block) {
        supply->next += size;
        supply->left -= size;
    }
    pthread_mutex_unlock(&supply->lock);
    return block;
}

void memory_supply_release(memory_supply *supply)
{
    while (supply->regions) {
        void *region = supply->regions;
        memcpy(&supply->regions, region, sizeof supply->regions);
        osf_heap_free(region);
    }
    pthread_mutex_destroy(&supply->lock);
}

static OSF_COLD bool refill(memory_pool *pool)
{
    pool->next = memory_supply_take(pool->supply, PORTION);
    pool->left = pool->next ? PORTION : 0;
    return pool->next != NULL;
}

/* Any other block is from the heap. */
static bool is_pooled(size_t size)
{
    return size % MEMORY_GRAIN == 0;
}

static size_t round_up(size_t size)
{
    return (size + MEMORY_GRAIN - 1) / MEMORY_GRAIN * MEMORY_GRAIN;
}

static char *take(memory_pool *pool, size_t size)
{
    void **spare = &pool->spare[size / MEMORY_GRAIN];
    char *block = *spare;

    if (block) {
        memcpy(spare, block, sizeof *spare);
        pool->idle -= size;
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
    if (OSF_RARELY(!is_pooled(size))) {
        osf_heap_free(block);
    } else if (block) {
        memcpy(block, &pool->spare[size / MEMORY_GRAIN], sizeof(void *));
        pool->spare[size / MEMORY_GRAIN] = block;
        pool->idle += size;
    }
}

/*
 * Fresh memory costs more than copying, so a small block fits exactly, and the one that it replaces is soon used again.
 * It is not when many instances grow in step. They go to the heap, which joins what they leave behind.
 */
static size_t choose_size(const memory_pool *pool, size_t size, size_t needed)
{
    size_t exact = round_up(needed);

    if (OSF_RARELY(needed > MEMORY_LARGEST_POOLED))
        return round_up(needed + needed / 2) + MEMORY_GRAIN / 2;
    if (OSF_RARELY(!is_pooled(size) || (pool->idle > IDLE_MAX && size > 0 && !pool->spare[exact / MEMORY_GRAIN])))
        return exact + MEMORY_GRAIN / 2;
    return exact;
}

char *memory_pool_grow(memory_pool *pool, char *block, uint32_t *size, size_t needed)
{
    size_t new_size = choose_size(pool, *size, needed);
    char *larger;

    if (OSF_RARELY(new_size > UINT32_MAX))
        return NULL;
    if (OSF_RARELY(!is_pooled(*size))) {
        larger = osf_heap_resize(block, new_size);
    } else {
        larger = OSF_USUALLY(is_pooled(new_size)) ? take(pool, new_size) : osf_heap_resize(NULL, new_size);
        if (larger && block) {
            memcpy(larger, block, *size);
            memory_pool_give_back(pool, block, *size);
        }
    }
    if (OSF_USUALLY(larger))
        *size = (uint32_t)new_size;
    return larger;
}
