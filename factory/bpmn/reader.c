/* The process and its flow elements. */
#include "factory/bpmn/reader.h"
#include "lib/approvals/rule_table.h"

static osf_status read_sub_process(bpmn_reader *reader, const osf_xml *element);

typedef struct known_element {
    const char *name;
    const bpmn_kind *kind;
    osf_status (*read)(bpmn_reader *reader, const osf_xml *element);
} known_element;

static const known_element known_elements[] = {
    {"startEvent", &bpmn_start_event, bpmn_read_event},
    {"endEvent", &bpmn_end_event, bpmn_read_event},
    {"intermediateCatchEvent", &bpmn_catch_event, bpmn_read_event},
    {"intermediateThrowEvent", &bpmn_throw_event, bpmn_read_event},
    {"boundaryEvent", &bpmn_boundary_event, bpmn_read_event},
    {"task", &bpmn_plain_task, NULL},
    {"manualTask", &bpmn_plain_task, NULL},
    {"userTask", &bpmn_user_task, bpmn_read_user_task},
    {"serviceTask", &bpmn_service_task, bpmn_read_service_task},
    {"sendTask", &bpmn_service_task, bpmn_read_service_task},
    {"scriptTask", &bpmn_service_task, bpmn_read_service_task},
    {"businessRuleTask", &bpmn_service_task, bpmn_read_service_task},
    {"receiveTask", &bpmn_receive_task, bpmn_read_receive_task},
    {"callActivity", &bpmn_call_activity, bpmn_read_call},
    {"subProcess", &bpmn_sub_process, read_sub_process},
    {"exclusiveGateway", &bpmn_exclusive_gateway, NULL},
    {"parallelGateway", &bpmn_parallel_gateway, NULL},
    {"inclusiveGateway", &bpmn_inclusive_gateway, NULL},
    {"eventBasedGateway", &bpmn_event_gateway, NULL},
};

static const known_element *recognise(const osf_xml *element)
{
    for (size_t i = 0; i < OSF_COUNT(known_elements) && bpmn_is_standard(element->uri); i++)
        if (osf_text_equal(element->name, known_elements[i].name))
            return &known_elements[i];
    return NULL;
}

static osf_status read_common(bpmn_reader *reader, const osf_xml *element)
{
    const osf_xml *loop = osf_xml_child(element, "multiInstanceLoopCharacteristics");
    bpmn_node *node = reader->node;

    OSF_TRY(bpmn_check_element(reader, element));
    OSF_TRY(bpmn_read_flag(reader, element, "async", &node->is_async));
    OSF_TRY(bpmn_read_flag(reader, element, "asyncBefore", &node->is_async));
    OSF_TRY(bpmn_read_flag(reader, element, "asyncLeave", &node->leaves_async));
    OSF_TRY(bpmn_read_flag(reader, element, "asyncAfter", &node->leaves_async));
    OSF_TRY(bpmn_read_formula(reader, element, "skipExpression", &node->skip));
    OSF_TRY(bpmn_read_listeners(reader, element, "executionListener", &node->listeners));
    OSF_TRY(bpmn_read_parameters(reader, element));
    OSF_TRY(bpmn_read_form(reader, element));
    return loop ? bpmn_read_loop(reader, loop) : OSF_OK;
}

/* An instance starts at the first start event that waits for nothing, or else at the first. */
static osf_status note_start(bpmn_reader *reader, const osf_xml *element, bpmn_scope *scope)
{
    const osf_activity *activity = reader->activity;

    if (activity->parent && scope->start)
        return osf_report_fault(reader->report, activity->line, "the sub-process already has a start event, on line %d",
                                scope->start->line);
    if (!scope->start || (bpmn_node_of(scope->start)->event.type != BPMN_NONE && reader->node->event.type == BPMN_NONE))
        scope->start = activity;
    if (activity->parent || reader->process->initiator)
        return OSF_OK;
    return bpmn_read_text(reader, element, "initiator", &reader->process->initiator);
}

