#include "lib/jobs/webhook.h"
#include "functions/jobs.h"

osf_status osf_webhook_function(osf_context *context, const osf_map *args, void *data)
{
    const char *name = osf_context_argument(context, args, "webhook");
    osf_map *others;

    if (!name)
        return osf_context_fail(context, OSF_EHANDLER, "CallWebhook needs <arg name=\"webhook\">");
    OSF_TRY(osf_other_arguments(context, args, (const char *const[]){"webhook", NULL}, &others));
    return osf_webhook_call(context, name, others);
}
