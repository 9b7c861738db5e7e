/* Putting a draft together; and the <pvm> file, which is a draft written out. */
#include "lib/basics/error.h"
#include "lib/basics/text.h"
#include "lib/pvm/pvm.h"

typedef struct own_draft {
    osf_draft draft;
    osf_report report;
} own_draft;

osf_draft *osf_draft_new(void)
{
    own_draft *own = osf_result_new(sizeof *own);

    if (!own)
        return NULL;
    own->report.arena = osf_result_arena(own);
    own->draft.report = &own->report;
    return &own->draft;
}

void osf_draft_free(osf_draft *draft)
{
    osf_free(draft);
}

void osf_draft_line(osf_draft *draft, int line)
{
    if (draft)
        draft->line = line;
}

void osf_draft_fault(osf_draft *draft, const char *format, ...)
{
    va_list arguments;

    if (!draft)
        return;
    va_start(arguments, format);
    const char *message = osf_arena_vformat(draft->report->arena, format, arguments);
    va_end(arguments);
    draft->lacks_memory |= !message || osf_report_fault(draft->report, draft->line, "%s", message) != OSF_OK;
}

static bool is_name(osf_draft *draft, const char *subject, const char *name)
{
    osf_status status;
    const char *flaw = osf_name_flaw(name, &status);

    if (flaw)
        osf_draft_fault(draft, "%s %s", subject, flaw);
    return !flaw;
}

static osf_status keep_item(osf_draft *draft, osf_draft_item item)
{
    osf_arena *arena = draft->report->arena;
    osf_draft_item *kept = OSF_NEW(arena, osf_draft_item);

    if (!kept)
        return OSF_ENOMEM;
    kept->kind = item.kind;
    kept->line = draft->line;
    OSF_TRY(osf_arena_keep(arena, item.name, &kept->name));
    OSF_TRY(osf_arena_keep(arena, item.value, &kept->value));
    OSF_TRY(osf_arena_keep(arena, item.language, &kept->language));
    return osf_array_add(&draft->items, arena, kept);
}

static void add(osf_draft *draft, osf_draft_item item)
{
    if (!draft)
        return;
    if (item.kind != OSF_DRAFT_ACTIVITY && draft->items.count == 0)
        osf_draft_fault(draft, "\"%s\" comes before the first activity", item.name);
    else
        draft->lacks_memory |= keep_item(draft, item) != OSF_OK;
}

void osf_draft_activity(osf_draft *draft, const char *name, const char *type)
{
    if (is_name(draft, "the name of an activity", name) && is_name(draft, "the type of an activity", type))
        add(draft, (osf_draft_item){.kind = OSF_DRAFT_ACTIVITY, .name = name, .value = type});
}

void osf_draft_transition(osf_draft *draft, const char *to, const char *name)
{
    if (is_name(draft, "the target of a transition", to) && (!name || is_name(draft, "the name of a transition", name)))
        add(draft, (osf_draft_item){.kind = OSF_DRAFT_TRANSITION, .name = name ? name : to, .value = to});
}

static void add_property(osf_draft *draft, const char *key, const char *language, const char *value)
{
    if (!is_name(draft, "the key of a property", key))
        return;
    if (!value || !osf_text_is_utf8(value, strlen(value)))
        osf_draft_fault(draft, "the property \"%s\" %s", key, value ? "is not UTF-8" : "has no value");
    else
        add(draft, (osf_draft_item){.kind = OSF_DRAFT_PROPERTY, .name = key, .value = value, .language = language});
}

void osf_draft_property(osf_draft *draft, const char *key, const char *value)
{
    add_property(draft, key, NULL, value);
}

void osf_draft_script(osf_draft *draft, const char *key, const char *language, const char *source)
{
    if (is_name(draft, "the language of a script", language))
        add_property(draft, key, language, source);
}

static void write_item(osf_buffer *xml, const osf_draft_item *item)
{
    static const char *const forms[][3] = {
        {"  <activity", "type", ">\n"}, {"    <transition", "to", "/>\n"}, {"    <property", "value", "/>\n"}};

    osf_buffer_text(xml, forms[item->kind][0]);
    osf_xml_write_attribute(xml, "name", item->name);
    osf_xml_write_attribute(xml, "language", item->language);
    osf_xml_write_attribute(xml, forms[item->kind][1], item->value);
    osf_buffer_text(xml, forms[item->kind][2]);
}

static void write_draft(osf_buffer *xml, const osf_draft *draft)
{
    const char *closing = "";

    osf_buffer_text(xml, "<pvm>\n");
    OSF_EACH (const osf_draft_item, item, draft->items) {
        osf_buffer_text(xml, item->kind == OSF_DRAFT_ACTIVITY ? closing : "");
        write_item(xml, item);
        closing = "  </activity>\n";
    }
    osf_buffer_text(xml, closing);
    osf_buffer_text(xml, "</pvm>\n");
}

osf_status osf_configuration_define_draft(osf_configuration *configuration, const char *name, const osf_draft *draft,
                                          osf_error **err)
{
    osf_error_begin(err);
    if (!draft || draft->lacks_memory)
        return osf_error_end(err, OSF_ENOMEM);
    OSF_TRY(osf_error_end(err, osf_report_verdict(draft->report, OSF_EDEFINITION, err)));

    osf_arena scratch = {0};
    osf_buffer xml = {.arena = &scratch};
    write_draft(&xml, draft);
    osf_status status = osf_buffer_finish(&xml) ? osf_configuration_define(configuration, name, xml.data, xml.size, err)
                                                : osf_error_end(err, OSF_ENOMEM);
    osf_arena_release(&scratch);
    return status;
}

static void read_activity(osf_draft *draft, const osf_xml *activity)
{
    osf_draft_line(draft, activity->line);
    osf_draft_activity(draft, osf_xml_attribute_value(activity, "name"), osf_xml_attribute_value(activity, "type"));
    for (const osf_xml *child = activity->children; child; child = child->next) {
        const char *name = osf_xml_attribute_value(child, "name");
        osf_draft_line(draft, child->line);
        if (strcmp(child->name, "transition") == 0)
            osf_draft_transition(draft, osf_xml_attribute_value(child, "to"), name);
        else
            add_property(draft, name, osf_xml_attribute_value(child, "language"),
                         osf_xml_attribute_value(child, "value"));
    }
}

osf_status osf_pvm_read(osf_reading *reading, const osf_xml *root)
{
    static const osf_xml_rule rules[] = {{"pvm", "", "activity*"},
                                         {"activity", "name! type!", "transition* property*"},
                                         {"transition", "name to!", ""},
                                         {"property", "name! language value!", ""},
                                         {NULL, NULL, NULL}};
    osf_draft draft = {.report = reading->report};

    OSF_TRY(osf_xml_check(reading->report, root, rules));
    if (reading->report->fault_count > 0)
        return OSF_OK;
    OSF_XML_EACH (activity, root, "activity")
        read_activity(&draft, activity);
    return osf_draft_link(&draft, reading);
}
