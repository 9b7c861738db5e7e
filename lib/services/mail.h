/* Mail is a job: it commits with the command, and an executor sends it afterwards. */
#ifndef OSF_SERVICES_MAIL_H
#define OSF_SERVICES_MAIL_H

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

typedef struct osf_mail_settings {
    const char *url; /* of the SMTP server, or NULL */
    const char *user;
    const char *password;
    const char *ca_file;
    bool needs_tls;
    int timeout; /* in seconds */
    const char *from;
    const osf_map *templates; /* pointers to osf_mail, by name */
} osf_mail_settings;

/* Add the job, with a copy of `mail`; or nothing if it has no recipients. A bad address fails the command. */
osf_status osf_mail_send(osf_context *context, const osf_mail *mail);

/* The configuration's template `name`, or NULL. Its expressions are the language's to fill in. */
const osf_mail *osf_mail_template(const osf_engine *engine, const char *name);

#endif
