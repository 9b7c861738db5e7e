/* <sql>: one SELECT on the store's database, with bound parameters. */
#include "factory/jpdl4/reader.h"

enum { ROWS_MAX = 10000 };

typedef struct query {
    j4_work work;
    const char *sql;      /* with a ? for each parameter */
    osf_array parameters; /* of osf_formula */
    const char *variable;
    bool is_unique;
} query;

/* A query being taken apart. */
typedef struct scanner {
    j4_reader *reader;
    const osf_xml *parameters;
    query *query;
    const char *next;
    osf_buffer sql;
    bool has_ended;      /* with a semicolon */
    const char *problem; /* why it is refused, or NULL */
} scanner;

static osf_status bind_all(osf_context *context, const query *self, osf_value *values)
{
    OSF_EACH (const osf_formula, parameter, self->parameters) {
        OSF_TRY(j4_evaluate(context, &(j4_source){.formula = parameter}, values));
        if (values->type == OSF_BOOL || values->type == OSF_TIME)
            *values = osf_int(values->type == OSF_BOOL ? values->as.boolean : values->as.time);
        if (values->type == OSF_LIST || values->type == OSF_MAP || values->type == OSF_OBJECT)
            return osf_context_fail_at(context, OSF_EHANDLER, parameter->line, "a query cannot take %s as a parameter",
                                       osf_type_name(values->type));
        values++;
    }
    return OSF_OK;
}

static osf_status select_rows(osf_context *context, const query *self, const osf_value *parameters, osf_list *rows)
{
    osf_error *error = NULL;
    size_t limit = self->is_unique ? 1 : ROWS_MAX;
    osf_status status =
        context->store->type->select(context->store, self->sql, parameters, limit, context->arena, rows, &error);

    if (status == OSF_ELIMIT && !error)
        return osf_context_fail_at(context, status, self->work.line, "the query may give %zu row%s, but gave more",
                                   limit, limit == 1 ? "" : "s");
    if (status != OSF_OK && error)
        osf_context_fail_at(context, status, self->work.line, "the query failed: %s", osf_error_message(error));
    osf_error_free(error);
    return status;
}

static osf_status run_query(osf_context *context, const j4_work *work)
{
    const query *self = (const query *)work;
    osf_value *parameters = OSF_NEW_ARRAY(context->arena, osf_value, self->parameters.count + 1);
    osf_list *rows = osf_list_new(context->arena);

    if (!parameters || !rows)
        return OSF_ENOMEM;
    if (!context->store->type->select)
        return osf_context_fail_at(context, OSF_ECONFIG, work->line,
                                   "<sql> needs a store with a SQL database, such as sqlite or mysql");
    OSF_TRY(bind_all(context, self, parameters));
    OSF_TRY(select_rows(context, self, parameters, rows));
    for (size_t i = 0; i < rows->count; i++)
        if (osf_list_count(rows->items[i].as.list) == 1)
            rows->items[i] = osf_list_get(rows->items[i].as.list, 0);
    return j4_keep(context, self->variable, self->is_unique ? osf_list_get(rows, 0) : osf_list_value(rows));
}

static size_t word_size(const char *text)
{
    size_t size = 0;

    for (unsigned char c; (c = (unsigned char)text[size]); size++)
        if (c < 0x80 && c != '_' && !(c >= '0' && c <= '9') && !((c | ' ') >= 'a' && (c | ' ') <= 'z'))
            break;
    return size;
}

static void copy(scanner *scan, size_t size)
{
    osf_buffer_append(&scan->sql, scan->next, size);
    scan->next += size;
}

static osf_status scan_word(scanner *scan)
{
    size_t size = word_size(scan->next);
    const char *word = osf_arena_copy(scan->sql.arena, scan->next, size);

    if (!word)
        return OSF_ENOMEM;
    if ((scan->sql.size == 0 && !osf_text_is_word(word, "select") && !osf_text_is_word(word, "with")) ||
        osf_text_is_word(word, "into") || osf_text_is_word(word, "update") || osf_text_is_word(word, "delete"))
        scan->problem = "it must be a SELECT that changes nothing";
    copy(scan, size);
    return OSF_OK;
}

