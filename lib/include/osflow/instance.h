/* What can be read of an instance. The library makes these structures, and may add members at their ends. */
#ifndef OSFLOW_INSTANCE_H
#define OSFLOW_INSTANCE_H

#include <osflow/value.h>

typedef enum osf_state { OSF_CREATED, OSF_ACTIVATED, OSF_SUSPENDED, OSF_KILLED, OSF_COMPLETED } osf_state;

/** "created", "activated", "suspended", "killed" or "completed"; NULL for anything else. */
OSF_API const char *osf_state_name(osf_state state);

/** Stands where a step or an action has no number. */
#define OSF_NO_ID (-1)

/** An instance as a whole. */
typedef struct osf_entry {
    osf_id id;
    int64_t revision; /**< counts the commands that changed it */
    const char *workflow;
    int64_t version; /**< of its definition, counted from 1 for each workflow */
    osf_state state;
    const char *initiator;    /**< or NULL */
    const char *business_key; /**< or NULL */
    osf_time started;
    osf_time ended;
    osf_id parent;       /**< the instance that started it as a sub-process, or 0 */
    const char *outcome; /**< how it ended, in a language that says; or NULL */
} osf_entry;

/** One stay at a step, current or ended. Absent text is NULL. */
typedef struct osf_step {
    int64_t id; /**< of this stay, within the instance */
    int step_id;
    const char *name;
    const char *token; /**< its path, such as "/a/b", in a language that names tokens */
    const char *status;
    const char *owner;
    osf_time started;
    osf_time due;
    size_t previous_count;
    const int64_t *previous; /**< the stays that led to this one */

    /* Only in the history. */
    int64_t sequence; /**< its place in the history, from 1 */
    osf_time ended;
    int action_id; /**< OSF_NO_ID if no action of its own ended it */
    const char *action_name;
    const char *caller;
    const char *comment;
} osf_step;

typedef struct osf_steps {
    size_t count;
    const osf_step *const *items;
} osf_steps;

/** An open task. Absent text is NULL. */
typedef struct osf_task {
    osf_id instance;
    int64_t id; /**< within the instance */
    const char *name;
    const char *description;
    const char *assignee;
    const osf_list *candidate_users;  /**< or NULL */
    const osf_list *candidate_groups; /**< or NULL */
    int64_t priority;
    osf_time started;
    osf_time due;
    const char *delegator; /**< who has lent it to the assignee for an opinion */
} osf_task;

typedef struct osf_tasks {
    size_t count;
    const osf_task *const *items;
} osf_tasks;

/** A pending job. */
typedef struct osf_job {
    osf_id instance;
    int64_t id;       /**< within the instance */
    const char *kind; /**< such as "timer" or "async" */
    const char *name; /**< or NULL */
    osf_time due;
    int64_t attempts;     /**< begun so far */
    osf_time not_before;  /**< the end of its lease, or of the pause after a failure; or 0 */
    const char *worker;   /**< that took it and has not failed it; or NULL */
    const char *error;    /**< of the last attempt that failed, or NULL */
    bool parked;          /**< it has failed too often, and waits to be retried or deleted */
    const osf_map *input; /**< for an outside worker; or NULL */
} osf_job;

typedef struct osf_jobs {
    size_t count;
    const osf_job *const *items;
} osf_jobs;

/** The comment that came with a command. */
typedef struct osf_comment {
    const char *text;
    const char *caller;
    osf_time time;
} osf_comment;

typedef struct osf_comments {
    size_t count;
    const osf_comment *const *items;
} osf_comments;

/** What one command made of a variable. */
typedef struct osf_variable_change {
    const char *name;
    osf_value value;  /**< null if it was removed or is large */
    int64_t size;     /**< in bytes, if it is too large for the history; otherwise 0 */
    int64_t is_gone;  /**< 1 if it was removed */
    int64_t is_local; /**< 1 if it is a token's or a task's own */
} osf_variable_change;

/** An instance at one revision. In BPMN, its steps, tasks and jobs are followed by those of the instances it called. */
typedef struct osf_snapshot {
    const osf_entry *entry;
    osf_steps steps;       /**< oldest first */
    osf_steps history;     /**< newest first */
    osf_comments comments; /**< newest first, also those of commands that ended no step */
    const osf_map *variables;
    osf_tasks tasks; /**< oldest first */
    osf_jobs jobs;   /**< oldest first */
    size_t child_count;
    const osf_id *children; /**< the sub-processes that it waits for */
} osf_snapshot;

#endif
