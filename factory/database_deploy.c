/* Adding, listing, exporting and removing deployments. */
#include "factory/database.h"
#include "lib/basics/error.h"
#include "lib/basics/file.h"
#include "lib/basics/text.h"
#include "lib/basics/xml.h"
#include "lib/definitions/catalog.h"
#include "lib/kernel/configuration.h"
#include "lib/records/directory.h"

#include <inttypes.h>
#include <osflow/query.h>

/* What one of the public functions was given. */
typedef struct request {
    osf_configuration *configuration;
    osf_source source;

    osf_store *store;
    osf_arena *arena; /* the result's */
    void *result;
} request;

typedef osf_status (*step)(request *asked, osf_error **err);

/* A result of `size` bytes that `work` has filled in; NULL on failure. */
static void *run(step work, request asked, size_t size, osf_status *status, osf_error **err)
{
    osf_error_begin(err);
    if (!asked.configuration) {
        *status = osf_fail(err, OSF_EARGUMENT, "the configuration is NULL");
        return NULL;
    }
    asked.store = asked.configuration->engine.store;
    asked.result = osf_result_new(size);
    asked.arena = asked.result ? osf_result_arena(asked.result) : NULL;
    *status = osf_error_end(err, asked.result ? work(&asked, err) : OSF_ENOMEM);
    if (*status == OSF_OK)
        return asked.result;
    osf_free(asked.result);
    return NULL;
}

static const char *base_name(const char *path)
{
    const char *slash = path ? strrchr(path, '/') : NULL;

    return slash ? slash + 1 : path;
}

/* jPDL names its root, and BPMN its process. What is no XML, such as an archive, names nothing. */
static osf_status name_within(osf_arena *scratch, osf_span bytes, const char **name)
{
    osf_report report = {.arena = scratch};
    osf_xml *root;

    OSF_TRY(osf_xml_parse(&report, bytes, &root));

    const osf_xml *process = osf_xml_child(root, "process");
    *name = process ? osf_xml_attribute_value(process, "id") : root ? osf_xml_attribute_value(root, "name") : NULL;
    return *name && !(*name = osf_text_trimmed(scratch, *name)) ? OSF_ENOMEM : OSF_OK;
}

static osf_status choose_name(request *asked, osf_error **err)
{
    osf_arena scratch = {0};
    const char *file = base_name(asked->source.file);
    const char *name = NULL;
    osf_status status = name_within(&scratch, asked->source.bytes, &name);

    if (name && *name)
        asked->source.name = osf_arena_copy(asked->arena, name, strlen(name));
    else if (file)
        asked->source.name = osf_arena_copy(asked->arena, file, strcspn(file, "."));
    else if (status == OSF_OK)
        status = osf_fail(err, OSF_EARGUMENT, "the definition gives itself no name, so it needs one");
    osf_arena_release(&scratch);
    return status == OSF_OK && !asked->source.name ? OSF_ENOMEM : status;
}

static osf_status view(const request *asked, const osf_directory_row *row, osf_deployment *deployment, osf_error **err)
{
    osf_map *data;

    OSF_TRY(osf_directory_data(row, asked->arena, &data, err));

    osf_value time = osf_map_get(data, "time");
    *deployment = (osf_deployment){.name = row->name,
                                   .file = osf_value_text(osf_map_get(data, "file")),
                                   .size = (size_t)osf_value_int(osf_map_get(data, "size"), 0),
                                   .time = time.type == OSF_TIME ? time.as.time : 0};
    return osf_deployment_version(row, &deployment->version, err);
}

