#include "factory/osworkflow/reader.h"
#include "lib/basics/text.h"

#include <limits.h>

osf_status osw_read_text(osw_reader *reader, const osf_xml *element, const char *name, const char **text)
{
    const char *written = osf_xml_attribute_value(element, name);

    *text = written ? osf_text_trimmed(reader->arena, written) : NULL;
    return written && !*text ? OSF_ENOMEM : OSF_OK;
}

osf_status osw_read_name(osw_reader *reader, const osf_xml *element, const char *name, const char **text)
{
    OSF_TRY(osw_read_text(reader, element, name, text));
    if (!*text || strlen(*text) <= OSF_NAME_MAX)
        return OSF_OK;
    return osf_report_fault(reader->report, element->line, "the %s of <%s> is longer than %d bytes", name,
                            element->name, OSF_NAME_MAX);
}

osf_status osw_read_number(osw_reader *reader, const osf_xml *element, const char *name, int *number)
{
    const char *text = osf_xml_attribute_value(element, name);
    bool is_id = strcmp(name, "id") == 0;
    int64_t parsed;

    if (!text || (!is_id && osf_text_trim(text).size == 0))
        return OSF_OK;
    if (!osf_text_to_int(text, &parsed) || parsed < INT_MIN || parsed > INT_MAX)
        return osf_report_fault(reader->report, element->line, "the %s of <%s> must be a whole number, not \"%s\"",
                                name, element->name, text);
    if (is_id && parsed == OSF_NO_ID)
        return osf_report_fault(reader->report, element->line, "the id -1 is reserved");
    *number = (int)parsed;
    return OSF_OK;
}

osf_status osw_read_flag(osw_reader *reader, const osf_xml *element, const char *name, bool *flag)
{
    const char *text = osf_xml_attribute_value(element, name);

    if (!text || osf_text_trim(text).size == 0)
        return OSF_OK;
    if (osf_text_is_word(text, "true") || osf_text_is_word(text, "yes"))
        *flag = true;
    else if (osf_text_is_word(text, "false") || osf_text_is_word(text, "no"))
        *flag = false;
    else
        return osf_report_fault(reader->report, element->line, "%s must be \"true\" or \"false\", not \"%s\"", name,
                                text);
    return OSF_OK;
}

osf_status osw_read_meta(osw_reader *reader, const osf_xml *element, const osf_map **meta)
{
    osf_map *map = osf_map_new(reader->arena);

    if (!map)
        return OSF_ENOMEM;
    OSF_XML_EACH (item, element, "meta") {
        const char *name;
        OSF_TRY(osw_read_text(reader, item, "name", &name));

        osf_status status = name ? osf_map_set(map, name, osf_text(item->text)) : OSF_OK;
        OSF_TRY(status == OSF_ELIMIT ? osf_report_fault(reader->report, item->line, "<meta> is too long") : status);
    }
    *meta = map;
    return OSF_OK;
}
