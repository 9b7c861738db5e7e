/* Reading conditions, functions, validators and registers. */
#include "factory/osworkflow/reader.h"
#include "lib/basics/text.h"

/* What each type means. Those without a `naming` argument are OSWorkflow's ways into Java, which we do not have. */
static const struct {
    const char *type;
    const char *naming;
} types[] = {
    {"class", "class.name"}, {"spring", "bean.name"}, {"beanshell", "script"}, {"lua", "script"},
    {"bsf", "script"},       {"jndi", NULL},          {"remote-ejb", NULL},    {"local-ejb", NULL},
};

const osf_xml *osw_find_arg(const osf_xml *element, const char *name)
{
    OSF_XML_EACH (arg, element, "arg") {
        const char *given = osf_xml_attribute_value(arg, "name");
        if (given && osf_text_is_word(given, name))
            return arg;
    }
    return NULL;
}

static osf_status read_arg(osw_reader *reader, const osf_xml *arg, osw_call *call, osf_map *args)
{
    const char *name = osf_xml_attribute_value(arg, "name");
    const osw_template *value;

    if (!name)
        return OSF_OK;
    if (!(name = osf_text_trimmed(reader->arena, name)))
        return OSF_ENOMEM;
    OSF_TRY(osw_template_read(reader->reading, arg->text, &value));

    const char *constant = osw_template_constant(value);
    if (call->kind == OSF_CONDITION && strcmp(name, "stepId") == 0)
        call->asks_for_step = !constant || osf_text_is_word(constant, "-1");
    OSF_TRY(osf_map_put(args, name, osf_text(constant)));
    if (constant)
        return OSF_OK;

    osw_argument *argument = OSF_NEW(reader->arena, osw_argument);
    if (!argument)
        return OSF_ENOMEM;
    *argument = (osw_argument){name, value};
    return osf_array_add(&call->varying, reader->arena, argument);
}

/* Such as: StatusCondition(status=Queued) */
static osf_status label_handler(osw_reader *reader, osw_call *call)
{
    const char *dot = strrchr(call->slot->name, '.');
    osf_buffer label = {.arena = reader->report->arena};
    const char *separator = "(";

    osf_buffer_text(&label, dot ? dot + 1 : call->slot->name);
    for (size_t i = 0; i < osf_map_count(call->args); i++) {
        const char *value = osf_value_text(osf_map_value_at(call->args, i));
        osf_span trimmed = osf_text_trim(value ? value : "...");
        if (trimmed.size > 40)
            continue;
        osf_buffer_format(&label, "%s%s=%.*s", separator, osf_map_key_at(call->args, i), (int)trimmed.size,
                          trimmed.data);
        separator = ", ";
    }
    osf_buffer_text(&label, *separator == '(' ? "" : ")");
    return osf_buffer_finish(&label) ? osf_arena_keep(reader->arena, label.data, &call->label) : OSF_ENOMEM;
}

static osf_status read_handler(osw_reader *reader, const osf_xml *element, const osf_xml *naming, osw_call *call)
{
    const char *name = osf_text_trimmed(reader->report->arena, naming->text);
    osf_map *args = osf_map_new(reader->arena);

    if (!name || !args)
        return OSF_ENOMEM;
    if (!*name)
        return osf_report_fault(reader->report, naming->line, "the name of the %s is empty", element->name);
    if (strstr(name, "${"))
        OSF_TRY(osf_report_warning(reader->report, naming->line, "${} is not filled in in the name of a handler"));
    if (!(call->slot = osf_registry_slot(reader->reading->registry, call->kind, name)))
        return OSF_ENOMEM;
    call->args = args;
    OSF_XML_EACH (arg, element, "arg")
        if (arg != naming)
            OSF_TRY(read_arg(reader, arg, call, args));
    call->is_plain = call->varying.count == 0 && !call->asks_for_step;
    if (call->kind == OSF_CONDITION)
        OSF_TRY(label_handler(reader, call));
    return reader->reading->checking ? osw_lint_call(reader, call) : OSF_OK;
}

static osf_status read_script(osw_reader *reader, const char *language, const osf_xml *script, osw_call *call)
{
    osf_span source = osf_text_trim(script->text);
    bool is_short = source.size <= 100 && !memchr(source.data, '\n', source.size);

    call->label = is_short ? osf_arena_format(reader->arena, "`%.*s`", (int)source.size, source.data)
                           : osf_arena_format(reader->arena, "in %s",
                                              osf_text_is_word(language, "beanshell") ? "BeanShell" : language);
    return call->label ? osw_script_read(reader->reading, language, script->text, script->line, &call->script)
                       : OSF_ENOMEM;
}

/* One that lacks an argument loads too, as it does in OSWorkflow. */
static osf_status read_bsf(osw_reader *reader, const osf_xml *element, const osf_xml *script, osw_call *call)
{
    const osf_xml *named = osw_find_arg(element, "language");
    const char *language = named ? osf_text_trimmed(reader->report->arena, named->text) : "";

    if (!language)
        return OSF_ENOMEM;
    if (script && *language)
        return read_script(reader, language, script, call);
    call->label = "bsf";
    return osf_report_warning(reader->report, element->line,
                              "osflow cannot run a %s of type \"bsf\" without the arguments language and script",
                              element->name);
}

