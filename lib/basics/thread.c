#include "lib/basics/thread.h"

#include "lib/basics/hints.h"

#include <stdatomic.h>
#include <time.h>

unsigned osf_thread_lane(void)
{
    static atomic_uint threads_seen;
    static _Thread_local unsigned number;

    if (OSF_RARELY(number == 0))
        number = atomic_fetch_add(&threads_seen, 1) + 1;
    return number % OSF_LANE_COUNT;
}

int64_t osf_ticks(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}
