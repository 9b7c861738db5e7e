/* Tasks, swimlanes and assignments. */
#include "factory/jpdl3/identity.h"
#include "factory/jpdl3/reader.h"
#include "factory/jpdl3/scripts.h"
#include "factory/jpdl3/tasks.h"
#include "lib/approvals/rule_table.h"
#include "lib/basics/text.h"
#include "lib/rules/form.h"

enum { NORMAL_PRIORITY = 3 };

static osf_status read_assignment(jp3_reader *reader, const osf_xml *xml, osf_assignment *assignment)
{
    const char *identity, *type;

    if (!xml)
        return OSF_OK;
    for (const osf_xml *extra = osf_xml_next(xml); extra; extra = osf_xml_next(extra))
        OSF_TRY(osf_report_warning(reader->report, extra->line, "only the first <assignment> counts, so not this one"));
    OSF_TRY(jp3_read_word(reader, xml, "expression", &identity));
    OSF_TRY(jp3_read_word(reader, xml, "class", &type));
    if (xml->children && !type)
        return osf_report_fault(reader->report, xml->children->line,
                                "<%s> does not belong in an <assignment> without a class", xml->children->name);
    OSF_TRY(jp3_read_expression(reader, xml, "actor-id", &assignment->assignee));
    OSF_TRY(jp3_read_expression(reader, xml, "pooled-actors", &assignment->users));
    assignment->groups = assignment->users;
    if (assignment->assignee || assignment->users)
        return OSF_OK;
    if (identity)
        return jp3_read_identity(reader, identity, xml->line, assignment);
    return type ? osf_delegate_read(reader->reading, xml, OSF_ROLE_ASSIGN, NULL, &assignment->handler) : OSF_OK;
}

osf_status jp3_read_swimlanes(jp3_reader *reader, const osf_xml *root)
{
    OSF_XML_EACH (xml, root, "swimlane") {
        jp3_swimlane *swimlane = OSF_NEW(reader->arena, jp3_swimlane);
        if (!swimlane)
            return OSF_ENOMEM;
        OSF_TRY(jp3_read_word(reader, xml, "name", &swimlane->name));
        OSF_TRY(read_assignment(reader, osf_xml_child(xml, "assignment"), &swimlane->assignment));
        if (swimlane->name)
            OSF_TRY(osf_map_put_pointer(&reader->swimlanes, swimlane->name, swimlane));
    }
    return OSF_OK;
}

static osf_status read_controller(jp3_reader *reader, const osf_xml *xml, jp3_task *task)
{
    static const osf_xml_rule rules[] = {{"controller", "class config-type", "variable*"}, {NULL, NULL, NULL}};
    const char *type;

    if (!xml)
        return OSF_OK;
    task->has_controller = true;
    OSF_TRY(jp3_read_word(reader, xml, "class", &type));
    if (type)
        return osf_delegate_read(reader->reading, xml, OSF_ROLE_OPEN_TASK, NULL, &task->controller);
    OSF_TRY(osf_xml_check(reader->report, xml, rules));
    OSF_TRY(jp3_read_accesses(reader, xml, &task->accesses));
    OSF_EACH (const jp3_access, access, task->accesses) {
        /* One that is also read may have its value already. */
        osf_input input = {access->mapped_name, OSF_INPUT_ANY, .is_required = access->is_required && !access->is_read};
        if (access->is_written && input.name)
            OSF_TRY(osf_form_derive(reader->arena, &task->form, &input));
    }
    return OSF_OK;
}

static osf_status read_options(jp3_reader *reader, const osf_xml *xml, jp3_task *task)
{
    static const char *const priorities[] = {"highest", "high", "normal", "low", "lowest", NULL};
    const char *priority = osf_xml_attribute_value(xml, "priority");
    int rank = NORMAL_PRIORITY - 1;
    bool blocks = false, signals = true, notifies = false;

    if (!priority || !osf_text_to_int(priority, &task->priority)) {
        OSF_TRY(jp3_read_choice(reader, xml, "priority", priorities, &rank));
        task->priority = rank + 1;
    }
    OSF_TRY(jp3_read_flag(reader, xml, "blocking", &blocks));
    OSF_TRY(jp3_read_flag(reader, xml, "signalling", &signals));
    OSF_TRY(jp3_read_flag(reader, xml, "notify", &notifies));
    task->flags = OSF_FLAG_OUTLIVES | (blocks ? JP3_TASK_BLOCKS : 0) | (signals ? JP3_TASK_SIGNALS : 0);
    return notifies ? jp3_add_notification(reader, &task->element) : OSF_OK;
}

static osf_status read_task(jp3_reader *reader, const osf_xml *xml, jp3_task *task)
{
    const char *due = osf_xml_attribute_value(xml, "dueDate") ? "dueDate" : "duedate";
    const char *swimlane;

    OSF_TRY(jp3_read_element(reader, xml, &task->element));
    OSF_TRY(osf_definition_add_part(reader->reading->definition, task->element.activity, "task", task, &task->key));
    OSF_TRY(read_options(reader, xml, task));
    OSF_TRY(jp3_read_expression(reader, xml, "condition", &task->condition));
    OSF_TRY(jp3_read_expression(reader, xml, "description", &task->description));
    OSF_TRY(osf_due_read(reader->reading, &jp3_expression_scope, xml, due, &task->due));
    OSF_TRY(read_controller(reader, osf_xml_child(xml, "controller"), task));
    OSF_TRY(jp3_read_word(reader, xml, "swimlane", &swimlane));
    if (!swimlane)
        return read_assignment(reader, osf_xml_child(xml, "assignment"), &task->assignment);
    if ((task->swimlane = osf_map_pointer(&reader->swimlanes, swimlane)))
        return OSF_OK;
    return osf_report_warning(reader->report, xml->line, "there is no swimlane \"%s\", so the task goes to nobody",
                              swimlane);
}

osf_status jp3_read_tasks(jp3_reader *reader, const osf_xml *xml, const jp3_element *owner, osf_array *tasks)
{
    OSF_XML_EACH (child, xml, "task") {
        jp3_task *task = OSF_NEW(reader->arena, jp3_task);
        if (!task)
            return OSF_ENOMEM;
        task->element = (jp3_element){.kind = JP3_IS_TASK,
                                      .name = owner->activity ? owner->name : NULL,
                                      .parent = owner,
                                      .activity = owner->activity};
        OSF_TRY(read_task(reader, child, task));
        if (owner->activity)
            OSF_TRY(
                osf_rules_note(reader->reading, &jp3_expression_scope, child, (osf_activity *)owner->activity, NULL));
        OSF_TRY(osf_array_add(tasks, reader->arena, task));
    }
    return OSF_OK;
}
