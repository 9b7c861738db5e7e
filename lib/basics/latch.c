#include "lib/basics/latch.h"

#include <sched.h>
#include <time.h>

enum { YIELDS_MAX = 64, PAUSE_NS = 20000 };

/* Yielding does not let a holder of lower priority run, and sleeping does. */
void osf_latch_wait(osf_latch *latch)
{
    int yields = 0;

    do {
        if (yields == YIELDS_MAX) {
            nanosleep(&(struct timespec){.tv_nsec = PAUSE_NS}, NULL);
        } else {
            sched_yield();
            yields++;
        }
    } while (atomic_exchange_explicit(&latch->is_closed, true, memory_order_acquire));
}
