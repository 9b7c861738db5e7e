/* What a filter means: the fields, and trying them on one instance. SQL stores say the same in SQL. */
#ifndef OSF_QUERIES_QUERY_MATCH_H
#define OSF_QUERIES_QUERY_MATCH_H

#include <osflow/sys/store.h>

typedef struct osf_field_info {
    const char *name;
    osf_rows rows;
    osf_type type;   /* OSF_INT, OSF_TIME or OSF_TEXT */
    int rank;        /* 0 unless it has an index; the higher, the fewer instances a value tends to have */
    unsigned offset; /* in its row */
    bool in_digits;  /* an integer that is kept as text, and absent if that is no number */
} osf_field_info;

extern const osf_field_info osf_search_fields[OSF_BY_COUNT];

static inline bool osf_test_is_indexed(const osf_test *test)
{
    return test->comparison == OSF_EQUAL && test->value.type == OSF_TEXT && osf_search_fields[test->field].rank > 0;
}

/* One of OSF_ROWS_TASK. */
typedef struct osf_task_row {
    const char *name;
    const char *assignee;
    const char *user;  /* that it waits for: its assignee, or while it has none a candidate */
    const char *group; /* likewise */
    osf_time due;
} osf_task_row;

/* False past the task's last. */
bool osf_task_row_at(const osf_task_record *task, size_t place, osf_task_row *row);

/* An instance being tried. Its history and large values are read when a test needs them. */
typedef struct osf_subject {
    osf_store *store;
    osf_arena *arena;
    osf_error **err;
    osf_status status; /* the first failure, after which answers mean nothing */
    osf_instance instance;
    osf_array history;
    bool has_history;
} osf_subject;

/* A bare OSF_ENOTFOUND if there is no such instance. */
osf_status osf_subject_load(osf_subject *subject, osf_store *store, osf_id id, osf_arena *arena, osf_error **err);

/* A walk over rows. Start with `{.rows = ...}`. */
typedef struct osf_row_walk {
    osf_rows rows;
    size_t index;
    size_t place;
    osf_task_row task;
} osf_row_walk;

/* NULL past the last. */
const void *osf_subject_next_row(osf_subject *subject, osf_row_walk *walk);

osf_value osf_row_value(const void *row, osf_search_field field);

bool osf_subject_fits(osf_subject *subject, const osf_filter *filter);
bool osf_subject_has(osf_subject *subject, const osf_test *lead);
osf_hit osf_subject_hit(osf_subject *subject, osf_search_field order);

/* Negative if `a` comes before `b` in the order of `search`. */
int osf_hit_compare(const osf_search *search, const osf_hit *a, const osf_hit *b);

/* Put `hit` in its place among the first search->limit, unless it is there. Returns where, or NULL. */
osf_hit *osf_hits_offer(osf_hits *hits, const osf_search *search, osf_hit hit);

#endif
