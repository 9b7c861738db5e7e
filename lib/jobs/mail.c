#include "lib/jobs/mail.h"

#include "lib/basics/text.h"
#include "lib/kernel/identity.h"
#include "lib/kernel/jobs.h"

#define SPACE " \t\r\n"
#define SEPARATORS ",;"

enum { ADDRESS_MAX = 254 };

const char *const osf_mail_keys[] = {"from", "to",        "to-users",   "to-groups", "cc",   "cc-users", "cc-groups",
                                     "bcc",  "bcc-users", "bcc-groups", "subject",   "text", "html",     NULL};

const char **osf_mail_field(osf_mail *mail, size_t index)
{
    const char **fields[OSF_MAIL_FIELD_COUNT] = {
        &mail->from,     &mail->to.addresses, &mail->to.users,      &mail->to.groups, &mail->cc.addresses,
        &mail->cc.users, &mail->cc.groups,    &mail->bcc.addresses, &mail->bcc.users, &mail->bcc.groups,
        &mail->subject,  &mail->text,         &mail->html};

    return fields[index];
}

/* Nothing in it means anything to SMTP or in a header. */
static bool is_address(const char *text)
{
    const char *sign = strchr(text, '@');

    for (const char *at = text; *at; at++)
        if ((unsigned char)*at <= ' ' || (unsigned char)*at > '~' || strchr("()<>[]\\,;:\"", *at))
            return false;
    return sign && sign > text && sign[1] && !strchr(sign + 1, '@') && strlen(text) <= ADDRESS_MAX;
}

static const char *trimmed(osf_arena *arena, const char *text, size_t size)
{
    const char *copy = osf_arena_copy(arena, text, size);

    return copy ? osf_text_trimmed(arena, copy) : NULL;
}

/* Take `address`, `Name <address>` or `"Name, quoted" <address>`. What is none of them becomes a bad address. */
static osf_status take_mailbox(osf_arena *arena, const char **at, osf_mailbox *mailbox)
{
    const char *start = *at;
    const char *quote = *start == '"' ? strchr(start + 1, '"') : NULL;
    const char *open = quote ? quote + 1 + strspn(quote + 1, SPACE) : start + strcspn(start, "<@" SEPARATORS);
    const char *close = *open == '<' ? strchr(open, '>') : NULL;

    if (!close) {
        *at += strcspn(start, SEPARATORS SPACE);
        mailbox->address = trimmed(arena, start, (size_t)(*at - start));
        return mailbox->address ? OSF_OK : OSF_ENOMEM;
    }
    *at = close + 1;
    mailbox->name =
        quote ? trimmed(arena, start + 1, (size_t)(quote - start - 1)) : trimmed(arena, start, (size_t)(open - start));
    mailbox->address = trimmed(arena, open + 1, (size_t)(close - open - 1));
    return mailbox->name && mailbox->address ? OSF_OK : OSF_ENOMEM;
}

osf_status osf_mailboxes_read(osf_arena *arena, const char *list, osf_array *mailboxes, const char **bad)
{
    for (const char *at = list ? list : ""; *(at += strspn(at, SEPARATORS SPACE)) && !*bad;) {
        osf_mailbox *mailbox = OSF_NEW(arena, osf_mailbox);
        OSF_TRY(mailbox ? take_mailbox(arena, &at, mailbox) : OSF_ENOMEM);
        if (is_address(mailbox->address))
            OSF_TRY(osf_array_add(mailboxes, arena, mailbox));
        else
            *bad = mailbox->address;
    }
    return OSF_OK;
}

static bool has_items(const char *list)
{
    return list && list[strspn(list, SEPARATORS SPACE)];
}

static bool names_anybody(const osf_recipients *recipients)
{
    return has_items(recipients->addresses) || has_items(recipients->users) || has_items(recipients->groups);
}

static osf_status check_addresses(osf_context *context, const osf_mail *mail)
{
    const char *const lists[] = {mail->from, mail->to.addresses, mail->cc.addresses, mail->bcc.addresses};

    for (size_t i = 0; i < OSF_COUNT(lists); i++) {
        osf_array mailboxes = {0};
        const char *bad = NULL;
        OSF_TRY(osf_mailboxes_read(context->arena, lists[i], &mailboxes, &bad));
        if (bad)
            return osf_context_fail(context, OSF_EHANDLER, "\"%s\" is not a mail address", bad);
        if (i == 0 && mailboxes.count > 1)
            return osf_context_fail(context, OSF_EHANDLER, "a mail has one sender, not \"%s\"", mail->from);
    }
    return OSF_OK;
}

osf_status osf_mail_send(osf_context *context, const osf_mail *mail)
{
    osf_mail given = *mail;
    osf_map *data = osf_map_new(context->arena);

    if (!data)
        return OSF_ENOMEM;
    if (!names_anybody(&mail->to) && !names_anybody(&mail->cc) && !names_anybody(&mail->bcc))
        return OSF_OK;
    OSF_TRY(check_addresses(context, mail));
    for (size_t i = 0; osf_mail_keys[i]; i++)
        if (*osf_mail_field(&given, i))
            OSF_TRY(osf_map_set(data, osf_mail_keys[i], osf_text(*osf_mail_field(&given, i))));
    return osf_job_add(context, &(osf_job_record){.kind = OSF_JOB_MAIL, .data = osf_map_value(data)});
}

