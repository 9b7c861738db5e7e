#include "persistence/import/names.h"

#include "lib/basics/file.h"
#include "lib/basics/text.h"
#include "lib/basics/xml.h"

static const char *const usual[][2] = {
    {"entry.table", "OS_WFENTRY"},
    {"entry.id", "ID"},
    {"entry.name", "NAME"},
    {"entry.state", "STATE"},
    {"history.table", "OS_HISTORYSTEP"},
    {"current.table", "OS_CURRENTSTEP"},
    {"historyPrev.table", "OS_HISTORYSTEP_PREV"},
    {"currentPrev.table", "OS_CURRENTSTEP_PREV"},
    {"step.id", "ID"},
    {"step.entryId", "ENTRY_ID"},
    {"step.stepId", "STEP_ID"},
    {"step.actionId", "ACTION_ID"},
    {"step.owner", "OWNER"},
    {"step.caller", "CALLER"},
    {"step.startDate", "START_DATE"},
    {"step.finishDate", "FINISH_DATE"},
    {"step.dueDate", "DUE_DATE"},
    {"step.status", "STATUS"},
    {"step.previousId", "PREVIOUS_ID"},
    {"table.name", "OS_PROPERTYENTRY"},
    {"col.globalKey", "GLOBAL_KEY"},
    {"col.itemKey", "ITEM_KEY"},
    {"col.itemType", "ITEM_TYPE"},
    {"col.string", "STRING_VALUE"},
    {"col.date", "DATE_VALUE"},
    {"col.data", "DATA_VALUE"},
    {"col.float", "FLOAT_VALUE"},
    {"col.number", "NUMBER_VALUE"},
};

/* OSWorkflow pasted a name into its SQL, so it may be quoted already, or lead with a database. */
static osf_status set_name(osf_arena *arena, osf_map *names, const char *key, const char *name)
{
    osf_buffer quoted = {.arena = arena};
    osf_span trimmed = osf_text_trim(name);

    osf_buffer_text(&quoted, "`");
    for (const char *at = trimmed.data; at < trimmed.data + trimmed.size; at++) {
        if (*at == '.')
            osf_buffer_text(&quoted, "`.`");
        else if (*at != '`')
            osf_buffer_append(&quoted, at, 1);
    }
    osf_buffer_text(&quoted, "`");
    return osf_buffer_finish(&quoted) ? osf_map_set(names, key, osf_text(quoted.data)) : OSF_ENOMEM;
}

/* Take the settings among the children of `element`. Others, such as the datasource, are of no use here. */
static osf_status read_settings(osf_arena *arena, const osf_xml *element, const char *child, const char *key_attribute,
                                osf_map *names)
{
    OSF_XML_EACH (setting, element, child) {
        const char *key = osf_xml_attribute_value(setting, key_attribute);
        const char *value = osf_xml_attribute_value(setting, "value");
        if (key && value && osf_map_has(names, key))
            OSF_TRY(set_name(arena, names, key, value));
    }
    return OSF_OK;
}

static osf_status parse(osf_arena *arena, const char *path, const char *root_name, osf_xml **root, osf_error **err)
{
    osf_report report = {.arena = arena};
    osf_span bytes;

    OSF_TRY(osf_file_read(arena, path, OSF_ECONFIG, &bytes, err));
    OSF_TRY(osf_xml_parse(&report, bytes, root));
    if (*root && strcmp((*root)->name, root_name) == 0)
        return OSF_OK;
    return osf_fail_at(err, OSF_ECONFIG, path, 0, "this is not well-formed XML with the root <%s>", root_name);
}

static osf_status read_property_sets(osf_arena *arena, const char *path, osf_map *names, osf_error **err)
{
    osf_xml *root;

    OSF_TRY(parse(arena, path, "propertysets", &root, err));
    OSF_XML_EACH (set, root, "propertyset") {
        const char *name = osf_xml_attribute_value(set, "name");
        if (name && strcmp(name, "jdbc") == 0)
            return read_settings(arena, set, "arg", "name", names);
    }
    return osf_fail_at(err, OSF_ECONFIG, path, 0, "there is no <propertyset name=\"jdbc\">, the one kind that is read");
}

osf_status osf_import_names(osf_arena *arena, const osf_import_source *source, osf_map **names, osf_error **err)
{
    osf_xml *root;

    *names = osf_map_new(arena);
    for (size_t i = 0; i < OSF_COUNT(usual); i++)
        OSF_TRY(set_name(arena, *names, usual[i][0], usual[i][1]));
    if (source->osworkflow_xml) {
        OSF_TRY(parse(arena, source->osworkflow_xml, "osworkflow", &root, err));
        OSF_TRY(read_settings(arena, osf_xml_child(root, "persistence"), "property", "key", *names));
    }
    return source->propertyset_xml ? read_property_sets(arena, source->propertyset_xml, *names, err) : OSF_OK;
}
