/*
 * How tokens move. Those in one scope are siblings: they have no parent in the process itself, and in a sub-process
 * their parent is the token that waits at it. At a multi-instance activity one token waits, with a child for each copy.
 * A token's timers and subscriptions are its jobs. As in Flowable, parallel branches take turns element by element.
 */
#ifndef OSF_BPMN_FLOW_H
#define OSF_BPMN_FLOW_H

#include "factory/bpmn/model.h"
#include "lib/kernel/agenda.h"
#include "lib/kernel/process.h"

/* It is one copy of a multi-instance activity. */
#define BPMN_COPY OSF_FLAG_OWN

/* It is no current step: it waits for its children, an async job, a called instance or other branches. */
#define BPMN_ABSENT (OSF_TOKEN_HIDDEN | OSF_TOKEN_LOCKED)

static inline osf_status bpmn_fail_with_foreign_job(osf_context *context)
{
    return osf_context_fail(context, OSF_ESTATE, "the job does not belong to this version of the definition");
}

/* The token that has the boundary events of the activity where `token` is. */
static inline osf_token *bpmn_host_of(const osf_context *context, osf_token *token)
{
    osf_token *whole = token->flags & BPMN_COPY ? osf_token_parent(context, token) : NULL;

    return whole ? whole : token;
}

/* An array of just that token, for the rest of the block. */
#define BPMN_ONLY(token) ((osf_array){(void *[]){token}, 1, 1})

static inline bool bpmn_is_child(const osf_token *token, int64_t parent)
{
    return token->parent == parent && !osf_token_has_ended(token);
}

/* End a token that has no children and no task. */
static inline osf_status bpmn_end_leaf(osf_context *context, osf_token *token, const char *caller)
{
    return osf_token_remove(context, token, &(osf_ending){.caller = caller});
}

/* memo.c */

/* So many tokens are quicker to take one by one than to keep a list of, or to sweep the instance for. */
enum { BPMN_FEW_TOKENS = 32 };

/* The language's state for a command. */
typedef struct bpmn_memo {
    bool checks_gateways; /* once the branches are at rest */
    int64_t last_listed;  /* the youngest token among the `children` of the notes */
    int64_t last_task;    /* likewise among their `tasks` */
    osf_array notes;      /* of bpmn_note, by token */
} bpmn_memo;

typedef struct bpmn_note {
    int64_t token; /* 0 for the process */
    osf_array children;
    uint32_t ended;        /* so many of the first children have */
    osf_array tasks;       /* its own, open or not */
    const osf_list *items; /* of its sequence, or NULL */
} bpmn_note;

/* These are made on first use; NULL when out of memory. */
bpmn_memo *bpmn_memo_of(osf_context *context);
bpmn_note *bpmn_note_on(osf_context *context, int64_t token);

/* Tokens, oldest first, among which bpmn_is_child() finds all of `parent`. They last until one is added or ends. */
osf_status bpmn_candidates(osf_context *context, int64_t parent, osf_array *candidates);

/* Open tasks, oldest first, among which are all of `tokens` and their descendants. */
osf_status bpmn_task_candidates(osf_context *context, osf_array tokens, osf_array *candidates);

/* flow.c. Each of these is the last thing that its caller does with the token. */

/* Begin the activity where the token is, whoever has put it there. */
osf_status bpmn_enter(osf_context *context, osf_token *token, const osf_transition *arrival);

/* Add a token at `activity`, which begins when its turn comes. */
osf_status bpmn_add_token(osf_context *context, int64_t parent, const osf_activity *activity, osf_token **token);

/* The activity has done its work: take each of its flows that holds, or count the copy as done. */
osf_status bpmn_finish(osf_context *context, osf_token *token);

/* The same as the `signal` of a behaviour. */
osf_status bpmn_finish_on_signal(osf_context *context, osf_token *token, const osf_signal *signal);

/* The second half of that, after the listeners. */
osf_status bpmn_leave(osf_context *context, osf_token *token);

osf_status bpmn_take(osf_context *context, osf_token *token, const osf_transition *transition);

/* Leave by the flow that holds now, before other branches have their turn. */
osf_status bpmn_decide(osf_context *context, osf_token *token);

/* Carry on from where an async job was made. */
osf_status bpmn_continue(osf_context *context, osf_token *token, const osf_job_record *job);

/* scopes.c */

/* Give a scope its variables and event sub-processes. `holder` is NULL for the process. */
osf_status bpmn_open_scope(osf_context *context, osf_token *holder);

/* The inside of the sub-process where `holder` waits; of the process, if that is NULL. */
const bpmn_scope *bpmn_scope_of(const osf_context *context, const osf_token *holder);

/* From now on no event sub-process starts there. */
void bpmn_close_handlers(osf_context *context, const osf_token *holder);

/* End the token, and its scope if it was the last there. */
osf_status bpmn_end_token(osf_context *context, osf_token *token);

/* `outcome` is the id of the element that ends it. */
osf_status bpmn_end_instance(osf_context *context, const char *outcome);

