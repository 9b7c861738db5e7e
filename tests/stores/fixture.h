/* Stores and changes for the tests of stores. */
#ifndef OSF_TESTS_STORE_FIXTURE_H
#define OSF_TESTS_STORE_FIXTURE_H

#include "persistence/stores.h"
#include "tests/support/stores.h"
#include "tests/support/test.h"

osf_status try_open(const char *class_name, const char *const *properties, osf_store **store, osf_error **err);
osf_store *open_store(const char *class_name, const char *const *properties);
void close_store(osf_store *store);

/*
 * The change that takes instance `id` to `revision`: it ends the step of the revision before, with a history row, and
 * starts one that `owner` has. The caller may alter it, and then calls seal(). Any thread, with its own arena.
 */
osf_change *step_change(osf_arena *arena, osf_id id, int64_t revision, const char *owner);
void seal(osf_arena *arena, osf_change *change);

osf_status commit_change(osf_store *store, const osf_change *change, osf_error **err);
osf_status commit_step(osf_store *store, osf_id id, int64_t revision, osf_error **err);

/* Open a store and start an instance. A failure must not show a property that has "secret" in it. */
void assert_usable(const char *class_name, const char *const *properties, osf_id id);
void assert_first_use_fails(const char *class_name, const char *const *properties, osf_status status, const char *part);

/* 0 if there is no such instance. */
int64_t stored_revision(osf_store *store, osf_id id);

/* Run `work` in `count` threads or processes at once, each with its index, and expect true from all. */
void in_threads(int count, bool (*work)(int index, void *data), void *data);
void in_processes(int count, bool (*work)(int index, void *data), void *data);

/* The application's own connection to the database of an SQL store. */
typedef struct database {
    const char *class_name;
    const char *const *properties;
    void *handle;
} database;

database new_database(const char *class_name);
database open_database(const char *class_name, const char *const *properties);
void close_database(database *db);

/* Run one statement. Returns the first cell that it gives, or "". */
const char *run_sql(database *db, const char *sql);

#endif
