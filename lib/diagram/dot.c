#include "lib/diagram/figure.h"

static const char *const shapes[] = {
    [OSF_SHAPE_BOX] = "",
    [OSF_SHAPE_LAST_BOX] = ", peripheries=2",
    [OSF_SHAPE_DIAMOND] = ", shape=diamond, style=filled, margin=0.02, fontsize=10",
    [OSF_SHAPE_EVENT] = ", shape=ellipse, style=filled",
    [OSF_SHAPE_START] = ", shape=point, width=0.2, fillcolor=\"" OSF_COLOUR_LINE "\"",
    [OSF_SHAPE_END] = ", shape=point, width=0.2, peripheries=2, fillcolor=\"" OSF_COLOUR_LINE "\"",
    [OSF_SHAPE_NOTE] = ", style=\"rounded,dotted\", fontsize=9, width=0, height=0, margin=\"0.08,0.04\"",
};

/* Arrows can only end at nodes, so a nest's frame has one that bears its name. */
#define NEST_SHAPE ", shape=folder, style=\"filled,bold\""

static const char *const marks[] = {
    [OSF_UNMARKED] = "",
    [OSF_PASSED] = ", color=\"" OSF_COLOUR_PASSED_LINE "\", fillcolor=\"" OSF_COLOUR_PASSED_FILL "\"",
    [OSF_CURRENT] = ", color=\"" OSF_COLOUR_CURRENT_LINE "\", fillcolor=\"" OSF_COLOUR_CURRENT_FILL "\", penwidth=2.5",
};

/* Graphviz reads entities in plain labels too. */
static void escape(osf_buffer *out, char c)
{
    osf_buffer_text(out, c == '"' || c == '\\' ? "\\" : "");
    osf_buffer_append(out, &c, 1);
    osf_buffer_text(out, c == '&' ? "amp;" : "");
}

static const osf_label_style node_style = {"\\n", escape};

/* The spaces keep an edge's label off its line. */
static const osf_label_style edge_style = {" \\n ", escape};

static void write_node(osf_buffer *out, const osf_figure_node *node)
{
    if (node->children.count > 0)
        osf_buffer_format(out, "  subgraph cluster%u {\n", node->number);
    osf_buffer_format(out, "  n%u [label=\"", node->number);
    osf_label_write(out, node->label, &node_style);
    osf_buffer_format(out, "\"%s%s];\n", node->children.count > 0 ? NEST_SHAPE : shapes[node->shape],
                      marks[node->mark]);
    OSF_EACH (const osf_figure_node, child, node->children)
        write_node(out, child);
    osf_buffer_text(out, node->children.count > 0 ? "  }\n" : "");
}

static void write_edge(osf_buffer *out, const osf_figure_edge *edge)
{
    const char *separator = " [";

    osf_buffer_format(out, "  n%u -> n%u", edge->from->number, edge->to->number);
    if (edge->label.count > 0) {
        osf_buffer_text(out, " [label=\" ");
        osf_label_write(out, edge->label, &edge_style);
        osf_buffer_text(out, edge->automatic ? " \", style=dashed" : " \"");
        separator = ", ";
    }
    if (edge->taken)
        osf_buffer_format(out, "%scolor=\"%s\", fontcolor=\"%s\", penwidth=2.2", separator, OSF_COLOUR_PASSED_LINE,
                          OSF_COLOUR_PASSED_LINE);
    osf_buffer_text(out, edge->taken || edge->label.count > 0 ? "];\n" : ";\n");
}

void osf_figure_write_dot(const osf_figure *figure, osf_buffer *out)
{
    osf_buffer_text(out,
                    "digraph workflow {\n"
                    "  graph [pad=0.2, nodesep=0.35, ranksep=0.35, style=rounded, color=\"" OSF_COLOUR_LINE "\"];\n"
                    "  node [shape=box, style=\"rounded,filled\", margin=\"0.16,0.08\", fontname=\"sans-serif\", "
                    "fontsize=12, color=\"" OSF_COLOUR_LINE "\", fillcolor=\"" OSF_COLOUR_FILL "\"];\n"
                    "  edge [arrowsize=0.7, fontname=\"sans-serif\", fontsize=10, color=\"" OSF_COLOUR_LINE "\"];\n");
    OSF_EACH (const osf_figure_node, node, figure->nodes)
        write_node(out, node);
    OSF_EACH (const osf_figure_edge, edge, figure->edges)
        write_edge(out, edge);
    osf_buffer_text(out, "}\n");
}
