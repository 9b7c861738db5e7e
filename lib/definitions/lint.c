/* Both searches keep their own stacks, since a chain of activities may be very long. */
#include "lib/definitions/lint.h"

#include "lib/basics/text.h"

enum { LONGEST_CYCLE_SHOWN = 8 };

typedef struct place {
    const osf_activity *activity;
    osf_array children; /* of place */
    bool has_way_in;
    bool reached;

    int searched;     /* the last search for cycles that came here */
    uint32_t depth;   /* on the stack, from 1; or 0 */
    uint32_t next;    /* the transition to follow next */
    bool is_in_cycle; /* that has been reported */
} place;

typedef struct linter {
    const osf_definition *definition;
    osf_report *report;
    osf_arena *arena;
    osf_map by_key;
    osf_array places;
    osf_array stack;
} linter;

static place *place_of(const linter *lint, const osf_activity *activity)
{
    return activity ? osf_map_pointer(&lint->by_key, activity->key) : NULL;
}

static osf_status make_places(linter *lint)
{
    OSF_EACH (const osf_activity, activity, lint->definition->activities) {
        place *made = OSF_NEW(lint->arena, place);
        if (!made)
            return OSF_ENOMEM;
        made->activity = activity;
        OSF_TRY(osf_map_put_pointer(&lint->by_key, activity->key, made));
        OSF_TRY(osf_array_add(&lint->places, lint->arena, made));
    }
    OSF_EACH (const place, at, lint->places) {
        if (at->activity->parent)
            OSF_TRY(osf_array_add(&place_of(lint, at->activity->parent)->children, lint->arena, at));
        OSF_EACH (const osf_transition, transition, at->activity->transitions)
            if (transition->to && transition->to != at->activity)
                place_of(lint, transition->to)->has_way_in = true;
    }
    return OSF_OK;
}

/* Such as: step 2 (Review), or join 1. */
static void name_activity(osf_buffer *text, const osf_activity *activity)
{
    if (activity->number == OSF_NO_ID)
        osf_buffer_format(text, "%s \"%s\"", activity->behaviour->kind, activity->key);
    else
        osf_buffer_format(text, "%s %d", activity->behaviour->kind, activity->number);
    if (activity->name && *activity->name && !osf_text_equal(activity->name, activity->key))
        osf_buffer_format(text, " (%s)", activity->name);
}

static osf_status reach(linter *lint, place *at)
{
    if (!at || at->reached)
        return OSF_OK;
    at->reached = true;
    return osf_array_add(&lint->stack, lint->arena, at);
}

static osf_status reach_targets(linter *lint, osf_array transitions)
{
    OSF_EACH (const osf_transition, transition, transitions)
        OSF_TRY(reach(lint, place_of(lint, transition->to)));
    return OSF_OK;
}

/* Reach all that follows from the stack. A nest is entered at its first activity, or at any that has no way in. */
static osf_status spread(linter *lint, size_t *count)
{
    for (*count = 0; lint->stack.count > 0; ++*count) {
        const place *at = lint->stack.items[--lint->stack.count];
        OSF_TRY(reach_targets(lint, at->activity->transitions));
        OSF_TRY(reach(lint, place_of(lint, at->activity->parent)));
        OSF_EACH (place, child, at->children)
            if (!child->has_way_in || child == at->children.items[0])
                OSF_TRY(reach(lint, child));
    }
    return OSF_OK;
}

/* One warning covers all that lies behind `at`. */
static osf_status warn_unreachable(linter *lint, place *at)
{
    osf_buffer text = {.arena = lint->arena};
    size_t count;

    OSF_TRY(reach(lint, at));
    OSF_TRY(spread(lint, &count));
    name_activity(&text, at->activity);
    osf_buffer_text(&text, " cannot be reached");
    if (count > 1)
        osf_buffer_format(&text, ", nor can %zu more after it", count - 1);
    return osf_buffer_finish(&text) ? osf_report_warning(lint->report, at->activity->line, "%s", text.data)
                                    : OSF_ENOMEM;
}

