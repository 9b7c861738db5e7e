#include "lib/configuration/source.h"

#include "lib/approvals/rule_table.h"
#include "lib/basics/error.h"
#include "lib/basics/text.h"
#include "lib/basics/xml.h"
#include "lib/configuration/builtins.h"
#include "lib/configuration/languages.h"

osf_status osf_source_read(osf_reading *reading, osf_span bytes)
{
    osf_buffer roots = {.arena = reading->report->arena};
    osf_xml *root;
    bool is_read;

    for (const osf_language *const *language = osf_builtin_languages; *language; language++)
        if ((*language)->unpack)
            OSF_TRY((*language)->unpack(reading->report, &bytes));
    if (reading->report->fault_count > 0)
        return OSF_OK;
    OSF_TRY(osf_added_language_read_text(reading, bytes, &is_read));
    if (is_read)
        return OSF_OK;
    OSF_TRY(osf_xml_parse(reading->report, bytes, &root));
    if (!root)
        return OSF_OK;
    for (const osf_language *const *language = osf_builtin_languages; *language; language++) {
        if (osf_text_equal((*language)->root, root->name)) {
            reading->definition->language = *language;
            reading->definition->descriptor.language = (*language)->name;
            OSF_TRY((*language)->read(reading, root));
            return osf_rules_read(reading, root);
        }
        osf_buffer_format(&roots, "%s<%s>", roots.size ? " or " : "", (*language)->root);
    }
    OSF_TRY(osf_added_language_read_xml(reading, root, &is_read));
    if (is_read)
        return OSF_OK;
    if (!osf_buffer_finish(&roots))
        return OSF_ENOMEM;
    return osf_report_fault(reading->report, root->line, "this is not a definition: its root element is <%s>, not %s",
                            root->name, roots.data);
}

osf_status osf_source_parse(osf_registry *registry, const osf_source *source, osf_definition **definition,
                            osf_error **err)
{
    osf_arena scratch = {0};
    osf_report report = {.arena = &scratch, .file = source->file};
    osf_reading reading = {.definition = osf_definition_new(source->name, source->file),
                           .report = &report,
                           .registry = registry,
                           .checking = false};
    osf_status status = reading.definition ? osf_source_read(&reading, source->bytes) : OSF_ENOMEM;

    if (status == OSF_OK)
        status = osf_report_verdict(&report, OSF_EDEFINITION, err);
    osf_arena_release(&scratch);
    if (status != OSF_OK) {
        osf_definition_free(reading.definition);
        return status;
    }
    reading.definition->descriptor.version = source->version;
    *definition = reading.definition;
    return OSF_OK;
}
