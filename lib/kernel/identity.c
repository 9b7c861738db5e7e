#include "lib/kernel/identity.h"

#include "lib/basics/text.h"
#include "lib/basics/value.h"
#include "lib/records/directory.h"

static osf_status ask(const osf_engine *engine, osf_names_fn provide, const char *name, osf_arena *arena,
                      osf_array *names, osf_error **err)
{
    osf_list *list = osf_list_new(arena);
    osf_status status = list ? provide(name, list, engine->identity.data, err) : OSF_ENOMEM;

    if (status != OSF_OK && status != OSF_ENOMEM && err && !*err)
        return osf_fail(err, status, "the identity provider failed for \"%s\" (%s)", name, osf_status_name(status));
    OSF_TRY(status);
    for (size_t i = 0; i < osf_list_count(list); i++) {
        const char *text = osf_value_text(osf_list_get(list, i));
        const char *flaw = text ? osf_name_flaw(text, &status) : "is not text";
        if (flaw)
            return osf_fail(err, OSF_EHANDLER, "an answer of the identity provider for \"%s\" %s", name, flaw);
        OSF_TRY(osf_array_add(names, arena, text));
    }
    return OSF_OK;
}

/* The other side of the memberships of `user`, or else of `group`. */
static osf_status list_memberships(osf_store *store, const char *user, const char *group, osf_arena *arena,
                                   osf_array *names, osf_error **err)
{
    osf_directory_range range = {.pattern = {.kind = OSF_KIND_MEMBER, .name = user, .item = group}};
    osf_array rows = {0};

    OSF_TRY(osf_directory_list(store, range, arena, &rows, err));
    OSF_EACH (const osf_directory_row, row, rows)
        OSF_TRY(osf_array_add(names, arena, user ? row->item : row->name));
    return OSF_OK;
}

osf_status osf_groups_of(const osf_engine *engine, osf_store *store, const char *user, osf_arena *arena,
                         osf_array *groups, osf_error **err)
{
    if (engine->identity.groups)
        return ask(engine, engine->identity.groups, user, arena, groups, err);
    return list_memberships(store, user, NULL, arena, groups, err);
}

osf_status osf_members_of(const osf_engine *engine, osf_store *store, const char *group, osf_arena *arena,
                          osf_array *users, osf_error **err)
{
    if (engine->identity.members)
        return ask(engine, engine->identity.members, group, arena, users, err);
    return list_memberships(store, NULL, group, arena, users, err);
}

osf_status osf_is_listed(const osf_engine *engine, osf_store *store, const char *kind, const char *name,
                         osf_arena *arena, bool *is_listed, osf_error **err)
{
    const osf_directory_row *row = NULL;

    if (!engine->identity.groups)
        OSF_TRY(osf_directory_find(store, (osf_directory_row){.kind = kind, .name = name}, arena, &row, err));
    *is_listed = engine->identity.groups || row;
    return OSF_OK;
}

osf_status osf_address_of(const osf_engine *engine, osf_store *store, const char *user, osf_arena *arena,
                          const char **address, osf_error **err)
{
    osf_array addresses = {0};
    const osf_directory_row *row;
    osf_map *data;

    if (engine->identity.addresses) {
        OSF_TRY(ask(engine, engine->identity.addresses, user, arena, &addresses, err));
        *address = addresses.count > 0 ? addresses.items[0] : NULL;
        return OSF_OK;
    }
    OSF_TRY(osf_directory_find(store, (osf_directory_row){.kind = OSF_KIND_USER, .name = user}, arena, &row, err));
    OSF_TRY(osf_directory_data(row, arena, &data, err));
    *address = osf_value_text(osf_map_get(data, "email"));
    return OSF_OK;
}
