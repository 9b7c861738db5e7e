/* Taking moves back. A choice of moves is an array of bool, by their places in the trail. */
#ifndef OSF_RETURNING_UNDO_H
#define OSF_RETURNING_UNDO_H

#include "lib/returning/trail.h"

/* No move chosen; NULL when out of memory. */
bool *osf_choice_new(osf_context *context, const osf_trail *trail);

/* Add to `chosen` all that cannot stand without it. Returns whether all of that follows from it along the route. */
bool osf_undo_spread(const osf_trail *trail, bool *chosen);

/* The units to replace, and what to put in their place. */
typedef struct osf_undo {
    osf_map replaced;
    osf_instance units;
    osf_map jobs;       /* as osf_move has them */
    const char *hitch;  /* why it cannot be done, or NULL */
    const char *status; /* for the stays that it ends */
    bool renews;        /* deadlines begin again */
} osf_undo;

/* Work out how to put the tokens, tasks and jobs back as they were before the chosen moves. It changes nothing. */
osf_status osf_undo_plan(osf_context *context, const osf_trail *trail, const bool *chosen, osf_undo *undo);
osf_status osf_undo_units(osf_context *context, const osf_undo *undo);

/* Put back the facts that the chosen moves wrote last. With `keeps_entries`, what the applicant entered stays. */
osf_status osf_undo_facts(osf_context *context, const osf_trail *trail, const bool *chosen, bool keeps_entries);

/* Have joins and functions that look at the history see only the stays of the moves that are not `gone`. */
osf_status osf_undo_history(osf_context *context, const osf_trail *trail, const bool *gone);

/* Whether a job of this kind is a mail or a webhook. */
bool osf_job_is_letter(const char *kind);

osf_status osf_undo_drop(osf_context *context, const osf_trail *trail, const bool *chosen);

/* Add a row to the history, which takes the command's comment. `activity` and `details` may be NULL. */
osf_status osf_route_note(osf_context *context, const char *action, const char *activity, osf_map *details);

#endif
