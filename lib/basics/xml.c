#include "lib/basics/xml.h"

#include "lib/basics/arena.h"
#include "lib/basics/text.h"

#include <libxml/encoding.h>
#include <libxml/parser.h>
#include <pthread.h>

enum { DEEPEST = 256, FIELDS_PER_ATTRIBUTE = 5 };

#if LIBXML_VERSION >= 21200
typedef const xmlError parser_error;
#else
typedef xmlError parser_error;
#endif

/* An open element; or, at depth 0, the document. */
typedef struct level {
    osf_xml *element;
    osf_xml **tail;  /* where its next child goes */
    osf_buffer text; /* reused by all elements at this depth */
} level;

typedef struct builder {
    osf_report *report;
    xmlParserCtxt *parser;
    osf_span mark; /* what the parser has yet to read: the byte-order mark, then the rest */
    osf_span rest;
    int skipped_lines;
    bool misencoded;
    bool failed;
    osf_status status;
    size_t depth;
    level levels[DEEPEST + 1];
} builder;

static const char wrong_encoding[] = "the text is not in the encoding that the file declares (UTF-8 if it declares "
                                     "none); save it as UTF-8, or correct <?xml version=\"1.0\" encoding=\"...\"?>";

static void start_libxml(void)
{
    xmlInitParser();
    /* Files that say GB2312 are written with GBK, its superset. */
    xmlAddEncodingAlias("GBK", "GB2312");
}

static int present_line(const builder *b)
{
    return xmlSAX2GetLineNumber(b->parser) + b->skipped_lines;
}

/* Only the first fault counts: the others follow from it. */
static void fault(builder *b, const char *cause, size_t size)
{
    if (!b->failed)
        b->status = osf_report_fault(b->report, present_line(b), "bad XML: %.*s", (int)size, cause);
    b->failed = true;
}

static void refuse(builder *b, const char *cause)
{
    fault(b, cause, strlen(cause));
    xmlStopParser(b->parser);
}

static void run_out_of_memory(builder *b)
{
    b->status = OSF_ENOMEM;
    b->failed = true;
}

/* Where libxml2 is obscure, or quotes text that may be a password. */
static const char *reworded(const parser_error *error)
{
    switch (error->code) {
    case XML_ERR_UNDECLARED_ENTITY:
    case XML_WAR_UNDECLARED_ENTITY:
    case XML_ERR_ENTITYREF_SEMICOL_MISSING:
        return "an & starts no known entity; write &amp; for the sign itself";
    case XML_ERR_HYPHEN_IN_COMMENT:
        return "a comment may not hold --";
    case XML_ERR_DOCUMENT_EMPTY:
        return "the file is empty, or does not start with an element";
    case XML_ERR_RESERVED_XML_NAME:
        return "<?xml ...?> must come first, even before comments";
    default:
        break;
    }
    if (strstr(error->message, "xmlParseEntityRef"))
        return "a lone & must be written &amp;";
    return strstr(error->message, "not proper UTF-8") ? wrong_encoding : error->message;
}

static void on_error(void *data, parser_error *error)
{
    builder *b = data;

    if (error->code == XML_ERR_NO_MEMORY || !error->message) {
        run_out_of_memory(b);
    } else if (error->domain == XML_FROM_I18N || error->domain == XML_FROM_IO) {
        /* The decoder runs ahead. The parser complains when it gets there, and knows the line. */
        b->misencoded = true;
    } else if (error->code == XML_WAR_UNDECLARED_ENTITY ||
               (error->level >= XML_ERR_ERROR && error->code != XML_WAR_NS_URI)) {
        const char *cause = b->misencoded ? wrong_encoding : reworded(error);
        fault(b, cause, strcspn(cause, "\n"));
    }
}

static void on_entity(void *data, const xmlChar *name, int type, const xmlChar *public_id, const xmlChar *system_id,
                      xmlChar *content)
{
    refuse(data, "<!ENTITY> declarations are not allowed; write the text where it is used");
}

