#include "lib/services/mail.h"

#include "lib/basics/value.h"
#include "lib/kernel/jobs.h"

#include <stddef.h>

static const struct {
    const char *name;
    size_t offset;
} fields[] = {
    {"from", offsetof(osf_mail, from)},           {"to", offsetof(osf_mail, to.addresses)},
    {"to-users", offsetof(osf_mail, to.users)},   {"to-groups", offsetof(osf_mail, to.groups)},
    {"cc", offsetof(osf_mail, cc.addresses)},     {"cc-users", offsetof(osf_mail, cc.users)},
    {"cc-groups", offsetof(osf_mail, cc.groups)}, {"bcc", offsetof(osf_mail, bcc.addresses)},
    {"bcc-users", offsetof(osf_mail, bcc.users)}, {"bcc-groups", offsetof(osf_mail, bcc.groups)},
    {"subject", offsetof(osf_mail, subject)},     {"text", offsetof(osf_mail, text)},
    {"html", offsetof(osf_mail, html)},
};

static bool has_items(const char *list)
{
    return list && list[strspn(list, ",; \t\r\n")];
}

static bool names_anybody(const osf_recipients *recipients)
{
    return has_items(recipients->addresses) || has_items(recipients->users) || has_items(recipients->groups);
}

osf_status osf_mail_send(osf_context *context, const osf_mail *mail)
{
    osf_map *data = osf_map_new(context->arena);

    if (!data)
        return OSF_ENOMEM;
    if (!names_anybody(&mail->to) && !names_anybody(&mail->cc) && !names_anybody(&mail->bcc))
        return OSF_OK;
    for (size_t i = 0; i < OSF_COUNT(fields); i++) {
        const char *text = *(const char *const *)((const char *)mail + fields[i].offset);
        if (text)
            OSF_TRY(osf_map_set(data, fields[i].name, osf_text(text)));
    }
    return osf_job_add(context, &(osf_job_record){.kind = OSF_JOB_MAIL, .data = osf_map_value(data)});
}

const osf_mail *osf_mail_template(const osf_engine *engine, const char *name)
{
    return engine->mail ? osf_map_pointer(engine->mail->templates, name) : NULL;
}
