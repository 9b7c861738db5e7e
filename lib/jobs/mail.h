/* Mail is a job: it commits with the command, and an executor sends it afterwards. */
#ifndef OSF_JOBS_MAIL_H
#define OSF_JOBS_MAIL_H

#include "lib/jobs/job_delivery.h"
#include "lib/kernel/context.h"

#define OSF_JOB_MAIL "mail"

/* Each is NULL or a list separated by commas or semicolons. An address may be written "Name <address>". */
typedef struct osf_recipients {
    const char *addresses;
    const char *users;
    const char *groups;
} osf_recipients;

/* Any text may be NULL. */
typedef struct osf_mail {
    const char *from; /* an address; NULL for the configuration's */
    osf_recipients to;
    osf_recipients cc;
    osf_recipients bcc;
    const char *subject;
    const char *text;
    const char *html;
} osf_mail;

/* The members of a mail by name, such as "to-users", then NULL; and the member with the same index. */
enum { OSF_MAIL_FIELD_COUNT = 13 };
extern const char *const osf_mail_keys[OSF_MAIL_FIELD_COUNT + 1];
const char **osf_mail_field(osf_mail *mail, size_t index);

typedef struct osf_mail_settings {
    osf_endpoint server; /* with no URL if there is none */
    const char *from;
    osf_map *templates; /* pointers to osf_mail, by name */
} osf_mail_settings;

/* Add the job, with a copy of `mail`; or nothing if it has no recipients. A bad address fails the command. */
osf_status osf_mail_send(osf_context *context, const osf_mail *mail);

/* The configuration's template `name`, or NULL. Its expressions are the language's to fill in. */
const osf_mail *osf_mail_template(const osf_engine *engine, const char *name);

typedef struct osf_mailbox {
    const char *name; /* or NULL */
    const char *address;
} osf_mailbox;

/* Append the osf_mailbox items of `list`, which may be NULL. It stops at the first that is none, and sets *bad. */
osf_status osf_mailboxes_read(osf_arena *arena, const char *list, osf_array *mailboxes, const char **bad);

/* The whole message. `from` has one osf_mailbox, and `to` and `cc` any number. NULL when out of memory. */
const char *osf_mail_compose(const osf_delivery *delivery, const osf_mail *mail, osf_array from, osf_array to,
                             osf_array cc);

osf_status osf_mail_deliver(osf_delivery *delivery, osf_error **err);

#endif