/* libxml2 hands over each & of an attribute as &#38; unless it is told to expand entities, which is unsafe. */
static char *attribute_text(osf_arena *arena, const xmlChar *start, const xmlChar *end)
{
    static const char ampersand[] = "&#38;";
    char *text = osf_arena_copy(arena, start, (size_t)(end - start));
    char *to = text ? strchr(text, '&') : NULL;

    if (!to)
        return text;
    for (const char *from = to; *from;) {
        size_t step = strncmp(from, ampersand, sizeof ampersand - 1) == 0 ? sizeof ampersand - 1 : 1;
        *to++ = *from;
        from += step;
    }
    *to = '\0';
    return text;
}

static osf_status read_attributes(osf_arena *arena, osf_xml *element, size_t count, const xmlChar **fields)
{
    osf_xml_attribute *attributes = OSF_NEW_ARRAY(arena, osf_xml_attribute, count);

    if (!attributes)
        return OSF_ENOMEM;
    for (size_t i = 0; i < count; i++, fields += FIELDS_PER_ATTRIBUTE) {
        OSF_TRY(osf_arena_keep(arena, (const char *)fields[0], &attributes[i].name));
        OSF_TRY(osf_arena_keep(arena, (const char *)fields[2], &attributes[i].uri));
        attributes[i].value = attribute_text(arena, fields[3], fields[4]);
        if (!attributes[i].value)
            return OSF_ENOMEM;
    }
    element->attributes = attributes;
    element->attribute_count = count;
    return OSF_OK;
}

static osf_status open_element(builder *b, const char *name, const char *uri, size_t count, const xmlChar **fields)
{
    osf_arena *arena = b->report->arena;
    level *outer = &b->levels[b->depth];
    osf_xml *element = OSF_NEW(arena, osf_xml);

    if (!element)
        return OSF_ENOMEM;
    *element = (osf_xml){.line = present_line(b), .text = "", .offset = outer->text.size, .parent = outer->element};
    OSF_TRY(osf_arena_keep(arena, name, &element->name));
    if (uri && element->parent && element->parent->uri && osf_text_equal(uri, element->parent->uri))
        element->uri = element->parent->uri;
    else
        OSF_TRY(osf_arena_keep(arena, uri, &element->uri));
    OSF_TRY(read_attributes(arena, element, count, fields));
    *outer->tail = element;
    outer->tail = &element->next;

    level *inner = &b->levels[++b->depth];
    inner->element = element;
    inner->tail = &element->children;
    inner->text.arena = arena;
    inner->text.size = 0;
    return OSF_OK;
}

static void on_start(void *data, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri, int namespace_count,
                     const xmlChar **namespaces, int count, int defaulted, const xmlChar **fields)
{
    builder *b = data;

    if (b->failed)
        xmlStopParser(b->parser);
    else if (b->depth == DEEPEST)
        refuse(b, "elements are nested more than 256 deep");
    else if (open_element(b, (const char *)name, (const char *)uri, (size_t)(count - defaulted), fields) != OSF_OK)
        run_out_of_memory(b);
}

static void on_end(void *data, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri)
{
    builder *b = data;

    if (b->failed)
        return;

    level *inner = &b->levels[b->depth--];
    if (inner->text.size > 0)
        inner->element->text = osf_arena_copy(b->report->arena, inner->text.data, inner->text.size);
    if (inner->text.failed || !inner->element->text)
        run_out_of_memory(b);
}

static void on_text(void *data, const xmlChar *text, int size)
{
    builder *b = data;

    if (!b->failed && b->depth > 0)
        osf_buffer_append(&b->levels[b->depth].text, text, (size_t)size);
}

static int feed(void *data, char *into, int room)
{
    builder *b = data;
    osf_span *parts[] = {&b->mark, &b->rest};
    size_t fed = 0;

    for (size_t i = 0; i < OSF_COUNT(parts); i++) {
        size_t size = parts[i]->size < (size_t)room - fed ? parts[i]->size : (size_t)room - fed;
        memcpy(into + fed, parts[i]->data, size);
        *parts[i] = (osf_span){parts[i]->data + size, parts[i]->size - size};
        fed += size;
    }
    return (int)fed;
}

