/* Values as Java shows, compares and coerces them. */
#ifndef OSF_EXPRESSIONS_CONVERT_H
#define OSF_EXPRESSIONS_CONVERT_H

#include "lib/basics/value.h"

/* Append what toString() gives: null, 1.0E7, [a, b], {k=v}. @return OSF_OK, OSF_ENOMEM or OSF_ELIMIT */
osf_status osf_value_append(osf_buffer *buffer, osf_value value);

/* The same as a text value. */
osf_status osf_value_to_text(osf_arena *arena, osf_value value, osf_value *text);

/* Replace an object by the text, list or map that it stands for, if any. */
osf_status osf_value_make_plain(osf_arena *arena, osf_value *value);

/*
 * equals(), under which 1 is not 1.0. The work is taken from *steps; if that falls below 0, as it does for values
 * nested too deep, the answer means nothing.
 */
bool osf_value_equal(osf_value a, osf_value b, int64_t *steps);

/* Order two numbers, texts, booleans or times, as -1, 0 or 1. False for any other pair, and for NaN. */
bool osf_value_compare(osf_value a, osf_value b, int *order);

/*
 * Coerce to OSF_BOOL, OSF_INT or OSF_DOUBLE by JUEL's rules: null and "" are false or 0, and text is read.
 * False, with *value unchanged, if that cannot be done.
 */
bool osf_value_coerce(osf_value *value, osf_type type);

/* Read all of `text`, which a NUL follows, as Long.parseLong() and Double.parseDouble() do. */
bool osf_parse_integer(osf_span text, int64_t *integer);
bool osf_parse_double(osf_span text, double *real);

/* Java's (long): NaN is 0, and what is out of range the nearest end. */
int64_t osf_double_to_integer(double real);

static inline bool osf_is_number(osf_value value)
{
    return value.type == OSF_INT || value.type == OSF_DOUBLE;
}

static inline double osf_number_real(osf_value number)
{
    return number.type == OSF_INT ? (double)number.as.integer : number.as.real;
}

#endif
