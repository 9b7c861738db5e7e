/*
 * An instance's path. The history keeps stays, from which the transitions between them follow. In OSWorkflow each stay
 * is a new token that names the stays before it; in other languages one token moves on from stay to stay.
 */
#include "lib/basics/text.h"
#include "lib/diagram/figure.h"

enum { DEEPEST_PASSAGE = 64, MOST_TOKENS_SHOWN = 4 };

/* How one stay, or the start, was left. */
typedef struct departure {
    osf_figure *figure;
    int64_t search;
    const char *from;      /* the key of its activity, or NULL */
    const char *action;    /* or NULL */
    const osf_map *onward; /* the keys of the activities where the following stays were; NULL if there were none */
    bool is_direct;        /* the token itself moved on, so nothing lies between */
} departure;

/* What is known of a token, as the history is read from its newest row. */
typedef struct trail {
    osf_map followers; /* the keys of the activities of the stays that name it */
    osf_map place;     /* the key of the activity of its oldest stay so far; empty if it has had none */
    bool has_previous;
} trail;

/* NULL when out of memory. */
static trail *trail_of(osf_map *trails, int64_t token)
{
    char digits[OSF_INT_TEXT_SIZE];
    const char *key = osf_int_to_text(token, digits);
    trail *found = osf_map_pointer(trails, key);

    if (found)
        return found;
    if (!(found = OSF_NEW(trails->arena, trail)) || osf_arena_keep(trails->arena, key, &key) != OSF_OK ||
        osf_map_put_pointer(trails, key, found) != OSF_OK)
        return NULL;
    found->followers.arena = found->place.arena = trails->arena;
    return found;
}

static osf_status note_follower(osf_map *trails, int64_t token, const char *activity)
{
    trail *before = trail_of(trails, token);

    return before ? osf_map_put(&before->followers, activity, osf_null()) : OSF_ENOMEM;
}

static osf_status note_stay(osf_map *trails, osf_ids previous, const char *activity)
{
    for (size_t i = 0; i < previous.count; i++)
        OSF_TRY(note_follower(trails, previous.items[i], activity));
    return OSF_OK;
}

static osf_status step_back(trail *own, osf_ids previous, const char *activity)
{
    if (!own)
        return OSF_ENOMEM;
    own->has_previous = previous.count > 0;
    if (own->place.count > 0)
        osf_map_remove(&own->place, osf_map_key_at(&own->place, 0));
    return osf_map_put(&own->place, activity, osf_null());
}

/* Whether `transition` leads to a following stay. The way there through splits and the like is marked. */
static bool leads_onward(const departure *left, const osf_transition *transition, int depth)
{
    const osf_activity *to = transition->to;
    bool leads = false;

    if (!to)
        return left->from && osf_map_has(left->onward, left->from);
    if (osf_map_has(left->onward, to->key))
        return true;

    osf_figure_node *node = osf_figure_node_of(left->figure, to->key);
    if (left->is_direct || to->behaviour->signal || node->visit == left->search || depth == DEEPEST_PASSAGE)
        return false;
    node->visit = left->search;
    OSF_EACH (const osf_transition, next, to->transitions) {
        if (leads_onward(left, next, depth + 1)) {
            osf_figure_take(left->figure, node, next);
            leads = true;
        }
    }
    return leads;
}

static bool was_taken(const departure *left, const osf_transition *transition)
{
    bool is_named = left->action && transition->key;

    if (is_named && !osf_text_equal(left->action, transition->key))
        return false;
    if (left->onward)
        return !transition->ends && leads_onward(left, transition, 0);
    /* No stay followed, so it ended the instance or a branch. */
    return is_named && (transition->ends || (transition->to && !transition->to->behaviour->signal));
}

static void mark_departure(const departure *left)
{
    osf_figure *figure = left->figure;
    const osf_activity *activity = osf_definition_activity(figure->definition, left->from);

    /* The instance may have moved to a version that lacks it. */
    if (activity) {
        osf_figure_node *node = osf_figure_node_of(figure, activity->key);
        node->mark = OSF_PASSED;
        OSF_EACH (const osf_transition, transition, activity->transitions)
            if (was_taken(left, transition))
                osf_figure_take(figure, node, transition);
    }
    OSF_EACH (const osf_transition, transition, figure->definition->global)
        if (left->action && was_taken(left, transition))
            osf_figure_take(figure, osf_figure_anywhere(figure, transition), transition);
}

