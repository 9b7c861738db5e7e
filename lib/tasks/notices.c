#include "lib/tasks/notices.h"

#include "lib/access/bars.h"
#include "lib/access/substitutes.h"
#include "lib/jobs/mail.h"
#include "lib/kernel/identity.h"
#include "lib/kernel/tasks.h"
#include "lib/queries/query_match.h"
#include "lib/tasks/handover.h"

#include <inttypes.h>

static osf_status add_members(osf_context *context, const char *group, osf_array *users)
{
    return osf_members_of(context->engine, context->store, group, context->arena, users, &context->error);
}

static osf_status add_with_substitutes(osf_context *context, const osf_task_record *task, const char *user,
                                       osf_array *users)
{
    osf_array periods = {0};

    OSF_TRY(osf_array_add(users, context->arena, user));
    OSF_TRY(osf_substitutes_find(context->store, NULL, user, context->now, context->arena, &periods, &context->error));
    OSF_EACH (const osf_substitute, period, periods)
        if (osf_substitute_covers(period, osf_context_entry(context)->workflow) &&
            !osf_bar_to_taking(context, task, period->substitute))
            OSF_TRY(osf_array_add(users, context->arena, period->substitute));
    return context->status;
}

static osf_status find_recipients(osf_context *context, const osf_task_record *task, osf_array *users)
{
    osf_task_row row;

    for (size_t place = 0; osf_task_row_at(task, place, &row); place++) {
        if (row.user)
            OSF_TRY(add_with_substitutes(context, task, row.user, users));
        if (row.group)
            OSF_TRY(add_members(context, row.group, users));
    }
    /* The owner of a step may be a group. */
    return task->id == task->token && task->assignee ? add_members(context, task->assignee, users) : OSF_OK;
}

/* A bad address from the application's provider is as good as none: it must not hold up an escalation. */
static osf_status list_addresses(osf_context *context, osf_array users, osf_buffer *addresses)
{
    OSF_EACH (const char, user, users) {
        osf_array mailboxes = {0};
        const char *address;
        const char *bad = NULL;
        OSF_TRY(osf_address_of(context->engine, context->store, user, context->arena, &address, &context->error));
        OSF_TRY(osf_mailboxes_read(context->arena, address, &mailboxes, &bad));
        OSF_EACH (const osf_mailbox, mailbox, mailboxes)
            osf_buffer_format(addresses, "%s,", mailbox->address);
    }
    return osf_buffer_finish(addresses) ? OSF_OK : OSF_ENOMEM;
}

static osf_status send_mail(osf_context *context, const osf_task_record *task, const char *heading)
{
    const osf_entry *entry = osf_context_entry(context);
    const char *name = task->name ? task->name : "A task";
    const char *applicant = osf_applicant_of(context);
    osf_buffer addresses = {.arena = context->arena};
    osf_array users = {0};

    OSF_TRY(find_recipients(context, task, &users));
    OSF_TRY(list_addresses(context, users, &addresses));

    osf_mail mail = {
        .to.addresses = addresses.data,
        .subject =
            osf_arena_format(context->arena, "%s: %s (%s %" PRId64 ")", heading, name, entry->workflow, entry->id),
        .text = osf_arena_format(context->arena, "%s is waiting for %s.\n\nWorkflow: %s\nInstance: %" PRId64 "\n%s%s\n",
                                 name, task->assignee ? task->assignee : "one of its candidates", entry->workflow,
                                 entry->id, applicant ? "Applicant: " : "", applicant ? applicant : ""),
    };
    return mail.subject && mail.text ? osf_mail_send(context, &mail) : OSF_ENOMEM;
}

osf_status osf_notice_send(osf_context *context, const osf_task_record *task, osf_event_kind kind)
{
    const osf_mail_settings *settings = context->engine->mail;

    if (osf_has_listeners(context))
        OSF_TRY(osf_event_add(context, kind, osf_task_view(context->arena, &context->process->instance, task)));
    if (!settings || !settings->server.url)
        return OSF_OK;
    return send_mail(context, task, kind == OSF_EVENT_ESCALATED ? "Escalated" : "Reminder");
}
