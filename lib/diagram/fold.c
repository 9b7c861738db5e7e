/* Where nearly every step leads to a few others, their edges would bury the rest. A note takes their place. */
#include "lib/diagram/figure.h"

enum { DENSE_EDGES_PER_NODE = 3, FEWEST_FOLDED = 10, KEYS_PER_LINE = 5 };

/* The edges on one side of a node. */
typedef struct fan {
    uint32_t count;
    osf_figure_node *note;
    osf_figure_edge *edge; /* between the node and the note */
    uint32_t listed;
} fan;

static bool can_fold(const osf_figure_edge *edge)
{
    return !edge->taken && edge->from != edge->to && edge->from->key && edge->to->key;
}

static osf_status open_fan(osf_figure *figure, fan *side, const osf_figure_node *hub, bool is_inward, osf_array *edges)
{
    OSF_TRY(osf_figure_add_node(figure, OSF_SHAPE_NOTE, is_inward ? "from" : "to", &side->note));
    if (!(side->edge = OSF_NEW(figure->arena, osf_figure_edge)))
        return OSF_ENOMEM;
    side->edge->from = is_inward ? side->note : hub;
    side->edge->to = is_inward ? hub : side->note;
    return osf_array_add(edges, figure->arena, side->edge);
}

static osf_status list_key(osf_figure *figure, fan *side, const char *key)
{
    osf_array *lines = &side->note->label;

    if (side->listed++ % KEYS_PER_LINE == 0)
        return osf_array_add(lines, figure->arena, key);

    void **last = &lines->items[lines->count - 1];
    *last = osf_arena_format(figure->arena, "%s, %s", (const char *)*last, key);
    return *last ? OSF_OK : OSF_ENOMEM;
}

static osf_status fold_edge(osf_figure *figure, fan *side, const osf_figure_edge *edge, bool is_inward,
                            osf_array *edges)
{
    if (!side->note)
        OSF_TRY(open_fan(figure, side, is_inward ? edge->to : edge->from, is_inward, edges));
    OSF_EACH (const char, name, edge->label)
        OSF_TRY(osf_figure_name_edge(figure, side->edge, name));
    return list_key(figure, side, is_inward ? edge->from->key : edge->to->key);
}

osf_status osf_figure_fold(osf_figure *figure)
{
    if (figure->edges.count <= DENSE_EDGES_PER_NODE * figure->node_count)
        return OSF_OK;

    fan *inward = OSF_NEW_ARRAY(figure->arena, fan, figure->node_count);
    fan *outward = OSF_NEW_ARRAY(figure->arena, fan, figure->node_count);
    osf_array edges = {0};

    if (!inward || !outward)
        return OSF_ENOMEM;
    OSF_EACH (const osf_figure_edge, edge, figure->edges) {
        inward[edge->to->number].count += can_fold(edge);
        outward[edge->from->number].count += can_fold(edge);
    }
    OSF_EACH (const osf_figure_edge, edge, figure->edges) {
        if (can_fold(edge) && inward[edge->to->number].count >= FEWEST_FOLDED)
            OSF_TRY(fold_edge(figure, &inward[edge->to->number], edge, true, &edges));
        else if (can_fold(edge) && outward[edge->from->number].count >= FEWEST_FOLDED)
            OSF_TRY(fold_edge(figure, &outward[edge->from->number], edge, false, &edges));
        else
            OSF_TRY(osf_array_add(&edges, figure->arena, edge));
    }
    figure->edges = edges;
    return OSF_OK;
}
