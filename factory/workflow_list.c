#include "factory/workflow_list.h"

#include "lib/basics/text.h"
#include "lib/basics/xml.h"

static const osf_xml_rule rules[] = {
    {"workflows", "basedir", "workflow*"},
    {"workflow", "name! type location!", ""},
    {NULL, NULL, NULL},
};

typedef struct list_reader {
    const osf_download *from;
    osf_workflow_list *list;
    const char *base_directory; /* for the entries of type "file" */
} list_reader;

static osf_status resolve(const list_reader *reader, const osf_xml *element, const char *what, const char *base,
                          const char *text, const char **location, osf_error **err)
{
    const char *flaw;

    OSF_TRY(osf_location_resolve(reader->from->arena, base, text, location, &flaw));
    return flaw ? osf_fail_at(err, OSF_ECONFIG, reader->from->shown, element->line, "the %s %s", what, flaw) : OSF_OK;
}

static osf_status locate(const list_reader *reader, const osf_xml *element, const char **location, osf_error **err)
{
    const char *given_type = osf_xml_attribute_value(element, "type");
    const char *type = osf_text_trimmed(reader->from->arena, given_type ? given_type : "");
    const char *text = osf_text_trim(osf_xml_attribute_value(element, "location")).data;
    const char *base = reader->from->location;

    if (!type)
        return OSF_ENOMEM;
    if (osf_text_equal_any_case(type, "file"))
        base = reader->base_directory;
    else if (osf_text_equal_any_case(type, "resource"))
        text += strspn(text, "/"); /* the root of Java's class path, which is this list's directory */
    else if (*type && !osf_text_equal_any_case(type, "URL"))
        return osf_fail_at(err, OSF_ECONFIG, reader->from->shown, element->line,
                           "there is no type \"%s\"; the choices are: resource, file, URL", type);
    return resolve(reader, element, "location", base, text, location, err);
}

static osf_status read_listing(const list_reader *reader, const osf_xml *element, osf_error **err)
{
    osf_workflow_list *list = reader->list;
    const char *name = osf_text_trimmed(&list->arena, osf_xml_attribute_value(element, "name"));
    osf_listing *listing = OSF_NEW(&list->arena, osf_listing);
    const char *location = NULL;
    osf_status unused;

    if (!name || !listing)
        return OSF_ENOMEM;
    if (osf_name_flaw(name, &unused))
        return osf_fail_at(err, OSF_ECONFIG, reader->from->shown, element->line, "the name of the workflow %s",
                           osf_name_flaw(name, &unused));
    OSF_TRY(locate(reader, element, &location, err));
    OSF_TRY(osf_arena_keep(&list->arena, location, &listing->location));
    listing->line = element->line;

    const osf_listing *earlier = osf_map_pointer(&list->listings, name);
    if (earlier && !osf_text_equal(earlier->location, listing->location))
        return osf_fail_at(err, OSF_ECONFIG, reader->from->shown, element->line,
                           "the workflow \"%s\" is already listed on line %d, with another location", name,
                           earlier->line);
    return osf_map_put_pointer(&list->listings, name, listing);
}

static osf_status read_list(list_reader *reader, osf_error **err)
{
    const osf_download *from = reader->from;
    osf_workflow_list *list = reader->list;
    osf_xml *root;

    OSF_TRY(osf_xml_read_settings(from->arena, from->shown, from->bytes, rules, &root, err));

    const char *given = osf_xml_attribute_value(root, "basedir");
    osf_span basedir = osf_text_trim(given ? given : "");
    if (basedir.size > 0) {
        const char *directory = osf_arena_format(from->arena, "%.*s/", (int)basedir.size, basedir.data);
        OSF_TRY(directory ? resolve(reader, root, "basedir", from->location, directory, &reader->base_directory, err)
                          : OSF_ENOMEM);
    }
    OSF_XML_EACH (element, root, "workflow")
        OSF_TRY(read_listing(reader, element, err));
    list->bytes = (osf_span){osf_arena_copy(&list->arena, from->bytes.data, from->bytes.size), from->bytes.size};
    return list->bytes.data ? OSF_OK : OSF_ENOMEM;
}

osf_status osf_workflow_list_parse(const osf_download *from, osf_workflow_list **list, osf_error **err)
{
    list_reader reader = {from, osf_heap_new(sizeof **list), from->location};

    if (!reader.list)
        return OSF_ENOMEM;
    reader.list->listings.arena = &reader.list->arena;

    osf_status status = read_list(&reader, err);
    if (status == OSF_OK)
        *list = reader.list;
    else
        osf_workflow_list_free(reader.list);
    return status;
}

void osf_workflow_list_free(osf_workflow_list *list)
{
    if (list)
        osf_arena_release(&list->arena);
    osf_heap_free(list);
}
