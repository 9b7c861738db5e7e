/* From a definition to nodes and edges. */
#include "lib/diagram/figure.h"

#include "lib/basics/text.h"

#include <stdio.h>

enum { MOST_NAMES_ON_EDGE = 6, EDGE_KEY_SIZE = 2 * OSF_INT_TEXT_SIZE };

/* By a part of the behaviour's kind, which is the language's own word. */
static const struct {
    const char *part;
    osf_shape shape;
} shapes[] = {
    {"split", OSF_SHAPE_DIAMOND},    {"join", OSF_SHAPE_DIAMOND},   {"fork", OSF_SHAPE_DIAMOND},
    {"decision", OSF_SHAPE_DIAMOND}, {"ateway", OSF_SHAPE_DIAMOND}, {"start", OSF_SHAPE_EVENT},
    {"Event", OSF_SHAPE_EVENT},
};

static osf_shape shape_of(const osf_definition *definition, const osf_activity *activity)
{
    for (size_t i = 0; i < OSF_COUNT(shapes); i++)
        if (strstr(activity->behaviour->kind, shapes[i].part))
            return shapes[i].shape;
    /* What waits inside a nest can leave by the nest's transitions. */
    for (const osf_activity *at = activity; at; at = activity->behaviour->signal ? at->parent : NULL)
        if (at->transitions.count > 0)
            return OSF_SHAPE_BOX;
    return definition->global.count == 0 ? OSF_SHAPE_LAST_BOX : OSF_SHAPE_BOX;
}

/* NULL when out of memory. */
static osf_figure_node *new_node(osf_figure *figure, osf_shape shape, const char *text)
{
    osf_figure_node *node = OSF_NEW(figure->arena, osf_figure_node);

    if (!node || !text || osf_array_add(&node->label, figure->arena, text) != OSF_OK)
        return NULL;
    node->number = figure->node_count++;
    node->shape = shape;
    return node;
}

osf_status osf_figure_add_node(osf_figure *figure, osf_shape shape, const char *text, osf_figure_node **node)
{
    *node = new_node(figure, shape, text);
    return *node ? osf_array_add(&figure->nodes, figure->arena, *node) : OSF_ENOMEM;
}

osf_figure_node *osf_figure_node_of(const osf_figure *figure, const char *key)
{
    return osf_map_pointer(&figure->by_activity, key);
}

static const char *caption(osf_arena *arena, const osf_activity *activity)
{
    if (activity->title)
        return activity->title;
    if (!activity->name || !*activity->name || osf_text_equal(activity->name, activity->key))
        return activity->key;
    return activity->number == OSF_NO_ID ? activity->name
                                         : osf_arena_format(arena, "%d. %s", activity->number, activity->name);
}

static osf_status add_activities(osf_figure *figure)
{
    OSF_EACH (const osf_activity, activity, figure->definition->activities) {
        osf_figure_node *node =
            new_node(figure, shape_of(figure->definition, activity), caption(figure->arena, activity));
        if (!node)
            return OSF_ENOMEM;
        node->key = activity->key;
        node->name = osf_activity_title(activity);
        OSF_TRY(osf_map_put_pointer(&figure->by_activity, activity->key, node));
    }
    OSF_EACH (const osf_activity, activity, figure->definition->activities) {
        osf_figure_node *parent = activity->parent ? osf_figure_node_of(figure, activity->parent->key) : NULL;
        OSF_TRY(osf_array_add(parent ? &parent->children : &figure->nodes, figure->arena,
                              osf_figure_node_of(figure, activity->key)));
    }
    return OSF_OK;
}

static osf_figure_node *target_of(const osf_figure *figure, osf_figure_node *from, const osf_transition *transition)
{
    if (transition->to)
        return osf_figure_node_of(figure, transition->to->key);
    return transition->ends ? figure->end : from;
}

static const char *edge_key(char key[EDGE_KEY_SIZE], const osf_figure_node *from, const osf_figure_node *to)
{
    snprintf(key, EDGE_KEY_SIZE, "%u %u", from->number, to->number);
    return key;
}

