/*
 * Values as JSON, in the one form that requests, replies, SQL rows and exports share. What JSON lacks is
 * an object with one member: {"$time":"2027-01-04T09:30:00.000Z"}, {"$bytes":"00ff"}, {"$double":"NaN"}, and
 * {"$map":{...}} around a map that would be mistaken for one of these. A double always has a point or an exponent.
 */
#ifndef OSF_BASICS_JSON_H
#define OSF_BASICS_JSON_H

#include <osflow/sys/record.h>
#include <osflow/sys/support.h>

/* Fails with OSF_EARGUMENT, saying where, on bad JSON; with OSF_ELIMIT when it is nested too deep. */
osf_status osf_json_read(osf_arena *arena, osf_span json, osf_value *value, osf_error **err);

/* Append `value`, which osf_value_flaw() must accept. */
void osf_json_write(osf_buffer *json, osf_value value);

/* Append a string. A byte that is not part of a UTF-8 character becomes U+FFFD. */
void osf_json_write_text(osf_buffer *json, const char *text, size_t size);

#endif
