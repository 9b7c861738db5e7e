/* What the fuzzer feeds. The seeds of a target are in the folder of its name under tests/fuzz/seeds. */
#ifndef OSF_TESTS_TARGETS_H
#define OSF_TESTS_TARGETS_H

#include "tests/fuzz/seeds.h"

/* `input` has a NUL after it. Returns whether it was accepted, and aborts if that breaks a rule. */
typedef bool fuzz_fn(osf_arena *arena, osf_span input);

typedef struct fuzz_target {
    const char *name;
    fuzz_fn *run;
} fuzz_target;

/* It ends with a row of zeroes. */
extern const fuzz_target fuzz_targets[];

bool fuzz_feed(const fuzz_target *target, const void *data, size_t size);

#define FUZZ_REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(#condition))
_Noreturn void fuzz_fail(const char *condition);

/* The path of a scratch file that now holds `input`. */
const char *fuzz_file(osf_span input);

/* In text.c */
fuzz_fn fuzz_java, fuzz_juel, fuzz_pattern, fuzz_duration, fuzz_cron, fuzz_zone;

/* In engine.c */
fuzz_fn fuzz_definition, fuzz_row, fuzz_image, fuzz_request, fuzz_export, fuzz_query;

#endif