static osf_status read_activity(bpmn_reader *reader, const osf_xml *element, const osf_activity *parent,
                                bpmn_scope *scope)
{
    osf_definition *definition = reader->reading->definition;
    const known_element *known = recognise(element);
    const char *id;

    OSF_TRY(bpmn_read_text(reader, element, "id", &id));
    /* What no flow touches, such as an event sub-process, can do without. */
    if (!id && !(id = osf_arena_format(reader->arena, "%.100s %u", element->name, definition->activities.count + 1)))
        return OSF_ENOMEM;

    const osf_activity *namesake = osf_definition_activity(definition, id);
    if (namesake)
        return osf_report_fault(reader->report, element->line, "\"%s\" is already the id of the element on line %d", id,
                                namesake->line);
    BPMN_NEW(reader, osf_activity, activity);
    BPMN_NEW(reader, bpmn_node, node);
    *activity = (osf_activity){.key = id,
                               .number = OSF_NO_ID,
                               .name = id,
                               .line = element->line,
                               .behaviour = &(known ? known->kind : &bpmn_plain_task)->behaviour,
                               .parent = parent,
                               .data = node};
    node->index = definition->activities.count;
    reader->activity = activity;
    reader->node = node;
    OSF_TRY(osf_definition_add(definition, activity));
    OSF_TRY(osf_array_add(&reader->elements, reader->report->arena, element));
    OSF_TRY(bpmn_read_meta(reader, element, &node->face.meta));
    activity->title = osf_value_text(osf_map_get(node->face.meta, "name"));
    node->face.id = (int)node->index + 1;
    node->face.name = activity->title && !strchr(activity->title, '{') ? activity->title : id;
    OSF_TRY(osf_rules_note(reader->reading, &bpmn_names, element, activity, NULL));
    if (!known)
        return bpmn_refuse(reader, element, "");
    OSF_TRY(read_common(reader, element));
    if (known->read)
        OSF_TRY(known->read(reader, element));
    return known->kind == &bpmn_start_event ? note_start(reader, element, scope) : OSF_OK;
}

static osf_status read_lanes(bpmn_reader *reader, const osf_xml *set)
{
    OSF_XML_EACH (lane, set, "lane") {
        OSF_XML_EACH (member, lane, "flowNodeRef") {
            const char *id = osf_text_trimmed(reader->report->arena, member->text);
            OSF_TRY(id ? osf_map_put(&reader->lanes, id, osf_text(bpmn_attribute(lane, "name"))) : OSF_ENOMEM);
        }
        OSF_TRY(read_lanes(reader, osf_xml_child(lane, "childLaneSet")));
    }
    return OSF_OK;
}

static bool is_read_elsewhere(const osf_xml *element)
{
    return bpmn_is_inert(element) || osf_text_equal(element->name, "extensionElements") ||
           osf_text_equal(element->name, "multiInstanceLoopCharacteristics") || strstr(element->name, "putAssociation");
}

static osf_status read_scope(bpmn_reader *reader, const osf_xml *holder, const osf_activity *parent, bpmn_scope *scope)
{
    OSF_XML_EACH (set, holder, "laneSet")
        OSF_TRY(read_lanes(reader, set));
    for (const osf_xml *element = holder->children; element; element = element->next) {
        if (is_read_elsewhere(element))
            continue;
        if (osf_text_equal(element->name, "sequenceFlow"))
            OSF_TRY(osf_array_add(&reader->flows, reader->report->arena, element));
        else if (osf_text_equal(element->name, "dataObject"))
            OSF_TRY(bpmn_read_data_object(reader, element, scope));
        else
            OSF_TRY(read_activity(reader, element, parent, scope));
    }
    return OSF_OK;
}

static osf_status read_sub_process(bpmn_reader *reader, const osf_xml *element)
{
    const osf_activity *activity = reader->activity;
    bpmn_node *node = reader->node;

    OSF_TRY(read_scope(reader, element, activity, &node->scope));
    if (!node->scope.start && reader->activity != activity)
        return osf_report_fault(reader->report, element->line, "the sub-process \"%s\" has no <startEvent>",
                                activity->key);
    if (!node->scope.start || !bpmn_is_handler(activity))
        return OSF_OK;

    bpmn_scope *around = activity->parent ? &((bpmn_node *)activity->parent->data)->scope : &reader->process->scope;
    return osf_array_add(&around->handlers, reader->arena, &bpmn_node_of(node->scope.start)->event);
}

