/* A server's credentials, as rows of the store's directory. */
#include "lib/basics/error.h"
#include "lib/basics/value.h"
#include "lib/kernel/configuration.h"
#include "lib/records/directory.h"

#include <osflow/credential.h>

enum { ROWS_AT_ONCE = 500 };

/* What one of the public functions was given. NULL in `wanted` fits any. */
typedef struct request {
    osf_credential wanted;
    void *result;

    osf_store *store;
    osf_arena *arena; /* the result's, if there is one */
    osf_time now;
    const char *name; /* "KIND:KEY", or only its start */
} request;

typedef osf_status (*step)(const request *asked, osf_error **err);

static osf_status prepare(request *asked, osf_error **err)
{
    const osf_credential *wanted = &asked->wanted;

    OSF_TRY(osf_name_check("the kind of a credential", wanted->kind, err));
    if (!wanted->kind || strchr(wanted->kind, ':'))
        return osf_fail(err, OSF_EARGUMENT, "the kind of a credential must not have a colon");
    if (!(asked->name = osf_arena_format(asked->arena, "%s:%s", wanted->kind, wanted->key ? wanted->key : "")))
        return OSF_ENOMEM;
    OSF_TRY(osf_name_check("the key of a credential", asked->name, err));
    return wanted->user ? osf_name_check("the user of a credential", wanted->user, err) : OSF_OK;
}

static osf_status run(osf_configuration *configuration, step work, request asked, osf_error **err)
{
    osf_arena scratch = {0};

    osf_error_begin(err);
    if (!configuration)
        return osf_fail(err, OSF_EARGUMENT, "the configuration is NULL");
    asked.store = configuration->engine.store;
    asked.now = configuration->engine.clock(configuration->engine.clock_data);
    asked.arena = asked.result ? osf_result_arena(asked.result) : &scratch;

    osf_status status = prepare(&asked, err);
    if (status == OSF_OK)
        status = work(&asked, err);
    osf_arena_release(&scratch);
    return osf_error_end(err, status);
}

static void *run_into_result(osf_configuration *configuration, step work, osf_credential wanted, size_t size,
                             osf_status *status, osf_error **err)
{
    void *result = osf_result_new(size);

    osf_error_begin(err);
    *status =
        result ? run(configuration, work, (request){wanted, .result = result}, err) : osf_error_end(err, OSF_ENOMEM);
    if (*status == OSF_OK)
        return result;
    osf_free(result);
    return NULL;
}

static osf_status put(const request *asked, osf_error **err)
{
    const osf_credential *wanted = &asked->wanted;
    const char *value = wanted->value ? wanted->value : "";
    osf_map data = {.arena = asked->arena};

    OSF_TRY(osf_name_check("the key of a credential", wanted->key, err));
    OSF_TRY(osf_name_check("the user of a credential", wanted->user, err));
    if (strlen(value) > OSF_CREDENTIAL_MAX || !osf_text_is_utf8(value, strlen(value)))
        return osf_fail(err, OSF_EARGUMENT, "the value of a credential must be UTF-8, of %d bytes at most",
                        OSF_CREDENTIAL_MAX);
    OSF_TRY(osf_map_put(&data, "value", osf_text(value)));
    OSF_TRY(osf_map_put(&data, "expires", osf_int(wanted->expires)));
    return osf_directory_put(asked->store, (osf_directory_row){OSF_KIND_CREDENTIAL, asked->name, wanted->user, NULL},
                             &data, asked->arena, err);
}

osf_status osf_credential_put(osf_configuration *configuration, const osf_credential *credential, osf_error **err)
{
    return run(configuration, put, (request){.wanted = credential ? *credential : (osf_credential){0}}, err);
}

static osf_status read_row(const osf_directory_row *row, osf_arena *arena, osf_credential *credential, osf_error **err)
{
    size_t kind_size = strcspn(row->name, ":");
    osf_map *data;

    OSF_TRY(osf_directory_data(row, arena, &data, err));
    *credential = (osf_credential){
        osf_arena_copy(arena, row->name, kind_size), row->name + kind_size + (row->name[kind_size] != '\0'), row->item,
        osf_value_text(osf_map_get(data, "value")), osf_value_int(osf_map_get(data, "expires"), 1)};
    if (!credential->value)
        credential->value = "";
    return credential->kind ? OSF_OK : OSF_ENOMEM;
}

static bool has_expired(const request *asked, const osf_credential *credential)
{
    return credential->expires != 0 && credential->expires <= asked->now;
}

