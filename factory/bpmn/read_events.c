/* Event definitions, and where each may stand. */
#include "factory/bpmn/reader.h"

enum {
    STARTS = 1,
    HANDLES = 2,
    CATCHES = 4,
    BORDERS = 8,
    THROWS = 16,
    ENDS = 32,
    WAITS = STARTS | HANDLES | CATCHES | BORDERS
};

/* The element that `attribute` refers to, whose prefix does not count; or NULL. */
static const osf_xml *find_declared(const bpmn_reader *reader, const char *reference)
{
    const char *colon = reference ? strchr(reference, ':') : NULL;

    return reference ? osf_map_pointer(&reader->declared, colon ? colon + 1 : reference) : NULL;
}

/* As in Flowable, a reference to nothing is itself the name. */
static osf_status read_named(bpmn_reader *reader, const osf_xml *element, const char *kind, bpmn_event *event)
{
    bool is_signal = event->type == BPMN_SIGNAL;
    const char *expression = bpmn_attribute(element, is_signal ? "signalExpression" : "messageExpression");
    const char *reference;

    OSF_TRY(bpmn_read_text(reader, element, kind, &reference));

    const osf_xml *declared = find_declared(reader, reference);
    const char *name = declared ? bpmn_attribute(declared, "name") : bpmn_attribute(element, "signalName");
    const char *scope = declared ? bpmn_attribute(declared, "scope") : NULL;
    event->is_local = scope && osf_text_is_word(scope, "processInstance");
    OSF_TRY(bpmn_compile(reader, NULL,
                         expression ? expression
                         : name     ? name
                                    : reference,
                         element->line, &event->value));
    return event->value ? OSF_OK
                        : osf_report_fault(reader->report, element->line, "<%s> has no %s", element->name, kind);
}

static osf_status read_message(bpmn_reader *reader, const osf_xml *element, bpmn_event *event)
{
    if (bpmn_is(event->activity, &bpmn_throw_event) || bpmn_is(event->activity, &bpmn_end_event))
        return bpmn_read_sending(reader, element);
    return read_named(reader, element, "messageRef", event);
}

static osf_status read_signal(bpmn_reader *reader, const osf_xml *element, bpmn_event *event)
{
    OSF_XML_EACH (out, bpmn_extensions(element->parent), "out")
        OSF_TRY(bpmn_read_mapping(reader, out, &event->payload));
    return read_named(reader, element, "signalRef", event);
}

static osf_status read_coded(bpmn_reader *reader, const osf_xml *element, bpmn_event *event)
{
    bool is_error = event->type == BPMN_ERROR;
    const char *code = is_error ? "errorCode" : "escalationCode";

    event->interrupts |= is_error;
    OSF_TRY(bpmn_read_text(reader, element, is_error ? "errorCodeVariable" : "escalationCodeVariable",
                           &event->code_variable));
    if (!event->code_variable)
        OSF_TRY(bpmn_read_text(reader, element, "errorVariableName", &event->code_variable));
    if (bpmn_attribute(element, code))
        return bpmn_read_text(reader, element, code, &event->code);
    OSF_TRY(bpmn_read_text(reader, element, is_error ? "errorRef" : "escalationRef", &event->code));

    const osf_xml *declared = find_declared(reader, event->code);
    return declared ? bpmn_read_text(reader, declared, code, &event->code) : OSF_OK;
}

static osf_status read_timer(bpmn_reader *reader, const osf_xml *element, bpmn_event *event)
{
    static const char *const kinds[] = {"timeDate", "timeCycle", "timeDuration"};

    for (size_t i = 0; i < OSF_COUNT(kinds); i++) {
        const osf_xml *time = osf_xml_child(element, kinds[i]);
        OSF_TRY(bpmn_read_content(reader, time, &event->value));
        if (!event->value)
            continue;
        event->is_cycle = osf_text_equal(kinds[i], "timeCycle");
        OSF_TRY(bpmn_read_formula(reader, time, "endDate", &event->until));
        OSF_TRY(bpmn_check_time(reader, event->until, false));
        return bpmn_check_time(reader, event->value, event->is_cycle);
    }
    return osf_report_fault(reader->report, element->line,
                            "the timer has no <timeDate>, <timeDuration> or <timeCycle>");
}