static osf_status mark_position(osf_figure *figure, const osf_token *token)
{
    osf_figure_node *node = osf_figure_node_of(figure, token->activity);
    const char *status = token->status ? token->status : "";
    const char *owner = token->owner ? token->owner : "";

    node->mark = OSF_CURRENT;
    if ((!*status && !*owner) || node->label.count > MOST_TOKENS_SHOWN)
        return OSF_OK;

    const char *line = osf_arena_format(figure->arena, "[%s%s%s]", status, *status && *owner ? ", " : "", owner);
    return line ? osf_array_add(&node->label, figure->arena, node->label.count < MOST_TOKENS_SHOWN ? line : "...")
                : OSF_ENOMEM;
}

static osf_status mark_rows(osf_figure *figure, osf_map *trails, osf_array rows)
{
    int64_t search = 1;

    OSF_EACH (const osf_history_row, row, rows) {
        if (row->kind != OSF_HISTORY_STEP)
            continue;

        trail *own = trail_of(trails, row->token);
        if (!own)
            return OSF_ENOMEM;

        bool moved = own->place.count > 0;
        const osf_map *onward = moved ? &own->place : own->followers.count > 0 ? &own->followers : NULL;
        mark_departure(&(departure){figure, ++search, row->activity, row->action, onward, moved});
        OSF_TRY(step_back(own, row->previous, row->activity));
    }
    return OSF_OK;
}

/* A token that no stay led to came from the start, or from a fork at which its parent stayed. */
static osf_status mark_origins(osf_figure *figure, const osf_map *trails, const osf_map *stayed_at)
{
    osf_map origins = {.arena = figure->arena};
    departure left = {.figure = figure, .search = 1, .onward = &origins};

    for (uint32_t i = 0; i < trails->count; i++) {
        const trail *own = trails->entries[i].value.as.object.self;
        if (own->place.count > 0 && !own->has_previous)
            OSF_TRY(osf_map_put(&origins, osf_map_key_at(&own->place, 0), osf_null()));
    }
    OSF_EACH (const osf_transition, transition, figure->definition->initial)
        if (was_taken(&left, transition))
            osf_figure_take(figure, figure->start, transition);
    OSF_EACH (const osf_activity, activity, figure->definition->activities) {
        osf_figure_node *node = osf_figure_node_of(figure, activity->key);
        if (node->shape != OSF_SHAPE_DIAMOND || !osf_map_has(stayed_at, activity->key))
            continue;
        OSF_EACH (const osf_transition, transition, activity->transitions)
            if (transition->to && osf_map_has(&origins, transition->to->key))
                osf_figure_take(figure, node, transition);
    }
    return OSF_OK;
}

osf_status osf_figure_mark(osf_figure *figure, const osf_instance *instance, osf_array rows)
{
    osf_map trails = {.arena = figure->arena};
    osf_map stayed_at = {.arena = figure->arena};

    OSF_EACH (const osf_history_row, row, rows) {
        if (row->kind != OSF_HISTORY_STEP)
            continue;
        OSF_TRY(note_stay(&trails, row->previous, row->activity));
        OSF_TRY(osf_map_put(&stayed_at, row->activity, osf_null()));
    }
    OSF_EACH (const osf_token, token, instance->tokens) {
        OSF_TRY(note_stay(&trails, token->previous, token->activity));
        OSF_TRY(osf_map_put(&stayed_at, token->activity, osf_null()));
        OSF_TRY(step_back(trail_of(&trails, token->id), token->previous, token->activity));
    }
    OSF_TRY(mark_rows(figure, &trails, rows));
    OSF_TRY(mark_origins(figure, &trails, &stayed_at));
    OSF_EACH (const osf_token, token, instance->tokens)
        OSF_TRY(mark_position(figure, token));
    return OSF_OK;
}
