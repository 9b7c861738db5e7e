#include "lib/diagram/figure.h"

static const struct {
    const char *open;
    const char *close;
} shapes[] = {
    [OSF_SHAPE_BOX] = {"(", ")"},     [OSF_SHAPE_LAST_BOX] = {"[[", "]]"}, [OSF_SHAPE_DIAMOND] = {"{", "}"},
    [OSF_SHAPE_EVENT] = {"([", "])"}, [OSF_SHAPE_START] = {"((", "))"},    [OSF_SHAPE_END] = {"(((", ")))"},
    [OSF_SHAPE_NOTE] = {"{{", "}}"},
};

/* Even in quotes, Mermaid reads HTML, Markdown, formulas, icons and directives, so nearly all punctuation is coded. */
static void escape(osf_buffer *out, char c)
{
    if ((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || strchr(" ,'/?", c))
        osf_buffer_append(out, &c, 1);
    else
        osf_buffer_format(out, "#%d;", c);
}

static const osf_label_style style = {"<br>", escape};

static void write_node(osf_buffer *out, const osf_figure_node *node)
{
    bool nests = node->children.count > 0;

    osf_buffer_format(out, "  %sn%u%s\"", nests ? "subgraph " : "", node->number,
                      nests ? "[" : shapes[node->shape].open);
    osf_label_write(out, node->label, &style);
    osf_buffer_format(out, "\"%s\n", nests ? "]" : shapes[node->shape].close);
    OSF_EACH (const osf_figure_node, child, node->children)
        write_node(out, child);
    osf_buffer_text(out, nests ? "  end\n" : "");
    if (node->mark == OSF_PASSED)
        osf_buffer_format(out, "  style n%u color:#000,fill:%s,stroke:%s\n", node->number, OSF_COLOUR_PASSED_FILL,
                          OSF_COLOUR_PASSED_LINE);
    if (node->mark == OSF_CURRENT)
        osf_buffer_format(out, "  style n%u color:#000,fill:%s,stroke:%s,stroke-width:3px\n", node->number,
                          OSF_COLOUR_CURRENT_FILL, OSF_COLOUR_CURRENT_LINE);
}

static void write_edge(osf_buffer *out, const osf_figure_edge *edge, uint32_t index)
{
    osf_buffer_format(out, "  n%u ", edge->from->number);
    if (edge->label.count > 0) {
        osf_buffer_text(out, edge->automatic ? "-.->|\"" : "-->|\"");
        osf_label_write(out, edge->label, &style);
    }
    osf_buffer_format(out, "%s n%u\n", edge->label.count > 0 ? "\"|" : "-->", edge->to->number);
    if (edge->taken)
        osf_buffer_format(out, "  linkStyle %u stroke:%s,stroke-width:3px\n", index, OSF_COLOUR_PASSED_LINE);
}

void osf_figure_write_mermaid(const osf_figure *figure, osf_buffer *out)
{
    osf_buffer_text(out, "flowchart TD\n");
    OSF_EACH (const osf_figure_node, node, figure->nodes)
        write_node(out, node);
    for (uint32_t i = 0; i < figure->edges.count; i++)
        write_edge(out, figure->edges.items[i], i);
}