/* XML allows nothing before its declaration, but people leave blank lines there. */
static void skip_leading_space(builder *b, osf_span bytes)
{
    static const struct {
        const char *mark;
        size_t width;
        size_t low_byte;
    } forms[] = {{"\xEF\xBB\xBF", 1, 0}, {"\xFF\xFE", 2, 0}, {"\xFE\xFF", 2, 1}, {"", 1, 0}};
    size_t form = 0;

    while (bytes.size < strlen(forms[form].mark) || memcmp(bytes.data, forms[form].mark, strlen(forms[form].mark)) != 0)
        form++;
    b->mark = (osf_span){bytes.data, strlen(forms[form].mark)};

    size_t at = b->mark.size;
    size_t width = forms[form].width;
    size_t low = forms[form].low_byte;
    for (; at + width <= bytes.size && (width == 1 || bytes.data[at + 1 - low] == 0); at += width) {
        char c = bytes.data[at + low];
        if (c != ' ' && c != '\t' && c != '\r' && c != '\n')
            break;
        b->skipped_lines += c == '\n';
    }
    b->rest = (osf_span){bytes.data + at, bytes.size - at};
}

static void run_parser(builder *b)
{
    /* An editor that adds a byte-order mark leaves the declaration as it was, so the mark decides. */
    int options = XML_PARSE_NONET | (b->mark.size > 0 ? XML_PARSE_IGNORE_ENC : 0);
    xmlSAXHandler handler = {.initialized = XML_SAX2_MAGIC,
                             .startElementNs = on_start,
                             .endElementNs = on_end,
                             .characters = on_text,
                             .ignorableWhitespace = on_text,
                             .cdataBlock = on_text,
                             .entityDecl = on_entity,
                             .serror = on_error};

    b->parser = xmlCreateIOParserCtxt(&handler, b, feed, NULL, b, XML_CHAR_ENCODING_NONE);
    if (!b->parser) {
        run_out_of_memory(b);
        return;
    }
    xmlCtxtUseOptions(b->parser, options);
    if (xmlParseDocument(b->parser) != 0 || b->misencoded)
        refuse(b, b->misencoded ? wrong_encoding : "the file cannot be parsed");
    xmlFreeDoc(b->parser->myDoc);
    xmlFreeParserCtxt(b->parser);
}

osf_status osf_xml_parse(osf_report *report, osf_span bytes, osf_xml **root)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    builder b = {.report = report, .levels[0].tail = root};

    *root = NULL;
    pthread_once(&once, start_libxml);
    skip_leading_space(&b, bytes.size > 0 ? bytes : (osf_span){"", 0});

    /* Errors of encoding go to the thread's handler, not the parser's; by default that prints them. */
    xmlStructuredErrorFunc host_handler = xmlStructuredError;
    void *host_data = xmlStructuredErrorContext;
    xmlSetStructuredErrorFunc(&b, on_error);
    run_parser(&b);
    xmlSetStructuredErrorFunc(host_data, host_handler);
    if (b.failed)
        *root = NULL;
    return b.status;
}

const char *osf_xml_attribute_value(const osf_xml *element, const char *name)
{
    for (size_t i = 0; i < element->attribute_count; i++)
        if (!element->attributes[i].uri && osf_text_equal(element->attributes[i].name, name))
            return element->attributes[i].value;
    return NULL;
}

static const osf_xml *first_called(const osf_xml *element, const char *name)
{
    while (element && !osf_text_equal(element->name, name))
        element = element->next;
    return element;
}

const osf_xml *osf_xml_child(const osf_xml *parent, const char *name)
{
    return parent ? first_called(parent->children, name) : NULL;
}

const osf_xml *osf_xml_next(const osf_xml *element)
{
    return first_called(element->next, element->name);
}
