/* The operations on the users and groups in the store. */
#include "lib/basics/text.h"
#include "lib/commands/request.h"
#include "lib/operations/operation.h"

#include <osflow/identity.h>
#include <osflow/query.h>

static const char *user_of(const osf_request *request)
{
    return osf_request_text(request, "user");
}

static const char *group_of(const osf_request *request)
{
    return osf_request_text(request, "group");
}

static osf_status add_user(osf_request *request, osf_error **err)
{
    osf_user user = {user_of(request), osf_request_text(request, "email"), osf_request_text(request, "display-name")};

    return osf_identity_add_user(request->configuration, &user, err);
}

static osf_status remove_user(osf_request *request, osf_error **err)
{
    const osf_caller *caller = &request->workflow->caller;

    if (caller->is_person && osf_text_equal(caller->name, user_of(request)))
        return osf_fail(err, OSF_EFORBIDDEN, "nobody may remove themselves, so that an administrator remains");
    return osf_identity_remove_user(request->configuration, user_of(request), err);
}

static osf_status add_group(osf_request *request, osf_error **err)
{
    return osf_identity_add_group(request->configuration, group_of(request), err);
}

static osf_status remove_group(osf_request *request, osf_error **err)
{
    return osf_identity_remove_group(request->configuration, group_of(request), err);
}

static osf_status add_member(osf_request *request, osf_error **err)
{
    return osf_identity_add_member(request->configuration, group_of(request), user_of(request), err);
}

static osf_status remove_member(osf_request *request, osf_error **err)
{
    return osf_identity_remove_member(request->configuration, group_of(request), user_of(request), err);
}

/* Both lists ask for one more than a page, which tells whether another follows. */
static osf_status list_users(osf_request *request, bool with_addresses, osf_error **err)
{
    size_t limit = (size_t)osf_request_int(request, "limit", OSF_PAGE_MAX);
    osf_users *found;

    OSF_TRY(osf_identity_users(request->configuration, group_of(request), osf_request_text(request, "after"), limit + 1,
                               &found, err));

    osf_list *list = osf_reply_list(request, request->reply, "users");
    for (size_t i = 0; i < found->count && i < limit; i++) {
        osf_map *row = osf_reply_row(request, list);
        osf_reply_put(request, row, "name", osf_text(found->items[i]->name));
        if (with_addresses)
            osf_reply_put(request, row, "email", osf_text(found->items[i]->email));
        osf_reply_put(request, row, "display-name", osf_text(found->items[i]->display_name));
    }
    osf_reply_put(request, request->reply, "next",
                  osf_text(found->count > limit ? found->items[limit - 1]->name : NULL));
    osf_free(found);
    return OSF_OK;
}

static osf_status users(osf_request *request, osf_error **err)
{
    return list_users(request, true, err);
}

static osf_status colleagues(osf_request *request, osf_error **err)
{
    return list_users(request, false, err);
}

static osf_status groups(osf_request *request, osf_error **err)
{
    size_t limit = (size_t)osf_request_int(request, "limit", OSF_PAGE_MAX);
    osf_names *found;

    OSF_TRY(osf_identity_groups(request->configuration, user_of(request), osf_request_text(request, "after"), limit + 1,
                                &found, err));

    bool more = found->count > limit;
    osf_reply_names(request, request->reply, "groups", &(osf_names){found->count - more, found->items});
    osf_reply_put(request, request->reply, "next", osf_text(more ? found->items[limit - 1] : NULL));
    osf_free(found);
    return OSF_OK;
}

static const osf_parameter user = {.name = "user", .summary = "the user's name", .required = true, .positional = true};
static const osf_parameter group = {
    .name = "group", .summary = "the group's name", .required = true, .positional = true};
static const osf_parameter email = {.name = "email", .summary = "where mail for the user goes; \"\" removes it"};
static const osf_parameter display_name = {.name = "display-name", .summary = "the name for people; \"\" removes it"};
static const osf_parameter only_user = {.name = "user", .summary = "only those of this user", .positional = true};
static const osf_parameter only_group = {.name = "group", .summary = "only those in this group", .positional = true};

#define CHANGE(operation, path, function, words, ...) \
    { \
        .name = (operation), .route = (path), .summary = (words), .parameters = OSF_PARAMETERS(__VA_ARGS__), \
        .changes = true, .run = (function) \
    }

const osf_operation osf_identity_operations[] = {
    {
        .name = "users",
        .route = "GET /users",
        .summary = "list the users in the store",
        .parameters = OSF_PARAMETERS(&only_group, &osf_after_parameter, &osf_limit_parameter),
        .result = "users: [{name, email?, display-name?}], next?",
        .run = users,
    },
    {
        .name = "colleagues",
        .route = "GET /colleagues",
        .summary = "list the names of the users in the store, to choose from",
        .parameters = OSF_PARAMETERS(&osf_after_parameter, &osf_limit_parameter),
        .result = "users: [{name, display-name?}], next?",
        .access = OSF_ACCESS_USER,
        .run = colleagues,
    },
    {
        .name = "groups",
        .route = "GET /groups",
        .summary = "list the groups in the store",
        .parameters = OSF_PARAMETERS(&only_user, &osf_after_parameter, &osf_limit_parameter),
        .result = "groups: [name], next?",
        .run = groups,
    },
    CHANGE("add-user", "PUT /users/{user}", add_user, "add a user, or change one", &user, &email, &display_name),
    CHANGE("add-group", "PUT /groups/{group}", add_group, "add a group", &group),
    CHANGE("add-member", "PUT /groups/{group}/members/{user}", add_member, "put a user into a group", &group, &user),
    CHANGE("remove-user", "DELETE /users/{user}", remove_user, "remove a user and its memberships", &user),
    CHANGE("remove-group", "DELETE /groups/{group}", remove_group, "remove a group and its memberships", &group),
    CHANGE("remove-member", "DELETE /groups/{group}/members/{user}", remove_member, "take a user out of a group",
           &group, &user),
    {0},
};
