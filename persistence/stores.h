/* The built-in stores. */
#ifndef OSF_PERSISTENCE_STORES_H
#define OSF_PERSISTENCE_STORES_H

#include <osflow/sys/store.h>

extern const osf_store_class osf_memory_store;
extern const osf_store_class osf_sqlite_store;
extern const osf_store_class osf_mysql_store;
extern const osf_store_class osf_postgresql_store; /* only with HAVE_POSTGRESQL */

#endif
