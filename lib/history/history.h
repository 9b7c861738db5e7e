/* History rows as users see them. */
#ifndef OSF_HISTORY_HISTORY_H
#define OSF_HISTORY_HISTORY_H

#include "lib/commands/command.h"

#include <osflow/history.h>

/* Append the happenings of `row`, oldest first. They point only into it and `arena`. `definition` may be NULL. */
osf_status osf_happenings_add(const osf_entry *entry, const osf_definition *definition, const osf_history_row *row,
                              osf_arena *arena, osf_array *happenings);

osf_status osf_settle_page_size(size_t *limit, osf_error **err);

#endif