/* Nothing that can fail comes after the write, so the result is filled in first. */
static osf_status record(const request *asked, const char *file, osf_error **err)
{
    osf_deployment *made = asked->result;
    const osf_engine *engine = &asked->configuration->engine;
    osf_directory_row row = {OSF_KIND_DEPLOYMENT, asked->source.name,
                             osf_deployment_item(asked->arena, asked->source.version), NULL};
    osf_map *data = osf_map_new(asked->arena);

    if (!row.item || !data)
        return OSF_ENOMEM;
    *made = (osf_deployment){
        .version = asked->source.version, .size = asked->source.bytes.size, .time = engine->clock(engine->clock_data)};
    OSF_TRY(osf_arena_keep(asked->arena, asked->source.name, &made->name));
    OSF_TRY(osf_arena_keep(asked->arena, file, &made->file));
    OSF_TRY(osf_map_set(data, "file", osf_text(file)));
    OSF_TRY(osf_map_set(data, "size", osf_int((int64_t)made->size)));
    OSF_TRY(osf_map_set(data, "time", osf_time_value(made->time)));
    return osf_directory_put(asked->store, row, data, asked->arena, err);
}

static osf_status check(request *asked, osf_error **err)
{
    const osf_engine *engine = &asked->configuration->engine;
    osf_source *source = &asked->source;
    osf_definition *definition;

    if (!source->bytes.data)
        return osf_fail(err, OSF_EARGUMENT, "the source of the definition is NULL");
    if (source->bytes.size > OSF_SOURCE_MAX)
        return osf_fail(err, OSF_ELIMIT, "a definition has %ld MiB at most", OSF_SOURCE_MAX >> 20);
    if (!source->name)
        OSF_TRY(choose_name(asked, err));
    OSF_TRY(osf_name_check("the name of the workflow", source->name, err));
    OSF_TRY(osf_catalog_check_supplier(engine->catalog, &osf_database_factory, "database", source->name, err));
    source->file = source->file ? source->file : source->name;
    OSF_TRY(osf_catalog_parse(engine->catalog, source, &definition, err));
    osf_definition_free(definition);
    return OSF_OK;
}

static osf_status add(request *asked, osf_error **err)
{
    osf_source *source = &asked->source;
    const char *file = base_name(source->file);
    const osf_directory_row *row;

    OSF_TRY(check(asked, err));
    OSF_TRY(asked->store->type->save_source(asked->store, source, err));

    osf_status status = osf_deployment_find(asked->store, source->name, source->version, asked->arena, &row, err);
    if (status == OSF_ENOTFOUND)
        status = record(asked, file, err);
    else if (status == OSF_OK)
        status = view(asked, row, asked->result, err);
    OSF_TRY(status);
    /* This process need not wait for its next look. The deployment stands even if this one fails. */
    osf_catalog_verify(asked->configuration->engine.catalog, source->name, NULL);
    return OSF_OK;
}

osf_status osf_deployment_add(osf_configuration *configuration, const char *name, const char *file, const void *source,
                              size_t size, osf_deployment **deployment, osf_error **err)
{
    request asked = {.configuration = configuration, .source = {name, 0, file, {source, size}}};
    osf_status status;

    *deployment = run(add, asked, sizeof **deployment, &status, err);
    return status;
}

static osf_status add_file(request *asked, osf_error **err)
{
    if (!asked->source.file)
        return osf_fail(err, OSF_EARGUMENT, "the path of the definition is NULL");
    OSF_TRY(osf_file_read(asked->arena, asked->source.file, OSF_EDEFINITION, &asked->source.bytes, err));
    return add(asked, err);
}

osf_status osf_deployment_add_file(osf_configuration *configuration, const char *name, const char *path,
                                   osf_deployment **deployment, osf_error **err)
{
    request asked = {.configuration = configuration, .source = {.name = name, .file = path}};
    osf_status status;

    *deployment = run(add_file, asked, sizeof **deployment, &status, err);
    return status;
}

static osf_status list(request *asked, osf_error **err)
{
    osf_directory_range range = {.pattern = {.kind = OSF_KIND_DEPLOYMENT, .name = asked->source.name}};
    osf_array rows = {0};
    osf_array views = {0};

    OSF_TRY(osf_directory_list(asked->store, range, asked->arena, &rows, err));
    OSF_EACH (const osf_directory_row, row, rows) {
        osf_deployment *deployment = OSF_NEW(asked->arena, osf_deployment);
        OSF_TRY(deployment ? view(asked, row, deployment, err) : OSF_ENOMEM);
        OSF_TRY(osf_array_add(&views, asked->arena, deployment));
    }
    *(osf_deployments *)asked->result = (osf_deployments){views.count, (const osf_deployment *const *)views.items};
    return OSF_OK;
}

