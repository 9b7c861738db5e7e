/* The files under tests/fuzz/seeds, which are found through $OSFLOW_SOURCE_DIR. A missing one aborts. */
#ifndef OSF_TESTS_SEEDS_H
#define OSF_TESTS_SEEDS_H

#include <osflow/osflow.h>
#include <osflow/sys/support.h>

const char *seed_path(osf_arena *arena, const char *target, const char *name);

/* With a NUL after it. */
osf_span seed_read(osf_arena *arena, const char *target, const char *name);

/* Define the workflow `name` from the seed of that name. */
osf_status seed_define(osf_configuration *configuration, const char *name, osf_error **err);

/* For osf_set_log(). */
void seed_log_nothing(const char *category, osf_log_level level, const char *message, void *data);

#endif
