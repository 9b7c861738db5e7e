/* What can be an automatic activity or a listener. */
#include "factory/jpdl4/flow.h"
#include "factory/jpdl4/reader.h"

/* <script> and <assign>. */
typedef struct assignment {
    j4_work work;
    j4_source from;
    const char *variable;     /* or NULL */
    const osf_formula *place; /* or NULL */
} assignment;

/* <java> and <event-listener>. */
typedef struct invocation {
    j4_work work;
    const osf_delegate *delegate;
    const char *method;
    osf_array arguments; /* of osf_formula */
    const char *variable;
} invocation;

typedef struct refusal {
    j4_work work;
    const char *message;
} refusal;

static osf_status assign(osf_context *context, const j4_work *work)
{
    const assignment *self = (const assignment *)work;
    osf_value value;

    OSF_TRY(j4_evaluate(context, &self->from, &value));
    return self->place ? osf_formula_assign(context, self->place, value) : j4_keep(context, self->variable, value);
}

static osf_status read_script(j4_reader *reader, const osf_xml *element, const j4_work **work)
{
    const osf_xml *text = osf_xml_child(element, "text");
    const char *language = osf_xml_attribute_value(element, "lang");
    const char *expression = osf_xml_attribute_value(element, "expr");
    /* jBPM takes every expr for JUEL, so files have these under any lang. */
    bool is_juel = expression && (strstr(expression, "#{") || strstr(expression, "${"));
    J4_NEW(reader, assignment, self);

    self->work = (j4_work){assign, element->line};
    *work = &self->work;
    OSF_TRY(j4_read_text(reader, element, "var", &self->variable));
    OSF_TRY(j4_read_formula(reader, element, "expr", is_juel ? NULL : "lang", &self->from.formula));
    if (!text == !self->from.formula)
        return osf_report_fault(reader->report, element->line, "<script> needs either expr or a <text>");
    return text ? osf_formula_read(reader->reading, &j4_names, language ? language : "juel", text->text, text->line,
                                   &self->from.formula)
                : OSF_OK;
}

static osf_status read_assign(j4_reader *reader, const osf_xml *element, const j4_work **work)
{
    const osf_xml *from = osf_xml_child(element, "from");
    J4_NEW(reader, assignment, self);

    self->work = (j4_work){assign, element->line};
    *work = &self->work;
    OSF_TRY(j4_read_text(reader, element, "to-var", &self->variable));
    if (!self->variable)
        OSF_TRY(j4_read_formula(reader, element, "to-expr", NULL, &self->place));
    if (!self->variable && !self->place)
        OSF_TRY(osf_report_fault(reader->report, element->line, "<assign> needs to-var or to-expr"));
    OSF_TRY(j4_read_formula(reader, element, "from-expr", "lang", &self->from.formula));
    if (!self->from.formula)
        OSF_TRY(j4_read_text(reader, element, "from-var", &self->from.variable));
    if (self->from.formula || self->from.variable)
        return OSF_OK;
    return from ? j4_read_value(reader, from, &self->from.formula)
                : osf_report_fault(reader->report, element->line, "<assign> needs from-expr, from-var or a <from>");
}

static osf_status invoke(osf_context *context, const j4_work *work)
{
    const invocation *self = (const invocation *)work;
    osf_list arguments = {.arena = context->arena};
    osf_delegate_call call = {.role = self->method ? OSF_ROLE_METHOD : OSF_ROLE_EXECUTE, self->method, &arguments};

    OSF_EACH (const osf_formula, argument, self->arguments) {
        osf_value value;
        OSF_TRY(osf_formula_run(context, argument, &value));
        OSF_TRY(osf_list_push(&arguments, value));
    }
    OSF_TRY(osf_delegate_run(context, self->delegate, &call));
    if (context->directions.leaves || context->directions.waits)
        return osf_context_fail_at(context, OSF_EHANDLER, work->line,
                                   "only the handler of a <custom> activity can leave or wait");
    return j4_keep(context, self->variable, call.result);
}

static osf_status read_invocation(j4_reader *reader, const osf_xml *element, const j4_work **work)
{
    J4_NEW(reader, invocation, self);

    self->work = (j4_work){invoke, element->line};
    *work = &self->work;
    if (osf_xml_attribute_value(element, "ejb-jndi-name"))
        return j4_read_refusal(reader, element, "<java> with ejb-jndi-name", work);
    if (!osf_text_equal(element->name, "java"))
        return j4_read_delegate(reader, element, OSF_ROLE_EXECUTE, &self->delegate);
    OSF_TRY(j4_read_name(reader, element, "method", &self->method));
    OSF_TRY(j4_read_text(reader, element, "var", &self->variable));
    OSF_XML_EACH (argument, element, "arg") {
        const osf_formula *value = NULL;
        OSF_TRY(j4_read_value(reader, argument, &value));
        OSF_TRY(osf_array_add(&self->arguments, reader->arena, value));
    }
    return j4_read_delegate(reader, element, OSF_ROLE_METHOD, &self->delegate);
}

static osf_status refuse(osf_context *context, const j4_work *work)
{
    return osf_context_fail_at(context, OSF_EHANDLER, work->line, "%s", ((const refusal *)work)->message);
}

osf_status j4_read_refusal(j4_reader *reader, const osf_xml *element, const char *what, const j4_work **work)
{
    J4_NEW(reader, refusal, self);

    self->work = (j4_work){refuse, element->line};
    *work = &self->work;
    if (!what || !(self->message = osf_arena_format(reader->arena, "osflow does not run %s", what)))
        return OSF_ENOMEM;
    return osf_report_warning(reader->report, element->line, "%s, so a command that reaches it fails", self->message);
}

static osf_status read_passthrough(j4_reader *reader, const osf_xml *element, const j4_work **work)
{
    *work = NULL;
    return OSF_OK;
}

osf_status j4_read_work(j4_reader *reader, const osf_xml *element, const j4_work **work)
{
    static const struct {
        const char *element;
        osf_status (*read)(j4_reader *reader, const osf_xml *element, const j4_work **work);
    } kinds[] = {
        {"script", read_script},
        {"assign", read_assign},
        {"java", read_invocation},
        {"sql", j4_read_sql},
        {"mail", j4_read_mail},
        {"event-listener", read_invocation},
        {"passthrough", read_passthrough},
    };

    for (size_t i = 0; i < OSF_COUNT(kinds); i++)
        if (osf_text_equal(element->name, kinds[i].element))
            return kinds[i].read(reader, element, work);
    return j4_read_refusal(reader, element, osf_arena_format(reader->report->arena, "<%s>", element->name), work);
}

osf_status j4_perform(osf_context *context, osf_token *token, const osf_transition *arrival)
{
    const j4_work *work = j4_data_of(token->at);

    context->directions = (osf_directions){0};
    if (work)
        OSF_TRY(work->run(context, work));
    return j4_proceed(context, token);
}
