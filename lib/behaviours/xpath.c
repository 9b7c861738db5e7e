/* XPath 1.0 on libxml2: $name is a variable, and parse-xml() gives the document in one. */
#include "lib/behaviours/engines.h"
#include "lib/expressions/convert.h"
#include "lib/expressions/object.h"

#include <libxml/parser.h>
#include <libxml/xpathInternals.h>
#include <math.h>

enum { OPERATIONS_MAX = 1000000, XML_BYTES_MAX = 1024 * 1024, BYTES_PER_STEP = 8 };

typedef struct document {
    xmlChar *text;
    xmlDoc *tree;
} document;

/* One compilation or evaluation. */
typedef struct session {
    osf_run *run;
    osf_status status; /* the first failure */
    xmlXPathContext *xpath;
    osf_array documents;
    size_t parsed_size;

    /* libxml2 reports to the thread's handlers, which by default print. */
    xmlStructuredErrorFunc host_structured;
    void *host_structured_data;
    xmlGenericErrorFunc host_generic;
    void *host_generic_data;
} session;

static void note(session *s, osf_status status)
{
    if (s->status == OSF_OK)
        s->status = status;
}

#if LIBXML_VERSION >= 21200
static void on_error(void *data, const xmlError *error)
#else
static void on_error(void *data, xmlError *error)
#endif
{
    session *s = data;
    const char *message = error->message ? error->message : "it is not valid";
    int size = (int)strcspn(message, "\n");
    int code = error->code - XML_XPATH_EXPRESSION_OK;

    if (s->status != OSF_OK || error->level < XML_ERR_ERROR)
        return;
    if (error->code == XML_ERR_NO_MEMORY || error->code == XML_XPATH_MEMORY_ERROR)
        s->status = OSF_ENOMEM;
    else if (error->domain != XML_FROM_XPATH)
        s->status = osf_run_fail(s->run, OSF_EHANDLER, "line %d of the XML is not well-formed: %.*s", error->line, size,
                                 message);
    else if (code == XPATH_OP_LIMIT_EXCEEDED)
        s->status = osf_run_fail(s->run, OSF_ELIMIT, "it took more than %d operations", OPERATIONS_MAX);
    else
        s->status = osf_run_fail(s->run, OSF_EHANDLER, "%.*s%s", size, message,
                                 code == XPATH_INVALID_TYPE ? "; a path into XML starts with parse-xml($name)" : "");
}

static void ignore(void *data, const char *format, ...)
{
}

static bool begin(session *s, osf_run *run)
{
    *s = (session){.run = run,
                   .host_structured = xmlStructuredError,
                   .host_structured_data = xmlStructuredErrorContext,
                   .host_generic = xmlGenericError,
                   .host_generic_data = xmlGenericErrorContext};
    xmlSetStructuredErrorFunc(s, on_error);
    xmlSetGenericErrorFunc(NULL, ignore);
    if (!(s->xpath = xmlXPathNewContext(NULL)))
        note(s, OSF_ENOMEM);
    return s->xpath != NULL;
}

static osf_status end(session *s)
{
    OSF_EACH (document, parsed, s->documents) {
        xmlFree(parsed->text);
        xmlFreeDoc(parsed->tree);
    }
    xmlXPathFreeContext(s->xpath);
    xmlSetStructuredErrorFunc(s->host_structured_data, s->host_structured);
    xmlSetGenericErrorFunc(s->host_generic_data, s->host_generic);
    return s->status;
}

