/*
 * Finding instances, and what waits for a caller. Every store gives the same answers. docs/queries.md lists the fields.
 *
 * Answers come in pages. `after` is NULL for the first, and then the `next` of the page before. `limit` is at most
 * OSF_PAGE_MAX, or 0 for OSF_PAGE_DEFAULT.
 */
#ifndef OSFLOW_QUERY_H
#define OSFLOW_QUERY_H

#include <osflow/workflow.h>

#define OSF_PAGE_MAX 1000
/** The most tests and clauses in a query, and the deepest nesting of clauses. */
#define OSF_QUERY_TERMS_MAX 250
#define OSF_QUERY_DEPTH_MAX 10

/**
 * Tests that must all hold. Building it cannot fail: a lack of memory or a bad argument is reported by the operation
 * that gets it. Once built, any number of threads may use it.
 */
typedef struct osf_query osf_query;

typedef enum osf_comparison {
    OSF_EQUAL,
    OSF_NOT_EQUAL,
    OSF_LESS,
    OSF_AT_MOST,
    OSF_GREATER,
    OSF_AT_LEAST
} osf_comparison;

typedef enum osf_clause {
    OSF_ALL_OF,
    OSF_ANY_OF,
    OSF_NOT, /**< not all of */
    OSF_SAME /**< all of, in one and the same step, task or history row */
} osf_clause;

/** A query that every instance fits, to be released with osf_query_free(). */
OSF_API osf_query *osf_query_new(void);

/** Add a test of a field such as "state", "step.owner" or "var.days". Null stands for an absent value. */
OSF_API void osf_query_where(osf_query *query, const char *field, osf_comparison comparison, osf_value value);

/** Open a clause, into which goes what is added until it is closed. Clauses nest. */
OSF_API void osf_query_begin(osf_query *query, osf_clause clause);

/** Close the clause that was begun last. */
OSF_API void osf_query_end(osf_query *query);

/** Order by any field but a variable, and then by id. Without this, the order is by rising id. */
OSF_API void osf_query_order(osf_query *query, const char *field, bool descending);

/** NULL is ignored. */
OSF_API void osf_query_free(osf_query *query);

typedef struct osf_match {
    const osf_entry *entry;
    osf_steps steps; /**< the current ones, without `token` */
} osf_match;

typedef struct osf_matches {
    size_t count;
    const osf_match *const *items;
    const char *next; /**< NULL on the last page */
} osf_matches;

/** The instances that fit `query`, whoever the caller is. */
OSF_API osf_status osf_workflow_query(osf_workflow *workflow, const osf_query *query, const char *after, size_t limit,
                                      osf_matches **matches, osf_error **err);

/** How many there are. */
OSF_API osf_status osf_workflow_count(osf_workflow *workflow, const osf_query *query, int64_t *count, osf_error **err);

typedef enum osf_involvement { OSF_STARTED = 1, OSF_HANDLED = 2, OSF_STARTED_OR_HANDLED = 3 } osf_involvement;

/** The instances that the caller started, or in which it ended or handed over a step or a task; by falling id. */
OSF_API osf_status osf_workflow_mine(osf_workflow *workflow, osf_involvement involvement, const char *after,
                                     size_t limit, osf_matches **matches, osf_error **err);

/** Something that waits: either a step or a task. */
typedef struct osf_inbox_item {
    const osf_entry *entry;
    const osf_step *step;  /**< or NULL */
    const osf_task *task;  /**< or NULL */
    const char *absent;    /**< whose it is, if the caller sees it as their substitute; otherwise NULL */
    const char *delegator; /**< who asks the assignee for an opinion, or NULL */
} osf_inbox_item;

typedef struct osf_inbox {
    size_t count;
    const osf_inbox_item *const *items;
    const char *next; /**< NULL on the last page */
} osf_inbox;

/**
 * What waits for the caller, by rising id: the steps that it or one of its groups owns, the tasks assigned to it, and
 * the unassigned tasks offered to it or to one of its groups. Also what it may do as a substitute.
 * Suspended instances wait for nobody.
 */
OSF_API osf_status osf_workflow_inbox(osf_workflow *workflow, const char *after, size_t limit, osf_inbox **inbox,
                                      osf_error **err);

#endif