static osf_status find_unreachable(linter *lint)
{
    size_t count;

    if (lint->definition->initial.count == 0)
        return OSF_OK;
    OSF_TRY(reach_targets(lint, lint->definition->initial));
    OSF_TRY(reach_targets(lint, lint->definition->global));
    OSF_TRY(spread(lint, &count));
    OSF_EACH (place, at, lint->places)
        if (!at->reached && !at->has_way_in)
            OSF_TRY(warn_unreachable(lint, at));
    OSF_EACH (place, at, lint->places)
        if (!at->reached)
            OSF_TRY(warn_unreachable(lint, at));
    return OSF_OK;
}

/* The cycle is the stack from `first` on, closed by `transition`. */
static osf_status warn_cycle(linter *lint, place *first, const osf_transition *transition, bool is_guarded)
{
    osf_buffer text = {.arena = lint->arena};
    uint32_t start = first->depth - 1;

    first->is_in_cycle = true;
    for (uint32_t i = start; i < lint->stack.count && i < start + LONGEST_CYCLE_SHOWN; i++) {
        name_activity(&text, ((const place *)lint->stack.items[i])->activity);
        osf_buffer_text(&text, " -> ");
    }
    osf_buffer_text(&text, lint->stack.count - start > LONGEST_CYCLE_SHOWN ? "... -> " : "");
    name_activity(&text, first->activity);
    if (!osf_buffer_finish(&text))
        return OSF_ENOMEM;
    return osf_report_warning(lint->report, transition->line, "automatic actions form a cycle that %s: %s",
                              is_guarded ? "only their conditions can stop" : "never stops", text.data);
}

static osf_status push(linter *lint, place *at, int search)
{
    at->searched = search;
    at->next = 0;
    at->depth = lint->stack.count + 1;
    return osf_array_add(&lint->stack, lint->arena, at);
}

static osf_status search_cycles(linter *lint, place *root, int search, bool with_guarded)
{
    OSF_TRY(push(lint, root, search));
    while (lint->stack.count > 0) {
        place *at = lint->stack.items[lint->stack.count - 1];
        if (at->next == at->activity->transitions.count) {
            at->depth = 0;
            lint->stack.count--;
            continue;
        }

        const osf_transition *transition = at->activity->transitions.items[at->next++];
        place *to = transition->to ? place_of(lint, transition->to) : at;
        bool is_guarded = transition->guard || transition->guarded;
        /* A guarded action that stays at its step is the usual way to change a status or to count. */
        if (!transition->automatic || transition->ends || (is_guarded && (!with_guarded || to == at)) ||
            to->is_in_cycle)
            continue;
        if (to->depth > 0)
            OSF_TRY(warn_cycle(lint, to, transition, with_guarded));
        else if (to->searched != search)
            OSF_TRY(push(lint, to, search));
    }
    return OSF_OK;
}

/* Endless cycles first, so that a guarded one over the same activities does not hide them. */
static osf_status find_cycles(linter *lint)
{
    for (int search = 1; search <= 2; search++)
        OSF_EACH (place, at, lint->places)
            if (at->searched != search && !at->is_in_cycle)
                OSF_TRY(search_cycles(lint, at, search, search == 2));
    OSF_EACH (const osf_transition, transition, lint->definition->global)
        if (transition->automatic && !transition->guard && !transition->guarded && !transition->ends)
            OSF_TRY(osf_report_warning(lint->report, transition->line,
                                       "a global automatic action without a condition never stops"));
    return OSF_OK;
}

osf_status osf_definition_lint(const osf_definition *definition, osf_report *report)
{
    linter lint = {.definition = definition, .report = report, .arena = report->arena, .by_key.arena = report->arena};

    OSF_TRY(make_places(&lint));
    OSF_TRY(find_unreachable(&lint));
    return find_cycles(&lint);
}
