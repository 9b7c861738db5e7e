#include "lib/configuration/classes.h"

#include "lib/basics/error.h"
#include "lib/basics/properties.h"
#include "lib/basics/text.h"
#include "lib/configuration/builtins.h"
#include "lib/definitions/catalog.h"

#include <osflow/sys/plugin.h>

/* The classes that can be a store, or those that can be a factory. */
typedef struct family {
    const char *noun;
    const osf_named_class *builtin;
    const osf_array *added;
} family;

static family stores_of(const osf_configuration *configuration)
{
    return (family){"store", osf_builtin_stores, &configuration->store_classes};
}

static family factories_of(const osf_configuration *configuration)
{
    return (family){"factory", osf_builtin_factories, &configuration->factory_classes};
}

/* The application's come first, so that one can stand in for a built-in. NULL past the last. */
static const osf_named_class *member(family classes, size_t index)
{
    if (index < classes.added->count)
        return classes.added->items[classes.added->count - 1 - index];
    index -= classes.added->count;
    return classes.builtin[index].name ? &classes.builtin[index] : NULL;
}

static osf_status unknown_class(family classes, osf_arena *scratch, const char *name, const osf_properties *properties,
                                osf_error **err)
{
    osf_array offered = {0};
    const char *meant = NULL;

    for (size_t i = 0; member(classes, i); i++) {
        const osf_named_class *known = member(classes, i);
        if (!meant)
            meant = osf_text_closest(name, (const char *const[]){known->name, NULL});
        if (!known->is_original_name)
            OSF_TRY(osf_array_add(&offered, scratch, known->name));
    }
    OSF_TRY(osf_array_add(&offered, scratch, NULL));

    const char *choices = osf_text_join(scratch, (const char *const *)offered.items);
    if (!choices)
        return OSF_ENOMEM;
    if (meant)
        return osf_properties_fail(properties, NULL, err,
                                   "there is no %s class \"%s\"; did you mean \"%s\"? The choices are: %s",
                                   classes.noun, name, meant, choices);
    return osf_properties_fail(properties, NULL, err,
                               "there is no %s class \"%s\"; write one of: %s. A class of the application's own must "
                               "be registered under its name, in code or by a <plugin path=\"...\"/>",
                               classes.noun, name, choices);
}

/* Also gives the words for it in messages, such as "the sqlite store". */
static osf_status find_class(family classes, osf_arena *scratch, const char *name, const osf_properties *properties,
                             const void **type, const char **title, osf_error **err)
{
    size_t index = 0;

    name = osf_text_trimmed(scratch, name);
    if (!name)
        return OSF_ENOMEM;
    while (member(classes, index) && !osf_text_equal_any_case(member(classes, index)->name, name))
        index++;
    if (!member(classes, index))
        return unknown_class(classes, scratch, name, properties, err) == OSF_ENOMEM ? OSF_ENOMEM : OSF_ECONFIG;
    *type = member(classes, index)->type;
    for (index = 0; member(classes, index)->type != *type;)
        index++;
    *title = osf_arena_format(scratch, "the %s %s", member(classes, index)->name, classes.noun);
    return *title ? OSF_OK : OSF_ENOMEM;
}

