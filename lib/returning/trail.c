#include "lib/returning/trail.h"

#include "lib/kernel/variables.h"

#include <inttypes.h>

/* A move is stored as a list of these. */
static const struct member {
    size_t offset;
    osf_type type;
} members[] = {
    {offsetof(osf_move, number), OSF_INT},    {offsetof(osf_move, flags), OSF_INT},
    {offsetof(osf_move, after), OSF_INT},     {offsetof(osf_move, subject), OSF_INT},
    {offsetof(osf_move, step), OSF_TEXT},     {offsetof(osf_move, caller), OSF_TEXT},
    {offsetof(osf_move, join), OSF_TEXT},     {offsetof(osf_move, touched), OSF_MAP},
    {offsetof(osf_move, above), OSF_MAP},     {offsetof(osf_move, arrivals), OSF_MAP},
    {offsetof(osf_move, awaited), OSF_MAP},   {offsetof(osf_move, stays), OSF_MAP},
    {offsetof(osf_move, doers), OSF_MAP},     {offsetof(osf_move, written), OSF_MAP},
    {offsetof(osf_move, read), OSF_MAP},      {offsetof(osf_move, jobs), OSF_MAP},
    {offsetof(osf_move, inputs), OSF_MAP},    {offsetof(osf_move, signals), OSF_MAP},
    {offsetof(osf_move, parked), OSF_MAP},    {offsetof(osf_move, units), OSF_BYTES},
    {offsetof(osf_move, outcome), OSF_BYTES},
};

static void *place_of(const osf_move *move, const struct member *member)
{
    return (char *)move + member->offset;
}

static osf_value get_member(const osf_move *move, const struct member *member)
{
    const void *place = place_of(move, member);

    if (member->type == OSF_INT)
        return osf_int(*(const int64_t *)place);
    if (member->type == OSF_TEXT)
        return osf_text(*(const char *const *)place);
    if (member->type == OSF_MAP)
        return osf_map_value(*(osf_map *const *)place);
    return (osf_value){OSF_BYTES, {.bytes = *(const osf_span *)place}};
}

static bool set_member(osf_move *move, const struct member *member, osf_value value)
{
    void *place = place_of(move, member);

    if (value.type != member->type)
        return value.type == OSF_NULL && member->type == OSF_TEXT;
    if (member->type == OSF_INT)
        *(int64_t *)place = value.as.integer;
    else if (member->type == OSF_TEXT)
        *(const char **)place = value.as.text.data;
    else if (member->type == OSF_MAP)
        *(osf_map **)place = value.as.map;
    else
        *(osf_span *)place = value.as.bytes;
    return true;
}

const char *osf_id_key(osf_context *context, int64_t id)
{
    return osf_arena_format(context->arena, "%" PRId64, id);
}

osf_status osf_id_put(osf_context *context, osf_map *set, int64_t id, osf_value value)
{
    const char *key = osf_id_key(context, id);

    return key ? osf_map_put(set, key, value) : OSF_ENOMEM;
}

osf_value *osf_id_find(const osf_map *set, int64_t id)
{
    char digits[OSF_INT_TEXT_SIZE];

    return osf_map_find(set, osf_int_to_text(id, digits));
}

bool osf_sets_meet(const osf_map *one, const osf_map *other)
{
    const osf_map *smaller = one->count < other->count ? one : other;

    for (uint32_t i = 0; i < smaller->count; i++)
        if (osf_map_has(smaller == one ? other : one, smaller->entries[i].key))
            return true;
    return false;
}

osf_status osf_sets_merge(osf_map *set, const osf_map *more)
{
    for (uint32_t i = 0; i < more->count; i++)
        OSF_TRY(osf_map_put(set, more->entries[i].key, more->entries[i].value));
    return OSF_OK;
}

bool osf_facts_equal(osf_value one, osf_value other)
{
    if (one.type != OSF_BYTES || other.type != OSF_BYTES)
        return one.type == other.type;
    return one.as.bytes.size == other.as.bytes.size &&
           memcmp(one.as.bytes.data, other.as.bytes.data, one.as.bytes.size) == 0;
}

