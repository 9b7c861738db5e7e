#include "lib/tasks/copies.h"

#include "lib/access/access.h"
#include "lib/access/participants.h"
#include "lib/basics/text.h"
#include "lib/kernel/history.h"
#include "lib/queries/query.h"
#include "lib/tasks/handover.h"

#include <inttypes.h>
#include <osflow/approval.h>

osf_status osf_read_cc(const osf_rule *rule, osf_rules *rules)
{
    return osf_rule_formula(rule, &rules->cc);
}

/* Somebody who has a copy already gets it again, as unread. */
static osf_status send_copy(osf_context *context, const char *user, const char *sender)
{
    osf_instance *instance = &context->process->instance;
    osf_copy_record *copy = osf_copy_of(instance, user);

    OSF_TRY(osf_context_check_name(context, "the name of a user to copy to", user));
    if (!copy && instance->copies.count >= OSF_COPIES_MAX)
        return osf_context_fail(context, OSF_ELIMIT, "an instance can be copied to %d users at most", OSF_COPIES_MAX);
    if (!copy) {
        if (!(copy = OSF_NEW(context->arena, osf_copy_record)))
            return OSF_ENOMEM;
        copy->id = ++instance->last_key;
        OSF_TRY(osf_arena_keep(context->arena, user, &copy->recipient));
        OSF_TRY(osf_array_add(&instance->copies, context->arena, copy));
    }
    copy->unread_by = copy->recipient;
    copy->sender = sender;
    copy->sent = context->now;
    return OSF_OK;
}

/* Copy to `users`, which are text, and record that as `row`. */
static osf_status send_copies(osf_context *context, osf_list *users, osf_history_row draft)
{
    osf_history_row *row = OSF_NEW(context->arena, osf_history_row);
    osf_map *details = osf_map_new(context->arena);

    if (!row || !details)
        return OSF_ENOMEM;
    for (uint32_t i = 0; i < users->count; i++)
        OSF_TRY(send_copy(context, osf_value_text(users->items[i]), draft.caller));
    *row = draft;
    row->kind = OSF_HISTORY_COPY;
    row->action = "cc";
    row->data = osf_map_value(details);
    OSF_TRY(osf_map_put(details, "to", osf_list_value(users)));
    return osf_history_add(context, row);
}

osf_status osf_copies_follow_rule(osf_context *context, const osf_activity *activity)
{
    const osf_formula *formula = activity->rules->cc;
    osf_list *users = osf_list_new(context->arena);
    osf_list *items;

    OSF_TRY(users ? osf_formula_items(context, formula, &items) : OSF_ENOMEM);
    for (size_t i = 0; i < osf_list_count(items); i++) {
        osf_value item = osf_list_get(items, i);
        if (item.type != OSF_TEXT && item.type != OSF_NULL)
            return osf_context_fail_at(context, OSF_EHANDLER, formula->line, "the rule \"cc\" needs names, not %s",
                                       osf_type_name(item.type));
        if (item.type == OSF_TEXT && item.as.text.size > 0)
            OSF_TRY(osf_list_add(users, item));
    }
    return users->count > 0 ? send_copies(context, users, (osf_history_row){.activity = activity->key}) : OSF_OK;
}

osf_status osf_may_copy(osf_context *context)
{
    const osf_definition *definition = context->process->definition;
    bool is_applicant = osf_caller_is_applicant(context);
    size_t count = osf_work_count(context);
    osf_work work;

    if (!context->caller->name || (is_applicant && count == 0 && osf_rules_allow(definition, NULL, OSF_ALLOW_CC)))
        return OSF_OK;
    for (size_t i = 0; i < count && osf_context_note(context, osf_work_at(context, i, &work)) == OSF_OK; i++)
        if (osf_rules_allow(definition, osf_work_activity(context, work), OSF_ALLOW_CC) &&
            (is_applicant || osf_work_is_assigned(context, work) ||
             (!work.step && !work.task->assignee && osf_work_is_offered(context, work))))
            return OSF_OK;
    return OSF_EFORBIDDEN;
}

static osf_status copy_to(osf_context *context, const osf_command *command)
{
    const osf_names *names = command->argument;
    osf_list *users = osf_list_new(context->arena);

    if (!users)
        return OSF_ENOMEM;
    if (osf_may_copy(context) != OSF_OK)
        return osf_context_fail(context, OSF_EFORBIDDEN,
                                "%s cannot copy instance %" PRId64 " to others: that is for its applicant and those "
                                "it waits for, where the definition allows \"cc\"",
                                context->caller->name, command->id);
    for (size_t i = 0; i < names->count; i++) {
        OSF_TRY(osf_access_check_user(context, names->items[i]));
        OSF_TRY(osf_list_push(users, osf_text(names->items[i])));
    }
    return send_copies(context, users, (osf_history_row){.caller = context->caller->name});
}

