/* Actions, and the events, timers and exception handlers that hold them. */
#include "factory/jpdl3/reader.h"
#include "factory/jpdl3/scripts.h"
#include "lib/basics/text.h"

static const osf_mail assignment_mail = {
    .to.users = "#{taskInstance.actorId}",
    .subject = "New task: #{taskInstance.name}",
    .text = "The task \"#{taskInstance.name}\" of instance #{processInstance.id} is now yours.",
};

static const osf_mail reminder_mail = {
    .to.users = "#{taskInstance.actorId}",
    .subject = "Reminder: #{taskInstance.name}",
    .text = "The task \"#{taskInstance.name}\" of instance #{processInstance.id} is still waiting for you.",
};

static const osf_mail *builtin_template(const char *name)
{
    if (name && osf_text_equal(name, "task-assign"))
        return &assignment_mail;
    return name && osf_text_equal(name, "task-reminder") ? &reminder_mail : NULL;
}

static osf_status new_action(jp3_reader *reader, const jp3_element *owner, jp3_event event, int line,
                             jp3_action **action)
{
    if (!(*action = OSF_NEW(reader->arena, jp3_action)))
        return OSF_ENOMEM;
    **action = (jp3_action){.line = line, .owner = owner, .event = event, .accepts_propagated = true};
    return OSF_OK;
}

static osf_status make_letter(jp3_reader *reader, const char *template_name, jp3_action *action, osf_letter **letter)
{
    if (!(*letter = OSF_NEW(reader->arena, osf_letter)))
        return OSF_ENOMEM;
    **letter = (osf_letter){.line = action->line,
                            .scope = &jp3_expression_scope,
                            .template_name = template_name,
                            .fallback = builtin_template(template_name)};
    action->work = (jp3_work){JP3_MAIL, .letter = *letter};
    return osf_letter_prepare(reader->reading, *letter);
}

static osf_status read_mail(jp3_reader *reader, const osf_xml *xml, jp3_action *action)
{
    static const char *const names[OSF_LETTER_PART_COUNT] = {
        [OSF_LETTER_TO] = "to",           [OSF_LETTER_TO_USERS] = "actors",
        [OSF_LETTER_CC] = "cc",           [OSF_LETTER_CC_USERS] = "cc-actors",
        [OSF_LETTER_BCC] = "bcc",         [OSF_LETTER_BCC_USERS] = "bcc-actors",
        [OSF_LETTER_SUBJECT] = "subject", [OSF_LETTER_TEXT] = "text",
    };
    const char *template_name;
    osf_letter *letter;

    OSF_TRY(jp3_read_word(reader, xml, "template", &template_name));
    OSF_TRY(make_letter(reader, template_name, action, &letter));
    for (size_t part = 0; part < OSF_COUNT(names); part++)
        if (names[part])
            OSF_TRY(jp3_read_expression(reader, xml, names[part], &letter->parts[part]));
    return OSF_OK;
}

osf_status jp3_read_mail_node(jp3_reader *reader, const osf_xml *xml, jp3_node *node)
{
    jp3_action *action;

    OSF_TRY(new_action(reader, &node->element, JP3_NO_EVENT, xml->line, &action));
    node->action = action;
    return read_mail(reader, xml, action);
}

osf_status jp3_add_notification(jp3_reader *reader, jp3_element *task)
{
    jp3_action *action;
    osf_letter *letter;

    OSF_TRY(new_action(reader, task, JP3_TASK_ASSIGN, task->line, &action));
    OSF_TRY(make_letter(reader, "task-assign", action, &letter));
    return osf_array_add(&task->actions, reader->arena, action);
}

osf_status jp3_read_script(jp3_reader *reader, const osf_xml *xml, const jp3_script **read)
{
    const osf_xml *expression = osf_xml_child(xml, "expression");
    const osf_xml *holder = expression ? expression : xml;
    jp3_script *script = OSF_NEW(reader->arena, jp3_script);

    if (!(*read = script))
        return OSF_ENOMEM;
    OSF_TRY(jp3_read_accesses(reader, xml, &script->accesses));
    script->sees_all = true;
    OSF_EACH (const jp3_access, access, script->accesses)
        script->sees_all &= !access->is_read;
    return osf_formula_read(reader->reading, &jp3_script_scope, "beanshell", holder->text, holder->line,
                            &script->formula);
}

