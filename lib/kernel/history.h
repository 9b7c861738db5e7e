/* The history of the instance in hand: what the store has, and the rows that this command adds. */
#ifndef OSF_KERNEL_HISTORY_H
#define OSF_KERNEL_HISTORY_H

#include "lib/kernel/context.h"

/* Number, date and append `row`. It takes the command's comment if it is the caller's first. */
osf_status osf_history_add(osf_context *context, osf_history_row *row);

/* Add a copy of `draft`, as done by the caller. */
osf_status osf_history_note(osf_context *context, const osf_history_row *draft);

/* Append the stored rows that `range` asks for, leaving out any that are newer than the instance in hand. */
osf_status osf_history_read(osf_context *context, osf_history_range range, osf_array *rows);

/* An OSF_HISTORY_STEP row as users see it; NULL when out of memory, which fails the command. */
const osf_step *osf_history_view(osf_context *context, const osf_history_row *row);

/* The newest ended stay at the activity `key`, before that sequence unless it is 0; or NULL. */
const osf_step *osf_history_find(osf_context *context, const char *key, int64_t before);

/* Have that be the stay with `sequence`, or none if that is 0, until another ends there. */
osf_status osf_history_rewind(osf_context *context, const char *key, int64_t sequence);

/* The comments that `rows` hold, in their order. */
osf_status osf_history_comments(osf_context *context, osf_array rows, osf_comments *comments);

#endif
