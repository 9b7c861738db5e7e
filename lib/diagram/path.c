/* An instance's path. The history keeps stays and what led to each, from which the transitions between them follow. */
#include "lib/basics/text.h"
#include "lib/diagram/figure.h"

enum { NO_STAY = 0, DEEPEST_PASSAGE = 64, MOST_TOKENS_SHOWN = 4 };

/* How one stay, or the start, was left. */
typedef struct departure {
    osf_figure *figure;
    int64_t search;
    const char *from;      /* the key of its activity, or NULL */
    const char *action;    /* or NULL */
    const osf_map *onward; /* the keys of the activities where the following stays were; NULL if there were none */
} departure;

static osf_status note_arrival(osf_arena *arena, osf_map *onward, int64_t from, const char *activity)
{
    char digits[OSF_INT_TEXT_SIZE];
    const char *key = osf_int_to_text(from, digits);
    osf_map *activities = osf_map_pointer(onward, key);

    if (!activities) {
        if (!(activities = osf_map_new(arena)))
            return OSF_ENOMEM;
        OSF_TRY(osf_arena_keep(arena, key, &key));
        OSF_TRY(osf_map_put_pointer(onward, key, activities));
    }
    return osf_map_put(activities, activity, osf_null());
}

static osf_status note_stay(osf_arena *arena, osf_map *onward, osf_ids previous, const char *activity)
{
    for (size_t i = 0; i < previous.count; i++)
        OSF_TRY(note_arrival(arena, onward, previous.items[i], activity));
    return previous.count > 0 ? OSF_OK : note_arrival(arena, onward, NO_STAY, activity);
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
    if (to->behaviour->signal || node->visit == left->search || depth == DEEPEST_PASSAGE)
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

osf_status osf_figure_mark(osf_figure *figure, const osf_instance *instance, osf_array rows)
{
    osf_map onward = {.arena = figure->arena};
    char digits[OSF_INT_TEXT_SIZE];

    OSF_EACH (const osf_history_row, row, rows)
        if (row->kind == OSF_HISTORY_STEP)
            OSF_TRY(note_stay(figure->arena, &onward, row->previous, row->activity));
    OSF_EACH (const osf_token, token, instance->tokens)
        OSF_TRY(note_stay(figure->arena, &onward, token->previous, token->activity));

    departure left = {figure, 1, NULL, NULL, osf_map_pointer(&onward, osf_int_to_text(NO_STAY, digits))};
    OSF_EACH (const osf_transition, transition, figure->definition->initial)
        if (was_taken(&left, transition))
            osf_figure_take(figure, figure->start, transition);
    OSF_EACH (const osf_history_row, row, rows) {
        if (row->kind != OSF_HISTORY_STEP)
            continue;
        left = (departure){figure, left.search + 1, row->activity, row->action,
                           osf_map_pointer(&onward, osf_int_to_text(row->token, digits))};
        mark_departure(&left);
    }
    OSF_EACH (const osf_token, token, instance->tokens)
        OSF_TRY(mark_position(figure, token));
    return OSF_OK;
}
