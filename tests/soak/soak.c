#include "tests/soak/soak.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>

int soak_size(int brief, int full)
{
    return getenv("OSFLOW_SOAK") ? full : brief;
}

unsigned soak_seed(unsigned stream)
{
    const char *seed = getenv("OSFLOW_SEED");

    return (seed ? (unsigned)strtoul(seed, NULL, 10) : 1) * 2654435761U + stream * 40503U;
}

int soak_random(unsigned *state, int below)
{
    return rand_r(state) % below;
}

void *soak_shared(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

    assert_ptr_not_equal(memory, MAP_FAILED);
    return memory;
}

void soak_unshare(void *memory, size_t size)
{
    assert_int_equal(munmap(memory, size), 0);
}

void soak_follow_parent(void)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

void assert_store_is_sound(void)
{
    osf_transfer_counts counts;

    assert_ok(osf_store_verify(engine.configuration, NULL, &counts, &err));
    assert_true(counts.instances > 0);
}
