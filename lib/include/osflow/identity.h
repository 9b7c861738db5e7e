/*
 * Users and groups. A caller is in the groups given to osf_workflow_add_group(), and in those that the application's
 * provider names or, without one, the store has. The library authenticates nobody.
 */
#ifndef OSFLOW_IDENTITY_H
#define OSFLOW_IDENTITY_H

#include <osflow/configuration.h>

/** Append text to `names` with osf_list_add(); nothing if `name` is unknown. */
typedef osf_status (*osf_names_fn)(const char *name, osf_list *names, void *data, osf_error **err);

/** The application's own directory. Any thread may call it. Where a function is NULL, the store answers. */
typedef struct osf_identity_provider {
    osf_names_fn groups;    /**< of a user; asked at most once in a command */
    osf_names_fn members;   /**< of a group */
    osf_names_fn addresses; /**< of a user, for e-mail; the first is used */
    void *data;
} osf_identity_provider;

/** Before the first command. */
OSF_API void osf_configuration_set_identity(osf_configuration *configuration, const osf_identity_provider *provider);

/* The rest works on the users and groups in the store, and is thread-safe. */

typedef struct osf_user {
    const char *name;
    const char *email;        /**< or NULL */
    const char *display_name; /**< or NULL */
} osf_user;

typedef struct osf_users {
    size_t count;
    const osf_user *const *items;
} osf_users;

/** Add a user, or change one. Of its e-mail address and display name, NULL keeps the present one and "" removes it. */
OSF_API osf_status osf_identity_add_user(osf_configuration *configuration, const osf_user *user, osf_error **err);

/** One user. @return OSF_ENOTFOUND if there is none of that name. */
OSF_API osf_status osf_identity_user(osf_configuration *configuration, const char *name, osf_user **user,
                                     osf_error **err);

/** Add a group, unless it exists. */
OSF_API osf_status osf_identity_add_group(osf_configuration *configuration, const char *group, osf_error **err);

/** Put a user into a group. @return OSF_ENOTFOUND unless both exist. */
OSF_API osf_status osf_identity_add_member(osf_configuration *configuration, const char *group, const char *user,
                                           osf_error **err);

/* These return OSF_ENOTFOUND if there is nothing to remove. Memberships and credentials go along. */
OSF_API osf_status osf_identity_remove_user(osf_configuration *configuration, const char *user, osf_error **err);

/** Likewise for a group. */
OSF_API osf_status osf_identity_remove_group(osf_configuration *configuration, const char *group, osf_error **err);

/** Likewise for a membership. */
OSF_API osf_status osf_identity_remove_member(osf_configuration *configuration, const char *group, const char *user,
                                              osf_error **err);

/**
 * The users, or only those in `group`, by name.
 *
 * @param after only those whose names come after this; or NULL
 * @param limit at most so many; 0 for all
 */
OSF_API osf_status osf_identity_users(osf_configuration *configuration, const char *group, const char *after,
                                      size_t limit, osf_users **users, osf_error **err);

/** The groups, or only those of `user`, likewise. */
OSF_API osf_status osf_identity_groups(osf_configuration *configuration, const char *user, const char *after,
                                       size_t limit, osf_names **groups, osf_error **err);

#endif
