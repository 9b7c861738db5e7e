/* What the tables and columns of an OSWorkflow database are called. */
#ifndef OSF_IMPORT_NAMES_H
#define OSF_IMPORT_NAMES_H

#include <osflow/sys/support.h>
#include <osflow/transfer.h>

/* By the keys of the old configuration files, such as "entry.table": each name, quoted for SQL. */
osf_status osf_import_names(osf_arena *arena, const osf_import_source *source, osf_map **names, osf_error **err);

#endif
