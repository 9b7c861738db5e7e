#include "lib/records/directory.h"

#include "lib/basics/json.h"

#include <osflow/call.h>

osf_status osf_directory_list(osf_store *store, osf_directory_range range, osf_arena *arena, osf_array *rows,
                              osf_error **err)
{
    return store->type->list_directory ? store->type->list_directory(store, &range, arena, rows, err) : OSF_OK;
}

static osf_status change(osf_store *store, const osf_directory_change *wanted, osf_error **err)
{
    if (!store->type->change_directory)
        return osf_fail(err, OSF_ECONFIG, "this store keeps no users, groups or deployments");
    return store->type->change_directory(store, wanted, err);
}

osf_status osf_directory_drop(osf_store *store, const osf_directory_row *patterns, size_t count, osf_error **err)
{
    return change(store, &(osf_directory_change){.dropped_count = count, .dropped = patterns}, err);
}

osf_status osf_directory_put(osf_store *store, osf_directory_row row, osf_map *data, osf_arena *arena, osf_error **err)
{
    if (data && !(row.data = osf_value_to_json(arena, osf_map_value(data))))
        return OSF_ENOMEM;
    return change(store, &(osf_directory_change){.put_count = 1, .put = &row}, err);
}

osf_status osf_directory_find(osf_store *store, osf_directory_row pattern, osf_arena *arena,
                              const osf_directory_row **row, osf_error **err)
{
    osf_array rows = {0};

    OSF_TRY(osf_directory_list(store, (osf_directory_range){.pattern = pattern, .limit = 1}, arena, &rows, err));
    *row = rows.count > 0 ? rows.items[0] : NULL;
    return OSF_OK;
}

osf_status osf_directory_data(const osf_directory_row *row, osf_arena *arena, osf_map **data, osf_error **err)
{
    osf_value value = osf_null();

    if (!row || !row->data)
        return (*data = osf_map_new(arena)) ? OSF_OK : OSF_ENOMEM;
    if (osf_json_read(arena, osf_text(row->data).as.text, &value, NULL) == OSF_ENOMEM)
        return OSF_ENOMEM;
    *data = value.type == OSF_MAP ? value.as.map : NULL;
    return *data ? OSF_OK : osf_fail(err, OSF_ESTORE, "the stored %s \"%s\" is damaged", row->kind, row->name);
}
