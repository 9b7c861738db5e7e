/*
 * What the tests of races and crashes share. Each is short unless OSFLOW_SOAK is set, as by `make soak`, and draws its
 * random numbers from OSFLOW_SEED.
 */
#ifndef OSF_TESTS_SOAK_H
#define OSF_TESTS_SOAK_H

#include "tests/support/engine.h"

/* `brief` in `make check`, and `full` in the soak. */
int soak_size(int brief, int full);

/* The state for soak_random() of the `stream`th user of it. */
unsigned soak_seed(unsigned stream);
int soak_random(unsigned *state, int below);

/* Zeroed memory that forked processes share, and that outlives them. */
void *soak_shared(size_t size);
void soak_unshare(void *memory, size_t size);

/* Have this process end when its parent does. */
void soak_follow_parent(void);

/* The store of `engine` must pass osf_store_verify(). */
void assert_store_is_sound(void);

#endif
