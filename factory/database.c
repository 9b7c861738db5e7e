#include "factory/database.h"

#include "lib/basics/arena.h"
#include "lib/basics/text.h"
#include "lib/records/directory.h"

#include <inttypes.h>

/* Half of the 200 ms within which a deployment takes effect. */
enum { INTERVAL_MS = 100 };

const char *osf_deployment_item(osf_arena *arena, int64_t version)
{
    return osf_arena_format(arena, "%010" PRId64, version);
}

osf_status osf_deployment_find(osf_store *store, const char *name, int64_t version, osf_arena *arena,
                               const osf_directory_row **row, osf_error **err)
{
    osf_directory_range range = {.pattern = {.kind = OSF_KIND_DEPLOYMENT, .name = name}};
    osf_array rows = {0};

    if (version != 0 && !(range.pattern.item = osf_deployment_item(arena, version)))
        return OSF_ENOMEM;
    OSF_TRY(osf_directory_list(store, range, arena, &rows, err));
    if (rows.count == 0)
        return OSF_ENOTFOUND;
    *row = rows.items[rows.count - 1];
    return OSF_OK;
}

osf_status osf_deployment_version(const osf_directory_row *row, int64_t *version, osf_error **err)
{
    if (osf_text_to_int(row->item, version) && *version > 0)
        return OSF_OK;
    return osf_fail(err, OSF_ESTORE, "a stored deployment of the workflow \"%s\" has no version", row->name);
}

osf_status osf_deployment_load(osf_store *store, const osf_directory_row *row, osf_arena *arena, osf_source *source,
                               osf_error **err)
{
    source->name = row->name;
    OSF_TRY(osf_deployment_version(row, &source->version, err));

    osf_status status = store->type->load_source(store, arena, source, err);
    if (status != OSF_ENOTFOUND)
        return status;
    return osf_fail(err, OSF_ESTORE, "the store lacks the deployed version %" PRId64 " of the workflow \"%s\"",
                    source->version, row->name);
}

static osf_status list_names(osf_factory *factory, osf_store *store, osf_arena *arena, osf_array *names,
                             osf_error **err)
{
    osf_array rows = {0};

    OSF_TRY(osf_directory_list(store, (osf_directory_range){.pattern.kind = OSF_KIND_DEPLOYMENT}, arena, &rows, err));
    OSF_EACH (const osf_directory_row, row, rows)
        OSF_TRY(osf_array_add(names, arena, row->name));
    return OSF_OK;
}

static osf_status fetch_source(osf_factory *factory, osf_fetch *fetch, osf_error **err)
{
    const osf_directory_row *row;

    fetch->interval = INTERVAL_MS;
    OSF_TRY(osf_deployment_find(fetch->store, fetch->source.name, 0, fetch->arena, &row, err));
    fetch->stamp = row->item;
    if (fetch->known_stamp && osf_text_equal(fetch->known_stamp, row->item))
        return OSF_OK;
    return osf_deployment_load(fetch->store, row, fetch->arena, &fetch->source, err);
}

/* The keys are OSWorkflow's, and are known only so that each can get its own advice. */
static osf_status open_factory(const osf_properties *properties, osf_factory **factory, osf_error **err)
{
    bool reload = true;

    if (osf_properties_text(properties, "datasource", NULL))
        return osf_properties_fail(properties, "datasource", err,
                                   "the database factory keeps definitions in the store that <persistence> names; "
                                   "remove \"datasource\"");
    if (osf_properties_text(properties, "resource", NULL))
        return osf_properties_fail(properties, "resource", err,
                                   "the database factory reads no list; remove \"resource\" and run `osflow deploy "
                                   "FILE` for each workflow, or use <factory class=\"xml\">");
    OSF_TRY(osf_properties_bool(properties, "reload", &reload, err));
    if (!reload)
        return osf_properties_fail(properties, "reload", err,
                                   "the database factory always takes in deployments; remove \"reload\"");
    if (!(*factory = osf_heap_new(sizeof **factory)))
        return OSF_ENOMEM;
    (*factory)->type = &osf_database_factory;
    return OSF_OK;
}

static void close_factory(osf_factory *factory)
{
    osf_heap_free(factory);
}

const osf_factory_class osf_database_factory = {
    .version = OSF_FACTORY_VERSION,
    .keys = (const char *const[]){"datasource", "resource", "reload", NULL},
    .open = open_factory,
    .close = close_factory,
    .names = list_names,
    .fetch = fetch_source,
};