static osf_status read_by_type(osw_reader *reader, const osf_xml *element, const char *type, osw_call *call)
{
    size_t known = 0;

    while (known < OSF_COUNT(types) && !osf_text_is_word(type, types[known].type))
        known++;

    /* OSWorkflow takes any type that it does not know as "class". */
    const char *naming_arg = known < OSF_COUNT(types) ? types[known].naming : "class.name";
    const osf_xml *naming = naming_arg ? osw_find_arg(element, naming_arg) : NULL;
    if (osf_text_is_word(type, "bsf"))
        return read_bsf(reader, element, naming, call);
    if (naming && strcmp(naming_arg, "script") == 0)
        return read_script(reader, type, naming, call);
    if (naming)
        return read_handler(reader, element, naming, call);
    /* Without a type there is a fault already. */
    if (!osf_xml_attribute_value(element, "type"))
        return OSF_OK;
    if (naming_arg && known < OSF_COUNT(types))
        return osf_report_fault(reader->report, element->line, "a <%s> of type \"%s\" needs <arg name=\"%s\">",
                                element->name, type, naming_arg);
    OSF_TRY(osf_arena_keep(reader->arena, type, &call->label));
    return osf_report_warning(
        reader->report, element->line,
        "osflow cannot run a %s of type \"%s\"; the types are class, spring, beanshell, lua and bsf", element->name,
        type);
}

osf_status osw_read_call(osw_reader *reader, const osf_xml *element, osf_handler_kind kind, const osw_call **read)
{
    const char *type = osf_xml_attribute_value(element, "type");
    const char *name = osf_xml_attribute_value(element, "name");
    osw_call *call = OSF_NEW(reader->arena, osw_call);

    if (!call)
        return OSF_ENOMEM;
    *read = call;
    call->kind = kind;
    call->line = element->line;
    OSF_TRY(osw_read_text(reader, element, "variable-name", &call->variable));
    OSF_TRY(read_by_type(reader, element, type ? type : "class", call));
    if (name && *name && (call->slot || call->script) &&
        !(call->label = osf_arena_format(reader->arena, "\"%s\"", name)))
        return OSF_ENOMEM;
    return OSF_OK;
}

osf_status osw_read_calls(osw_reader *reader, const osf_xml *parent, const char *list, osf_handler_kind kind,
                          osf_array *calls)
{
    OSF_XML_EACH (element, osf_xml_child(parent, list), osf_handler_kind_name(kind)) {
        const osw_call *call;
        OSF_TRY(osw_read_call(reader, element, kind, &call));
        OSF_TRY(osf_array_add(calls, reader->arena, call));
    }
    return OSF_OK;
}

static osf_status read_group_type(osw_reader *reader, const osf_xml *element, osw_condition *group)
{
    const char *type = osf_xml_attribute_value(element, "type");

    group->needs_all = type && osf_text_is_word(type, "and");
    if (type && !group->needs_all && !osf_text_is_word(type, "or") && osf_text_trim(type).size > 0)
        return osf_report_fault(reader->report, element->line, "the type of <conditions> is AND or OR, not \"%s\"",
                                type);
    if (!type && group->children.count > 1)
        return osf_report_warning(
            reader->report, element->line,
            "<conditions> has no type, so any one of them is enough; write type=\"AND\" or \"OR\"");
    return OSF_OK;
}

/* Read the conditions and groups in `parent` into `group`. */
static osf_status read_group(osw_reader *reader, const osf_xml *parent, osw_condition *group)
{
    for (const osf_xml *element = parent->children; element; element = element->next) {
        bool is_group = strcmp(element->name, "conditions") == 0;
        if (!is_group && strcmp(element->name, "condition") != 0)
            continue;

        osw_condition *child = OSF_NEW(reader->arena, osw_condition);
        if (!child)
            return OSF_ENOMEM;
        child->line = element->line;
        if (is_group) {
            OSF_TRY(read_group(reader, element, child));
            OSF_TRY(read_group_type(reader, element, child));
        } else {
            OSF_TRY(osw_read_flag(reader, element, "negate", &child->negate));
            OSF_TRY(osw_read_call(reader, element, OSF_CONDITION, &child->call));
        }
        /* A group of one is that one. */
        OSF_TRY(osf_array_add(&group->children, reader->arena,
                              child->children.count == 1 ? child->children.items[0] : child));
    }
    return OSF_OK;
}

osf_status osw_read_conditions(osw_reader *reader, const osf_xml *parent, const osw_condition **condition)
{
    *condition = NULL;
    if (!osf_xml_child(parent, "conditions"))
        return OSF_OK;

    osw_condition *any = OSF_NEW(reader->arena, osw_condition);
    if (!any)
        return OSF_ENOMEM;
    any->line = parent->line;
    OSF_TRY(read_group(reader, parent, any));
    *condition = any->children.count == 1 ? any->children.items[0] : any;
    return OSF_OK;
}