/* The rows that fit, expired or not. Those of a kind lie together. */
static osf_status find_rows(const request *asked, osf_array *found, osf_error **err)
{
    osf_directory_range range = {
        {OSF_KIND_CREDENTIAL, asked->wanted.key ? asked->name : NULL, asked->wanted.user, NULL},
        asked->wanted.key ? NULL : asked->name,
        "",
        ROWS_AT_ONCE};
    osf_array rows;

    do {
        rows = (osf_array){0};
        OSF_TRY(osf_directory_list(asked->store, range, asked->arena, &rows, err));
        OSF_EACH (const osf_directory_row, row, rows) {
            if (strncmp(row->name, asked->name, strlen(asked->name)) != 0)
                return OSF_OK;
            OSF_TRY(osf_array_add(found, asked->arena, row));
            range.after_name = row->name;
            range.after_item = row->item;
        }
    } while (rows.count == ROWS_AT_ONCE);
    return OSF_OK;
}

static osf_status find_current(const request *asked, osf_array *found, osf_error **err)
{
    osf_array rows = {0};

    OSF_TRY(find_rows(asked, &rows, err));
    OSF_EACH (const osf_directory_row, row, rows) {
        osf_credential *credential = OSF_NEW(asked->arena, osf_credential);
        OSF_TRY(credential ? read_row(row, asked->arena, credential, err) : OSF_ENOMEM);
        if (!has_expired(asked, credential))
            OSF_TRY(osf_array_add(found, asked->arena, credential));
    }
    return OSF_OK;
}

static osf_status get(const request *asked, osf_error **err)
{
    osf_array found = {0};

    OSF_TRY(osf_name_check("the key of a credential", asked->wanted.key, err));
    OSF_TRY(find_current(asked, &found, err));
    if (found.count == 0)
        return osf_fail(err, OSF_ENOTFOUND, "there is no such %s", asked->wanted.kind);
    *(osf_credential *)asked->result = *(const osf_credential *)found.items[0];
    return OSF_OK;
}

osf_status osf_credential_get(osf_configuration *configuration, const char *kind, const char *key,
                              osf_credential **credential, osf_error **err)
{
    osf_status status;

    *credential =
        run_into_result(configuration, get, (osf_credential){kind, .key = key}, sizeof **credential, &status, err);
    return status;
}

static osf_status list(const request *asked, osf_error **err)
{
    osf_array found = {0};

    OSF_TRY(find_current(asked, &found, err));
    *(osf_credentials *)asked->result = (osf_credentials){found.count, (const osf_credential *const *)found.items};
    return OSF_OK;
}

osf_status osf_credential_list(osf_configuration *configuration, const char *kind, const char *user,
                               osf_credentials **credentials, osf_error **err)
{
    osf_status status;

    *credentials =
        run_into_result(configuration, list, (osf_credential){kind, .user = user}, sizeof **credentials, &status, err);
    return status;
}

static osf_status drop_rows(osf_store *store, osf_array rows, osf_arena *arena, osf_error **err)
{
    if (rows.count == 0)
        return OSF_OK;

    osf_directory_row *patterns = OSF_NEW_ARRAY(arena, osf_directory_row, rows.count);
    for (size_t i = 0; patterns && i < rows.count; i++)
        patterns[i] = *(const osf_directory_row *)rows.items[i];
    return patterns ? osf_directory_drop(store, patterns, rows.count, err) : OSF_ENOMEM;
}

static osf_status remove_fitting(const request *asked, osf_error **err)
{
    osf_array rows = {0};

    if (!asked->wanted.key && !asked->wanted.user)
        return osf_fail(err, OSF_EARGUMENT, "give the key or the user of the credentials to remove");
    if (asked->wanted.key)
        OSF_TRY(osf_name_check("the key of a credential", asked->wanted.key, err));
    OSF_TRY(find_rows(asked, &rows, err));
    return drop_rows(asked->store, rows, asked->arena, err);
}

osf_status osf_credential_remove(osf_configuration *configuration, const char *kind, const char *key, const char *user,
                                 osf_error **err)
{
    return run(configuration, remove_fitting, (request){.wanted = {kind, key, .user = user}}, err);
}

static osf_status sweep(const request *asked, osf_error **err)
{
    request everything = {.store = asked->store, .arena = asked->arena, .name = ""};
    osf_array rows = {0};
    osf_array expired = {0};

    OSF_TRY(find_rows(&everything, &rows, err));
    OSF_EACH (const osf_directory_row, row, rows) {
        osf_credential credential;
        OSF_TRY(read_row(row, asked->arena, &credential, err));
        if (has_expired(asked, &credential))
            OSF_TRY(osf_array_add(&expired, asked->arena, row));
    }
    return drop_rows(asked->store, expired, asked->arena, err);
}

osf_status osf_credential_sweep(osf_configuration *configuration, osf_error **err)
{
    return run(configuration, sweep, (request){.wanted.kind = "any"}, err);
}
