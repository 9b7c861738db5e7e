/* Small configurations and definitions, and a log that can be read back. */
#ifndef OSF_TESTS_CONFIGURATION_FIXTURE_H
#define OSF_TESTS_CONFIGURATION_FIXTURE_H

#include "tests/support/test.h"

#define text_of(...) osf_arena_format(test_arena(), __VA_ARGS__)

/* A definition that can be told from others by `mark`, the name of its only step. */
const char *marked(const char *mark);

/* Write an osworkflow.xml with `elements` in its root, and return its path. */
const char *write_settings(const char *elements);

/* Load one with the memory store and a factory of that class with these <property> elements. */
osf_configuration *load_with_factory(const char *class_name, const char *properties);

/* The mark of the newest version of `name`. */
const char *mark_of(osf_configuration *configuration, const char *name);

/* Wait for it to be `mark`. */
void await_mark(osf_configuration *configuration, const char *name, const char *mark);

/* Ask for the newest version of `name`, and let go of it. */
osf_status try_newest(osf_configuration *configuration, const char *name, osf_error **err);

/* Start with an empty log; count the times that `part` is in it. */
void capture_log(osf_log_level level);
size_t count_logged(const char *part);

void sleep_ms(int milliseconds);

#endif
