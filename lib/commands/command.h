/*
 * The one way to read or change an instance: take its seat, load it, run wholly in memory, and commit one change set
 * that checks its revision. A failure before the commit changes nothing.
 */
#ifndef OSF_COMMANDS_COMMAND_H
#define OSF_COMMANDS_COMMAND_H

#include "lib/commands/request.h"

typedef struct osf_command osf_command;

/* It may run more than once, and fails through the context. What it schedules runs after it. */
typedef osf_status (*osf_command_fn)(osf_context *context, const osf_command *command);

struct osf_command {
    const char *verb; /* with the signal, tells a repeated request from another under one idempotency key */
    osf_command_fn run;
    const osf_inputs *inputs; /* or NULL */
    const char *workflow;     /* to make an instance of; NULL for the stored instance `id` */
    osf_id id;                /* receives that of a new instance */
    osf_signal signal;
    bool has_form; /* it checks the inputs with osf_form_check(); otherwise a person may send none */
    int64_t item;  /* the id of a task or job */
    const void *argument;
    void *data;                       /* where a read puts its answer */
    osf_configuration *configuration; /* set when it is run */
};

/* These are the whole of a public function: they begin and end `err`. */
osf_status osf_command_change(osf_workflow *workflow, osf_command *command, osf_error **err);

/*
 * Run on the stored instance, never a cached one, and keep no change. With a `result` from osf_result_new(), the
 * command works in its arena, and the result holds the definition, so it may point at anything that the command saw.
 */
osf_status osf_command_read(osf_workflow *workflow, osf_command *command, void *result, osf_error **err);

/* Such a read into a new result of `size` bytes, which is the command's `data`; NULL on failure. */
void *osf_command_result(osf_workflow *workflow, osf_command command, size_t size, osf_status *status, osf_error **err);

#endif
