/* XML as a small tree in an arena. Nothing is ever fetched, and entity declarations are refused. */
#ifndef OSF_BASICS_XML_H
#define OSF_BASICS_XML_H

#include "lib/basics/findings.h"

typedef struct osf_xml_attribute {
    const char *name; /* without its prefix */
    const char *uri;  /* of its namespace, or NULL */
    const char *value;
} osf_xml_attribute;

typedef struct osf_xml {
    const char *name; /* without its prefix */
    const char *uri;  /* of its namespace, or NULL */
    int line;
    const char *text; /* its own text and CDATA joined, untrimmed; never NULL */
    size_t offset;    /* where it stands in its parent's text */
    size_t attribute_count;
    const osf_xml_attribute *attributes;
    struct osf_xml *parent;
    struct osf_xml *children;
    struct osf_xml *next;
} osf_xml;

/* Parse into report->arena. XML that is not well-formed is a fault in the report, and *root is then NULL. */
osf_status osf_xml_parse(osf_report *report, osf_span bytes, osf_xml **root);

/* The attribute without a namespace, or NULL. */
const char *osf_xml_attribute_value(const osf_xml *element, const char *name);

/* The first child called `name`, or NULL; `parent` may be NULL. */
const osf_xml *osf_xml_child(const osf_xml *parent, const char *name);

/* The next sibling of the same name, or NULL. */
const osf_xml *osf_xml_next(const osf_xml *element);

/* Append text escaped for XML or HTML; or all that `element` holds, as XML without prefixes. */
void osf_xml_write_text(osf_buffer *xml, const char *text);
void osf_xml_write_content(osf_buffer *xml, const osf_xml *element);

/* Append a space and name="value", so that it reads back the same; nothing for a NULL `value`. */
void osf_xml_write_attribute(osf_buffer *xml, const char *name, const char *value);

#define OSF_XML_EACH(child, parent, name) \
    for (const osf_xml *child = osf_xml_child(parent, name); child; child = osf_xml_next(child))

/*
 * What one element may hold, as names separated by spaces. A trailing ! marks what is required, and a trailing *
 * a child that may repeat; + is both. A leading ? makes unknown attributes mere warnings, or lets any children pass.
 * Order is free. A table of rules ends with a NULL element.
 */
typedef struct osf_xml_rule {
    const char *element;
    const char *attributes;
    const char *children;
} osf_xml_rule;

/*
 * Report each unknown (with a suggestion), missing or repeated element and attribute at or under `root`. A misspelt
 * name is then corrected in the tree, so that it causes no further faults.
 */
osf_status osf_xml_check(osf_report *report, const osf_xml *root, const osf_xml_rule *rules);

/* Parse and check a file whose root must be that of the first rule. Any fault is an OSF_ECONFIG. */
osf_status osf_xml_read_settings(osf_arena *arena, const char *file, osf_span bytes, const osf_xml_rule *rules,
                                 osf_xml **root, osf_error **err);

#endif
