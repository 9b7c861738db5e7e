/* The variables of the instance in hand. <osflow/handler.h> has the functions that read and write them. */
#ifndef OSF_KERNEL_VARIABLES_H
#define OSF_KERNEL_VARIABLES_H

#include "lib/kernel/context.h"

/* All of them, as a map in the context's arena. */
osf_status osf_variables_read(osf_context *context, const osf_map **variables);

/* Set a variable to each of `values`, which may be NULL. */
osf_status osf_variables_write(osf_context *context, const osf_map *values);

#endif
