/* The frame of a public function that works on the store's directory. */
#ifndef OSF_IDENTITY_DIRECTORY_CALL_H
#define OSF_IDENTITY_DIRECTORY_CALL_H

#include "lib/basics/arena.h"

#include <osflow/sys/store.h>

/* It starts zeroed, but for `result_size` if there is to be a result. */
typedef struct osf_directory_call {
    size_t result_size;
    void *result; /* NULL after a failure */
    osf_store *store;
    osf_time now;
    osf_arena *arena; /* the result's, or else `scratch` */
    osf_arena scratch;
} osf_directory_call;

/* End it even if this fails. */
osf_status osf_directory_call_begin(osf_directory_call *call, osf_configuration *configuration, osf_error **err);
osf_status osf_directory_call_end(osf_directory_call *call, osf_status status, osf_error **err);

#endif
