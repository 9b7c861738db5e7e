#include "lib/basics/xml.h"

/* Apostrophes in a file's own text are left alone, since expressions quote with them. */
static void write_escaped(osf_buffer *xml, osf_span text, bool is_own)
{
    static const char special[] = "<>&\"'";
    static const char *const entities[] = {"&lt;", "&gt;", "&amp;", "&quot;", "&#39;"};

    for (const char *at = text.data; at < text.data + text.size; at++) {
        const char *found = strchr(special, *at);
        if (found && !(is_own && *at == '\''))
            osf_buffer_text(xml, entities[found - special]);
        else
            osf_buffer_append(xml, at, 1);
    }
}

void osf_xml_write_text(osf_buffer *xml, const char *text)
{
    write_escaped(xml, (osf_span){text, strlen(text)}, false);
}

void osf_xml_write_content(osf_buffer *xml, const osf_xml *element)
{
    size_t written = 0;

    for (const osf_xml *child = element->children; child; child = child->next) {
        write_escaped(xml, (osf_span){element->text + written, child->offset - written}, true);
        written = child->offset;
        osf_buffer_format(xml, "<%s", child->name);
        for (size_t i = 0; i < child->attribute_count; i++)
            osf_xml_write_attribute(xml, child->attributes[i].name, child->attributes[i].value);
        if (!child->children && !*child->text) {
            osf_buffer_text(xml, "/>");
            continue;
        }
        osf_buffer_text(xml, ">");
        osf_xml_write_content(xml, child);
        osf_buffer_format(xml, "</%s>", child->name);
    }
    write_escaped(xml, osf_text(element->text + written).as.text, true);
}

void osf_xml_write_attribute(osf_buffer *xml, const char *name, const char *value)
{
    if (!value)
        return;
    osf_buffer_format(xml, " %s=\"", name);
    while (*value) {
        size_t size = strcspn(value, "\t\n\r");
        write_escaped(xml, (osf_span){value, size}, true);
        if (*(value += size))
            osf_buffer_format(xml, "&#%d;", *value++);
    }
    osf_buffer_text(xml, "\"");
}
