#include "tests/support/stores.h"

#include "tests/support/mariadb.h"
#include "tests/support/test.h"

#ifdef HAVE_POSTGRESQL
#include "tests/support/postgresql.h"
#endif

const char *const test_store_classes[TEST_STORE_COUNT] = {
    "memory",
    "sqlite",
    "mysql",
#ifdef HAVE_POSTGRESQL
    "postgresql",
#endif
};

const char *const *test_store_properties(const char *class_name)
{
    static const char *const none[] = {NULL};
    static int count;
    const char *name = osf_arena_format(test_arena(), "store%d", ++count);

    if (strcmp(class_name, "memory") == 0)
        return none;
    if (strcmp(class_name, "sqlite") == 0)
        return test_store_with(none, "path", test_path(osf_arena_format(test_arena(), "%s.db", name)));
#ifdef HAVE_POSTGRESQL
    /* A schema is much quicker to make than a database. */
    if (strcmp(class_name, "postgresql") == 0) {
        const char *const shared[] = {"host",     "127.0.0.1", "port", test_postgresql()->port, "user", "root",
                                      "database", "postgres",  NULL};
        test_postgresql_run(osf_arena_format(test_arena(), "CREATE SCHEMA %s", name));
        return test_store_with(shared, "schema", name);
    }
#endif
    assert_string_equal(class_name, "mysql");
    test_mariadb_run(osf_arena_format(test_arena(), "CREATE DATABASE %s", name));

    const char *const server[] = {"host", "127.0.0.1", "port", test_mariadb_port(), "user", "root", NULL};
    return test_store_with(server, "database", name);
}

const char *test_store_property(const char *const *properties, const char *key)
{
    for (; *properties; properties += 2)
        if (strcmp(*properties, key) == 0)
            return properties[1];
    return NULL;
}

const char *const *test_store_with(const char *const *properties, const char *key, const char *value)
{
    size_t count = 0;

    while (properties[count])
        count += 2;

    const char **copy = OSF_NEW_ARRAY(test_arena(), const char *, count + 3);
    const char **end = copy;
    assert_non_null(copy);
    for (; *properties; properties += 2) {
        if (strcmp(*properties, key) != 0) {
            *end++ = properties[0];
            *end++ = properties[1];
        }
    }
    if (value) {
        end[0] = key;
        end[1] = value;
    }
    return copy;
}
