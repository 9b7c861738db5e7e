#include "functions/jobs.h"
#include "lib/jobs/mail.h"

/* OSWorkflow's smtpHost is ignored: a definition does not say where to connect. */
osf_status osf_email_function(osf_context *context, const osf_map *args, void *data)
{
    const char *message = osf_context_argument(context, args, "message");
    osf_mail mail = {0};

    for (size_t i = 0; osf_mail_keys[i]; i++)
        *osf_mail_field(&mail, i) = osf_context_argument(context, args, osf_mail_keys[i]);
    mail.text = message ? message : mail.text;
    return osf_mail_send(context, &mail);
}