osf_status osf_move_new(osf_context *context, int64_t flags, osf_move **move)
{
    if (!(*move = OSF_NEW(context->arena, osf_move)))
        return OSF_ENOMEM;
    **move = (osf_move){.flags = flags, .caller = context->caller->name, .units.data = "", .outcome.data = ""};
    for (size_t i = 0; i < OSF_COUNT(members); i++)
        if (members[i].type == OSF_MAP && !(*(osf_map **)place_of(*move, &members[i]) = osf_map_new(context->arena)))
            return OSF_ENOMEM;
    return OSF_OK;
}

bool osf_move_follows(const osf_move *later, const osf_move *earlier)
{
    return later->after == earlier->number || osf_sets_meet(later->touched, earlier->touched) ||
           osf_sets_meet(later->touched, earlier->above) || osf_sets_meet(later->awaited, earlier->stays) ||
           osf_sets_meet(later->awaited, earlier->arrivals);
}

bool osf_move_goes_anywhere(const osf_move *move)
{
    return move->touched->count > 0 || move->stays->count > 0 || move->join;
}

bool osf_move_shifts(const osf_move *move, int64_t token)
{
    const osf_value *shifts = osf_id_find(move->touched, token);

    return shifts && shifts->type == OSF_BOOL && shifts->as.boolean;
}

static osf_status fail_with_damage(osf_context *context)
{
    osf_context_fail(context, OSF_ESTORE, "the stored trail of instance %" PRId64 " is damaged",
                     osf_context_entry(context)->id);
    return OSF_ESTORE;
}

osf_status osf_move_units(osf_context *context, const osf_move *move, osf_instance *units)
{
    *units = (osf_instance){0};

    osf_status status = move->units.size > 0 ? osf_instance_unpack(context->arena, move->units, units) : OSF_OK;
    return status == OSF_ESTORE ? fail_with_damage(context) : status;
}

osf_status osf_move_load(osf_context *context, int64_t key, osf_move **move)
{
    osf_value stored;

    OSF_TRY(osf_apart_read(context, key, &stored));
    OSF_TRY(osf_value_copy(context->arena, stored, &stored)); /* the move's sets may be changed */
    if (!(*move = OSF_NEW(context->arena, osf_move)))
        return OSF_ENOMEM;
    (*move)->key = key;
    for (size_t i = 0; i < OSF_COUNT(members); i++)
        if (stored.type != OSF_LIST || !set_member(*move, &members[i], osf_list_get(stored.as.list, i)))
            return fail_with_damage(context);
    return OSF_OK;
}

osf_status osf_trail_load(osf_context *context, osf_trail *trail)
{
    const osf_instance *instance = &context->process->instance;

    *trail = (osf_trail){.moves = OSF_NEW_ARRAY(context->arena, osf_move *, instance->trail.count + 1)};
    if (!trail->moves)
        return OSF_ENOMEM;
    for (; trail->count < instance->trail.count; trail->count++) {
        OSF_TRY(osf_move_load(context, instance->trail.items[trail->count], &trail->moves[trail->count]));
        if (instance->trail.items[trail->count] == instance->detour)
            trail->detour = trail->moves[trail->count];
    }
    for (uint32_t i = 0; trail->detour && i < trail->count; i++)
        trail->moves[i]->is_parked =
            trail->moves[i] == trail->detour || osf_id_find(trail->detour->parked, trail->moves[i]->number);
    return OSF_OK;
}

/* Put the key `fresh` in the place of `old`. Without an old one it goes last, and without a fresh one that goes. */
static osf_status replace_key(osf_context *context, int64_t old, int64_t fresh)
{
    osf_ids *trail = &context->process->instance.trail;
    int64_t *keys = OSF_NEW_ARRAY(context->arena, int64_t, trail->count + 1);
    size_t count = 0;

    if (!keys)
        return OSF_ENOMEM;
    for (size_t i = 0; i < trail->count; i++) {
        keys[count] = trail->items[i] == old ? fresh : trail->items[i];
        count += keys[count] != 0;
        if (trail->items[i] == old)
            OSF_TRY(osf_apart_drop(context, old));
    }
    if (!old)
        keys[count++] = fresh;
    *trail = (osf_ids){count, keys};
    return OSF_OK;
}

osf_status osf_trail_drop(osf_context *context, int64_t key)
{
    return replace_key(context, key, 0);
}

