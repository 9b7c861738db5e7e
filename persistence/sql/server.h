/* What the drivers for database servers share. */
#ifndef OSF_SQL_SERVER_H
#define OSF_SQL_SERVER_H

#include "persistence/sql/driver.h"

typedef enum osf_sql_tls {
    OSF_SQL_TLS_OFF,
    OSF_SQL_TLS_PREFERRED,
    OSF_SQL_TLS_REQUIRED,
    OSF_SQL_TLS_VERIFY
} osf_sql_tls;

/* Copy a property that must not be empty. */
osf_status osf_sql_keep_required(osf_arena *arena, const osf_properties *properties, const char *key,
                                 const char **value, osf_error **err);

/* Copy a path, if the property is there. */
osf_status osf_sql_keep_path(osf_arena *arena, const osf_properties *properties, const char *key, const char **path,
                             osf_error **err);

bool osf_sql_is_local_host(const char *name);

/* The properties "tls" and "tls-ca". */
osf_status osf_sql_read_tls(osf_arena *arena, const osf_properties *properties, bool is_local, osf_sql_tls *tls,
                            const char **ca, osf_error **err);

/* Make an inherited socket lead nowhere, since saying goodbye on it would end the parent's session. */
bool osf_sql_detach_socket(int socket);

/* For an idle connection. A server says nothing unasked, except goodbye. */
bool osf_sql_socket_has_died(int socket);

#endif
