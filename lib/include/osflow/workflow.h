/*
 * BaseWorkflow: a caller's identity on a configuration, and all that a caller can do.
 *
 * Every operation is thread-safe. One that changes an instance is atomic and durable when it returns OSF_OK, and has
 * changed nothing otherwise (but see OSF_EUNKNOWN).
 */
#ifndef OSFLOW_WORKFLOW_H
#define OSFLOW_WORKFLOW_H

#include <osflow/definition.h>

typedef struct osf_workflow osf_workflow;

/**
 * A workflow for `caller` on the singleton configuration. It is cheap: make one for each request.
 *
 * @param caller NULL for the application itself
 * @return NULL when out of memory, which every operation then reports.
 */
OSF_API osf_workflow *osf_base_workflow_new(const char *caller);

/** As osf_base_workflow_new(), on a configuration that outlives it. */
OSF_API osf_workflow *osf_workflow_new(osf_configuration *configuration, const char *caller);

/** Vouch that the caller is in `group`, before other threads see the workflow. Operations report a failure. */
OSF_API void osf_workflow_add_group(osf_workflow *workflow, const char *group);

/**
 * Run this workflow's operations inside the transaction that the application has open on `connection`: a `sqlite3 *`,
 * `MYSQL *` or `PGconn *` to the store's own database. They then commit or roll back with it. Such a workflow is for
 * one thread and one transaction.
 */
OSF_API osf_status osf_workflow_join_transaction(osf_workflow *workflow, void *connection, osf_error **err);

/** Say that the joined transaction has committed. Listeners hear of its commands only then. */
OSF_API void osf_workflow_transaction_committed(osf_workflow *workflow);

/** NULL is ignored. */
OSF_API void osf_workflow_free(osf_workflow *workflow);

/**
 * What comes with a command: named values and options. Wherever inputs are taken, NULL means none.
 *
 * Building them cannot fail: a lack of memory or a bad argument is reported by the operation that gets them.
 */
typedef struct osf_inputs osf_inputs;

/** Empty inputs, to be released with osf_inputs_free(). Never NULL. */
OSF_API osf_inputs *osf_inputs_new(void);

/** Set the input `name` to a copy of `value`. */
OSF_API void osf_inputs_set(osf_inputs *inputs, const char *name, osf_value value);

/** Where to make lists and maps for osf_inputs_set(). */
OSF_API osf_arena *osf_inputs_arena(osf_inputs *inputs);

/** Put `comment` into the history. */
OSF_API void osf_inputs_set_comment(osf_inputs *inputs, const char *comment);

/** If a command of this caller with this key has succeeded, return its result instead of running again. */
OSF_API void osf_inputs_set_idempotency_key(osf_inputs *inputs, const char *key);

/** Fail with OSF_ECONFLICT unless the instance is still at `revision`. */
OSF_API void osf_inputs_set_revision(osf_inputs *inputs, int64_t revision);

/** The application's own key for a new instance, by which queries find it. */
OSF_API void osf_inputs_set_business_key(osf_inputs *inputs, const char *key);

/** NULL is ignored. */
OSF_API void osf_inputs_free(osf_inputs *inputs);

/**
 * Start an instance of the workflow `name` with an initial action. OSF_NO_ID picks the only one.
 *
 * @return OSF_OK; OSF_ENOTFOUND; OSF_EACTION if there is no such initial action; OSF_EFORBIDDEN if its conditions
 *         refuse; OSF_EINPUT; or the error of a definition, handler or store.
 */
OSF_API osf_status osf_workflow_initialize(osf_workflow *workflow, const char *name, int action_id,
                                           const osf_inputs *inputs, osf_id *id, osf_error **err);

/** As osf_workflow_initialize(), with the action's name. NULL picks the only one. */
OSF_API osf_status osf_workflow_initialize_named(osf_workflow *workflow, const char *name, const char *action,
                                                 const osf_inputs *inputs, osf_id *id, osf_error **err);

/** Whether the initial action exists and its conditions let this caller do it. */
OSF_API osf_status osf_workflow_can_initialize(osf_workflow *workflow, const char *name, int action_id,
                                               const osf_inputs *inputs, bool *allowed, osf_error **err);

/**
 * Do an action, and the automatic ones that follow it.
 *
 * @return OSF_OK; OSF_ENOTFOUND; OSF_ESTATE unless the instance is activated; OSF_EACTION, naming the condition that
 *         refused; OSF_EINPUT; OSF_ECONFLICT; or the error of a definition, handler or store.
 */
OSF_API osf_status osf_workflow_do_action(osf_workflow *workflow, osf_id id, int action_id, const osf_inputs *inputs,
                                          osf_error **err);

