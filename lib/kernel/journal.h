/*
 * What a command puts into the history besides steps and tasks: the start, new states, changed variables and its
 * comment. Where it can, that goes on a row that the command writes anyway.
 */
#ifndef OSF_KERNEL_JOURNAL_H
#define OSF_KERNEL_JOURNAL_H

#include "lib/kernel/context.h"

/* A variable that the command has set or removed. Whoever changes it keeps `made` up to date. */
typedef struct osf_tracked_change {
    osf_variable_change made;
    osf_value before;
    bool is_new;
    bool was_apart;
} osf_tracked_change;

osf_status osf_journal_start(osf_context *context);

/* Give `variable` its `change`, unless it has one. Call it before the value is touched. */
osf_status osf_journal_track(osf_context *context, const osf_array *scope, osf_variable *variable, bool is_new);

/* Finish the history of each instance in hand. The command's own is then the one being worked on. */
osf_status osf_journal_close(osf_context *context);

#endif