static osf_status read_variable(osf_run *run, const char *name, osf_value *value)
{
    osf_symbol symbol = osf_scope_symbol(run->scope, name);
    osf_status status = run->scope->resolve(run, &symbol, value);

    if (status == OSF_ENOTFOUND)
        return osf_run_fail(run, OSF_EHANDLER, "there is no variable \"%s\"", name);
    OSF_TRY(status);
    if (value->type == OSF_NULL || value->type == OSF_BOOL || osf_is_number(*value))
        return OSF_OK;
    if (value->type == OSF_TIME)
        *value = osf_int(value->as.time);
    else if (value->type != OSF_TEXT || strlen(value->as.text.data) != value->as.text.size)
        return osf_run_fail(run, OSF_EHANDLER, "XPath cannot read the %s in $%s", osf_type_name(value->type), name);
    return osf_run_charge(run, value->type == OSF_TEXT ? value->as.text.size / BYTES_PER_STEP : 1);
}

static xmlXPathObject *look_up(void *data, const xmlChar *name, const xmlChar *uri)
{
    session *s = data;
    const char *kept;
    osf_value value;

    note(s, osf_arena_keep(s->run->arena, (const char *)name, &kept));
    if (s->status != OSF_OK || (s->status = read_variable(s->run, kept, &value)) != OSF_OK)
        return NULL;
    if (value.type == OSF_NULL)
        return xmlXPathNewNodeSet(NULL);
    if (value.type == OSF_TEXT)
        return xmlXPathNewCString(value.as.text.data);
    return value.type == OSF_BOOL ? xmlXPathNewBoolean(value.as.boolean) : xmlXPathNewFloat(osf_number_real(value));
}

/* Without a DOCTYPE there is no entity to expand and nothing to fetch. */
static void refuse_doctype(void *data, const xmlChar *name, const xmlChar *public_id, const xmlChar *system_id)
{
    xmlParserCtxt *parser = data;
    session *s = parser->_private;

    note(s, osf_run_fail(s->run, OSF_EHANDLER, "parse-xml() takes no XML with a DOCTYPE"));
    xmlStopParser(parser);
}

static osf_status parse(session *s, document *parsed)
{
    const char *text = (const char *)parsed->text;

    text += strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    text += strspn(text, " \t\r\n");
    if (!*text)
        return osf_run_fail(s->run, OSF_EHANDLER, "parse-xml() was given no XML");
    if ((s->parsed_size += strlen(text)) > XML_BYTES_MAX)
        return osf_run_fail(s->run, OSF_ELIMIT, "it parses more than 1 MiB of XML");

    xmlParserCtxt *parser = xmlNewParserCtxt();
    if (!parser)
        return OSF_ENOMEM;
    parser->_private = s;
    parser->sax->internalSubset = refuse_doctype;
    /* Text is UTF-8, whatever it declares. */
    parsed->tree = xmlCtxtReadMemory(parser, text, (int)strlen(text), NULL, "UTF-8",
                                     XML_PARSE_NONET | XML_PARSE_NOCDATA | XML_PARSE_IGNORE_ENC);
    xmlFreeParserCtxt(parser);
    OSF_TRY(s->status);
    return parsed->tree && xmlXPathOrderDocElems(parsed->tree) >= 0 ? OSF_OK : OSF_ENOMEM;
}

/* Takes over `text`. The same text gives the same nodes. */
static xmlDoc *document_of(session *s, xmlChar *text)
{
    OSF_EACH (const document, parsed, s->documents) {
        if (xmlStrEqual(parsed->text, text)) {
            xmlFree(text);
            return parsed->tree;
        }
    }

    document *added = text ? OSF_NEW(s->run->arena, document) : NULL;
    if (!added || osf_array_add(&s->documents, s->run->arena, added) != OSF_OK) {
        xmlFree(text);
        note(s, OSF_ENOMEM);
        return NULL;
    }
    added->text = text;
    note(s, osf_run_charge(s->run, s->documents.count));
    if (s->status == OSF_OK)
        note(s, parse(s, added));
    return added->tree;
}

