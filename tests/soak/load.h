/*
 * Processes that work on the store of `engine` while a test disturbs them: applications, which race to note, approve
 * and start instances, and workers, which run jobs. What each command was told goes into a ledger that outlives them,
 * and at the end the store must agree with it.
 */
#ifndef OSF_TESTS_LOAD_H
#define OSF_TESTS_LOAD_H

#include "tests/soak/soak.h"

enum { LOAD_APPLICATIONS = 3, LOAD_WORKERS = 3, LOAD_PROCESSES = LOAD_APPLICATIONS + LOAD_WORKERS };

/* Application and worker `i` reach the database through routes[i % count], each a list of properties. */
void load_start(const char *const *const *routes, int count);

/* Wait until every application has had another command acknowledged. */
void load_await_progress(void);

/* SIGKILL `count` processes from `first` on, the applications being the first, and start them again. */
void load_kill(int first, int count);

typedef struct load_counts {
    long acknowledged;
    long refused;
    long unknown;         /* told OSF_EUNKNOWN */
    long interrupted;     /* killed before they were told anything */
    long found_committed; /* of the last two */
    long jobs;
    long jobs_run_again;
} load_counts;

/* End the applications, let the workers finish, and audit. Adds to `counts`. */
void load_finish(load_counts *counts);

/* Audit again, as after pointing `engine` at another node. */
void load_audit(void);

/* cmocka's tear-down. */
int load_stop(void **state);

void load_report(const load_counts *counts);

#endif