/* Its work is to create the timer. The recursion is as deep as the XML, which the parser bounds. */
static osf_status read_timer(jp3_reader *reader, const osf_xml *xml, const char *default_name, jp3_action *action)
{
    jp3_timer *own = OSF_NEW(reader->arena, jp3_timer);
    osf_timer *timer;

    if (!own)
        return OSF_ENOMEM;
    OSF_TRY(osf_timer_read(reader->reading, &jp3_expression_scope, xml, action->owner->activity, &timer));
    OSF_TRY(jp3_read_word(reader, xml, "name", &timer->name));
    if (!timer->name)
        timer->name = default_name ? default_name : timer->key;
    timer->data = own;
    own->owner = action->owner;
    own->ends_with_task = action->owner->kind == JP3_IS_TASK && !osf_text_equal(xml->name, "create-timer") &&
                          !osf_xml_attribute_value(xml, "cancel-event");
    action->work = (jp3_work){JP3_CREATE_TIMER, .timer = timer};
    OSF_TRY(osf_arena_keep(reader->arena, osf_xml_attribute_value(xml, "transition"), &own->transition));
    if (own->transition && !*own->transition)
        own->transition = NULL;
    if (own->transition && timer->repeat) {
        timer->repeat = NULL;
        OSF_TRY(osf_report_warning(reader->report, xml->line, "a timer with a transition does not repeat"));
    }
    if (!osf_text_equal(xml->name, "reminder"))
        return jp3_read_sole_action(reader, xml, action->owner, &own->action);

    jp3_action *reminder;
    osf_letter *letter;
    OSF_TRY(new_action(reader, action->owner, JP3_NO_EVENT, xml->line, &reminder));
    own->action = reminder;
    return make_letter(reader, "task-reminder", reminder, &letter);
}

/* `references` has, for each name referred to, the list of the actions that wait for a copy of its work. */
static osf_status add_reference(jp3_reader *reader, const char *name, jp3_action *action)
{
    osf_array *waiting = osf_map_pointer(&reader->references, name);

    if (!waiting && !(waiting = OSF_NEW(reader->report->arena, osf_array)))
        return OSF_ENOMEM;
    OSF_TRY(osf_map_put_pointer(&reader->references, name, waiting));
    return osf_array_add(waiting, reader->report->arena, action);
}

static osf_status read_plain_action(jp3_reader *reader, const osf_xml *xml, jp3_action *action)
{
    const char *reference, *expression, *type;

    OSF_TRY(jp3_read_word(reader, xml, "expression", &expression));
    OSF_TRY(jp3_read_word(reader, xml, "ref-name", &reference));
    OSF_TRY(jp3_read_word(reader, xml, "class", &type));
    if (type && !expression && !reference)
        return osf_delegate_read(reader->reading, xml, OSF_ROLE_EXECUTE, NULL, &action->work.delegate);
    if (xml->children)
        OSF_TRY(osf_report_fault(reader->report, xml->children->line,
                                 "<%s> does not belong in an <action> without a class", xml->children->name));
    if (reference && !expression)
        return add_reference(reader, reference, action);
    if (!expression)
        OSF_TRY(osf_report_warning(reader->report, xml->line,
                                   "<action> has no class, expression or ref-name, and does nothing"));
    action->work.kind = JP3_EXPRESSION;
    return osf_formula_read(reader->reading, &jp3_action_scope, "juel", expression, xml->line,
                            &action->work.expression);
}

