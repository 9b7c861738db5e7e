/* Fresh, empty databases for each kind of store. For the main thread. */
#ifndef OSF_TESTS_STORES_H
#define OSF_TESTS_STORES_H

#ifdef HAVE_POSTGRESQL
enum { TEST_STORE_COUNT = 4 };
#else
enum { TEST_STORE_COUNT = 3 };
#endif

/* "memory", "sqlite", "mysql", and "postgresql" if it is built. */
extern const char *const test_store_classes[TEST_STORE_COUNT];

/*
 * Keys and values in turn, then NULL, for osf_configuration_set_store(). Each call makes another database, and the
 * first for a server starts that. The list is in test_arena().
 */
const char *const *test_store_properties(const char *class_name);

/* The value of `key` in such a list, or NULL. */
const char *test_store_property(const char *const *properties, const char *key);

/* A copy of such a list in which `key` has `value`, or is absent if that is NULL. */
const char *const *test_store_with(const char *const *properties, const char *key, const char *value);

#endif
