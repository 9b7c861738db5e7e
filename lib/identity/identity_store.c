/* Adding, removing and listing the users and groups in the store. */
#include "lib/basics/error.h"
#include "lib/basics/text.h"
#include "lib/basics/value.h"
#include "lib/identity/directory_call.h"
#include "lib/kernel/configuration.h"
#include "lib/records/directory.h"

/* What one of the public functions was given. */
typedef struct request {
    osf_user user;
    const char *group;
    const char *after;
    size_t limit;
    osf_directory_call call;
} request;

typedef osf_status (*step)(const request *asked, osf_error **err);

void osf_configuration_set_identity(osf_configuration *configuration, const osf_identity_provider *provider)
{
    configuration->engine.identity = provider ? *provider : (osf_identity_provider){0};
}

static osf_status run(osf_configuration *configuration, step work, request *asked, osf_error **err)
{
    osf_status status = osf_directory_call_begin(&asked->call, configuration, err);

    return osf_directory_call_end(&asked->call, status == OSF_OK ? work(asked, err) : status, err);
}

static osf_status check_name(const char *noun, const char *name, osf_error **err)
{
    osf_status status;
    const char *flaw = osf_name_flaw(name, &status);

    return flaw ? osf_fail(err, status, "the name of the %s %s", noun, flaw) : OSF_OK;
}

static osf_status find(const request *asked, const char *kind, const char *name, const osf_directory_row **row,
                       osf_error **err)
{
    OSF_TRY(check_name(kind, name, err));
    return osf_directory_find(asked->call.store, (osf_directory_row){.kind = kind, .name = name}, asked->call.arena,
                              row, err);
}

static osf_status require(const request *asked, const char *kind, const char *name, osf_error **err)
{
    const osf_directory_row *row;

    OSF_TRY(find(asked, kind, name, &row, err));
    return row ? OSF_OK : osf_fail(err, OSF_ENOTFOUND, "the store has no %s \"%s\"", kind, name);
}

static osf_status set_detail(osf_map *data, const char *key, const char *text, osf_error **err)
{
    osf_status status;

    if (text && !*text)
        osf_map_remove(data, key);
    if (!text || !*text)
        return OSF_OK;

    const char *flaw = osf_name_flaw(text, &status);
    return flaw ? osf_fail(err, status, "the user's %s %s", key, flaw) : osf_map_put(data, key, osf_text(text));
}

/* One plain address, which can go into a header as it is. */
static bool is_address(const char *text)
{
    const char *at = strchr(text, '@');

    for (const char *next = text; *next; next++)
        if ((unsigned char)*next <= ' ' || strchr("<>,;\x7f", *next))
            return false;
    return at && at != text && at[1] && !strchr(at + 1, '@');
}

static osf_status add_user(const request *asked, osf_error **err)
{
    const osf_user *user = &asked->user;
    const osf_directory_row *row;
    osf_map *data;

    OSF_TRY(find(asked, OSF_KIND_USER, user->name, &row, err));
    OSF_TRY(osf_directory_data(row, asked->call.arena, &data, err));
    OSF_TRY(set_detail(data, "email", user->email, err));
    OSF_TRY(set_detail(data, "display-name", user->display_name, err));
    if (user->email && *user->email && !is_address(user->email))
        return osf_fail(err, OSF_EARGUMENT, "the user's email must be one address, such as bo@example.org");
    return osf_directory_put(asked->call.store, (osf_directory_row){OSF_KIND_USER, user->name, "", NULL}, data,
                             asked->call.arena, err);
}

osf_status osf_identity_add_user(osf_configuration *configuration, const osf_user *user, osf_error **err)
{
    return run(configuration, add_user, &(request){.user = user ? *user : (osf_user){0}}, err);
}

static osf_status add_group(const request *asked, osf_error **err)
{
    OSF_TRY(check_name(OSF_KIND_GROUP, asked->group, err));
    return osf_directory_put(asked->call.store, (osf_directory_row){OSF_KIND_GROUP, asked->group, "", NULL}, NULL, NULL,
                             err);
}

osf_status osf_identity_add_group(osf_configuration *configuration, const char *group, osf_error **err)
{
    return run(configuration, add_group, &(request){.group = group}, err);
}

static osf_directory_row membership(const request *asked)
{
    return (osf_directory_row){.kind = OSF_KIND_MEMBER, .name = asked->user.name, .item = asked->group};
}

static osf_status add_member(const request *asked, osf_error **err)
{
    OSF_TRY(require(asked, OSF_KIND_GROUP, asked->group, err));
    OSF_TRY(require(asked, OSF_KIND_USER, asked->user.name, err));
    return osf_directory_put(asked->call.store, membership(asked), NULL, NULL, err);
}

osf_status osf_identity_add_member(osf_configuration *configuration, const char *group, const char *user,
                                   osf_error **err)
{
    return run(configuration, add_member, &(request){.user.name = user, .group = group}, err);
}

static osf_status remove_with_memberships(const request *asked, const char *kind, const char *name, osf_error **err)
{
    const osf_directory_row patterns[] = {{.kind = kind, .name = name},
                                          membership(asked),
                                          {.kind = OSF_KIND_CREDENTIAL, .item = name},
                                          {.kind = OSF_KIND_SUBSTITUTE, .name = name},
                                          {.kind = OSF_KIND_SUBSTITUTE, .item = name}};
    enum { OF_A_GROUP = 2 };

    OSF_TRY(require(asked, kind, name, err));
    return osf_directory_drop(asked->call.store, patterns, asked->user.name ? OSF_COUNT(patterns) : OF_A_GROUP, err);
}