static void parse_xml(xmlXPathParserContext *parser, int count)
{
    if (count != 1) {
        xmlXPathErr(parser, XPATH_INVALID_ARITY);
        return;
    }

    session *s = parser->context->varLookupData;
    xmlDoc *tree = document_of(s, xmlXPathPopString(parser));
    if (s->status != OSF_OK) {
        xmlXPathErr(parser, XPATH_EXPR_ERROR);
        return;
    }
    /* libxml2 finds no `//` or `/` in a predicate without this. */
    parser->context->doc = tree;
    valuePush(parser, xmlXPathNewNodeSet((xmlNode *)tree));
}

static xmlXPathFunction find_function(void *data, const xmlChar *name, const xmlChar *uri)
{
    return !uri && xmlStrEqual(name, (const xmlChar *)"parse-xml") ? parse_xml : NULL;
}

static osf_status keep_text(osf_run *run, const xmlChar *text, osf_value *value)
{
    const char *kept = NULL;

    OSF_TRY(text ? osf_arena_keep(run->arena, (const char *)text, &kept) : OSF_ENOMEM);
    *value = osf_text(kept);
    return osf_run_charge(run, 1);
}

static osf_status convert_nodes(osf_run *run, const xmlNodeSet *nodes, osf_value *value)
{
    osf_list *texts = osf_list_new(run->arena);

    if (!texts)
        return OSF_ENOMEM;
    for (int i = 0; nodes && i < nodes->nodeNr; i++) {
        xmlChar *text = xmlXPathCastNodeToString(nodes->nodeTab[i]);
        osf_status status = keep_text(run, text, value);
        xmlFree(text);
        OSF_TRY(status);
        OSF_TRY(osf_list_push(texts, *value));
    }
    *value = texts->count > 1 ? osf_list_value(texts) : osf_list_get(texts, 0);
    return OSF_OK;
}

static osf_value convert_number(double real)
{
    if (isnan(real))
        return osf_null();
    return real == floor(real) && fabs(real) <= 0x1p53 ? osf_int((int64_t)real) : osf_double(real);
}

static osf_status convert(osf_run *run, const xmlXPathObject *object, osf_value *value)
{
    if (!object)
        return osf_run_fail(run, OSF_EHANDLER, "it cannot be evaluated");
    if (object->type == XPATH_NODESET)
        return convert_nodes(run, object->nodesetval, value);
    if (object->type == XPATH_STRING)
        return keep_text(run, object->stringval, value);
    *value = object->type == XPATH_BOOLEAN ? osf_bool(object->boolval) : convert_number(object->floatval);
    return OSF_OK;
}

static osf_status evaluate(osf_run *run, const void *compiled, osf_value *result)
{
    session s;

    if (!begin(&s, run))
        return end(&s);
    s.xpath->opLimit = OPERATIONS_MAX;
    xmlXPathRegisterVariableLookup(s.xpath, look_up, &s);
    xmlXPathRegisterFuncLookup(s.xpath, find_function, NULL);

    xmlXPathObject *object = xmlXPathCompiledEval((xmlXPathCompExpr *)compiled, s.xpath);
    run->steps_left -= (int64_t)s.xpath->opCount; /* towards the budget of the whole command */
    if (s.status == OSF_OK)
        note(&s, convert(run, object, result));
    xmlXPathFreeObject(object);
    return end(&s);
}

static osf_status compile(osf_arena *arena, const char *source, const void **compiled, osf_script_note *fault)
{
    osf_run run = osf_run_start(NULL, NULL, arena, 0);
    session s;

    *compiled = begin(&s, &run) ? xmlXPathCtxtCompile(s.xpath, (const xmlChar *)source) : NULL;
    if (end(&s) == OSF_ENOMEM && !*compiled)
        return OSF_ENOMEM;
    if (!*compiled)
        *fault = (osf_script_note){1, run.message ? run.message : "it is not XPath"};
    return OSF_OK;
}

static void release(const void *compiled)
{
    xmlXPathFreeCompExpr((xmlXPathCompExpr *)compiled);
}

const osf_script_engine osf_xpath_engine = {.name = "xpath", .compile = compile, .run = evaluate, .release = release};
