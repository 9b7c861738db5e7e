/* A language is a reader, the behaviours that it gives to activities, and its answers to the operations below. */
#ifndef OSF_KERNEL_LANGUAGE_H
#define OSF_KERNEL_LANGUAGE_H

#include "lib/definitions/definition.h"
#include "lib/definitions/registry.h"

#include <osflow/sys/record.h>

struct osf_xml;

/* A definition being read. What it keeps goes into its arena; the XML goes away with the report's. */
typedef struct osf_reading {
    osf_definition *definition;
    osf_report *report;
    struct osf_registry *registry;
    bool checking;        /* also look for what deserves a warning, and list the handlers needed */
    osf_map *needs;       /* those listed so far; NULL at first */
    osf_array rule_sites; /* the elements with rules, which are read last */
} osf_reading;

/* When checking, list the handler as needed, at the first line that names it, unless it is registered. */
osf_status osf_reading_need(osf_reading *reading, const osf_handler_slot *slot, osf_handler_kind kind, int line);

struct osf_language {
    const char *name;
    const char *root; /* the root element of its files */

    /* Faults go into the report; the status is OSF_OK or OSF_ENOMEM. */
    osf_status (*read)(osf_reading *reading, const struct osf_xml *root);

    /* Whether an instance moves by itself to the newest version that has all its current activities. */
    bool follows_newest;

    /* Whether its tokens are known by paths of their names. */
    bool names_tokens;

    /* Whether a current step serves as a task, whose assignee is its owner. */
    bool steps_are_tasks;

    /* Whether a task's transitions are no choice of whoever completes it; and if they are, whether the first is meant.
     */
    bool tasks_take_all_ways;
    bool first_way_is_default;

    /* Whether an instance shows, and takes requests for, those that it has called: see family.h. */
    bool includes_called;

    /* Whether `fire` takes an async job before a timer that was due earlier. */
    bool async_goes_first;

    /* Make the first token of a new instance, and activate it. */
    osf_status (*start)(osf_context *context, const osf_signal *signal);

    /* Find the token that `signal` is for and deliver it. */
    osf_status (*signal)(osf_context *context, const osf_signal *signal);

    /* The rest may be NULL. */

    /* Its share of moving an instance to another version. */
    const struct osf_migrator *migrator;

    /* If `bytes` are an archive of this language, replace them by the definition in it. */
    osf_status (*unpack)(osf_report *report, osf_span *bytes);

    osf_status (*can_start)(osf_context *context, const osf_signal *signal, bool *allowed);
    osf_status (*trigger)(osf_context *context, int id);

    /* End a task, which the caller may do, and carry on. signal->name is its outcome. */
    osf_status (*complete)(osf_context *context, osf_task_record *task, const osf_signal *signal);

    /* Where there can be several: the activity at which `initial` starts, or a start that names no action. */
    const osf_activity *(*start_of)(const osf_definition *definition, const osf_action *initial);

    /* The inputs that the language itself declares at `activity`, for `task` unless that is NULL; or NULL. */
    const struct osf_form *(*form)(const osf_definition *definition, const osf_activity *activity,
                                   const osf_task_record *task);

    /* Whether the definition checks the inputs of `action` at `task`, which may stand in for a step. */
    bool (*needs_inputs)(const osf_context *context, const osf_task_record *task, const char *action);

    /* Where doing an action is completing a task: the one that `signal` means, the caller's if possible; or NULL. */
    osf_task_record *(*task_of_action)(osf_context *context, const osf_signal *signal);

    /*
     * For a language with a countersign of its own: find the tokens that wait for `user` in one, and remove `user` from
     * one of those. That fails rather than decide.
     */
    osf_status (*find_signer)(osf_context *context, const char *user, osf_array *tokens);
    osf_status (*remove_signer)(osf_context *context, osf_token *token, const char *user);

    /* Give `user` a copy of their own in the one that `token` waits for. */
    osf_status (*add_signer)(osf_context *context, osf_token *token, const char *user);

    /* A task has been claimed, released or reassigned from outside. It and its token are in scope. */
    osf_status (*task_assigned)(osf_context *context, osf_task_record *task);

    /* Whether the multi-instance activity at `whole` has a turn for `user` that has yet to begin. */
    bool (*loop_awaits)(osf_context *context, osf_token *whole, const char *user);

    /* Run a timer or async job, which has been taken off the instance; or a subscription, which has not. */
    osf_status (*run_job)(osf_context *context, osf_job_record *job);

    /* These append to an array in the context's arena: osf_action items, and names. */
    osf_status (*actions)(osf_context *context, osf_array *actions);
    osf_status (*permissions)(osf_context *context, osf_array *names);

    /* The name of the action that a history row holds as `key`, or NULL. Without this, the key is the name. */
    const char *(*action_name)(const osf_definition *definition, const char *key);

    /* An instance is being killed or completed from outside. The kernel ends what is left afterwards. */
    osf_status (*stop)(osf_context *context);
};

#endif