static osf_status read_work(jp3_reader *reader, const osf_xml *xml, jp3_action *action)
{
    if (osf_text_equal(xml->name, "action"))
        return read_plain_action(reader, xml, action);
    if (osf_text_equal(xml->name, "create-timer"))
        return read_timer(reader, xml, NULL, action);
    if (osf_text_equal(xml->name, "mail"))
        return read_mail(reader, xml, action);
    if (osf_text_equal(xml->name, "script")) {
        action->work.kind = JP3_SCRIPT;
        return jp3_read_script(reader, xml, &action->work.script);
    }
    action->work = (jp3_work){JP3_CANCEL_TIMER, .timer_name = action->name ? action->name : ""};
    return OSF_OK;
}

static bool is_action(const osf_xml *xml)
{
    static const char *const names[] = {"action", "script", "create-timer", "cancel-timer", "mail"};

    for (size_t i = 0; i < OSF_COUNT(names); i++)
        if (osf_text_equal(xml->name, names[i]))
            return true;
    return false;
}

osf_status jp3_read_actions(jp3_reader *reader, const osf_xml *xml, const jp3_element *owner, jp3_event event,
                            osf_array *actions)
{
    for (const osf_xml *child = xml->children; child; child = child->next) {
        jp3_action *action;
        bool is_async = false;
        if (!is_action(child))
            continue;
        OSF_TRY(new_action(reader, owner, event, child->line, &action));
        OSF_TRY(jp3_read_word(reader, child, "name", &action->name));
        OSF_TRY(jp3_read_flag(reader, child, "accept-propagated-events", &action->accepts_propagated));
        OSF_TRY(jp3_read_flag(reader, child, "async", &is_async));
        if (is_async)
            OSF_TRY(osf_definition_add_part(reader->reading->definition, owner->activity, "action", action,
                                            &action->async_key));
        OSF_TRY(read_work(reader, child, action));
        if (action->name && action->work.kind != JP3_CANCEL_TIMER)
            OSF_TRY(osf_map_put_pointer(&reader->named_actions, action->name, action));
        OSF_TRY(osf_array_add(actions, reader->arena, action));
    }
    return OSF_OK;
}

osf_status jp3_read_sole_action(jp3_reader *reader, const osf_xml *xml, const jp3_element *owner,
                                const jp3_action **action)
{
    osf_array actions = {0};

    OSF_TRY(jp3_read_actions(reader, xml, owner, JP3_NO_EVENT, &actions));
    *action = actions.count > 0 ? actions.items[0] : NULL;
    if (actions.count < 2)
        return OSF_OK;
    return osf_report_warning(reader->report, ((const jp3_action *)actions.items[1])->line,
                              "<%s> runs only its first action, so never this one", xml->name);
}

static bool is_unresolved(const jp3_action *action)
{
    return action->work.kind == JP3_DELEGATE && !action->work.delegate;
}

/* From the actions that have work of their own outwards, so that chains resolve and cycles stay unresolved. */
osf_status jp3_resolve_references(jp3_reader *reader)
{
    osf_array ready = {0};

    for (uint32_t i = 0; i < reader->named_actions.count; i++)
        if (!is_unresolved(reader->named_actions.entries[i].value.as.object.self))
            OSF_TRY(
                osf_array_add(&ready, reader->report->arena, reader->named_actions.entries[i].value.as.object.self));
    while (ready.count > 0) {
        const jp3_action *named = ready.items[--ready.count];
        const osf_array *waiting = osf_map_pointer(&reader->references, named->name);
        for (uint32_t i = 0; waiting && i < waiting->count; i++) {
            jp3_action *action = waiting->items[i];
            action->work = named->work;
            if (action->name && osf_map_pointer(&reader->named_actions, action->name) == action)
                OSF_TRY(osf_array_add(&ready, reader->report->arena, action));
        }
    }
    for (uint32_t i = 0; i < reader->references.count; i++) {
        const osf_map_entry *entry = &reader->references.entries[i];
        OSF_EACH (const jp3_action, action, *(const osf_array *)entry->value.as.object.self)
            if (is_unresolved(action))
                OSF_TRY(osf_report_fault(reader->report, action->line, "the ref-name \"%s\" leads to no action",
                                         entry->key));
    }
    return OSF_OK;
}

