/* OSWorkflow's rows as our records. What cannot be carried fails with OSF_EINPUT. */
#ifndef OSF_IMPORT_ROWS_H
#define OSF_IMPORT_ROWS_H

#include "persistence/import/database.h"

/* Selects steps, as s, with the instance and the step's own id first. `kind` is "current" or "history". */
#define OSF_OLD_STEPS(kind) \
    "SELECT {#step.entryId},{#step.id},{#step.stepId},{#step.actionId},{$step.status},{$step.owner},{$step.caller}," \
    "{@step.startDate},{@step.dueDate},{@step.finishDate}," \
    "(SELECT GROUP_CONCAT({#step.previousId} ORDER BY {step.previousId}) FROM {" kind "Prev.table} p " \
    "WHERE p.{step.id}=s.{step.id}) FROM {" kind ".table} s "

/* Fill in all but the sequence from such a row. */
osf_status osf_old_step(osf_old_database *database, osf_arena *arena, osf_sql_cursor row, osf_history_row *step,
                        osf_error **err);

/* Selects properties, with the instance first. */
#define OSF_OLD_PROPERTIES \
    "SELECT CAST(SUBSTRING({col.globalKey},6) AS SIGNED) osf_id,{$col.itemKey},{#col.itemType},{$col.string}," \
    "{@col.date},CAST({col.data} AS BINARY),CAST({col.float} AS CHAR),{#col.number} FROM {table.name} "

/* Read such a row. *is_opaque tells that the value is the bytes of something that only Java can read. */
osf_status osf_old_property(osf_old_database *database, osf_arena *arena, osf_sql_cursor row, osf_variable *variable,
                            bool *is_opaque, osf_error **err);

#endif