/* Cancel the tasks of the token itself. */
osf_status bpmn_cancel_tasks(osf_context *context, osf_token *token);

/* End the tokens, which are oldest first, with all below them and their tasks. */
osf_status bpmn_discard(osf_context *context, osf_array tokens);

/* The same for all tokens in a scope; `parent` is 0 for the process. */
osf_status bpmn_discard_children(osf_context *context, int64_t parent);

/* End what the token waits for; and, unless it keeps them, the variables that it has of its own. */
osf_status bpmn_release(osf_context *context, osf_token *token, bool keeps_variables);

/* gateways.c */

/* Append the flows that `token` leaves its activity by. Fails if there are some, and none can be taken. */
osf_status bpmn_choose_flows(osf_context *context, const osf_token *token, osf_array *chosen);

/* A token has moved or ended, so an inclusive gateway may have waited long enough. */
osf_status bpmn_recheck_gateways(osf_context *context);

/* The event-based gateway that leads to `activity`, or NULL. */
const osf_activity *bpmn_event_gateway_before(const osf_activity *activity);

/* The token's event has come: end those that wait for the others after the same event-based gateway. */
osf_status bpmn_discard_rivals(osf_context *context, const osf_token *token);

/* loops.c */

osf_status bpmn_start_loop(osf_context *context, osf_token *token);

/* A copy is counted as done before its end listeners run, and finished after them. */
osf_status bpmn_count_copy(osf_context *context, const osf_token *copy);
osf_status bpmn_finish_copy(osf_context *context, osf_token *copy);

bool bpmn_loop_awaits(osf_context *context, osf_token *whole, const char *user);

/* The signers of a multi-instance user task: its copies' assignees, and in a sequence the items still to come. */
osf_status bpmn_find_signer(osf_context *context, const char *user, osf_array *tokens);
osf_status bpmn_add_signer(osf_context *context, osf_token *whole, const char *user);
osf_status bpmn_remove_signer(osf_context *context, osf_token *whole, const char *user);

/* End the copies that are left, and leave. */
osf_status bpmn_finish_loop(osf_context *context, osf_token *whole);

/* events.c */

/* Wait for the event, if it is a timer, message or signal, for as long as `token` (or the instance) lasts. */
osf_status bpmn_await(osf_context *context, const osf_token *token, const bpmn_event *event);
osf_status bpmn_await_all(osf_context *context, const osf_token *token, osf_array events);

/* The event has come. `token` is the one that waited for it. */
osf_status bpmn_trigger(osf_context *context, osf_token *token, const bpmn_event *event);

/* ends.c */

/* Have the nearest catcher around `token` take an error or escalation. An error that has none fails the command. */
osf_status bpmn_raise(osf_context *context, osf_token *token, bpmn_event_type type, const char *code);

osf_status bpmn_terminate(osf_context *context, osf_token *token, const bpmn_event *event);

/* timers.c */

osf_status bpmn_start_timer(osf_context *context, const osf_token *token, const bpmn_event *event);

/* If the job that has just come is one of a cycle that goes on, add the next. */
osf_status bpmn_repeat_timer(osf_context *context, const bpmn_event *event, const osf_job_record *job, bool *repeats);

/* A time, a date or a duration from now; 0 for null. */
osf_status bpmn_work_out_time(osf_context *context, const osf_formula *formula, osf_time *time);

/* tasks.c */

osf_status bpmn_complete(osf_context *context, osf_task_record *task, const osf_signal *signal);
osf_status bpmn_task_assigned(osf_context *context, osf_task_record *task);

/* Tell the listeners of each task at or below `tokens`, which are oldest first, that it is about to go. */
osf_status bpmn_warn_tasks(osf_context *context, osf_array tokens);

/* forms.c */

/* A person has sent the form of `activity`: give its defaults to the variables that have no value. */
osf_status bpmn_fill_form(osf_context *context, const osf_activity *activity);

/* work.c */

/* Run those of `listeners` that hear `event`. */
osf_status bpmn_notify(osf_context *context, osf_array listeners, const char *event);

/* Do the work of the token's element. Unless that waits or raises an error, finish it. */
osf_status bpmn_perform(osf_context *context, osf_token *token);

/* names.c */

/* Anything but a boolean is an error. */
osf_status bpmn_test(osf_context *context, const osf_formula *formula, bool *holds);

/* Whether skip expressions count in this instance. */
bool bpmn_skips(osf_context *context);

/* Put the value of each of `mappings` into `values`, under its target. */
osf_status bpmn_evaluate(osf_context *context, osf_array mappings, osf_map *values);

/* Set variables in `scope`; or, if that is NULL, wherever they are found. */
osf_status bpmn_write(osf_context *context, const osf_map *values, osf_array *scope);
osf_status bpmn_assign(osf_context *context, osf_array mappings, osf_array *scope);

/* Set the variable whose name `name` gives, if it gives one. `name` may be NULL. */
osf_status bpmn_set_named(osf_context *context, const osf_formula *name, osf_value value);

/* All the variables in scope, as a new map. */
osf_status bpmn_visible_variables(osf_context *context, osf_map **values);

#endif
