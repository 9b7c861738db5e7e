/* Registering the application's activity types and languages, and giving a file to the language that claims it. */
#include "lib/configuration/languages.h"

#include "lib/basics/error.h"
#include "lib/basics/text.h"
#include "lib/configuration/builtins.h"
#include "lib/kernel/configuration.h"
#include "lib/pvm/pvm.h"

/* Registered under its keyword. */
typedef struct added_language {
    osf_language_type type;
    void *data;
    char name[];
} added_language;

static osf_status check(const osf_configuration *configuration, const char *name, const void *type, osf_error **err)
{
    osf_status status = OSF_EARGUMENT;
    const char *flaw = configuration && type ? osf_name_flaw(name, &status) : "needs a configuration and a type";

    osf_error_begin(err);
    if (!flaw)
        return OSF_OK;
    osf_fail(err, status, "the name %s", flaw);
    return status == OSF_ELIMIT ? OSF_ELIMIT : OSF_EARGUMENT;
}

osf_status osf_configuration_add_activity_type(osf_configuration *configuration, const char *name,
                                               const osf_activity_type *type, void *data, osf_error **err)
{
    OSF_TRY(check(configuration, name, type, err));

    osf_registry *registry = configuration->engine.registry;
    osf_pvm_type *kept = osf_registry_keep(registry, sizeof *kept);
    if (!kept)
        return osf_error_end(err, OSF_ENOMEM);
    *kept = (osf_pvm_type){*type, data};
    return osf_error_end(err, osf_registry_add(registry, OSF_ACTIVITY_TYPE, name, (osf_handler){.data = kept}));
}

osf_status osf_configuration_add_language(osf_configuration *configuration, const char *name,
                                          const osf_language_type *type, void *data, osf_error **err)
{
    OSF_TRY(check(configuration, name, type, err));
    if (!type->keyword || !*type->keyword || !type->read_xml == !type->read_text)
        return osf_fail(err, OSF_EARGUMENT, "a language needs a keyword, and either read_xml or read_text");
    for (const osf_language *const *builtin = osf_builtin_languages; type->read_xml && *builtin; builtin++)
        if (osf_text_equal((*builtin)->root, type->keyword))
            return osf_fail(err, OSF_EARGUMENT, "<%s> is the root element of %s", type->keyword, (*builtin)->name);

    osf_registry *registry = configuration->engine.registry;
    added_language *kept = osf_registry_keep(registry, sizeof *kept + strlen(name) + 1);
    if (!kept)
        return osf_error_end(err, OSF_ENOMEM);
    kept->type = *type;
    kept->data = data;
    memcpy(kept->name, name, strlen(name) + 1);
    return osf_error_end(err, osf_registry_add(registry, OSF_LANGUAGE, type->keyword, (osf_handler){.data = kept}));
}

static const added_language *find(osf_reading *reading, const char *keyword)
{
    const osf_handler *handler = osf_registry_find(reading->registry, OSF_LANGUAGE, keyword);

    return handler ? handler->data : NULL;
}

/* With `text`, or else `root`. */
static osf_status read_with(osf_reading *reading, const added_language *language, char *text, const osf_xml *root)
{
    osf_draft draft = {.report = reading->report};
    osf_status status = text ? language->type.read_text(&draft, text, language->data)
                             : language->type.read_xml(&draft, root, language->data);

    if (status == OSF_ENOMEM)
        return status;
    if (status != OSF_OK && reading->report->fault_count == 0)
        osf_draft_fault(&draft, "the reader of %s failed (%s)", language->name, osf_status_name(status));
    reading->definition->language = &osf_pvm_language;
    reading->definition->descriptor.language = language->name;
    return osf_draft_link(&draft, reading);
}

osf_status osf_added_language_read_xml(osf_reading *reading, const osf_xml *root, bool *is_read)
{
    const added_language *language = find(reading, root->name);

    *is_read = language && language->type.read_xml;
    return *is_read ? read_with(reading, language, NULL, root) : OSF_OK;
}

static osf_span first_word(osf_span text)
{
    const char *end = text.data + text.size;
    const char *word = text.data;
    size_t size = 0;

    for (bool in_comment = false; word < end && (in_comment || *word == '#' || (unsigned char)*word <= ' '); word++)
        in_comment = *word == '#' || (in_comment && *word != '\n' && *word != '\r');
    while (word + size < end && size < OSF_NAME_MAX && (unsigned char)word[size] > ' ')
        size++;
    return (osf_span){word, size};
}

static char *with_plain_line_ends(osf_arena *arena, osf_span text)
{
    char *copy = osf_arena_take(arena, text.size + 1);
    size_t size = 0;

    if (!copy)
        return NULL;
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '\r')
            copy[size++] = '\n';
        else if (text.data[i] != '\n' || i == 0 || text.data[i - 1] != '\r')
            copy[size++] = text.data[i];
    }
    copy[size] = '\0';
    return copy;
}

osf_status osf_added_language_read_text(osf_reading *reading, osf_span bytes, bool *is_read)
{
    *is_read = false;
    if (bytes.size == 0)
        return OSF_OK;
    if (bytes.size >= 3 && memcmp(bytes.data, "\xEF\xBB\xBF", 3) == 0)
        bytes = (osf_span){bytes.data + 3, bytes.size - 3};

    osf_span word = first_word(bytes);
    const char *keyword = osf_arena_copy(reading->report->arena, word.data, word.size);
    if (!keyword)
        return OSF_ENOMEM;

    const added_language *language = find(reading, keyword);
    if (!language || !language->type.read_text)
        return OSF_OK;
    *is_read = true;
    if (memchr(bytes.data, '\0', bytes.size) || !osf_text_is_utf8(bytes.data, bytes.size))
        return osf_report_fault(reading->report, 0, "the file is not text in UTF-8");

    char *text = with_plain_line_ends(reading->report->arena, bytes);
    return text ? read_with(reading, language, text, NULL) : OSF_ENOMEM;
}

const char *osf_element_name(const osf_element *element)
{
    return element->name;
}

const char *osf_element_attribute(const osf_element *element, const char *name)
{
    return osf_xml_attribute_value(element, name);
}

const char *osf_element_text(const osf_element *element)
{
    return element->text;
}

int osf_element_line(const osf_element *element)
{
    return element->line;
}

const osf_element *osf_element_first_child(const osf_element *element)
{
    return element->children;
}

const osf_element *osf_element_next(const osf_element *element)
{
    return element->next;
}