osf_status osf_deployment_list(osf_configuration *configuration, const char *name, osf_deployments **deployments,
                               osf_error **err)
{
    osf_status status;

    *deployments = run(list, (request){configuration, .source.name = name}, sizeof **deployments, &status, err);
    return status;
}

static osf_status find(const request *asked, const osf_directory_row **row, osf_error **err)
{
    const osf_source *wanted = &asked->source;

    OSF_TRY(osf_name_check("the name of the workflow", wanted->name, err));

    osf_status status = osf_deployment_find(asked->store, wanted->name, wanted->version, asked->arena, row, err);
    if (status == OSF_ENOTFOUND && wanted->version == 0)
        osf_fail(err, status, "no workflow \"%s\" is deployed", wanted->name);
    else if (status == OSF_ENOTFOUND)
        osf_fail(err, status, "no version %" PRId64 " of the workflow \"%s\" is deployed", wanted->version,
                 wanted->name);
    return status;
}

static osf_status export_source(request *asked, osf_error **err)
{
    const osf_directory_row *row;

    OSF_TRY(find(asked, &row, err));
    OSF_TRY(osf_deployment_load(asked->store, row, asked->arena, &asked->source, err));
    *(osf_span *)asked->result = asked->source.bytes;
    return OSF_OK;
}

osf_status osf_deployment_source(osf_configuration *configuration, const char *name, int64_t version, osf_span **source,
                                 osf_error **err)
{
    request asked = {.configuration = configuration, .source = {.name = name, .version = version}};
    osf_status status;

    *source = run(export_source, asked, sizeof **source, &status, err);
    return status;
}

static osf_status count_running(const request *asked, int64_t *count, osf_error **err)
{
    osf_workflow *application = osf_workflow_new(asked->configuration, NULL);
    osf_query *query = osf_query_new();

    osf_query_where(query, "workflow", OSF_EQUAL, osf_text(asked->source.name));
    osf_query_where(query, "version", OSF_EQUAL, osf_int(asked->source.version));
    osf_query_where(query, "state", OSF_NOT_EQUAL, osf_text(osf_state_name(OSF_COMPLETED)));
    osf_query_where(query, "state", OSF_NOT_EQUAL, osf_text(osf_state_name(OSF_KILLED)));

    osf_status status = osf_workflow_count(application, query, count, err);
    osf_query_free(query);
    osf_workflow_free(application);
    return status;
}

/* The source stays, for the instances that have ended on it and for one that another process is just starting. */
static osf_status withdraw(request *asked, osf_error **err)
{
    const osf_source *source = &asked->source;
    const osf_directory_row *row;
    int64_t running;

    if (source->version < 1)
        return osf_fail(err, OSF_EARGUMENT, "the version to remove must be 1 or more");
    OSF_TRY(find(asked, &row, err));
    OSF_TRY(count_running(asked, &running, err));
    if (running > 0)
        return osf_fail(err, OSF_ESTATE,
                        "version %" PRId64 " of the workflow \"%s\" is in use by %" PRId64 " instance%s",
                        source->version, source->name, running, running == 1 ? "" : "s");
    OSF_TRY(osf_directory_drop(asked->store, row, 1, err));
    osf_catalog_verify(asked->configuration->engine.catalog, source->name, NULL);
    return OSF_OK;
}

osf_status osf_deployment_remove(osf_configuration *configuration, const char *name, int64_t version, osf_error **err)
{
    request asked = {.configuration = configuration, .source = {.name = name, .version = version}};
    osf_status status;

    osf_free(run(withdraw, asked, 1, &status, err));
    return status;
}