static bool is_executable(const osf_xml *process)
{
    const char *flag = bpmn_attribute(process, "isExecutable");

    return !flag || !osf_text_is_word(flag, "false");
}

/* The one whose id is the workflow's name, or else the first that is meant to run, or else the first. */
static const osf_xml *choose_process(const osf_xml *root, const char *name)
{
    const osf_xml *chosen = NULL;

    OSF_XML_EACH (process, root, "process") {
        const char *id = bpmn_attribute(process, "id");
        if (id && name && osf_text_equal(id, name))
            return process;
        if (!chosen || (!is_executable(chosen) && is_executable(process)))
            chosen = process;
    }
    return chosen;
}

static osf_status read_surroundings(bpmn_reader *reader, const osf_xml *root, const osf_xml *process)
{
    for (const osf_xml *element = root->children; element; element = element->next) {
        const char *id = bpmn_attribute(element, "id");
        if (id && !osf_text_equal(element->name, "process"))
            OSF_TRY(osf_map_put_pointer(&reader->declared, id, element));
        else if (id && element != process && is_executable(element))
            OSF_TRY(osf_report_warning(reader->report, element->line,
                                       "the process \"%s\" runs only if this file is also listed under that name", id));
        else if (element == process && !is_executable(element))
            OSF_TRY(osf_report_warning(reader->report, element->line,
                                       "the process is marked as not executable, but osflow runs it"));
    }
    return OSF_OK;
}

static osf_status read_process(bpmn_reader *reader, const osf_xml *element)
{
    bpmn_process *process = reader->process;

    OSF_TRY(osf_rules_note(reader->reading, &bpmn_names, element, NULL, NULL));
    OSF_TRY(bpmn_check_element(reader, element));
    OSF_TRY(bpmn_read_listeners(reader, element, "executionListener", &process->listeners));
    OSF_TRY(bpmn_read_formula(reader, element, "candidateStarterUsers", &process->starter_users));
    OSF_TRY(bpmn_read_formula(reader, element, "candidateStarterGroups", &process->starter_groups));
    OSF_TRY(read_scope(reader, element, NULL, &process->scope));
    OSF_TRY(bpmn_link(reader));
    if (!process->scope.start)
        return osf_report_fault(reader->report, element->line, "the process has no <startEvent>");
    return bpmn_describe(reader, element);
}

/* Whoever lists a file without checking it must still learn that a timer is idle or an attribute ignored. */
static void log_warnings(const osf_report *report)
{
    OSF_EACH (const osf_finding, finding, report->findings)
        if (finding->kind == OSF_FINDING_WARNING)
            osf_log("osflow.factory", OSF_LOG_WARNING, "%s:%d: warning: %s", report->file, finding->line,
                    finding->message);
}

osf_status bpmn_read(osf_reading *reading, const osf_xml *root)
{
    const osf_xml *element = choose_process(root, reading->definition->descriptor.name);
    bpmn_reader reader = {.reading = reading,
                          .report = reading->report,
                          .arena = &reading->definition->arena,
                          .declared.arena = reading->report->arena,
                          .lanes.arena = reading->report->arena};
    BPMN_NEW(&reader, bpmn_process, process);

    process->flows.arena = reader.arena;
    reading->definition->data = reader.process = process;
    if (!bpmn_is_standard(root->uri))
        return osf_report_fault(reader.report, root->line,
                                "<definitions> is in the namespace %s, not in BPMN 2.0's, "
                                "http://www.omg.org/spec/BPMN/20100524/MODEL",
                                root->uri);
    if (!element)
        return osf_report_fault(reader.report, root->line, "<definitions> holds no <process>");
    OSF_TRY(read_surroundings(&reader, root, element));
    OSF_TRY(read_process(&reader, element));
    if (!reading->checking && reader.report->fault_count == 0)
        log_warnings(reader.report);
    return OSF_OK;
}
