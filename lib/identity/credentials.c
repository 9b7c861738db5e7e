/* A server's credentials, as rows of the store's directory. */
#include "lib/basics/error.h"
#include "lib/basics/value.h"
#include "lib/identity/directory_call.h"
#include "lib/records/directory.h"

#include <osflow/credential.h>

enum { ROWS_AT_ONCE = 500 };

/* What one of the public functions was given. NULL in `wanted` fits any. */
typedef struct request {
    osf_credential wanted;
    const char *name; /* "KIND:KEY", or only its start */
    osf_directory_call call;
} request;

typedef osf_status (*step)(const request *asked, osf_error **err);

static osf_status prepare(request *asked, osf_error **err)
{
    const osf_credential *wanted = &asked->wanted;

    OSF_TRY(osf_name_check("the kind of a credential", wanted->kind, err));
    if (!wanted->kind || strchr(wanted->kind, ':'))
        return osf_fail(err, OSF_EARGUMENT, "the kind of a credential must not have a colon");
    if (!(asked->name = osf_arena_format(asked->call.arena, "%s:%s", wanted->kind, wanted->key ? wanted->key : "")))
        return OSF_ENOMEM;
    OSF_TRY(osf_name_check("the key of a credential", asked->name, err));
    return wanted->user ? osf_name_check("the user of a credential", wanted->user, err) : OSF_OK;
}

static osf_status run(osf_configuration *configuration, step work, request *asked, osf_error **err)
{
    osf_status status = osf_directory_call_begin(&asked->call, configuration, err);

    if (status == OSF_OK)
        status = prepare(asked, err);
    return osf_directory_call_end(&asked->call, status == OSF_OK ? work(asked, err) : status, err);
}

static osf_status put(const request *asked, osf_error **err)
{
    const osf_credential *wanted = &asked->wanted;
    const char *value = wanted->value ? wanted->value : "";
    osf_map data = {.arena = asked->call.arena};

    OSF_TRY(osf_name_check("the key of a credential", wanted->key, err));
    OSF_TRY(osf_name_check("the user of a credential", wanted->user, err));
    if (strlen(value) > OSF_CREDENTIAL_MAX || !osf_text_is_utf8(value, strlen(value)))
        return osf_fail(err, OSF_EARGUMENT, "the value of a credential must be UTF-8, of %d bytes at most",
                        OSF_CREDENTIAL_MAX);
    OSF_TRY(osf_map_put(&data, "value", osf_text(value)));
    OSF_TRY(osf_map_put(&data, "expires", osf_int(wanted->expires)));
    return osf_directory_put(asked->call.store,
                             (osf_directory_row){OSF_KIND_CREDENTIAL, asked->name, wanted->user, NULL}, &data,
                             asked->call.arena, err);
}

osf_status osf_credential_put(osf_configuration *configuration, const osf_credential *credential, osf_error **err)
{
    return run(configuration, put, &(request){.wanted = credential ? *credential : (osf_credential){0}}, err);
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
    return credential->expires != 0 && credential->expires <= asked->call.now;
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
        OSF_TRY(osf_directory_list(asked->call.store, range, asked->call.arena, &rows, err));
        OSF_EACH (const osf_directory_row, row, rows) {
            if (strncmp(row->name, asked->name, strlen(asked->name)) != 0)
                return OSF_OK;
            OSF_TRY(osf_array_add(found, asked->call.arena, row));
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
        osf_credential *credential = OSF_NEW(asked->call.arena, osf_credential);
        OSF_TRY(credential ? read_row(row, asked->call.arena, credential, err) : OSF_ENOMEM);
        if (!has_expired(asked, credential))
            OSF_TRY(osf_array_add(found, asked->call.arena, credential));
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
    *(osf_credential *)asked->call.result = *(const osf_credential *)found.items[0];
    return OSF_OK;
}

osf_status osf_credential_get(osf_configuration *configuration, const char *kind, const char *key,
                              osf_credential **credential, osf_error **err)
{
    request asked = {{kind, .key = key}, .call.result_size = sizeof **credential};
    osf_status status = run(configuration, get, &asked, err);

    *credential = asked.call.result;
    return status;
}

static osf_status list(const request *asked, osf_error **err)
{
    osf_array found = {0};

    OSF_TRY(find_current(asked, &found, err));
    *(osf_credentials *)asked->call.result = (osf_credentials){found.count, (const osf_credential *const *)found.items};
    return OSF_OK;
}

osf_status osf_credential_list(osf_configuration *configuration, const char *kind, const char *user,
                               osf_credentials **credentials, osf_error **err)
{
    request asked = {{kind, .user = user}, .call.result_size = sizeof **credentials};
    osf_status status = run(configuration, list, &asked, err);

    *credentials = asked.call.result;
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
    return drop_rows(asked->call.store, rows, asked->call.arena, err);
}

osf_status osf_credential_remove(osf_configuration *configuration, const char *kind, const char *key, const char *user,
                                 osf_error **err)
{
    return run(configuration, remove_fitting, &(request){.wanted = {kind, key, .user = user}}, err);
}

static osf_status sweep(const request *asked, osf_error **err)
{
    request everything = {.name = "", .call = asked->call};
    osf_array rows = {0};
    osf_array expired = {0};

    OSF_TRY(find_rows(&everything, &rows, err));
    OSF_EACH (const osf_directory_row, row, rows) {
        osf_credential credential;
        OSF_TRY(read_row(row, asked->call.arena, &credential, err));
        if (has_expired(asked, &credential))
            OSF_TRY(osf_array_add(&expired, asked->call.arena, row));
    }
    return drop_rows(asked->call.store, expired, asked->call.arena, err);
}

osf_status osf_credential_sweep(osf_configuration *configuration, osf_error **err)
{
    return run(configuration, sweep, &(request){.wanted.kind = "any"}, err);
}
