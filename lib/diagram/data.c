/* A figure as JSON, for a program that lays it out and draws it itself. Labels are whole, and not wrapped. */
#include "lib/basics/json.h"
#include "lib/diagram/figure.h"

static const char *const shapes[] = {
    [OSF_SHAPE_BOX] = "box",     [OSF_SHAPE_LAST_BOX] = "last-box", [OSF_SHAPE_DIAMOND] = "diamond",
    [OSF_SHAPE_EVENT] = "event", [OSF_SHAPE_START] = "start",       [OSF_SHAPE_END] = "end",
    [OSF_SHAPE_NOTE] = "note",
};

static const char *const marks[] = {[OSF_UNMARKED] = NULL, [OSF_PASSED] = "passed", [OSF_CURRENT] = "current"};

static void write_text(osf_buffer *out, const char *member, const char *text)
{
    osf_buffer_format(out, ",\"%s\":", member);
    osf_json_write(out, osf_text(text));
}

static void write_label(osf_buffer *out, osf_array label)
{
    osf_buffer_text(out, ",\"label\":[");
    for (uint32_t i = 0; i < label.count; i++) {
        osf_buffer_text(out, i > 0 ? "," : "");
        osf_json_write(out, osf_text(label.items[i]));
    }
    osf_buffer_text(out, "]");
}

/* Each node comes before its children. Only the very first has no comma before it. */
static void write_nodes(osf_buffer *out, osf_array nodes, const osf_figure_node *parent)
{
    for (uint32_t i = 0; i < nodes.count; i++) {
        const osf_figure_node *node = nodes.items[i];
        osf_buffer_format(out, "%s{\"id\":%u,\"parent\":", parent || i > 0 ? "," : "", node->number);
        osf_json_write(out, parent ? osf_int(parent->number) : osf_null());
        write_text(out, "key", node->key);
        write_text(out, "name", node->name);
        write_text(out, "shape", shapes[node->shape]);
        write_text(out, "mark", marks[node->mark]);
        write_label(out, node->label);
        osf_buffer_text(out, "}");
        write_nodes(out, node->children, node);
    }
}

void osf_figure_write_json(const osf_figure *figure, osf_buffer *out)
{
    osf_buffer_text(out, "{\"nodes\":[");
    write_nodes(out, figure->nodes, NULL);
    osf_buffer_text(out, "],\"edges\":[");
    for (uint32_t i = 0; i < figure->edges.count; i++) {
        const osf_figure_edge *edge = figure->edges.items[i];
        osf_buffer_format(out, "%s{\"from\":%u,\"to\":%u,\"automatic\":%s,\"taken\":%s", i > 0 ? "," : "",
                          edge->from->number, edge->to->number, edge->automatic ? "true" : "false",
                          edge->taken ? "true" : "false");
        write_label(out, edge->label);
        osf_buffer_text(out, "}");
    }
    osf_buffer_text(out, "]}\n");
}
