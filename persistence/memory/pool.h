/*
 * Memory for the small blocks of slots. malloc() and the page faults behind it took a fifth of a command; a pool
 * bumps a pointer through huge pages. Blocks that are given back are used again, and go only when the store closes.
 */
#ifndef OSF_MEMORY_POOL_H
#define OSF_MEMORY_POOL_H

#include "lib/basics/arena.h"

#include <pthread.h>

enum { MEMORY_GRAIN = 16, MEMORY_LARGEST_POOLED = 1024 };

/* Where the pools of one store get their memory. */
typedef struct memory_supply {
    pthread_mutex_t lock; /* guards the rest */
    void *regions;        /* a list through the first word of each */
    size_t reserved;
    char *next;
    size_t left;
} memory_supply;

/* One for each shard, and guarded by its latch. */
typedef struct memory_pool {
    memory_supply *supply;
    char *next;
    size_t left;
    size_t idle;                                           /* the size of all that is spare */
    void *spare[MEMORY_LARGEST_POOLED / MEMORY_GRAIN + 1]; /* by size: lists through the first word of each block */
} memory_pool;

/* Up to 16 kB that last until the store closes; NULL when out of memory. */
void *memory_supply_take(memory_supply *supply, size_t size);
void memory_supply_release(memory_supply *supply);

/* As realloc(), to `needed` bytes or more: *size says how many. `block` is NULL if *size is 0. */
char *memory_pool_grow(memory_pool *pool, char *block, uint32_t *size, size_t needed);

void memory_pool_give_back(memory_pool *pool, char *block, size_t size);

#endif