osf_status osf_figure_name_edge(osf_figure *figure, osf_figure_edge *edge, const char *name)
{
    if (edge->label.count > MOST_NAMES_ON_EDGE)
        return OSF_OK;
    OSF_EACH (const char, earlier, edge->label)
        if (osf_text_equal(earlier, name))
            return OSF_OK;
    return osf_array_add(&edge->label, figure->arena, edge->label.count < MOST_NAMES_ON_EDGE ? name : "...");
}

static osf_status name_edge(osf_figure *figure, osf_figure_edge *edge, const osf_transition *transition)
{
    /* An action's number tells a reader something; the id that a modeler gave a flow does not. */
    bool is_numbered = !transition->from || transition->from->number != OSF_NO_ID;
    const char *name = transition->name && *transition->name ? transition->name : is_numbered ? transition->key : NULL;

    if (!name)
        return OSF_OK;
    if (transition->ends && transition->to && !(name = osf_arena_format(figure->arena, "%s (ends)", name)))
        return OSF_ENOMEM;
    return osf_figure_name_edge(figure, edge, name);
}

static osf_status add_transition(osf_figure *figure, osf_figure_node *from, const osf_transition *transition)
{
    char key[EDGE_KEY_SIZE];

    if (!transition->to && transition->ends && !figure->end)
        OSF_TRY(osf_figure_add_node(figure, OSF_SHAPE_END, "", &figure->end));

    const osf_figure_node *to = target_of(figure, from, transition);
    osf_figure_edge *edge = osf_map_pointer(&figure->by_ends, edge_key(key, from, to));
    if (!edge) {
        const char *kept;
        if (!(edge = OSF_NEW(figure->arena, osf_figure_edge)))
            return OSF_ENOMEM;
        *edge = (osf_figure_edge){.from = from, .to = to, .automatic = true};
        OSF_TRY(osf_arena_keep(figure->arena, key, &kept));
        OSF_TRY(osf_map_put_pointer(&figure->by_ends, kept, edge));
        OSF_TRY(osf_array_add(&figure->edges, figure->arena, edge));
    }
    edge->automatic &= transition->automatic;
    return name_edge(figure, edge, transition);
}

static const char *anywhere_key(const osf_transition *transition)
{
    return transition->to ? transition->to->key : "";
}

osf_figure_node *osf_figure_anywhere(const osf_figure *figure, const osf_transition *transition)
{
    return osf_map_pointer(&figure->anywhere, anywhere_key(transition));
}

/* Each target has a small source of its own, which keeps long edges from crossing the picture. */
static osf_status add_global_transition(osf_figure *figure, const osf_transition *transition)
{
    osf_figure_node *from = osf_figure_anywhere(figure, transition);

    if (!from) {
        OSF_TRY(osf_figure_add_node(figure, OSF_SHAPE_NOTE, "any step", &from));
        OSF_TRY(osf_map_put_pointer(&figure->anywhere, anywhere_key(transition), from));
    }
    return add_transition(figure, from, transition);
}

osf_status osf_figure_make(osf_arena *arena, const osf_definition *definition, osf_figure *figure)
{
    *figure = (osf_figure){.arena = arena,
                           .definition = definition,
                           .by_activity.arena = arena,
                           .by_ends.arena = arena,
                           .anywhere.arena = arena};
    if (definition->initial.count > 0)
        OSF_TRY(osf_figure_add_node(figure, OSF_SHAPE_START, "", &figure->start));
    OSF_TRY(add_activities(figure));
    OSF_EACH (const osf_transition, transition, definition->initial)
        OSF_TRY(add_transition(figure, figure->start, transition));
    OSF_EACH (const osf_activity, activity, definition->activities)
        OSF_EACH (const osf_transition, transition, activity->transitions)
            OSF_TRY(add_transition(figure, osf_figure_node_of(figure, activity->key), transition));
    OSF_EACH (const osf_transition, transition, definition->global)
        OSF_TRY(add_global_transition(figure, transition));
    return OSF_OK;
}

void osf_figure_take(const osf_figure *figure, osf_figure_node *from, const osf_transition *transition)
{
    osf_figure_node *to = target_of(figure, from, transition);
    char key[EDGE_KEY_SIZE];

    ((osf_figure_edge *)osf_map_pointer(&figure->by_ends, edge_key(key, from, to)))->taken = true;
    from->mark = to->mark = OSF_PASSED;
}
