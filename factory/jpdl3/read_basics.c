/* The grammar, and what many elements have alike. */
#include "factory/jpdl3/reader.h"
#include "factory/jpdl3/scripts.h"
#include "lib/basics/text.h"

#define ACTIONS "action* script* create-timer* cancel-timer* mail* "
#define NODES "state* task-node* super-state* process-state* node* fork* join* decision* end-state* mail-node* "
#define IN_NODE "description* event* exception-handler* timer* transition* "
#define OF_ACTION "? name accept-propagated-events async "
#define OF_MAIL "template to actors cc cc-actors bcc bcc-actors subject text"
#define OF_TIMER "duedate! repeat transition "

/* jBPM ignores attributes that it does not know, and applications use that for their own. */
static const osf_xml_rule grammar[] = {
    {"process-definition", "? name initial",
     "description* swimlane* start-state task* event* exception-handler* " NODES ACTIONS},
    {"swimlane", "? name!", "description* assignment"},
    {"start-state", "? name", "description* event* exception-handler* transition* task"},
    {"end-state", "? name async end-complete-process", "description* event* exception-handler*"},
    {"state", "? name async", IN_NODE},
    {"node", "? name async", IN_NODE ACTIONS},
    {"decision", "? name async expression", IN_NODE "handler"},
    {"fork", "? name async", IN_NODE "script"},
    {"join", "? name async lock", IN_NODE},
    {"task-node", "? name async signal create-tasks end-tasks", IN_NODE "task*"},
    {"super-state", "? name async", IN_NODE NODES},
    {"process-state", "? name async", IN_NODE "sub-process! variable*"},
    {"sub-process", "? name! version binding for-each item", ""},
    {"mail-node", "? name async " OF_MAIL, IN_NODE "subject text"},
    {"transition", "? name to! condition", "description* condition exception-handler* " ACTIONS},
    {"condition", "? expression", ""},
    {"event", "? type!", ACTIONS},
    {"exception-handler", "? exception-class", ACTIONS},
    {"action", OF_ACTION "class config-type ref-name expression", "?"},
    {"script", OF_ACTION, "expression variable*"},
    {"create-timer", OF_ACTION OF_TIMER, ACTIONS},
    {"cancel-timer", "? name! accept-propagated-events async", ""},
    {"mail", OF_ACTION OF_MAIL, "subject text"},
    {"timer", "? name cancel-event " OF_TIMER, ACTIONS},
    {"reminder", "? name duedate! repeat", ""},
    {"task", "? name description duedate dueDate priority swimlane blocking signalling notify condition",
     "description* condition assignment* controller event* exception-handler* timer* reminder*"},
    {"assignment", "? actor-id pooled-actors expression class config-type", "?"},
    {"controller", "? class config-type", "?"},
    {"handler", "? class config-type", "?"},
    {"variable", "? name! access mapped-name", ""},
    {"expression", "?", ""},
    {NULL, NULL, NULL},
};

osf_status jp3_check_grammar(osf_report *report, const osf_xml *root)
{
    return osf_xml_check(report, root, grammar);
}

osf_status jp3_read_word(jp3_reader *reader, const osf_xml *xml, const char *attribute, const char **word)
{
    const char *written = osf_xml_attribute_value(xml, attribute);

    *word = NULL;
    if (!written || osf_text_trim(written).size == 0)
        return OSF_OK;
    return (*word = osf_text_trimmed(reader->arena, written)) ? OSF_OK : OSF_ENOMEM;
}

osf_status jp3_read_choice(jp3_reader *reader, const osf_xml *xml, const char *attribute, const char *const *words,
                           int *choice)
{
    const char *written = osf_xml_attribute_value(xml, attribute);

    if (!written || osf_text_trim(written).size == 0)
        return OSF_OK;
    for (int i = 0; words[i]; i++) {
        if (osf_text_is_word(written, words[i])) {
            *choice = i;
            return OSF_OK;
        }
    }

    const char *advice = osf_text_advice(reader->report->arena, written, words);
    if (!advice)
        return OSF_ENOMEM;
    return osf_report_fault(reader->report, xml->line, "the %s of <%s> cannot be \"%s\"%s", attribute, xml->name,
                            written, advice);
}

