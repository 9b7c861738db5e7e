/*
 * A plug-in with a condition, a variable resolver and a factory.
 *
 *     cc -shared -fPIC -o plugin.so plugin.c $(pkg-config --cflags --libs osflow)
 */
#include <osflow/sys/plugin.h>

typedef struct policy {
    int allowance; /* the most days of one request */
    char approver[OSF_NAME_MAX + 1];
} policy;

/* The condition: class.name="example.WithinAllowance". */
static osf_status within_allowance(osf_context *context, const osf_map *args, void *data, bool *passed)
{
    const policy *rules = data;

    *passed = osf_value_int(osf_context_input(context, "days"), INT64_MAX) <= rules->allowance;
    return OSF_OK;
}

/* The resolver knows ${approver}, and leaves every other name to the library. */
static osf_status resolve(osf_context *context, const char *name, void *data, osf_value *value)
{
    const policy *rules = data;

    if (strcmp(name, "approver") == 0)
        *value = osf_text(rules->approver);
    return OSF_OK;
}

/* The factory serves one definition that is compiled in. */
static const char day_off[] =
    "<workflow>"
    "  <initial-actions>"
    "    <action id='1' name='ask'>"
    "      <restrict-to><conditions>"
    "        <condition type='class'><arg name='class.name'>example.WithinAllowance</arg></condition>"
    "      </conditions></restrict-to>"
    "      <results><unconditional-result old-status='Done' status='Asked' step='1' owner='${approver}'/></results>"
    "    </action>"
    "  </initial-actions>"
    "  <steps><step id='1' name='Approval'><actions>"
    "    <action id='2' name='approve' finish='true'>"
    "      <results><unconditional-result old-status='Approved' status='Done' step='-1'/></results>"
    "    </action>"
    "  </actions></step></steps>"
    "</workflow>";

static const osf_factory_class embedded_class;

static osf_status open_embedded(const osf_properties *properties, osf_factory **factory, osf_error **err)
{
    *factory = osf_heap_new(sizeof **factory);
    if (!*factory)
        return OSF_ENOMEM;
    (*factory)->type = &embedded_class;
    return OSF_OK;
}

static void close_embedded(osf_factory *factory)
{
    osf_heap_free(factory);
}

static osf_status embedded_names(osf_factory *factory, osf_store *store, osf_arena *arena, osf_array *names,
                                 osf_error **err)
{
    return osf_array_add(names, arena, "day-off");
}

static osf_status fetch_embedded(osf_factory *factory, osf_fetch *fetch, osf_error **err)
{
    if (strcmp(fetch->source.name, "day-off") != 0)
        return OSF_ENOTFOUND;
    fetch->source.file = "plugin.c";
    fetch->source.bytes = (osf_span){day_off, sizeof day_off - 1};
    return OSF_OK;
}

static const osf_factory_class embedded_class = {
    .version = OSF_FACTORY_VERSION,
    .open = open_embedded,
    .close = close_embedded,
    .names = embedded_names,
    .fetch = fetch_embedded,
};

static osf_status load(osf_configuration *configuration, const osf_properties *properties, void **state,
                       osf_error **err)
{
    const char *approver = osf_properties_text(properties, "approver", "manager");
    policy *rules = osf_heap_new(sizeof *rules);

    if (!rules)
        return OSF_ENOMEM;
    *state = rules;
    rules->allowance = 5;
    OSF_TRY(osf_properties_int(properties, "allowance", 0, 365, &rules->allowance, err));
    if (strlen(approver) >= sizeof rules->approver)
        return osf_properties_fail(properties, "approver", err, "the approver's name is too long");
    memcpy(rules->approver, approver, strlen(approver) + 1);

    osf_configuration_set_resolver(configuration, resolve, rules);
    OSF_TRY(osf_configuration_add_condition(configuration, "example.WithinAllowance", within_allowance, rules,
                                            OSF_REPEATABLE, err));
    return osf_configuration_add_factory_class(configuration, "embedded", &embedded_class, err);
}

static const char *const keys[] = {"allowance", "approver", NULL};

const osf_plugin osflow_plugin = {OSF_PLUGIN_VERSION, keys, load, osf_heap_free};
