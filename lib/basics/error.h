#ifndef OSF_BASICS_ERROR_H
#define OSF_BASICS_ERROR_H

#include <osflow/sys/support.h>

osf_status osf_vfail_at(osf_error **err, osf_status status, const char *file, int line, const char *format,
                        va_list arguments) OSF_PRINTF(5, 0);

/*
 * The way out of every public function: gives *err an error if a bare status, such as OSF_ENOMEM, came with none.
 * The function sets *err to NULL on its way in, with osf_error_begin().
 */
osf_status osf_error_end(osf_error **err, osf_status status);

static inline void osf_error_begin(osf_error **err)
{
    if (err)
        *err = NULL;
}

/* Put a copy of `error` into *err. Returns its status. */
osf_status osf_error_repeat(osf_error **err, const osf_error *error);

/* Say where the cause lies, unless the error already does. */
void osf_error_place(osf_error *error, const char *file, int line);

/* Forget that. */
void osf_error_unplace(osf_error *error);

/* Add a validator's complaint, to the message too. */
osf_status osf_error_add_field(osf_error *error, const char *field, const char *message);

/* The message without its "FILE:LINE: ". */
const char *osf_error_cause(const osf_error *error);

#endif
