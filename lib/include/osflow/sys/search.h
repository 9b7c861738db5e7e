/* What the library asks of a store for a query. It has checked it, and tests variables by itself. */
#ifndef OSFLOW_SYS_SEARCH_H
#define OSFLOW_SYS_SEARCH_H

#include <osflow/query.h>

/** Whose fields a test reads. */
typedef enum osf_rows {
    OSF_ROWS_ENTRY,
    OSF_ROWS_STEP,   /**< tokens without OSF_TOKEN_HIDDEN */
    OSF_ROWS_TASK,   /**< open tasks, once for each user or group that they wait for, and at least once */
    OSF_ROWS_COPY,   /**< osf_copy_record */
    OSF_ROWS_HISTORY /**< OSF_HISTORY_STEP, OSF_HISTORY_TASK and OSF_HISTORY_HANDOVER */
} osf_rows;

typedef enum osf_search_field {
    OSF_BY_ID,
    OSF_BY_WORKFLOW,
    OSF_BY_VERSION,
    OSF_BY_STATE,
    OSF_BY_INITIATOR,
    OSF_BY_BUSINESS_KEY,
    OSF_BY_STARTED,
    OSF_BY_ENDED,
    OSF_BY_STEP_ID,
    OSF_BY_STEP_ACTIVITY,
    OSF_BY_STEP_STATUS,
    OSF_BY_STEP_OWNER,
    OSF_BY_STEP_STARTED,
    OSF_BY_STEP_DUE,
    OSF_BY_TASK_NAME,
    OSF_BY_TASK_ASSIGNEE,
    OSF_BY_TASK_USER,
    OSF_BY_TASK_GROUP,
    OSF_BY_TASK_DUE,
    OSF_BY_COPY_USER,
    OSF_BY_COPY_UNREAD,
    OSF_BY_HISTORY_STEP,
    OSF_BY_HISTORY_ACTIVITY,
    OSF_BY_HISTORY_ACTION,
    OSF_BY_HISTORY_TRANSITION,
    OSF_BY_HISTORY_STATUS,
    OSF_BY_HISTORY_OWNER,
    OSF_BY_HISTORY_CALLER,
    OSF_BY_HISTORY_STARTED,
    OSF_BY_HISTORY_DUE,
    OSF_BY_HISTORY_ENDED,
    OSF_BY_COUNT
} osf_search_field;

/** Its value is null, text or an integer, as which times come too. Null is equal to null, and in no order. */
typedef struct osf_test {
    osf_search_field field;
    osf_comparison comparison;
    osf_value value;
} osf_test;

typedef enum osf_filter_kind {
    OSF_FILTER_TEST, /**< of the entry, or of the row of the nearest OSF_FILTER_SOME around it */
    OSF_FILTER_ALL,
    OSF_FILTER_ANY,
    OSF_FILTER_NOT,     /**< not all of its parts hold */
    OSF_FILTER_SOME,    /**< all of them hold for one of `rows` */
    OSF_FILTER_VARIABLE /**< never given to a store */
} osf_filter_kind;

typedef struct osf_filter {
    osf_filter_kind kind;
    osf_rows rows;
    osf_test test;
    const char *variable;
    const struct osf_filter *parts; /**< the first */
    const struct osf_filter *next;
} osf_filter;

/** An instance and its place in the order. */
typedef struct osf_hit {
    osf_id id;
    osf_value key; /**< the least value of the field among its rows; 0 or "" if there is none */
} osf_hit;

typedef struct osf_search {
    const osf_filter *filter;

    /**
     * NULL, or a further test that some row must pass, for the store to start from: that the business key, initiator,
     * step's owner, task's user or group, a copy's user, or history's caller equals some text. With
     * OSF_STORE_LISTS_WORK it may be any test of a step or a task.
     */
    const osf_test *lead;

    osf_search_field order; /**< then the id */
    bool descending;
    const osf_hit *after; /**< or NULL */
    size_t limit;         /**< 0 to count them all and list none */
} osf_search;

typedef struct osf_hits {
    size_t count;
    osf_hit *items; /**< the caller's room for `limit` of them */
} osf_hits;

/** The OSF_ROWS_STEP of the activated instances of one version that are at one activity. */
typedef struct osf_tally {
    const char *workflow;
    int64_t version;
    const char *activity;
    int64_t count;
    int64_t waited;  /**< the sum of the milliseconds since each started */
    osf_time oldest; /**< the earliest start */
} osf_tally;

static inline void osf_tally_add(osf_tally *sum, const osf_tally *more)
{
    sum->count += more->count;
    sum->waited += more->waited;
    sum->oldest = more->oldest < sum->oldest ? more->oldest : sum->oldest;
}

#endif
