/* Random definitions. What happens by itself only leads forward, so every command ends. */
#ifndef OSF_TESTS_DEFINITIONS_H
#define OSF_TESTS_DEFINITIONS_H

#include <osflow/sys/support.h>

enum { RANDOM_LANGUAGE_COUNT = 3 };

/* One more, whose definitions call no child. */
enum { RANDOM_BPMN = RANDOM_LANGUAGE_COUNT };

/* Its sub-processes, if `child` is not NULL, run the workflow of that name. */
const char *random_definition(osf_arena *arena, unsigned *random, int language, const char *child);

#endif
