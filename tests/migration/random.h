#ifndef OSF_TESTS_MIGRATION_RANDOM_H
#define OSF_TESTS_MIGRATION_RANDOM_H

/* A cmocka test, for an engine that has been started. */
void random_instances_move_whole_or_not_at_all_and_never_hang(void **state);

#endif
