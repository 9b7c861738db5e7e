/* A lock for work that waits for nothing. Opening it is a plain store, which does not wait for the work's own. */
#ifndef OSF_BASICS_LATCH_H
#define OSF_BASICS_LATCH_H

#include <osflow/base.h>
#include <stdatomic.h>

/* All zeroes is open. */
typedef struct osf_latch {
    atomic_bool is_closed;
} osf_latch;

OSF_COLD void osf_latch_wait(osf_latch *latch);

static inline void osf_latch_close(osf_latch *latch)
{
    if (atomic_exchange_explicit(&latch->is_closed, true, memory_order_acquire))
        osf_latch_wait(latch);
}

static inline void osf_latch_open(osf_latch *latch)
{
    atomic_store_explicit(&latch->is_closed, false, memory_order_release);
}

#endif
