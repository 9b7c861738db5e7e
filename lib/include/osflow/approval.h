/* What approval applications ask for, in every language. Each change is one command, and is kept in the history. */
#ifndef OSFLOW_APPROVAL_H
#define OSFLOW_APPROVAL_H

#include <osflow/task.h>
#include <osflow/workflow.h>

/*
 * Returning, withdrawing and cancelling. A caller needs the rule "allow" to list each. The application needs it only
 * to list return or withdraw somewhere, which is what makes instances keep a record of their moves.
 */

typedef struct osf_return_target {
    const char *step; /**< what to pass to osf_workflow_return(); NULL for an applicant who has no step */
    const char *name; /**< of the step, or NULL */
    bool is_applicant;
    osf_names done_by;
} osf_return_target;

typedef struct osf_return_targets {
    size_t count;
    const osf_return_target *const *items;
} osf_return_targets;

/** Where the caller's task can be returned to, newest first: steps that people did on the way to it. */
OSF_API osf_status osf_workflow_return_targets(osf_workflow *workflow, osf_task_ref task, osf_return_targets **targets,
                                               osf_error **err);

typedef enum osf_way_back {
    OSF_THROUGH_AGAIN,
    OSF_STRAIGHT_BACK /**< skips the steps in between, unless the route or what they looked at has changed */
} osf_way_back;

/**
 * Reopen an earlier step for whoever did it, and take back all that followed from it.
 *
 * @param step its id or name; NULL for the applicant
 * @return OSF_EACTION if that is no target; OSF_EFORBIDDEN; OSF_ESTATE.
 */
OSF_API osf_status osf_workflow_return(osf_workflow *workflow, osf_task_ref task, const char *step, osf_way_back way,
                                       const osf_inputs *inputs, osf_error **err);

/** As the applicant, start a request again that was returned without a step. `inputs` replace the earlier ones. */
OSF_API osf_status osf_workflow_resubmit(osf_workflow *workflow, osf_id id, const osf_inputs *inputs, osf_error **err);

/**
 * Take back the instance's last action, with the variables that it set and all that it started.
 *
 * @return OSF_EFORBIDDEN if it is somebody else's; OSF_EACTION if it cannot be undone; OSF_ESTATE.
 */
OSF_API osf_status osf_workflow_withdraw(osf_workflow *workflow, osf_id id, const osf_inputs *inputs, osf_error **err);

/** As the applicant, end the request. It becomes OSF_KILLED, with the outcome "cancelled". */
OSF_API osf_status osf_workflow_cancel(osf_workflow *workflow, osf_id id, const osf_inputs *inputs, osf_error **err);

/* Signers. A signer votes by doing the step's approving or rejecting action, or by completing their task with it. */

/** The most signers of one step, those removed included. */
#define OSF_SIGNERS_MAX 1000

typedef enum osf_signer_place {
    OSF_SIGNER_BESIDE,
    OSF_SIGNER_BEFORE,
    OSF_SIGNER_AFTER,
    OSF_SIGNER_REQUIRED
} osf_signer_place;

/**
 * Have `signer` approve the caller's task too. The caller's approval then counts only with theirs, and their rejection
 * counts as the caller's. The application does this for the task's assignee. It alone can add OSF_SIGNER_REQUIRED: one
 * with a vote of their own, who counts towards the quorum and comes last in a sequence.
 *
 * @return OSF_EFORBIDDEN unless the definition allows it; OSF_EACTION if `signer` is one already.
 */
OSF_API osf_status osf_workflow_add_signer(osf_workflow *workflow, osf_task_ref task, const char *signer,
                                           osf_signer_place place, const osf_inputs *inputs, osf_error **err);

/**
 * Remove a signer who has not voted: one whom the caller added, or any for the application. `task` is any task of
 * that ballot, and needs an id or a name only if `signer` is awaited in several.
 *
 * @return OSF_EFORBIDDEN; OSF_EACTION if that would decide the step.
 */
OSF_API osf_status osf_workflow_remove_signer(osf_workflow *workflow, osf_task_ref task, const char *signer,
                                              const osf_inputs *inputs, osf_error **err);

typedef struct osf_signer {
    const char *name;
    const char *state;     /**< "open", "waiting", "approved", "rejected", "removed" or "unneeded" */
    int64_t task;          /**< while it is "open"; otherwise 0 */
    const char *place;     /**< "before", "after" or "beside"; NULL for a required signer */
    const char *added_for; /**< the signer whom `place` refers to */
    const char *added_by;  /**< NULL for the application */
} osf_signer;

/** A ballot that is not yet decided. The numbers count required signers. */
typedef struct osf_signing_round {
    const char *step;
    int64_t needed;
    int64_t yes;
    int64_t no;
    bool is_sequential;
    bool has_veto;
    size_t signer_count;
    const osf_signer *const *signers;
} osf_signing_round;

typedef struct osf_signing_rounds {
    size_t count;
    const osf_signing_round *const *items;
} osf_signing_rounds;

/** The countersigns that are under way in an instance, with each signer's vote. */
OSF_API osf_status osf_workflow_signers(osf_workflow *workflow, osf_id id, osf_signing_rounds **rounds,
                                        osf_error **err);

/* Handing work to other people. */

/** The most users that one instance is copied to, and the most periods with a substitute that one user has. */
#define OSF_COPIES_MAX 1000
#define OSF_SUBSTITUTES_MAX 100
/** The milliseconds that an applicant waits between two reminders for one instance. */
#define OSF_REMIND_PAUSE 3600000

/**
 * Hand the caller's task to somebody else for good. The application may hand any task to anybody.
 *
 * @return OSF_EFORBIDDEN unless the definition allows "transfer", or if `to` is the applicant or another signer.
 */