osf_status osf_trail_clear(osf_context *context, size_t kept)
{
    osf_instance *instance = &context->process->instance;

    instance->detour = 0;
    while (instance->trail.count > kept)
        OSF_TRY(osf_apart_drop(context, instance->trail.items[--instance->trail.count]));
    return OSF_OK;
}

/* Nothing before a move that is too large to keep can be taken back. */
osf_status osf_trail_rewrite(osf_context *context, osf_move *move)
{
    osf_instance *instance = &context->process->instance;
    osf_list *stored = osf_list_new(context->arena);
    int64_t old = move->key;
    osf_status status;

    move->key = ++instance->last_key;
    move->number = move->number ? move->number : move->key;
    for (size_t i = 0; i < OSF_COUNT(members); i++)
        OSF_TRY(stored ? osf_list_push(stored, get_member(move, &members[i])) : OSF_ENOMEM);
    if (osf_value_flaw(osf_list_value(stored), &status))
        return osf_trail_clear(context, 0);
    if (move->parked->count > 0)
        instance->detour = move->key;
    OSF_TRY(osf_apart_write(context, move->key, osf_list_value(stored)));
    return replace_key(context, old, move->key);
}

osf_status osf_trail_append(osf_context *context, osf_move *move)
{
    move->key = 0;
    return osf_trail_rewrite(context, move);
}

osf_status osf_trail_append_return(osf_context *context, const osf_trail *trail, osf_move *move)
{
    for (uint32_t i = 0; i < trail->count; i++)
        if (trail->moves[i]->flags == OSF_MOVE_RETURNS && trail->moves[i] != trail->detour)
            OSF_TRY(osf_trail_drop(context, trail->moves[i]->key));
    OSF_TRY(move ? OSF_OK : osf_move_new(context, 0, &move));
    move->flags = OSF_MOVE_RETURNS;
    return osf_trail_append(context, move);
}

/* Put a move that has done nothing in the place of `move`. */
static osf_status blank(osf_context *context, osf_move *move, int64_t flags)
{
    osf_move *empty;

    OSF_TRY(osf_move_new(context, flags, &empty));
    empty->key = move->key;
    *move = *empty;
    return osf_trail_rewrite(context, move);
}

osf_status osf_trail_drop_detour(osf_context *context, osf_trail *trail)
{
    osf_move *detour = trail->detour;
    uint32_t count = 0;

    if (!detour)
        return OSF_OK;
    for (uint32_t i = 0; i < trail->count; i++) {
        if (trail->moves[i]->is_parked && trail->moves[i] != detour)
            OSF_TRY(osf_trail_drop(context, trail->moves[i]->key));
        else
            trail->moves[count++] = trail->moves[i];
    }
    trail->count = count;
    trail->detour = NULL;
    context->process->instance.detour = 0;
    return blank(context, detour, OSF_MOVE_RETURNS);
}

uint32_t osf_trail_start(const osf_trail *trail)
{
    for (uint32_t i = trail->count; i > 0; i--)
        if (trail->moves[i - 1]->flags & OSF_MOVE_STARTS && !trail->moves[i - 1]->is_parked)
            return i - 1;
    return trail->count;
}

/*
 * Moves may be large, so only those up to the start are read. Without a detour there is no second start, since a return
 * to the applicant drops or parks the first.
 */
osf_status osf_trail_trim(osf_context *context, uint32_t kept)
{
    const osf_instance *instance = &context->process->instance;
    bool is_past_start = false;

    if (instance->detour) {
        osf_trail trail;
        OSF_TRY(osf_trail_load(context, &trail));
        OSF_TRY(osf_trail_drop_detour(context, &trail));
    }

    osf_ids keys = instance->trail;
    for (size_t i = 0; i + kept < keys.count; i++) {
        osf_move *move = &(osf_move){.key = keys.items[i]};
        if (!is_past_start)
            OSF_TRY(osf_move_load(context, move->key, &move));
        if (move->flags & OSF_MOVE_STARTS)
            is_past_start = true;
        else if (i + kept + 1 == keys.count)
            OSF_TRY(blank(context, move, OSF_MOVE_IS_GAP | OSF_MOVE_RETURNS));
        else
            OSF_TRY(osf_trail_drop(context, move->key));
    }
    return OSF_OK;
}