static osf_status remove_user(const request *asked, osf_error **err)
{
    return remove_with_memberships(asked, OSF_KIND_USER, asked->user.name, err);
}

osf_status osf_identity_remove_user(osf_configuration *configuration, const char *user, osf_error **err)
{
    return run(configuration, remove_user, &(request){.user.name = user}, err);
}

static osf_status remove_group(const request *asked, osf_error **err)
{
    return remove_with_memberships(asked, OSF_KIND_GROUP, asked->group, err);
}

osf_status osf_identity_remove_group(osf_configuration *configuration, const char *group, osf_error **err)
{
    return run(configuration, remove_group, &(request){.group = group}, err);
}

static osf_status remove_member(const request *asked, osf_error **err)
{
    const osf_directory_row *row;

    OSF_TRY(check_name(OSF_KIND_GROUP, asked->group, err));
    OSF_TRY(check_name(OSF_KIND_USER, asked->user.name, err));
    OSF_TRY(osf_directory_find(asked->call.store, membership(asked), asked->call.arena, &row, err));
    if (!row)
        return osf_fail(err, OSF_ENOTFOUND, "\"%s\" is not in the group \"%s\"", asked->user.name, asked->group);
    return osf_directory_drop(asked->call.store, row, 1, err);
}

osf_status osf_identity_remove_member(osf_configuration *configuration, const char *group, const char *user,
                                      osf_error **err)
{
    return run(configuration, remove_member, &(request){.user.name = user, .group = group}, err);
}

static osf_status add_view(const request *asked, const osf_directory_row *row, osf_array *views, osf_error **err)
{
    osf_user *user = OSF_NEW(asked->call.arena, osf_user);
    osf_map *data;

    if (!user)
        return OSF_ENOMEM;
    user->name = row->name;
    if (asked->group)
        OSF_TRY(find(asked, OSF_KIND_USER, user->name, &row, err));
    OSF_TRY(osf_directory_data(row, asked->call.arena, &data, err));
    user->email = osf_value_text(osf_map_get(data, "email"));
    user->display_name = osf_value_text(osf_map_get(data, "display-name"));
    return osf_array_add(views, asked->call.arena, user);
}

static osf_status get_user(const request *asked, osf_error **err)
{
    const osf_directory_row *row;
    osf_array views = {0};

    OSF_TRY(find(asked, OSF_KIND_USER, asked->user.name, &row, err));
    if (!row)
        return osf_fail(err, OSF_ENOTFOUND, "there is no user \"%s\"", asked->user.name);
    OSF_TRY(add_view(asked, row, &views, err));
    *(osf_user *)asked->call.result = *(const osf_user *)views.items[0];
    return OSF_OK;
}

static osf_status list_users(const request *asked, osf_error **err)
{
    const char *group = asked->group;
    osf_directory_range range = {{.kind = group ? OSF_KIND_MEMBER : OSF_KIND_USER, .item = group},
                                 asked->after,
                                 group ? group : "",
                                 asked->limit};
    osf_array rows = {0};
    osf_array views = {0};

    if (group)
        OSF_TRY(require(asked, OSF_KIND_GROUP, group, err));
    OSF_TRY(osf_directory_list(asked->call.store, range, asked->call.arena, &rows, err));
    OSF_EACH (const osf_directory_row, row, rows)
        OSF_TRY(add_view(asked, row, &views, err));
    *(osf_users *)asked->call.result = (osf_users){views.count, (const osf_user *const *)views.items};
    return OSF_OK;
}

static osf_status list_groups(const request *asked, osf_error **err)
{
    const char *user = asked->user.name;
    osf_directory_range range = {{.kind = OSF_KIND_GROUP}, asked->after, "", asked->limit};
    osf_array rows = {0};

    if (user) {
        OSF_TRY(require(asked, OSF_KIND_USER, user, err));
        range = (osf_directory_range){membership(asked), asked->after ? user : NULL, asked->after, asked->limit};
    }
    OSF_TRY(osf_directory_list(asked->call.store, range, asked->call.arena, &rows, err));

    const char **names = OSF_NEW_ARRAY(asked->call.arena, const char *, rows.count);
    if (!names)
        return OSF_ENOMEM;
    *(osf_names *)asked->call.result = (osf_names){rows.count, names};
    OSF_EACH (const osf_directory_row, row, rows)
        *names++ = user ? row->item : row->name;
    return OSF_OK;
}

osf_status osf_identity_user(osf_configuration *configuration, const char *name, osf_user **user, osf_error **err)
{
    request asked = {.user.name = name, .call.result_size = sizeof **user};
    osf_status status = run(configuration, get_user, &asked, err);

    *user = asked.call.result;
    return status;
}

osf_status osf_identity_users(osf_configuration *configuration, const char *group, const char *after, size_t limit,
                              osf_users **users, osf_error **err)
{
    request asked = {.group = group, .after = after, .limit = limit, .call.result_size = sizeof **users};
    osf_status status = run(configuration, list_users, &asked, err);

    *users = asked.call.result;
    return status;
}

osf_status osf_identity_groups(osf_configuration *configuration, const char *user, const char *after, size_t limit,
                               osf_names **groups, osf_error **err)
{
    request asked = {.user.name = user, .after = after, .limit = limit, .call.result_size = sizeof **groups};
    osf_status status = run(configuration, list_groups, &asked, err);

    *groups = asked.call.result;
    return status;
}
