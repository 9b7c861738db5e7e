#include "lib/kernel/turns.h"

#include "lib/basics/hints.h"

#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

/* The count is prime, so that threads working through blocks of ids do not keep meeting. */
enum { SEAT_COUNT = 4093, BRIEF_WAIT_NS = 200 * 1000 * 1000, UNFAIR_WAIT_NS = 1000 * 1000 };

/* Any seat may remember a small image. The larger ones share a budget. */
enum { LARGEST_SMALL = 8 * 1024, LARGE_BUDGET = 32 * 1024 * 1024 };

struct osf_seat {
    pthread_mutex_t gate; /* held by the next in line, while it waits for `lock` */
    atomic_int in_line;
    pthread_mutex_t lock; /* guards the rest */
    osf_id id;            /* of the image; 0 if there is none */
    char *image;
    uint32_t size;
    uint32_t capacity;
};

struct osf_turns {
    osf_seat seats[SEAT_COUNT];
    atomic_long spent; /* of LARGE_BUDGET */
};

osf_turns *osf_turns_new(void)
{
    osf_turns *turns = osf_heap_new(sizeof *turns);

    for (size_t i = 0; turns && i < SEAT_COUNT; i++) {
        pthread_mutex_init(&turns->seats[i].gate, NULL);
        pthread_mutex_init(&turns->seats[i].lock, NULL);
    }
    return turns;
}

void osf_turns_free(osf_turns *turns)
{
    for (size_t i = 0; turns && i < SEAT_COUNT; i++) {
        pthread_mutex_destroy(&turns->seats[i].gate);
        pthread_mutex_destroy(&turns->seats[i].lock);
        osf_heap_free(turns->seats[i].image);
    }
    osf_heap_free(turns);
}

static int lock_within(pthread_mutex_t *lock, long nanoseconds)
{
    struct timespec deadline;

    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_nsec += nanoseconds;
    deadline.tv_sec += deadline.tv_nsec / 1000000000;
    deadline.tv_nsec %= 1000000000;
    return pthread_mutex_timedlock(lock, &deadline);
}

/*
 * A thread that leaves a mutex and comes straight back gets it before a sleeper wakes, and so can keep the others out
 * for seconds. Once somebody has waited a while, all go through the gate instead.
 */
static OSF_OUT_OF_LINE void wait_for_turn(osf_seat *seat)
{
    if (seat->in_line == 0 && lock_within(&seat->lock, UNFAIR_WAIT_NS) == 0)
        return;
    seat->in_line++;
    pthread_mutex_lock(&seat->gate);
    pthread_mutex_lock(&seat->lock);
    pthread_mutex_unlock(&seat->gate);
    seat->in_line--;
}

osf_seat *osf_seat_take(osf_turns *turns, osf_id id, osf_patience patience)
{
    osf_seat *seat = &turns->seats[(uint64_t)id % SEAT_COUNT];

    if (patience == OSF_WAIT_NEVER)
        return pthread_mutex_trylock(&seat->lock) == 0 ? seat : NULL;
    if (patience == OSF_WAIT_BRIEFLY)
        return lock_within(&seat->lock, BRIEF_WAIT_NS) == 0 ? seat : NULL;
    if (OSF_RARELY(seat->in_line > 0 || pthread_mutex_trylock(&seat->lock) != 0))
        wait_for_turn(seat);
    return seat;
}

bool osf_seat_is_shared(osf_id one, osf_id other)
{
    return (uint64_t)one % SEAT_COUNT == (uint64_t)other % SEAT_COUNT;
}

void osf_seat_leave(osf_seat *seat)
{
    if (seat)
        pthread_mutex_unlock(&seat->lock);
}

bool osf_seat_recall(const osf_seat *seat, osf_id id, osf_arena *arena, osf_span *image)
{
    if (!seat || !seat->image || seat->id != id || id == 0)
        return false;
    *image = (osf_span){osf_arena_copy(arena, seat->image, seat->size), seat->size};
    return image->data != NULL;
}

static long cost_of(size_t capacity)
{
    return capacity > LARGEST_SMALL ? (long)capacity : 0;
}

static bool resize(osf_turns *turns, osf_seat *seat, size_t capacity)
{
    long more = cost_of(capacity) - cost_of(seat->capacity);
    bool is_affordable = atomic_fetch_add(&turns->spent, more) + more <= LARGE_BUDGET || more <= 0;
    char *image = is_affordable ? osf_heap_resize(seat->image, capacity) : NULL;

    if (!image) {
        atomic_fetch_sub(&turns->spent, more);
        return false;
    }
    seat->image = image;
    seat->capacity = (uint32_t)capacity;
    return true;
}

void osf_seat_remember(osf_turns *turns, osf_seat *seat, osf_id id, osf_span image)
{
    if (!seat)
        return;
    osf_seat_forget(seat);
    if ((image.size > seat->capacity || cost_of(seat->capacity) > 0) && !resize(turns, seat, image.size))
        return;
    memcpy(seat->image, image.data, image.size);
    seat->size = (uint32_t)image.size;
    seat->id = id;
}

void osf_seat_forget(osf_seat *seat)
{
    if (seat)
        seat->id = 0;
}
