/* What a diagram shows, whatever the language of the definition and the format of the text. It lives in one arena. */
#ifndef OSF_DIAGRAM_FIGURE_H
#define OSF_DIAGRAM_FIGURE_H

#include "lib/definitions/definition.h"

#include <osflow/sys/record.h>

typedef enum osf_shape {
    OSF_SHAPE_BOX,
    OSF_SHAPE_LAST_BOX, /* nothing leaves it */
    OSF_SHAPE_DIAMOND,
    OSF_SHAPE_EVENT,
    OSF_SHAPE_START,
    OSF_SHAPE_END,
    OSF_SHAPE_NOTE /* stands for many activities */
} osf_shape;

typedef enum osf_mark { OSF_UNMARKED, OSF_PASSED, OSF_CURRENT } osf_mark;

#define OSF_COLOUR_LINE "#5b6673"
#define OSF_COLOUR_FILL "#f3f5f8"
#define OSF_COLOUR_PASSED_LINE "#1f6fd0"
#define OSF_COLOUR_PASSED_FILL "#d7e8fc"
#define OSF_COLOUR_CURRENT_LINE "#b45f06"
#define OSF_COLOUR_CURRENT_FILL "#ffe08a"

typedef struct osf_figure_node {
    uint32_t number;
    const char *key;  /* of its activity, or NULL */
    const char *name; /* what people call that, or NULL */
    osf_shape shape;
    osf_mark mark;
    osf_array label;    /* of text, each on a line of its own */
    osf_array children; /* of osf_figure_node */
    int64_t visit;      /* the last search that came here */
} osf_figure_node;

/* All the transitions from one node to another. */
typedef struct osf_figure_edge {
    const osf_figure_node *from;
    const osf_figure_node *to;
    osf_array label;
    bool automatic; /* every one of them */
    bool taken;
} osf_figure_edge;

typedef struct osf_figure {
    osf_arena *arena;
    const osf_definition *definition;
    osf_array nodes; /* the outermost */
    osf_array edges;
    uint32_t node_count;
    osf_figure_node *start;
    osf_figure_node *end;
    osf_map by_activity;
    osf_map by_ends;  /* edges */
    osf_map anywhere; /* nodes, by the key of the activity that they lead to */
} osf_figure;

osf_status osf_figure_make(osf_arena *arena, const osf_definition *definition, osf_figure *figure);

/* Add a node that is no activity. */
osf_status osf_figure_add_node(osf_figure *figure, osf_shape shape, const char *text, osf_figure_node **node);

/* Add `name` to the label, unless it is there or the label is full. */
osf_status osf_figure_name_edge(osf_figure *figure, osf_figure_edge *edge, const char *name);

/* NULL if the definition lacks the activity. */
osf_figure_node *osf_figure_node_of(const osf_figure *figure, const char *key);

/* The node for `transition` as a global one. */
osf_figure_node *osf_figure_anywhere(const osf_figure *figure, const osf_transition *transition);

/* Mark the edge that shows `transition` leaving `from`, and its ends. */
void osf_figure_take(const osf_figure *figure, osf_figure_node *from, const osf_transition *transition);

/* Mark an instance's path and position. `rows` is its history, newest first. */
osf_status osf_figure_mark(osf_figure *figure, const osf_instance *instance, osf_array rows);

/* In a dense figure, gather the unmarked edges of the busiest nodes. It comes last. */
osf_status osf_figure_fold(osf_figure *figure);

/* How a format writes a label. `escape` gets each printable ASCII character. */
typedef struct osf_label_style {
    const char *line_break;
    void (*escape)(osf_buffer *out, char c);
} osf_label_style;

/* Write `label` wrapped, cut short if it is long, and without control characters. */
void osf_label_write(osf_buffer *out, osf_array label, const osf_label_style *style);

void osf_figure_write_dot(const osf_figure *figure, osf_buffer *out);
void osf_figure_write_json(const osf_figure *figure, osf_buffer *out);
void osf_figure_write_mermaid(const osf_figure *figure, osf_buffer *out);

#endif