osf_status jp3_read_flag(jp3_reader *reader, const osf_xml *xml, const char *attribute, bool *flag)
{
    /* Commands on one instance never overlap, so every job is exclusive. */
    static const char *const async_words[] = {"true", "false", "exclusive", "no", "yes", "off", "on", NULL};
    static const char *const words[] = {"true", "false", "yes", "no", "on", "off", NULL};
    int choice = !*flag;

    OSF_TRY(jp3_read_choice(reader, xml, attribute, osf_text_equal(attribute, "async") ? async_words : words, &choice));
    *flag = choice % 2 == 0;
    return OSF_OK;
}

osf_status jp3_read_expression(jp3_reader *reader, const osf_xml *xml, const char *name, const osf_formula **formula)
{
    const char *written = osf_xml_attribute_value(xml, name);
    const osf_xml *child = written ? NULL : osf_xml_child(xml, name);

    *formula = NULL;
    if (child)
        written = osf_text_trim(child->text).size > 0 ? child->text : osf_xml_attribute_value(child, "expression");
    if (!written || osf_text_trim(written).size == 0)
        return OSF_OK;
    if (!(written = osf_text_trimmed(reader->report->arena, written)))
        return OSF_ENOMEM;
    return osf_formula_read(reader->reading, &jp3_expression_scope, "juel", written, (child ? child : xml)->line,
                            formula);
}

static osf_status read_access_words(jp3_reader *reader, const osf_xml *xml, jp3_access *access)
{
    const char *written = osf_xml_attribute_value(xml, "access");
    char *words = osf_text_trimmed(reader->report->arena, written ? written : "read,write");
    char *rest;

    if (!words)
        return OSF_ENOMEM;
    for (const char *word = strtok_r(words, ", ", &rest); word; word = strtok_r(NULL, ", ", &rest)) {
        if (osf_text_is_word(word, "read"))
            access->is_read = true;
        else if (osf_text_is_word(word, "write"))
            access->is_written = true;
        else if (osf_text_is_word(word, "required"))
            access->is_required = true;
        else if (!osf_text_is_word(word, "lock"))
            OSF_TRY(osf_report_fault(reader->report, xml->line, "access is read, write or required, not \"%s\"", word));
    }
    return OSF_OK;
}

osf_status jp3_read_accesses(jp3_reader *reader, const osf_xml *xml, osf_array *accesses)
{
    OSF_XML_EACH (variable, xml, "variable") {
        jp3_access *access = OSF_NEW(reader->arena, jp3_access);
        if (!access)
            return OSF_ENOMEM;
        OSF_TRY(jp3_read_word(reader, variable, "name", &access->name));
        OSF_TRY(jp3_read_word(reader, variable, "mapped-name", &access->mapped_name));
        if (!access->mapped_name)
            access->mapped_name = access->name;
        OSF_TRY(read_access_words(reader, variable, access));
        OSF_TRY(access->name ? osf_array_add(accesses, reader->arena, access)
                             : osf_report_fault(reader->report, variable->line, "a variable needs a name"));
    }
    return OSF_OK;
}

osf_status jp3_read_element(jp3_reader *reader, const osf_xml *xml, jp3_element *element)
{
    const osf_xml *description = osf_xml_child(xml, "description");
    const char *name = osf_xml_attribute_value(xml, "name");
    osf_status ignored;

    element->line = xml->line;
    if (name && *name) {
        const char *flaw = osf_name_flaw(name, &ignored);
        if (flaw)
            OSF_TRY(osf_report_fault(reader->report, xml->line, "the name of <%s> %s", xml->name, flaw));
        OSF_TRY(osf_arena_keep(reader->arena, name, &element->name));
    }
    if (description && !(element->description = osf_text_trimmed(reader->arena, description->text)))
        return OSF_ENOMEM;
    OSF_TRY(osf_array_add(&reader->elements, reader->report->arena, element));
    return jp3_read_events(reader, xml, element);
}