static osf_status read_terminate(bpmn_reader *reader, const osf_xml *element, bpmn_event *event)
{
    OSF_TRY(bpmn_read_flag(reader, element, "terminateAll", &event->ends_all));
    return bpmn_read_flag(reader, element, "terminateMultiInstance", &event->ends_loop);
}

static osf_status read_link(bpmn_reader *reader, const osf_xml *element, bpmn_event *event)
{
    return bpmn_read_name(reader, element, "name", &event->code);
}

static const struct {
    const char *element;
    unsigned places;
    osf_status (*read)(bpmn_reader *reader, const osf_xml *element, bpmn_event *event);
} types[] = {
    [BPMN_NONE] = {"", STARTS | THROWS | ENDS, NULL},
    [BPMN_TIMER] = {"timerEventDefinition", WAITS, read_timer},
    [BPMN_MESSAGE] = {"messageEventDefinition", WAITS | THROWS | ENDS, read_message},
    [BPMN_SIGNAL] = {"signalEventDefinition", WAITS | THROWS | ENDS, read_signal},
    [BPMN_ERROR] = {"errorEventDefinition", HANDLES | BORDERS | ENDS, read_coded},
    [BPMN_ESCALATION] = {"escalationEventDefinition", HANDLES | BORDERS | THROWS | ENDS, read_coded},
    [BPMN_TERMINATE] = {"terminateEventDefinition", ENDS, read_terminate},
    [BPMN_LINK] = {"linkEventDefinition", CATCHES | THROWS, read_link},
};

static osf_status find_place(bpmn_reader *reader, const osf_xml *element, unsigned *place)
{
    const osf_activity *activity = reader->activity;
    bool handles = false;

    if (bpmn_is(activity, &bpmn_start_event))
        OSF_TRY(bpmn_read_flag(reader, element->parent, "triggeredByEvent", &handles));
    *place = handles && activity->parent               ? HANDLES
             : bpmn_is(activity, &bpmn_start_event)    ? STARTS
             : bpmn_is(activity, &bpmn_catch_event)    ? CATCHES
             : bpmn_is(activity, &bpmn_boundary_event) ? BORDERS
             : bpmn_is(activity, &bpmn_throw_event)    ? THROWS
                                                       : ENDS;
    return OSF_OK;
}

static const osf_xml *next_definition(const osf_xml *child)
{
    while (child && !strstr(child->name, "EventDefinition"))
        child = child->next;
    return child;
}

static osf_status keep_event(bpmn_reader *reader, bpmn_event *event)
{
    return osf_definition_add_part(reader->reading->definition, reader->activity, BPMN_EVENT, event, &event->key);
}

osf_status bpmn_read_event(bpmn_reader *reader, const osf_xml *element)
{
    const osf_xml *definition = next_definition(element->children);
    bpmn_event *event = &reader->node->event;
    size_t type = 0;
    unsigned place;

    OSF_TRY(find_place(reader, element, &place));
    while (type < OSF_COUNT(types) && !osf_text_equal(types[type].element, definition ? definition->name : ""))
        type++;
    if (definition && next_definition(definition->next))
        return bpmn_refuse(reader, element, "more than one event definition");
    if (type == OSF_COUNT(types) || !(types[type].places & place) ||
        (place == STARTS && definition && reader->activity->parent))
        return bpmn_refuse(reader, element,
                           definition ? osf_arena_format(reader->report->arena, "<%s>", definition->name)
                                      : "no event definition");
    if (!definition)
        return OSF_OK;
    *event = (bpmn_event){.type = (bpmn_event_type)type, .activity = reader->activity, .interrupts = true};
    OSF_TRY(
        bpmn_read_flag(reader, element, place == BORDERS ? "cancelActivity" : "isInterrupting", &event->interrupts));
    OSF_TRY(types[type].read(reader, definition, event));
    return keep_event(reader, event);
}

osf_status bpmn_read_receive_task(bpmn_reader *reader, const osf_xml *element)
{
    bpmn_event *event = &reader->node->event;

    if (!bpmn_attribute(element, "messageRef"))
        return OSF_OK;
    *event = (bpmn_event){.type = BPMN_MESSAGE, .activity = reader->activity};
    OSF_TRY(read_named(reader, element, "messageRef", event));
    return keep_event(reader, event);
}
