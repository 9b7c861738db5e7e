#include "lib/kernel/configuration.h"

#include "lib/approvals/hooks.h"
#include "lib/basics/error.h"
#include "lib/basics/text.h"
#include "lib/configuration/builtins.h"
#include "lib/configuration/plugins.h"
#include "lib/configuration/source.h"
#include "lib/definitions/catalog.h"

#include <osflow/sys/plugin.h>
#include <pthread.h>

static pthread_mutex_t singleton_lock = PTHREAD_MUTEX_INITIALIZER; /* held to set it, never to read it */
static _Atomic(osf_configuration *) singleton;

static osf_status missing(osf_error **err, const char *what)
{
    osf_fail(err, OSF_EARGUMENT, "%s is NULL", what);
    return OSF_EARGUMENT;
}

static osf_status set_up(osf_configuration *configuration, osf_error **err)
{
    osf_engine *engine = &configuration->engine;

    OSF_TRY(osf_engine_init(engine));
    OSF_TRY(osf_builtin_handlers_add(engine->registry));
    engine->hooks = &osf_approval_kernel_hooks;
    engine->command_hooks = &osf_approval_command_hooks;
    engine->catalog = osf_catalog_new(&engine->store, engine->registry, osf_source_parse);
    return engine->catalog ? osf_configuration_set_store(configuration, "memory", NULL, err) : OSF_ENOMEM;
}

static osf_status keep_if_ok(osf_configuration **configuration, osf_status status, osf_error **err)
{
    if (status != OSF_OK) {
        osf_configuration_free(*configuration);
        *configuration = NULL;
    }
    return osf_error_end(err, status);
}

osf_status osf_configuration_new(osf_configuration **configuration, osf_error **err)
{
    osf_error_begin(err);
    if (!configuration)
        return missing(err, "the place for the configuration");
    *configuration = osf_heap_new(sizeof **configuration);
    return keep_if_ok(configuration, *configuration ? set_up(*configuration, err) : OSF_ENOMEM, err);
}

static osf_status load(const char *path, osf_configuration **configuration, osf_error **err)
{
    OSF_TRY(osf_configuration_new(configuration, err));
    return keep_if_ok(configuration, osf_configuration_read(*configuration, path, err), err);
}

osf_status osf_configuration_load(const char *path, osf_configuration **configuration, osf_error **err)
{
    return path ? load(path, configuration, err) : missing(err, "the path of the configuration");
}

void osf_configuration_free(osf_configuration *configuration)
{
    if (!configuration || configuration == singleton)
        return;

    osf_store *store = configuration->engine.store;
    osf_catalog_free(configuration->engine.catalog);
    osf_engine_release(&configuration->engine);
    if (store)
        store->type->close(store);
    osf_plugins_unload(configuration);
    osf_arena_release(&configuration->arena);
    osf_heap_free(configuration);
}

osf_status osf_configuration_default(osf_configuration **configuration, osf_error **err)
{
    static _Thread_local bool loading;
    osf_status status = OSF_OK;

    osf_error_begin(err);
    if (!configuration)
        return missing(err, "the place for the configuration");
    *configuration = singleton;
    if (*configuration)
        return OSF_OK;
    if (loading)
        return osf_fail(err, OSF_ESTATE, "the singleton configuration cannot be used while it is being loaded");

    pthread_mutex_lock(&singleton_lock);
    loading = true;
    *configuration = singleton;
    if (!*configuration)
        status = load(NULL, configuration, err);
    singleton = *configuration;
    loading = false;
    pthread_mutex_unlock(&singleton_lock);
    return status;
}

osf_status osf_configuration_set_default(osf_configuration *configuration, osf_error **err)
{
    osf_error_begin(err);
    if (!configuration)
        return missing(err, "the configuration");

    pthread_mutex_lock(&singleton_lock);
    if (!singleton)
        singleton = configuration;
    pthread_mutex_unlock(&singleton_lock);
    return singleton == configuration ? OSF_OK
                                      : osf_fail(err, OSF_ESTATE, "there already is a singleton configuration");
}