static osf_status scan_parameter(scanner *scan)
{
    size_t size = word_size(++scan->next);
    const osf_formula *value;

    for (const osf_xml *element = scan->parameters; element; element = element->next) {
        const char *name = osf_xml_attribute_value(element, "name");
        if (!name || strlen(name) != size || memcmp(name, scan->next, size) != 0)
            continue;
        scan->next += size;
        osf_buffer_text(&scan->sql, "?");
        OSF_TRY(osf_formula_read_typed(scan->reader->reading, &j4_names, element, &value));
        return osf_array_add(&scan->query->parameters, scan->reader->arena, value);
    }
    scan->problem = osf_arena_format(scan->sql.arena, "<parameters> has no \"%.*s\"", (int)size, scan->next);
    return scan->problem ? OSF_OK : OSF_ENOMEM;
}

/* Databases disagree about backslashes, and the store takes each question mark for a parameter. */
static void scan_quoted(scanner *scan)
{
    size_t size = 1 + strcspn(scan->next + 1, (const char[]){*scan->next, '\\', '?', '\0'});

    if (scan->next[size] == *scan->next)
        copy(scan, size + 1);
    else
        scan->problem = scan->next[size] ? "text with \\ or ? in it must be a parameter" : "a quote is not closed";
}

static void skip_blank(scanner *scan, size_t size)
{
    scan->next += size;
    osf_buffer_text(&scan->sql, scan->sql.size > 0 ? " " : "");
}

/* It lets through only what all databases take apart alike, so that what it has judged is what they run. */
static osf_status scan_piece(scanner *scan)
{
    const char *next = scan->next;
    const char *comment_end = next[0] == '/' && next[1] == '*' ? strstr(next + 2, "*/") : NULL;

    if (comment_end)
        skip_blank(scan, (size_t)(comment_end + 2 - next));
    else if (next[0] == '-' && next[1] == '-')
        skip_blank(scan, strcspn(next, "\n"));
    else if (strchr(" \t\r\n", *next))
        skip_blank(scan, 1);
    else if (scan->has_ended || (scan->sql.size == 0 && word_size(next) == 0))
        scan->problem = "it must be one SELECT";
    else if (word_size(next) > 0)
        return scan_word(scan);
    else if (*next == ';')
        scan->has_ended = *scan->next++;
    else if (next[0] == ':' && next[1] == ':')
        copy(scan, 2);
    else if (*next == ':')
        return scan_parameter(scan);
    else if (strchr("'\"`", *next))
        scan_quoted(scan);
    else if (strchr("?$@#[\\", *next) || (next[0] == '/' && next[1] == '*'))
        scan->problem = "it has one of ? $ @ # [ \\ outside quotes, or an open comment; write a parameter as :name";
    else
        copy(scan, 1);
    return OSF_OK;
}

osf_status j4_read_sql(j4_reader *reader, const osf_xml *element, const j4_work **work)
{
    const osf_xml *text = osf_xml_child(element, "query");
    const osf_xml *parameters = osf_xml_child(element, "parameters");
    J4_NEW(reader, query, self);
    scanner scan = {.reader = reader,
                    .parameters = parameters ? parameters->children : NULL,
                    .query = self,
                    .next = text ? text->text : "",
                    .sql.arena = reader->report->arena};

    self->work = (j4_work){run_query, element->line};
    *work = &self->work;
    OSF_TRY(j4_read_name(reader, element, "var", &self->variable));
    OSF_TRY(j4_read_flag(reader, element, "unique", &self->is_unique));
    while (*scan.next && !scan.problem)
        OSF_TRY(scan_piece(&scan));
    if (!osf_buffer_finish(&scan.sql))
        return OSF_ENOMEM;
    if (scan.problem || scan.sql.size == 0)
        return osf_report_fault(reader->report, text ? text->line : element->line, "the <query> is refused: %s",
                                scan.problem ? scan.problem : "it is missing or empty");
    return osf_arena_keep(reader->arena, scan.sql.data, &self->sql);
}
