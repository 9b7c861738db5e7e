/* Finding and reading osworkflow.xml. */
#include "lib/basics/error.h"
#include "lib/basics/file.h"
#include "lib/basics/properties.h"
#include "lib/basics/text.h"
#include "lib/configuration/classes.h"
#include "lib/configuration/objects.h"
#include "lib/configuration/plugins.h"
#include "lib/jobs/job_settings.h"

#include <stdlib.h>
#include <sys/stat.h>

#define FILE_NAME "osworkflow.xml"

static const osf_xml_rule rules[] = {
    {"osworkflow", "", "persistence! factory* resolver plugin* object* " OSF_JOB_ELEMENTS},
    {"persistence", "class!", "property*"},
    {"factory", "class!", "property*"},
    {"resolver", "class!", ""},
    {"object", "name! class!", "property*"},
    {"plugin", "path!", "property*"},
    {"property", "key! value env", ""},
    OSF_JOB_RULES,
    {NULL, NULL, NULL},
};

typedef struct settings {
    osf_configuration *configuration;
    osf_arena *scratch;
    const char *file;
} settings;

/* A link that leads nowhere counts, so that it is reported and not passed over for another configuration. */
static bool exists(const char *path)
{
    struct stat about;

    return lstat(path, &about) == 0;
}

static osf_status find_file(osf_arena *scratch, const char **path, osf_error **err)
{
    static const char system_file[] = OSF_SYSCONFDIR "/" FILE_NAME;
    const char *named = secure_getenv("OSFLOW_CONFIG");

    if (named && *named) {
        OSF_TRY(osf_path_resolve(scratch, NULL, named, path));
        return exists(*path) ? OSF_OK
                             : osf_fail(err, OSF_ECONFIG,
                                        "$OSFLOW_CONFIG names %s, which does not exist; correct it, or run "
                                        "`osflow init` to write a configuration",
                                        *path);
    }
    OSF_TRY(osf_path_resolve(scratch, NULL, FILE_NAME, path));
    if (exists(*path))
        return OSF_OK;
    if (!exists(system_file))
        return osf_fail(err, OSF_ECONFIG,
                        "no configuration: $OSFLOW_CONFIG is not set, and there is neither %s nor %s; run "
                        "`osflow init` to write one",
                        *path, system_file);
    *path = system_file;
    return OSF_OK;
}

/* Whatever fails in a store, a factory or a plug-in is at least placed at its element. */
static osf_status placed(const settings *from, const osf_xml *element, osf_status status, osf_error **err)
{
    status = osf_error_end(err, status);
    if (status != OSF_OK && err)
        osf_error_place(*err, from->file, element->line);
    return status;
}

static osf_status load_plugin(const settings *from, const osf_xml *element, osf_error **err)
{
    const char *directory = osf_path_directory(from->scratch, from->file);
    const char *path = osf_text_trimmed(from->scratch, osf_xml_attribute_value(element, "path"));
    osf_properties *properties;

    if (!directory || !path)
        return OSF_ENOMEM;
    OSF_TRY(osf_path_resolve(from->scratch, directory, path, &path));
    OSF_TRY(osf_properties_from_xml(from->scratch, from->file, element, &properties, err));
    return placed(from, element, osf_plugin_load(from->configuration, path, properties, err), err);
}

static osf_status open_element(const settings *from, osf_open_fn open, const osf_xml *element, osf_error **err)
{
    const char *class_name = osf_xml_attribute_value(element, "class");
    osf_properties *properties;

    OSF_TRY(osf_properties_from_xml(from->scratch, from->file, element, &properties, err));
    return placed(from, element, open(from->configuration, from->scratch, class_name, properties, err), err);
}

/* A resolver is set in code. The element only says that the definitions count on one. */
static osf_status check_resolver(const settings *from, const osf_xml *element, osf_error **err)
{
    if (!element || from->configuration->engine.resolver)
        return OSF_OK;

    const char *name = osf_text_trimmed(from->scratch, osf_xml_attribute_value(element, "class"));
    if (!name)
        return OSF_ENOMEM;
    if (osf_text_equal(name, "com.opensymphony.workflow.util.DefaultVariableResolver"))
        return OSF_OK;
    return osf_fail_at(err, OSF_ECONFIG, from->file, element->line,
                       "no resolver stands in for \"%s\"; set one with osf_configuration_set_resolver(), in code or "
                       "from a <plugin path=\"...\"/>, or remove <resolver>",
                       name);
}

static osf_status apply(const settings *from, const osf_xml *root, osf_error **err)
{
    static const osf_xml_attribute xml_class = {"class", NULL, "xml"};
    const osf_xml usual = {.name = "factory", .line = root->line, .attribute_count = 1, .attributes = &xml_class};
    const osf_xml *factory = osf_xml_child(root, "factory");

    OSF_XML_EACH (plugin, root, "plugin")
        OSF_TRY(load_plugin(from, plugin, err));
    OSF_XML_EACH (object, root, "object")
        OSF_TRY(osf_object_declare(from->configuration, from->scratch, from->file, object, err));
    OSF_TRY(osf_job_settings_read(from->configuration, from->scratch, from->file, root, err));
    OSF_TRY(check_resolver(from, osf_xml_child(root, "resolver"), err));
    OSF_TRY(open_element(from, osf_open_store, osf_xml_child(root, "persistence"), err));
    for (factory = factory ? factory : &usual; factory; factory = osf_xml_next(factory))
        OSF_TRY(open_element(from, osf_open_factory, factory, err));
    return OSF_OK;
}

static osf_status read_file(settings *from, const char *path, osf_error **err)
{
    osf_span bytes;
    osf_xml *root;

    OSF_TRY(path ? osf_path_resolve(from->scratch, NULL, path, &from->file)
                 : find_file(from->scratch, &from->file, err));
    OSF_TRY(osf_file_read(from->scratch, from->file, OSF_ECONFIG, &bytes, err));
    OSF_TRY(osf_xml_read_settings(from->scratch, from->file, bytes, rules, &root, err));
    OSF_TRY(apply(from, root, err));
    osf_log("osflow.configuration", OSF_LOG_INFO, "read %s", from->file);
    return OSF_OK;
}

osf_status osf_configuration_read(osf_configuration *configuration, const char *path, osf_error **err)
{
    osf_arena scratch = {0};

    osf_error_begin(err);
    if (!configuration)
        return osf_fail(err, OSF_EARGUMENT, "the configuration is NULL");

    osf_status status = read_file(&(settings){configuration, &scratch, NULL}, path, err);
    osf_arena_release(&scratch);
    return osf_error_end(err, status);
}