const osf_mail *osf_mail_template(const osf_engine *engine, const char *name)
{
    return engine->mail ? osf_map_pointer(engine->mail->templates, name) : NULL;
}

/* Working out who gets a mail. */
typedef struct addressing {
    osf_delivery *delivery;
    osf_parcel parcel;
    osf_map seen;        /* the addresses, each of which gets it once */
    osf_array mailboxes; /* of the header in hand */
} addressing;

static osf_status hopeless(osf_delivery *delivery, osf_status status)
{
    delivery->is_hopeless = true;
    return status;
}

static osf_status add_addresses(addressing *a, const char *list, osf_error **err)
{
    osf_arena *arena = a->delivery->arena;
    osf_array read = {0};
    const char *bad = NULL;

    OSF_TRY(osf_mailboxes_read(arena, list, &read, &bad));
    if (bad)
        return hopeless(a->delivery, osf_fail(err, OSF_EHANDLER, "\"%s\" is not a mail address", bad));
    OSF_EACH (const osf_mailbox, mailbox, read) {
        if (osf_map_has(&a->seen, mailbox->address))
            continue;
        OSF_TRY(osf_map_put(&a->seen, mailbox->address, osf_null()));
        OSF_TRY(osf_array_add(&a->mailboxes, arena, mailbox));
        OSF_TRY(osf_array_add(&a->parcel.lines, arena, mailbox->address));
    }
    return OSF_OK;
}

static osf_status split_names(osf_arena *arena, const char *list, osf_array *names)
{
    for (const char *at = list ? list : ""; *(at += strspn(at, SEPARATORS SPACE)); at += strcspn(at, SEPARATORS)) {
        const char *name = trimmed(arena, at, strcspn(at, SEPARATORS));
        OSF_TRY(name ? osf_array_add(names, arena, name) : OSF_ENOMEM);
    }
    return OSF_OK;
}

/* A user who is named must have an address. A member of a group need not. */
static osf_status add_recipients(addressing *a, const osf_recipients *recipients, osf_array *mailboxes, osf_error **err)
{
    const osf_engine *engine = a->delivery->engine;
    osf_arena *arena = a->delivery->arena;
    osf_array users = {0};
    osf_array groups = {0};

    a->mailboxes = (osf_array){0};
    OSF_TRY(add_addresses(a, recipients->addresses, err));
    OSF_TRY(split_names(arena, recipients->users, &users));
    OSF_TRY(split_names(arena, recipients->groups, &groups));

    size_t named = users.count;
    OSF_EACH (const char, group, groups)
        OSF_TRY(osf_members_of(engine, engine->store, group, arena, &users, err));
    for (size_t i = 0; i < users.count; i++) {
        const char *user = users.items[i];
        const char *address;
        OSF_TRY(osf_address_of(engine, engine->store, user, arena, &address, err));
        if (!has_items(address) && i < named)
            return hopeless(a->delivery, osf_fail(err, OSF_EHANDLER, "the user \"%s\" has no mail address", user));
        OSF_TRY(add_addresses(a, address, err));
    }
    *mailboxes = a->mailboxes;
    return OSF_OK;
}

osf_status osf_mail_deliver(osf_delivery *delivery, osf_error **err)
{
    const osf_mail_settings *settings = delivery->engine->mail;
    const osf_map *data = delivery->job->data.type == OSF_MAP ? delivery->job->data.as.map : NULL;
    addressing a = {.delivery = delivery, .seen.arena = delivery->arena};
    osf_array from = {0};
    osf_array to;
    osf_array cc;
    const char *bad = NULL;
    osf_mail mail = {0};

    if (!settings || !settings->server.url)
        return osf_fail(err, OSF_ECONFIG, "the configuration has no <mail> that names a server");
    for (size_t i = 0; osf_mail_keys[i]; i++)
        *osf_mail_field(&mail, i) = osf_value_text(osf_map_get(data, osf_mail_keys[i]));
    OSF_TRY(osf_mailboxes_read(delivery->arena, has_items(mail.from) ? mail.from : settings->from, &from, &bad));
    if (from.count != 1)
        return osf_fail(err, OSF_ECONFIG, "the mail has no sender; give <mail> the property \"from\"");
    OSF_TRY(add_recipients(&a, &mail.to, &to, err));
    OSF_TRY(add_recipients(&a, &mail.cc, &cc, err));
    OSF_TRY(add_recipients(&a, &mail.bcc, &(osf_array){0}, err));
    if (a.parcel.lines.count == 0)
        return hopeless(delivery, osf_fail(err, OSF_EHANDLER, "nobody in the mail's groups has an address"));

    const char *message = osf_mail_compose(delivery, &mail, from, to, cc);
    if (!message)
        return OSF_ENOMEM;
    a.parcel.sender = ((const osf_mailbox *)from.items[0])->address;
    a.parcel.content = (osf_span){message, strlen(message)};
    return osf_parcel_send(delivery, &settings->server, &a.parcel, err);
}
