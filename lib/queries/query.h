/* The insides of a query, and going through what a store finds for one. */
#ifndef OSF_QUERIES_QUERY_H
#define OSF_QUERIES_QUERY_H

#include "lib/commands/request.h"
#include "lib/queries/query_match.h"

/* The field of the test that "overdue" is until the time is known. */
#define OSF_BY_OVERDUE OSF_BY_COUNT

typedef struct osf_open_clause {
    osf_filter *filter;
    const osf_filter **end; /* where its next part goes */
} osf_open_clause;

struct osf_query {
    osf_arena arena;
    osf_filter root;
    osf_open_clause open[OSF_QUERY_DEPTH_MAX + 1];
    size_t depth;
    size_t term_count;
    bool tests_variables;
    osf_search_field order;
    bool descending;
    osf_status status; /* the first thing that went wrong while it was built */
    osf_error *error;
};

/* The states in which steps and tasks wait: activated, and completed for the tasks that outlive their instance. */
extern const osf_filter osf_waiting_states;

/* OSF_OK, or a copy of what went wrong. */
osf_status osf_query_check(const osf_query *query, osf_error **err);

/* The instances that fit a filter and, if there are leads, one of those; in order, a batch at a time. */
typedef struct osf_finder {
    const osf_engine *engine;
    osf_store *store;
    osf_arena *arena;        /* for what is to be kept */
    osf_search search;       /* its limit is the size of a batch */
    osf_array leads;         /* of osf_test */
    const osf_filter *exact; /* the filter with its variables, if it tests any */

    osf_arena batch_arena;
    osf_hits batch;
    size_t taken;
    bool is_last_batch;

    /* The instances of the hits from `first_ahead` on, read together. While sifting they are in their own arena. */
    const osf_instance *ahead[OSF_LOAD_MANY_MAX];
    size_t first_ahead;
    size_t ahead_count;
    osf_arena sifted_arena;

    /* While sifting: the hit in hand, with all that was read for it alone. */
    osf_subject tried;
    osf_arena tried_arena;
} osf_finder;

/* Start one with the caller's store, and turn *limit from what the caller gave into what it means. */
osf_status osf_finder_open(osf_finder *finder, const osf_workflow *workflow, osf_arena *arena, size_t *limit,
                           osf_error **err);
void osf_finder_close(osf_finder *finder);

/* Set its filter, leads and order. */
osf_status osf_finder_aim(osf_finder *finder, const osf_query *query, osf_error **err);
osf_status osf_finder_add_lead(osf_finder *finder, osf_search_field field, const char *text);

/* Go on after the place that the `next` of a page names. */
osf_status osf_finder_resume(osf_finder *finder, const char *after, osf_error **err);

/* That text for a place; NULL when out of memory. */
const char *osf_finder_mark(const osf_finder *finder, const osf_hit *hit);

/* *hit is NULL past the last, and lasts until the next call. */
osf_status osf_finder_next(osf_finder *finder, const osf_hit **hit, osf_error **err);

/* Load the instance of the hit in hand, to last as long as the finder's arena. A bare OSF_ENOTFOUND if it has gone. */
osf_status osf_finder_load(osf_finder *finder, osf_subject **subject, osf_error **err);

/* A current step as users see it; NULL when out of memory. */
const osf_step *osf_finder_view(const osf_finder *finder, const osf_entry *entry, const osf_token *token);

/* Have `fill` make a page of `size` bytes. This is the whole of a public function; NULL on failure. */
typedef struct osf_page_request {
    osf_status (*fill)(osf_finder *finder, const struct osf_page_request *request, void *page, osf_error **err);
    const osf_workflow *workflow;
    const char *after;
    size_t limit;
    const osf_query *query;
    osf_involvement involvement;
    bool only_unread;
} osf_page_request;

void *osf_page_make(osf_page_request request, size_t size, osf_status *status, osf_error **err);

/* For a list of the caller's own instances, by falling id, once it has leads. Fails if there is no caller. */
osf_status osf_finder_aim_at_caller(osf_finder *finder, const osf_page_request *request, osf_error **err);

/* The `fill` of an osf_matches, once the finder is aimed. */
osf_status osf_matches_fill(osf_finder *finder, const osf_page_request *request, osf_matches *matches, osf_error **err);

#endif
