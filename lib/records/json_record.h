/* Records as JSON, for SQL rows and exports. */
#ifndef OSF_RECORDS_JSON_RECORD_H
#define OSF_RECORDS_JSON_RECORD_H

#include "lib/basics/json.h"

/*
 * A record is an object with the members of its layout, leaving out those that are 0, NULL or an empty list. Times and
 * states are text. Reading sets every field of the layout, and fails as osf_json_read() on a wrong or unknown member.
 */
osf_status osf_json_read_record(osf_arena *arena, osf_span json, const osf_layout *layout, void *record,
                                osf_error **err);
void osf_json_write_record(osf_buffer *json, const osf_layout *layout, const void *record);

#endif
