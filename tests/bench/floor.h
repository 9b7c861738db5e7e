/*
 * The leave workload in memory with no engine: code written for this one workflow makes the callers' objects, reads the
 * clock and gives the store the same records. It has no definition, lock, condition, handler or check.
 */
#ifndef OSF_BENCH_FLOOR_H
#define OSF_BENCH_FLOOR_H

/* Instances a second on one thread. */
double floor_in_memory(double seconds);

#endif