OSF_API osf_status osf_workflow_transfer_task(osf_workflow *workflow, osf_task_ref task, const char *to,
                                              const osf_inputs *inputs, osf_error **err);

/** Lend it for an opinion, if the definition allows "delegate". No user decides it until it is back. */
OSF_API osf_status osf_workflow_delegate_task(osf_workflow *workflow, osf_task_ref task, const char *to,
                                              const osf_inputs *inputs, osf_error **err);

/** As the delegate, give it back. The comment of `inputs` is the opinion. */
OSF_API osf_status osf_workflow_resolve_task(osf_workflow *workflow, osf_task_ref task, const osf_inputs *inputs,
                                             osf_error **err);

/** As the delegator, take it back before that. */
OSF_API osf_status osf_workflow_take_back_task(osf_workflow *workflow, osf_task_ref task, const osf_inputs *inputs,
                                               osf_error **err);

/** As the applicant, remind all whom the instance waits for. @return OSF_ELIMIT within OSF_REMIND_PAUSE of the last. */
OSF_API osf_status osf_workflow_remind(osf_workflow *workflow, osf_id id, const osf_inputs *inputs, osf_error **err);

/** Copy an instance to users, who may then see it: as its applicant or one it waits for, where "cc" is allowed. */
OSF_API osf_status osf_workflow_cc(osf_workflow *workflow, osf_id id, osf_names users, const osf_inputs *inputs,
                                   osf_error **err);

/** Mark the caller's copy as read. */
OSF_API osf_status osf_workflow_mark_read(osf_workflow *workflow, osf_id id, const osf_inputs *inputs, osf_error **err);

typedef struct osf_copy_item {
    const osf_entry *entry;
    const char *sender; /**< NULL for a rule or the application */
    osf_time sent;
    bool is_unread;
} osf_copy_item;

typedef struct osf_copies {
    size_t count;
    const osf_copy_item *const *items;
    const char *next; /**< NULL on the last page */
} osf_copies;

/** The instances that are copied to the caller, by falling id, in pages as in <osflow/query.h>. */
OSF_API osf_status osf_workflow_copies(osf_workflow *workflow, bool only_unread, const char *after, size_t limit,
                                       osf_copies **copies, osf_error **err);

/** A period in which `substitute` sees and may do what waits for `user`. */
typedef struct osf_substitute {
    const char *user; /**< NULL for the caller. Only the application names another */
    const char *substitute;
    const char *workflow; /**< NULL for all */
    osf_time from;        /**< 0 for now */
    osf_time until;       /**< the first moment after it */
    const char *caller;   /**< who set it, and with what comment; ignored when setting one */
    const char *comment;
} osf_substitute;

typedef struct osf_substitutes {
    size_t count;
    const osf_substitute *const *items;
} osf_substitutes;

/**
 * Add a period, or replace the one with the same user, substitute and workflow. Of `inputs`, it keeps the comment.
 *
 * @return OSF_ECONFLICT if the substitute is absent in that period too.
 */
OSF_API osf_status osf_workflow_set_substitute(osf_workflow *workflow, const osf_substitute *period,
                                               const osf_inputs *inputs, osf_error **err);

/** Remove all periods of the two. `user` is as in osf_substitute. */
OSF_API osf_status osf_workflow_remove_substitute(osf_workflow *workflow, const char *user, const char *substitute,
                                                  osf_error **err);

/** The periods that are not over: first those in which `user` is absent, then those in which they stand in. */
OSF_API osf_status osf_workflow_substitutes(osf_workflow *workflow, const char *user, osf_substitutes **substitutes,
                                            osf_error **err);

/* Migration. */

/** Where instances are to go. NULL, like all zeroes, means the newest version, with no mapping. */
typedef struct osf_migration {
    int64_t version;      /**< 0 for the newest */
    const osf_map *steps; /**< from the key or name of an old step to that of a new one, as text; or NULL */
    bool dry_run;         /**< change nothing, and only tell what would happen */
    const char *actor;    /**< for the history, if there is no caller: whom the application does it for; or NULL */
} osf_migration;

/**
 * Move a running instance to another version of its workflow. Only the application or an administrator may.
 *
 * @return OSF_ESTATE, with the reason, if it cannot move or is there already; OSF_EARGUMENT if the mapping names a step
 *         that does not exist; OSF_ENOTFOUND; OSF_EFORBIDDEN.
 */
OSF_API osf_status osf_workflow_migrate(osf_workflow *workflow, osf_id id, const osf_migration *migration,
                                        const osf_inputs *inputs, osf_error **err);

typedef struct osf_migration_range {
    const char *workflow;
    int64_t version; /**< only the instances on this one; 0 for all */
    osf_id after;    /**< 0, or the `next` of an earlier report */
} osf_migration_range;

typedef struct osf_migration_refusal {
    osf_id instance;
    const char *reason;
} osf_migration_refusal;

#define OSF_MIGRATION_REFUSALS_MAX 1000

typedef struct osf_migration_report {
    int64_t version; /**< that they went to */
    int64_t moved;   /**< in a dry run, how many would have */
    size_t refusal_count;
    const osf_migration_refusal *const *refusals;
    osf_id next; /**< 0, unless it stopped at OSF_MIGRATION_REFUSALS_MAX refusals */
} osf_migration_report;

/**
 * Move the running instances of a workflow, by rising id and each in a command of its own. If this fails, those that
 * have moved stay so, and the same call again goes on with the rest.
 */
OSF_API osf_status osf_workflow_migrate_all(osf_workflow *workflow, const osf_migration_range *range,
                                            const osf_migration *migration, const osf_inputs *inputs,
                                            osf_migration_report **report, osf_error **err);

#endif
