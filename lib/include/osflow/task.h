/*
 * Working with open tasks in any language. An OSWorkflow current step serves as a task: its id is osf_step.id, its
 * assignee is its owner, and its candidates are those who can do one of its actions.
 *
 * Each change is one command, which the history records with its caller. A NULL caller is the application itself, and
 * may do anything but claim. An instance's participants are its initiator, the assignees and candidates of its open
 * tasks, and whoever its history names.
 */
#ifndef OSFLOW_TASK_H
#define OSFLOW_TASK_H

#include <osflow/workflow.h>

/** The most attachments of one instance. */
#define OSF_ATTACHMENTS_MAX 1000
/** The most users, and the most groups, that osf_workflow_update_task() takes. */
#define OSF_CANDIDATES_MAX 1000

/**
 * Which open task: by `id`, or else the oldest called `name` that the caller may act on, or else the only one.
 * If there is none, a call fails with OSF_EACTION.
 */
typedef struct osf_task_ref {
    osf_id instance;
    int64_t id;
    const char *name;
} osf_task_ref;

/**
 * Complete a task. A named caller must be its assignee or, while it has none, a candidate. An OSWorkflow step is ended
 * by one of its actions instead.
 *
 * @param transition NULL for the default
 * @return OSF_EFORBIDDEN; otherwise as osf_workflow_do_action().
 */
OSF_API osf_status osf_workflow_complete_task(osf_workflow *workflow, osf_task_ref task, const char *transition,
                                              const osf_inputs *inputs, osf_error **err);

/**
 * Make the caller, a candidate, the assignee. Of several who try, one succeeds.
 *
 * @return OSF_ECONFLICT if somebody else has it; OSF_EFORBIDDEN; OSF_ESTATE if the instance is suspended.
 */
OSF_API osf_status osf_workflow_claim_task(osf_workflow *workflow, osf_task_ref task, const osf_inputs *inputs,
                                           osf_error **err);

/** Give the caller's task back to its candidates. @return OSF_EACTION if it has none, or is a step never claimed. */
OSF_API osf_status osf_workflow_release_task(osf_workflow *workflow, osf_task_ref task, const osf_inputs *inputs,
                                             osf_error **err);

/** What is NULL stays as it is. */
typedef struct osf_task_update {
    const int64_t *priority;
    const osf_time *due;              /**< 0 for none */
    const osf_names *candidate_users; /**< only the application may change these two */
    const osf_names *candidate_groups;
} osf_task_update;

/** Change the caller's task. @return OSF_EACTION for anything but the due date of an OSWorkflow step. */
OSF_API osf_status osf_workflow_update_task(osf_workflow *workflow, osf_task_ref task, const osf_task_update *changes,
                                            const osf_inputs *inputs, osf_error **err);

/** As a participant, comment on a task; if `task` has no id and no name, on its instance, in any state. */
OSF_API osf_status osf_workflow_comment(osf_workflow *workflow, osf_task_ref task, const char *text,
                                        const osf_inputs *inputs, osf_error **err);

typedef struct osf_attachment {
    int64_t id;   /**< within the instance */
    int64_t task; /**< which may have ended; or 0 */
    const char *name;
    const char *media_type;
    const char *caller;
    osf_time time;
    osf_span content; /**< its data is NULL except from osf_workflow_attachment() */
} osf_attachment;

typedef struct osf_attachments {
    size_t count;
    const osf_attachment *const *items;
} osf_attachments;

/**
 * As a participant, attach up to OSF_VALUE_MAX bytes to a task or its instance, chosen as for a comment. They stay
 * until the instance is purged.
 *
 * @param name          a file's name, without a directory
 * @param media_type    such as "image/png"; NULL for "application/octet-stream"
 * @param attachment_id receives its id, unless NULL
 */
OSF_API osf_status osf_workflow_attach(osf_workflow *workflow, osf_task_ref task, const char *name,
                                       const char *media_type, osf_span content, const osf_inputs *inputs,
                                       int64_t *attachment_id, osf_error **err);

/** For a participant: all attachments of an instance, newest first. */
OSF_API osf_status osf_workflow_attachments(osf_workflow *workflow, osf_id id, osf_attachments **attachments,
                                            osf_error **err);

/** For a participant: one attachment with its content. @return OSF_ENOTFOUND if there is none. */
OSF_API osf_status osf_workflow_attachment(osf_workflow *workflow, osf_id id, int64_t attachment_id,
                                           osf_attachment **attachment, osf_error **err);

typedef struct osf_task_details {
    const osf_task *task;
    const osf_map *variables;    /**< all that it sees: its own, then its token's, then the instance's */
    osf_comments comments;       /**< newest first */
    osf_attachments attachments; /**< newest first */
} osf_task_details;

/** For a participant: an open task with all that belongs to it. */
OSF_API osf_status osf_workflow_task(osf_workflow *workflow, osf_task_ref task, osf_task_details **details,
                                     osf_error **err);

#endif
