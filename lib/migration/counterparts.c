/* What in the new version stands for an activity of the old one, or for one of its parts. */
#include "lib/basics/text.h"
#include "lib/migration/move.h"

const osf_activity *osf_activity_called(const osf_definition *definition, const char *word)
{
    const osf_activity *found = osf_definition_activity(definition, word);

    if (found)
        return found;
    OSF_EACH (const osf_activity, activity, definition->activities) {
        if (!osf_migration_same_text(activity->name, word))
            continue;
        if (found)
            return NULL;
        found = activity;
    }
    return found;
}

/* A name that several activities share leads to NULL. */
static osf_status index_names(const osf_definition *definition, osf_map *names)
{
    OSF_EACH (const osf_activity, activity, definition->activities)
        if (activity->name)
            OSF_TRY(osf_map_put_pointer(names, activity->name, osf_map_has(names, activity->name) ? NULL : activity));
    return OSF_OK;
}

/* A key with a new name is a renamed step, unless that name shows it to be another of the old steps. */
static const osf_activity *find_namesake(const osf_migrating *move, const osf_activity *old, const osf_map *old_names,
                                         const osf_map *new_names)
{
    const osf_activity *same_key = osf_definition_activity(move->to, old->key);

    if (same_key && osf_migration_same_text(old->name, same_key->name))
        return same_key;
    if (old->name && osf_map_has(new_names, old->name))
        return osf_map_pointer(old_names, old->name) ? osf_map_pointer(new_names, old->name) : NULL;
    return same_key && same_key->name && osf_map_has(old_names, same_key->name) ? NULL : same_key;
}

osf_status osf_migration_find_counterparts(osf_migrating *move, const osf_map *steps)
{
    osf_map old_names = {.arena = move->context->arena};
    osf_map new_names = {.arena = move->context->arena};

    OSF_TRY(index_names(move->from, &old_names));
    OSF_TRY(index_names(move->to, &new_names));
    OSF_EACH (const osf_activity, old, move->from->activities)
        OSF_TRY(osf_map_put_pointer(&move->counterparts, old->key, find_namesake(move, old, &old_names, &new_names)));
    for (size_t i = 0; i < osf_map_count(steps); i++) {
        const osf_activity *old = osf_activity_called(move->from, osf_map_key_at(steps, i));
        const char *target = osf_value_text(osf_map_value_at(steps, i));
        if (old)
            OSF_TRY(osf_map_put_pointer(&move->counterparts, old->key, osf_activity_called(move->to, target)));
    }
    return OSF_OK;
}

/* The parts of one kind that an activity and its counterpart have. */
typedef struct pairing {
    osf_array before;
    osf_array after;
    const void **partners; /* of each of `before`, or NULL */
    bool *is_taken;        /* for each of `after` */
} pairing;

/* A part's key is only its place within its owner, so the likest are paired first, and equals in their order. */
static osf_status pair_parts(osf_migrating *move, const char *kind, const osf_activity *owner, pairing *pairs)
{
    const osf_migrator *migrator = move->to->language->migrator;
    const osf_activity *counterpart = osf_migration_counterpart(move, owner);
    osf_arena *arena = move->context->arena;

    *pairs = (pairing){0};
    OSF_TRY(osf_definition_parts(move->from, owner, kind, arena, &pairs->before));
    if (counterpart || !owner)
        OSF_TRY(osf_definition_parts(move->to, counterpart, kind, arena, &pairs->after));
    pairs->partners = OSF_NEW_ARRAY(arena, const void *, pairs->before.count + 1);
    pairs->is_taken = OSF_NEW_ARRAY(arena, bool, pairs->after.count + 1);
    if (!pairs->partners || !pairs->is_taken)
        return OSF_ENOMEM;
    for (int least = OSF_LIKENESS_MAX; least > 0 && migrator && migrator->likeness; least--) {
        for (uint32_t i = 0; i < pairs->before.count; i++) {
            for (uint32_t j = 0; j < pairs->after.count && !pairs->partners[i]; j++) {
                if (pairs->is_taken[j] ||
                    migrator->likeness(move, kind, pairs->before.items[i], pairs->after.items[j]) < least)
                    continue;
                pairs->partners[i] = pairs->after.items[j];
                pairs->is_taken[j] = true;
            }
        }
    }
    return OSF_OK;
}

const void *osf_migration_part(osf_migrating *move, const char *kind, const char *key)
{
    const void *part = osf_definition_part(move->from, kind, key);
    pairing pairs;

    if (!part ||
        osf_context_note(move->context, pair_parts(move, kind, osf_definition_part_owner(move->from, key), &pairs)))
        return NULL;
    for (uint32_t i = 0; i < pairs.before.count; i++)
        if (pairs.before.items[i] == part)
            return pairs.partners[i];
    return NULL;
}

osf_status osf_migration_added_parts(osf_migrating *move, const char *kind, const osf_activity *owner, osf_array *added)
{
    pairing pairs;

    OSF_TRY(pair_parts(move, kind, owner, &pairs));
    for (uint32_t i = 0; i < pairs.after.count; i++)
        if (!pairs.is_taken[i])
            OSF_TRY(osf_array_add(added, move->context->arena, pairs.after.items[i]));
    return OSF_OK;
}

bool osf_migration_same_text(const char *before, const char *after)
{
    return before && after ? osf_text_equal(before, after) : before == after;
}

bool osf_migration_same_formula(const osf_formula *before, const osf_formula *after)
{
    return before && after && before->constant && after->constant &&
           osf_migration_same_text(osf_value_text(*before->constant), osf_value_text(*after->constant));
}

bool osf_migration_same_due(const osf_timer *before, const osf_timer *after)
{
    return before->due && after->due && osf_migration_same_formula(before->due->offset, after->due->offset);
}
