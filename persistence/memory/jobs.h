/* The memory store's queues of jobs: one search tree for all of them. */
#ifndef OSF_MEMORY_JOBS_H
#define OSF_MEMORY_JOBS_H

#include <osflow/sys/store.h>
#include <pthread.h>

typedef struct memory_job memory_job;

typedef struct memory_jobs {
    pthread_mutex_t lock; /* guards the tree; no other lock is taken under it */
    memory_job *root;
} memory_jobs;

/* Make the list of an instance's entries, which are in no tree yet. Free it even if this fails. */
osf_status memory_jobs_make(const osf_instance *instance, osf_arena *scratch, memory_job **list);

/* Take the list *old out of the tree, put *new in, and swap the two. */
void memory_jobs_exchange(memory_jobs *jobs, memory_job **old, memory_job **new);

void memory_jobs_free(memory_job *list);

osf_status memory_find_jobs(osf_store *base, const osf_queue_entry *after, size_t limit, osf_arena *arena,
                            osf_array *entries, osf_error **err);

#endif
