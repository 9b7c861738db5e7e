/* How code that runs inside a command fails it, beyond what <osflow/handler.h> offers. */
#ifndef OSF_KERNEL_FAILURE_H
#define OSF_KERNEL_FAILURE_H

#include <osflow/handler.h>

/* As osf_context_fail(), for a cause at `line` of the definition in hand. */
OSF_COLD osf_status osf_context_fail_at(osf_context *context, osf_status status, int line, const char *format, ...)
    OSF_PRINTF(4, 5);

/* Fail with OSF_ESTATE: "instance 7 is suspended, so ", then `consequence` and `detail`. */
OSF_COLD osf_status osf_context_refuse_state(osf_context *context, const char *consequence, const char *detail);

/* OSF_OK, or the failure that an osf_context_ function without a status has met. */
osf_status osf_context_status(const osf_context *context);

#endif