osf_status osf_workflow_cc(osf_workflow *workflow, osf_id id, osf_names users, const osf_inputs *inputs,
                           osf_error **err)
{
    osf_command command = {.verb = "cc", .run = copy_to, .inputs = inputs, .id = id, .argument = &users};
    uint64_t hash = 0;

    if (users.count == 0)
        return osf_fail(err, OSF_EARGUMENT, "say to whom to copy it");
    if (users.count > OSF_COPIES_MAX)
        return osf_fail(err, OSF_ELIMIT, "an instance can be copied to %d users at most", OSF_COPIES_MAX);
    for (size_t i = 0; i < users.count; i++) {
        if (!users.items[i] || !*users.items[i])
            return osf_fail(err, OSF_EARGUMENT, "the name of a user to copy to is empty");
        hash += osf_text_hash(users.items[i], strlen(users.items[i]));
    }
    command.item = (int64_t)(hash >> 1); /* tells requests apart */
    return osf_command_change(workflow, &command, err);
}

osf_status osf_may_mark_read(osf_context *context)
{
    const osf_copy_record *copy = osf_copy_of(&context->process->instance, context->caller->name);

    return copy && copy->unread_by ? OSF_OK : OSF_EACTION;
}

static osf_status mark_read(osf_context *context, const osf_command *command)
{
    osf_copy_record *copy = osf_copy_of(&context->process->instance, context->caller->name);

    if (!context->caller->name)
        return osf_context_fail(context, OSF_EARGUMENT, "this needs a caller: say who has read it with \"as\"");
    if (!copy)
        return osf_context_fail(context, OSF_EFORBIDDEN, "instance %" PRId64 " is not copied to %s", command->id,
                                context->caller->name);
    if (!copy->unread_by)
        return OSF_OK;
    copy->unread_by = NULL;
    return osf_history_note(context, &(osf_history_row){.kind = OSF_HISTORY_COPY, .action = "read"});
}

osf_status osf_workflow_mark_read(osf_workflow *workflow, osf_id id, const osf_inputs *inputs, osf_error **err)
{
    osf_command command = {.verb = "mark-read", .run = mark_read, .inputs = inputs, .id = id};

    return osf_command_change(workflow, &command, err);
}

/* One that has gone or been read since the search is left out. */
static osf_status add_item(osf_finder *finder, const osf_page_request *request, osf_id id, osf_array *items,
                           osf_error **err)
{
    osf_subject *subject = OSF_NEW(finder->arena, osf_subject);
    osf_copy_item *item = OSF_NEW(finder->arena, osf_copy_item);
    osf_status status = subject && item ? osf_subject_load(subject, finder->store, id, finder->arena, err) : OSF_ENOMEM;

    if (status != OSF_OK)
        return status == OSF_ENOTFOUND ? OSF_OK : status;

    const osf_copy_record *copy = osf_copy_of(&subject->instance, request->workflow->caller.name);
    if (!copy || (request->only_unread && !copy->unread_by))
        return OSF_OK;
    *item = (osf_copy_item){&subject->instance.entry, copy->sender, copy->sent, copy->unread_by != NULL};
    return osf_array_add(items, finder->arena, item);
}

static osf_status fill_copies(osf_finder *finder, const osf_page_request *request, void *page, osf_error **err)
{
    osf_copies *copies = page;
    osf_array items = {0};

    OSF_TRY(osf_finder_aim_at_caller(finder, request, err));
    OSF_TRY(osf_finder_add_lead(finder, request->only_unread ? OSF_BY_COPY_UNREAD : OSF_BY_COPY_USER,
                                request->workflow->caller.name));
    if (request->after)
        OSF_TRY(osf_finder_resume(finder, request->after, err));
    for (const osf_hit *hit; items.count <= request->limit;) {
        OSF_TRY(osf_finder_next(finder, &hit, err));
        if (!hit)
            break;
        OSF_TRY(add_item(finder, request, hit->id, &items, err));
    }
    *copies = (osf_copies){items.count, (const osf_copy_item *const *)items.items, NULL};
    if (items.count <= request->limit)
        return OSF_OK;
    copies->count--;
    copies->next = osf_finder_mark(finder, &(osf_hit){.id = copies->items[copies->count - 1]->entry->id});
    return copies->next ? OSF_OK : OSF_ENOMEM;
}

osf_status osf_workflow_copies(osf_workflow *workflow, bool only_unread, const char *after, size_t limit,
                               osf_copies **copies, osf_error **err)
{
    osf_page_request request = {fill_copies, workflow, after, limit, .only_unread = only_unread};
    osf_status status;

    *copies = osf_page_make(request, sizeof **copies, &status, err);
    return status;
}
