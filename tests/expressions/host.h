/* A host whose names are the keys of a map, and assertions on what scripts give in it. */
#ifndef OSF_TESTS_EXPRESSIONS_HOST_H
#define OSF_TESTS_EXPRESSIONS_HOST_H

#include "lib/expressions/convert.h"
#include "lib/expressions/object.h"
#include "tests/support/test.h"

/* 2024-02-29T13:05:09.007Z, a Thursday. */
#define HOST_NOW INT64_C(1709211909007)

extern const osf_scope host_scope;

/* The variables; host_run() sees them and sets them. */
osf_map *host_variables(void);

/* A cmocka setup that forgets them. */
int host_reset(void **state);

const osf_script *host_compile(osf_syntax syntax, const char *source);

/* The result as text, or "STATUS at LINE: MESSAGE". */
const char *host_run(osf_syntax syntax, const char *source);

#define assert_java(source, result) assert_string_equal(host_run(OSF_SYNTAX_JAVA, source), result)
#define assert_java_fails(source, part) assert_contains(host_run(OSF_SYNTAX_JAVA, source), part)
#define assert_juel(source, result) assert_string_equal(host_run(OSF_SYNTAX_JUEL, source), result)
#define assert_juel_fails(source, part) assert_contains(host_run(OSF_SYNTAX_JUEL, source), part)

#define HOST_TEST(test) cmocka_unit_test_setup(test, host_reset)

#endif