/** As osf_workflow_do_action(), with the first available action of that name. */
OSF_API osf_status osf_workflow_do_named_action(osf_workflow *workflow, osf_id id, const char *action,
                                                const osf_inputs *inputs, osf_error **err);

/**
 * Move a waiting token on.
 *
 * @param token      its path, such as "/a"; or NULL
 * @param at         the activity where it waits; or NULL. With neither, it is the root token or the only waiting one.
 * @param transition NULL for the default
 * @return as osf_workflow_do_action().
 */
OSF_API osf_status osf_workflow_signal(osf_workflow *workflow, osf_id id, const char *token, const char *at,
                                       const char *transition, const osf_inputs *inputs, osf_error **err);

/**
 * Run a timer or async job now, due or not; with `job_id` 0, the one that is due first.
 *
 * @return OSF_EFORBIDDEN if a timer's token waits for a task that the caller may not complete.
 */
OSF_API osf_status osf_workflow_fire_job(osf_workflow *workflow, osf_id id, int64_t job_id, const osf_inputs *inputs,
                                         osf_error **err);

/**
 * Send a BPMN message to the oldest subscription of that name in the instance, or in one that it has called. The inputs
 * become variables. @return OSF_EACTION if there is none.
 */
OSF_API osf_status osf_workflow_message(osf_workflow *workflow, osf_id id, const char *name, const osf_inputs *inputs,
                                        osf_error **err);

/**
 * Send a BPMN signal to every active instance that listens for it, and start each workflow that begins with it. The
 * inputs become their variables. Each 1000 instances are one command, and the first command that fails ends it.
 */
OSF_API osf_status osf_workflow_broadcast(osf_workflow *workflow, const char *name, const osf_inputs *inputs,
                                          osf_error **err);

/** Run a trigger function, in any state. @return OSF_EACTION if there is none with that id. */
OSF_API osf_status osf_workflow_trigger(osf_workflow *workflow, osf_id id, int trigger_id, const osf_inputs *inputs,
                                        osf_error **err);

/**
 * Suspend, activate, kill or complete an instance. The last two end its current steps. The caller is recorded but
 * not checked: the application decides who may.
 *
 * @return OSF_ESTATE if `state` cannot follow the present one.
 */
OSF_API osf_status osf_workflow_set_state(osf_workflow *workflow, osf_id id, osf_state state, const osf_inputs *inputs,
                                          osf_error **err);

/** Set a variable to each of `inputs`, unless the instance has ended (OSF_ESTATE). The caller is not checked. */
OSF_API osf_status osf_workflow_set_variables(osf_workflow *workflow, osf_id id, const osf_inputs *inputs,
                                              osf_error **err);

/** The actions that this caller can do now, each once; none unless the instance is activated. */
OSF_API osf_status osf_workflow_available_actions(osf_workflow *workflow, osf_id id, const osf_inputs *inputs,
                                                  osf_actions **actions, osf_error **err);

/** The external permissions that the current steps give this caller, each once. */
OSF_API osf_status osf_workflow_permissions(osf_workflow *workflow, osf_id id, const osf_inputs *inputs,
                                            osf_names **permissions, osf_error **err);

/** The instance's state, revision and the like. */
OSF_API osf_status osf_workflow_entry(osf_workflow *workflow, osf_id id, osf_entry **entry, osf_error **err);

/** Where the instance waits, oldest first. */
OSF_API osf_status osf_workflow_current_steps(osf_workflow *workflow, osf_id id, osf_steps **steps, osf_error **err);

/**
 * The ended steps, newest first.
 *
 * @param before only those with a smaller sequence; 0 to start at the newest
 * @param limit  at most so many; 0 for all
 */
OSF_API osf_status osf_workflow_history_steps(osf_workflow *workflow, osf_id id, int64_t before, size_t limit,
                                              osf_steps **steps, osf_error **err);

/** One variable; null if it is not set. */
OSF_API osf_status osf_workflow_variable(osf_workflow *workflow, osf_id id, const char *name, osf_value **value,
                                         osf_error **err);

/** The whole instance. */
OSF_API osf_status osf_workflow_snapshot(osf_workflow *workflow, osf_id id, osf_snapshot **snapshot, osf_error **err);

/** The names of the workflows that can be started, sorted. None is parsed for it. */
OSF_API osf_status osf_workflow_names(osf_workflow *workflow, osf_names **names, osf_error **err);

/** The newest version of the workflow `name`. */
OSF_API osf_status osf_workflow_descriptor(osf_workflow *workflow, const char *name, osf_descriptor **descriptor,
                                           osf_error **err);

#endif