static bool names_a_jdbc_table(const char *key)
{
    static const char *const starts[] = {"entry.", "step.", "history.", "current.", "historyPrev.", "currentPrev."};

    for (size_t i = 0; i < OSF_COUNT(starts); i++)
        if (strncmp(key, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

/* The properties of OSWorkflow's JDBC stores have no meaning here; say what takes their place. */
static osf_status refuse_jdbc(const osf_store_class *type, const char *title, osf_arena *scratch,
                              const osf_properties *properties, osf_error **err)
{
    static const char tables[] = "the entry.*, step.* and *.table properties, since osflow makes its own tables";
    const char *key = osf_properties_stranger(properties, type->keys);

    if (key && names_a_jdbc_table(key) && !osf_properties_text(properties, "datasource", NULL))
        return osf_properties_fail(properties, key, err, "%s has no property \"%s\"; remove %s", title, key, tables);
    if (!key || !type->keys || !(names_a_jdbc_table(key) || osf_text_equal(key, "datasource")))
        return OSF_OK;

    const char *keys = osf_text_join(scratch, type->keys);
    if (!keys)
        return OSF_ENOMEM;
    return osf_properties_fail(properties, "datasource", err,
                               "a JNDI \"datasource\" exists only in Java. In its place, describe the database with "
                               "the properties of %s (%s), or write class=\"sqlite\". Also remove %s",
                               title, keys, tables);
}

osf_status osf_open_store(osf_configuration *configuration, osf_arena *scratch, const char *class_name,
                          const osf_properties *properties, osf_error **err)
{
    const void *found;
    const char *title;
    osf_store *store;

    OSF_TRY(find_class(stores_of(configuration), scratch, class_name, properties, &found, &title, err));

    const osf_store_class *type = found;
    OSF_TRY(refuse_jdbc(type, title, scratch, properties, err));
    OSF_TRY(osf_properties_check(properties, type->keys, title, err));
    OSF_TRY(type->open(properties, &store, err));

    osf_store *replaced = configuration->engine.store;
    if (replaced)
        replaced->type->close(replaced);
    configuration->engine.store = store;
    osf_catalog_forget_versions(configuration->engine.catalog);
    return OSF_OK;
}

osf_status osf_open_factory(osf_configuration *configuration, osf_arena *scratch, const char *class_name,
                            const osf_properties *properties, osf_error **err)
{
    const void *found;
    const char *title;
    osf_factory *factory;

    OSF_TRY(find_class(factories_of(configuration), scratch, class_name, properties, &found, &title, err));

    const osf_factory_class *type = found;
    OSF_TRY(osf_properties_check(properties, type->keys, title, err));
    OSF_TRY(type->open(properties, &factory, err));
    return osf_catalog_add_factory(configuration->engine.catalog, factory);
}

static osf_status open_from_code(osf_open_fn open, osf_configuration *configuration, const char *class_name,
                                 const char *const *list, osf_error **err)
{
    osf_arena scratch = {0};
    osf_properties *properties;

    osf_error_begin(err);
    if (!configuration || !class_name)
        return osf_fail(err, OSF_EARGUMENT, "the configuration or the class name is NULL");

    osf_status status = osf_properties_from_list(&scratch, list, &properties, err);
    if (status == OSF_OK)
        status = open(configuration, &scratch, class_name, properties, err);
    osf_arena_release(&scratch);
    return osf_error_end(err, status);
}

osf_status osf_configuration_set_store(osf_configuration *configuration, const char *class_name,
                                       const char *const *properties, osf_error **err)
{
    return open_from_code(osf_open_store, configuration, class_name, properties, err);
}

osf_status osf_configuration_add_factory(osf_configuration *configuration, const char *class_name,
                                         const char *const *properties, osf_error **err)
{
    return open_from_code(osf_open_factory, configuration, class_name, properties, err);
}

static osf_status add_class(osf_arena *arena, osf_array *classes, const char *name, const void *type)
{
    osf_named_class *added = OSF_NEW(arena, osf_named_class);

    if (!added)
        return OSF_ENOMEM;
    added->type = type;
    OSF_TRY(osf_arena_keep(arena, name, &added->name));
    return osf_array_add(classes, arena, added);
}

osf_status osf_configuration_add_store_class(osf_configuration *configuration, const char *name,
                                             const osf_store_class *type, osf_error **err)
{
    osf_error_begin(err);
    if (!configuration || !name || !type || type->version != OSF_STORE_VERSION || !type->open || !type->close)
        return osf_fail(err, OSF_EARGUMENT, "a store class needs a name, the version %d and its functions",
                        OSF_STORE_VERSION);
    return osf_error_end(err, add_class(&configuration->arena, &configuration->store_classes, name, type));
}

osf_status osf_configuration_add_factory_class(osf_configuration *configuration, const char *name,
                                               const osf_factory_class *type, osf_error **err)
{
    osf_error_begin(err);
    if (!configuration || !name || !type || type->version != OSF_FACTORY_VERSION || !type->open || !type->close ||
        !type->names || !type->fetch)
        return osf_fail(err, OSF_EARGUMENT, "a factory class needs a name, the version %d and its functions",
                        OSF_FACTORY_VERSION);
    return osf_error_end(err, add_class(&configuration->arena, &configuration->factory_classes, name, type));
}
