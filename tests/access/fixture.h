/* Requests from principals, as text. In JSON here, ' stands for ". */
#ifndef OSF_TESTS_ACCESS_FIXTURE_H
#define OSF_TESTS_ACCESS_FIXTURE_H

#include "tests/support/engine.h"

/* `who` is a user such as "bo", an administrator such as "!root", or NULL for an application. */
osf_status try_ask(const char *who, const char *operation, const char *members, osf_map **reply, osf_error **err);

/* The reply, or the error's JSON. */
const char *ask(const char *who, const char *operation, const char *members);

#define assert_may(who, operation, members) assert_contains(ask(who, operation, members), "{'ok':true")
#define assert_may_not(who, operation, members, status, message_part) \
    assert_fails(try_ask(who, operation, members, &(osf_map *){NULL}, &err), status, message_part)

/* "OP[:ACTION or TRANSITION][(INPUT,...)] ...", without comment, attach and remind. */
const char *offers_of(const char *who, osf_id id);

void define_named(const char *name, const char *source);
void join(const char *group, const char *user);

int run_on_memory_and_sqlite(const struct CMUnitTest *tests, size_t count);

#endif
