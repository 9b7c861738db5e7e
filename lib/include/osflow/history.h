/* All that has happened to instances, in any language: for one of them, or as a feed of them all. */
#ifndef OSFLOW_HISTORY_H
#define OSFLOW_HISTORY_H

#include <osflow/workflow.h>

/** The greatest limit of a page. */
#define OSF_TIMELINE_PAGE_MAX 10000

/** One thing that happened. Absent text is NULL. */
typedef struct osf_happening {
    /** "started", "step", "task", "task-changed", "variables", "comment", "attachment", "copy", "route", "migrated",
     * "state" or "ended" */
    const char *kind;
    osf_id instance;
    const char *workflow;
    int64_t sequence; /**< within the instance. An "ended" may share that of what came just before it */
    osf_time time;
    const char *caller;
    const char *comment;

    osf_time started; /**< of the step, task or instance that ended at `time`; otherwise 0 */
    int64_t duration; /**< since then, in milliseconds */
    int64_t subject;  /**< the id of the stay or task that it is about, or 0 */
    const char *activity;
    const char *name;   /**< of a task or an attachment */
    const char *action; /**< the action, transition or outcome; or what was done to a task, such as "claim" */
    const char *status; /**< of the step or task; or the new state */
    const char *owner;
    osf_time due;
    const osf_map *details; /**< what an update set; an attachment's "id", "type" and "size"; or NULL */
    size_t change_count;
    const osf_variable_change *const *changes; /**< made by the same command and caller */
} osf_happening;

typedef struct osf_timeline {
    size_t count;
    const osf_happening *const *items;
    int64_t next_before; /**< for the next page; 0 if this is the last */
} osf_timeline;

/**
 * A page of an instance's history, newest first.
 *
 * @param before only what has a smaller sequence; 0 to start at the newest
 * @param limit  at most so many sequences, up to OSF_TIMELINE_PAGE_MAX; 0 for OSF_PAGE_DEFAULT
 */
OSF_API osf_status osf_workflow_timeline(osf_workflow *workflow, osf_id id, int64_t before, size_t limit,
                                         osf_timeline **timeline, osf_error **err);

typedef struct osf_feed {
    size_t count;
    const osf_happening *const *items;
    const char *cursor; /**< where to go on, also after an empty page */
} osf_feed;

/**
 * The next page of what has been committed to any instance. Following the cursors gives each happening once, and
 * those of one instance in order. An empty page means that there is nothing more for now. Any number of consumers may
 * read at once, and all see the same order.
 *
 * @param after a cursor from this store, or NULL for the beginning
 * @param limit as for osf_workflow_timeline()
 * @return OSF_EARGUMENT for a cursor that this store did not give, or within the application's transaction.
 */
OSF_API osf_status osf_workflow_feed(osf_workflow *workflow, const char *after, size_t limit, osf_feed **feed,
                                     osf_error **err);

#endif
