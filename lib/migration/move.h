/* Moving the instance in hand to another version, and what a language adds to that. */
#ifndef OSF_MIGRATION_MOVE_H
#define OSF_MIGRATION_MOVE_H

#include "lib/behaviours/timers.h"

/* Whatever cannot move fails the command with OSF_ESTATE, and the reason. */
typedef struct osf_migrating {
    osf_context *context;
    const osf_definition *from;
    const osf_definition *to;
    osf_map counterparts; /* by the key of an activity of `from`: that of `to`, if it has one */
} osf_migrating;

enum { OSF_FORKS = 1, OSF_JOINS = 2 };
enum { OSF_LIKENESS_MAX = 4 };

/* A language's share of a move. Each function may be NULL. */
typedef struct osf_migrator {
    /* OSF_FORKS, OSF_JOINS, both or neither. */
    unsigned (*branching)(const osf_activity *activity);

    /* Whether a join looks for its finished branches in the history, by the keys of their last steps. */
    bool joins_by_history;

    /* How much two parts of corresponding activities are alike, up to OSF_LIKENESS_MAX; 0 if one cannot stand for the
     * other. */
    int (*likeness)(osf_migrating *move, const char *kind, const void *before, const void *after);

    /*
     * These run in this order, with the new version in hand and every token in its new place. A task still has its old
     * `activity`. `move_job` is not for the jobs of an osf_timer, which go by `likeness`.
     */
    osf_status (*move_job)(osf_migrating *move, osf_job_record *job);
    osf_status (*move_task)(osf_migrating *move, osf_task_record *task);
    osf_status (*move_token)(osf_migrating *move, osf_token *token, const osf_activity *was_at);
} osf_migrator;

/* move.c */

/* The instance in hand is stored on `from`. `steps` is the caller's mapping, or NULL. `to` must be in hand. */
osf_status osf_migrate_instance(osf_context *context, const osf_definition *from, const osf_map *steps);

/* Refuse because of the token at `was_at`. The reason goes on from `step "A" cannot become step "B": `. */
osf_status osf_migration_refuse(const osf_migrating *move, const osf_activity *was_at, const char *format, ...)
    OSF_PRINTF(3, 4);

/* counterparts.c */

/* The activity with that key, or else the only one with that name; NULL if there is none. */
const osf_activity *osf_activity_called(const osf_definition *definition, const char *word);

osf_status osf_migration_find_counterparts(osf_migrating *move, const osf_map *steps);

/* NULL if it has none, or is NULL. */
static inline const osf_activity *osf_migration_counterpart(const osf_migrating *move, const osf_activity *activity)
{
    return activity ? osf_map_pointer(&move->counterparts, activity->key) : NULL;
}

/* The new part that stands for the old one with that key; or NULL. A lack of memory fails the command. */
const void *osf_migration_part(osf_migrating *move, const char *kind, const char *key);

/* Append the new parts of the counterpart of `owner`, or of the process for NULL, that stand for none of its own. */
osf_status osf_migration_added_parts(osf_migrating *move, const char *kind, const osf_activity *owner,
                                     osf_array *added);

/* For `likeness`. Either text may be NULL. Formulas are the same only if both are the same constant text. */
bool osf_migration_same_text(const char *before, const char *after);
bool osf_migration_same_formula(const osf_formula *before, const osf_formula *after);
bool osf_migration_same_due(const osf_timer *before, const osf_timer *after);

/* shape.c */

/* Refuse unless every token, which is still at its old activity, can carry on from the counterpart of that. */
osf_status osf_migration_check_shape(const osf_migrating *move);

#endif