/* jBPM lets an application fire events of its own, so another type is no fault. */
static osf_status find_event(jp3_reader *reader, const char *type, int line, jp3_event *event)
{
    *event = 0;
    while (*event < JP3_NO_EVENT && !osf_text_is_word(type, jp3_event_names[*event]))
        ++*event;
    if (*event != JP3_NO_EVENT)
        return OSF_OK;

    const char *advice = osf_text_advice(reader->report->arena, type, jp3_event_names);
    return advice ? osf_report_warning(reader->report, line, "the event \"%s\" never happens%s", type, advice)
                  : OSF_ENOMEM;
}

static osf_status add_cancelling(jp3_reader *reader, jp3_element *element, jp3_event event, const jp3_action *creation)
{
    jp3_action *action;

    OSF_TRY(new_action(reader, element, event, creation->line, &action));
    action->work = (jp3_work){JP3_CANCEL_TIMER, .timer_name = creation->work.timer->name};
    return osf_array_add(&element->actions, reader->arena, action);
}

/* A <timer> stands for an action that creates it and one that cancels it. */
static osf_status read_own_timer(jp3_reader *reader, const osf_xml *xml, jp3_element *element)
{
    bool is_tasks = element->kind == JP3_IS_TASK;
    const char *written = osf_xml_attribute_value(xml, "cancel-event");
    char *types = osf_text_trimmed(reader->report->arena, written ? written : "");
    char *rest;
    jp3_action *action;

    if (!types)
        return OSF_ENOMEM;
    OSF_TRY(new_action(reader, element, is_tasks ? JP3_TASK_CREATE : JP3_NODE_ENTER, xml->line, &action));
    OSF_TRY(read_timer(reader, xml, element->name, action));
    OSF_TRY(osf_array_add(&element->actions, reader->arena, action));
    if (!is_tasks)
        return add_cancelling(reader, element, JP3_NODE_LEAVE, action);
    for (const char *type = strtok_r(types, ", ", &rest); type; type = strtok_r(NULL, ", ", &rest)) {
        jp3_event event;
        OSF_TRY(find_event(reader, type, xml->line, &event));
        OSF_TRY(add_cancelling(reader, element, event, action));
    }
    return OSF_OK;
}

/* jBPM wraps whatever user code throws in these, so a handler for one of them takes everything. */
static bool catches_all(const char *type)
{
    static const char *const types[] = {"Throwable", "Exception", "RuntimeException", "JbpmException",
                                        "DelegationException"};

    for (size_t i = 0; i < OSF_COUNT(types); i++)
        if (osf_text_equal(type, types[i]))
            return true;
    return false;
}

static osf_status read_catcher(jp3_reader *reader, const osf_xml *xml, jp3_element *element)
{
    jp3_catcher *catcher = OSF_NEW(reader->arena, jp3_catcher);
    const char *type;

    if (!catcher)
        return OSF_ENOMEM;
    OSF_TRY(jp3_read_word(reader, xml, "exception-class", &type));
    if (type && strrchr(type, '.'))
        type = strrchr(type, '.') + 1;
    catcher->type = type && !catches_all(type) ? type : NULL;
    OSF_TRY(jp3_read_actions(reader, xml, element, JP3_NO_EVENT, &catcher->actions));
    return osf_array_add(&element->catchers, reader->arena, catcher);
}

osf_status jp3_read_events(jp3_reader *reader, const osf_xml *xml, jp3_element *element)
{
    for (const osf_xml *child = xml->children; child; child = child->next)
        if (osf_text_equal(child->name, "timer") || osf_text_equal(child->name, "reminder"))
            OSF_TRY(read_own_timer(reader, child, element));
    OSF_XML_EACH (child, xml, "event") {
        const char *type = osf_xml_attribute_value(child, "type");
        jp3_event event = JP3_NO_EVENT;
        if (type)
            OSF_TRY(find_event(reader, type, child->line, &event));
        OSF_TRY(jp3_read_actions(reader, child, element, event, &element->actions));
    }
    OSF_XML_EACH (child, xml, "exception-handler")
        OSF_TRY(read_catcher(reader, child, element));
    return OSF_OK;
}
