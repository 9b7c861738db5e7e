#ifndef OSF_BASICS_RANDOM_H
#define OSF_BASICS_RANDOM_H

#include <osflow/sys/support.h>
#include <unistd.h>

/* A positive number that no other process picks. */
static inline osf_status osf_random_id(int64_t *id, osf_error **err)
{
    if (getentropy(id, sizeof *id) != 0)
        return osf_fail(err, OSF_ESTORE, "the system gives no random numbers");
    *id = (*id & INT64_MAX) | 1;
    return OSF_OK;
}

#endif
