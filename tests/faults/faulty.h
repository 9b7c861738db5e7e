/* An allocator and a store that fail at a chosen call. For one thread. */
#ifndef OSF_TESTS_FAULTY_H
#define OSF_TESTS_FAULTY_H

#include <osflow/sys/store.h>

typedef enum fault_kind { FAULT_NONE, FAULT_ALLOCATION, FAULT_ALLOCATIONS_FROM, FAULT_STORE_CALL } fault_kind;

typedef struct fault_plan {
    fault_kind kind;
    long countdown; /* the calls of that kind that are still to succeed */
    bool has_struck;
    int writes; /* that the store has accepted */
} fault_plan;

extern fault_plan fault;

/* Blocks that are allocated and not yet released. */
extern long faulty_blocks;

/* For osf_set_allocator(). */
void *faulty_resize(void *block, size_t size);
void faulty_release(void *block);

/* A class that wraps `inner`, until the next call. It gives out the lowest ids that no instance has. */
const osf_store_class *faulty_store(const osf_store_class *inner);

/* Have it do so anew, once the engine has forgotten those that it holds. */
void faulty_forget_ids(void);

#endif