static osf_status check_name(const osf_configuration *configuration, const char *noun, const char *name,
                             osf_error **err)
{
    osf_status status;
    const char *flaw = osf_name_flaw(name, &status);

    osf_error_begin(err);
    if (!configuration)
        return missing(err, "the configuration");
    return flaw ? osf_fail(err, status, "the name of the %s %s", noun, flaw) : OSF_OK;
}

osf_status osf_configuration_define(osf_configuration *configuration, const char *name, const void *source, size_t size,
                                    osf_error **err)
{
    OSF_TRY(check_name(configuration, "workflow", name, err));
    if (!source)
        return missing(err, "the source of the definition");
    return osf_error_end(err, osf_catalog_define(configuration->engine.catalog, name, (osf_span){source, size}, err));
}

osf_status osf_configuration_reload(osf_configuration *configuration, osf_error **err)
{
    osf_error_begin(err);
    if (!configuration)
        return missing(err, "the configuration");
    return osf_error_end(err, osf_catalog_reload(configuration->engine.catalog, err));
}

osf_status osf_configuration_verify(osf_configuration *configuration, const char *name, osf_error **err)
{
    OSF_TRY(check_name(configuration, "workflow", name, err));
    return osf_error_end(err, osf_catalog_verify(configuration->engine.catalog, name, err));
}

bool osf_configuration_is_durable(const osf_configuration *configuration)
{
    return configuration && !(configuration->engine.store->type->flags & OSF_STORE_VOLATILE);
}

void osf_configuration_set_clock(osf_configuration *configuration, osf_clock_fn now, void *data)
{
    configuration->engine.clock = now;
    configuration->engine.clock_data = data;
}

void osf_configuration_set_resolver(osf_configuration *configuration, osf_resolver_fn resolver, void *data)
{
    configuration->engine.resolver = resolver;
    configuration->engine.resolver_data = data;
}

static osf_status add_handler(osf_configuration *configuration, osf_handler_kind kind, const char *name,
                              osf_handler handler, osf_error **err)
{
    OSF_TRY(check_name(configuration, osf_handler_kind_name(kind), name, err));
    if (!handler.call.function)
        return missing(err, "the handler's callback");
    if (handler.flags & ~OSF_REPEATABLE)
        return osf_fail(err, OSF_EARGUMENT, "a handler's flags must be 0 or OSF_REPEATABLE");
    return osf_error_end(err, osf_registry_add(configuration->engine.registry, kind, name, handler));
}

osf_status osf_configuration_add_condition(osf_configuration *configuration, const char *name,
                                           osf_condition_fn condition, void *data, unsigned flags, osf_error **err)
{
    return add_handler(configuration, OSF_CONDITION, name,
                       (osf_handler){.call.condition = condition, .data = data, .flags = flags}, err);
}

osf_status osf_configuration_add_function(osf_configuration *configuration, const char *name, osf_function_fn function,
                                          void *data, unsigned flags, osf_error **err)
{
    return add_handler(configuration, OSF_FUNCTION, name,
                       (osf_handler){.call.function = function, .data = data, .flags = flags}, err);
}

osf_status osf_configuration_add_validator(osf_configuration *configuration, const char *name,
                                           osf_function_fn validator, void *data, unsigned flags, osf_error **err)
{
    return add_handler(configuration, OSF_VALIDATOR, name,
                       (osf_handler){.call.function = validator, .data = data, .flags = flags}, err);
}

osf_status osf_configuration_add_register(osf_configuration *configuration, const char *name, osf_register_fn provider,
                                          void *data, unsigned flags, osf_error **err)
{
    return add_handler(configuration, OSF_REGISTER, name,
                       (osf_handler){.call.provider = provider, .data = data, .flags = flags}, err);
}
