#include "lib/tasks/attachment.h"

#include "lib/access/participants.h"
#include "lib/access/task_access.h"
#include "lib/basics/text.h"
#include "lib/kernel/history.h"

#include <inttypes.h>

/* What RFC 6838 allows in a type and a subtype. */
#define TYPE_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789!#$&^_.+-"

static const char *find_control(const char *text)
{
    for (; *text; text++)
        if ((unsigned char)*text < ' ' || *text == '\x7f')
            return text;
    return NULL;
}

static bool is_media_type(const char *text)
{
    size_t type = strspn(text, TYPE_LETTERS);
    size_t subtype = type > 0 && text[type] == '/' ? strspn(text + type + 1, TYPE_LETTERS) : 0;
    const char *rest = text + type + (subtype > 0 ? 1 + subtype : 0);

    return subtype > 0 && (!*rest || rest[strspn(rest, " ")] == ';') && !find_control(rest);
}

/* Both end up in headers and file systems. */
static osf_status check_labels(const char *name, const char *media_type, osf_error **err)
{
    osf_status status;
    const char *flaw;

    if ((flaw = osf_name_flaw(name, &status)))
        return osf_fail(err, status, "the name of an attachment %s", flaw);
    if (strpbrk(name, "/\\") || find_control(name) || strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
        return osf_fail(err, OSF_EARGUMENT,
                        "the name of an attachment is a file's, with no directory or control character");
    if (osf_name_flaw(media_type, &status) || !is_media_type(media_type))
        return osf_fail(err, OSF_EARGUMENT, "the media type of an attachment must look like \"image/png\"");
    return OSF_OK;
}

static osf_status keep_content(osf_context *context, osf_span content, int64_t *key)
{
    osf_instance *instance = &context->process->instance;
    size_t count = instance->attachments.count;
    osf_apart_value *apart = OSF_NEW(context->arena, osf_apart_value);
    int64_t *keys = OSF_NEW_ARRAY(context->arena, int64_t, count + 1);

    if (count >= OSF_ATTACHMENTS_MAX)
        return osf_context_fail(context, OSF_ELIMIT, "an instance can have %d attachments at most",
                                OSF_ATTACHMENTS_MAX);
    if (!apart || !keys)
        return OSF_ENOMEM;
    if (count > 0)
        memcpy(keys, instance->attachments.items, count * sizeof *keys);
    *key = keys[count] = ++instance->last_key;
    instance->attachments = (osf_ids){count + 1, keys};
    *apart = (osf_apart_value){*key, {OSF_BYTES, {.bytes = content}}};
    return osf_array_add(&context->process->change.written, context->arena, apart);
}

static osf_status attach(osf_context *context, const osf_command *command)
{
    osf_attachment *draft = command->data;
    osf_map *data = osf_map_new(context->arena);
    const osf_task_record *task;

    if (!data)
        return OSF_ENOMEM;
    OSF_TRY(osf_choose_subject(context, command, &task));
    OSF_TRY(keep_content(context, draft->content, &draft->id));
    OSF_TRY(osf_map_put(data, "id", osf_int(draft->id)));
    OSF_TRY(osf_map_put(data, "type", osf_text(draft->media_type)));
    OSF_TRY(osf_map_put(data, "size", osf_int((int64_t)draft->content.size)));
    if (command->signal.id)
        OSF_TRY(osf_map_put(data, "request", osf_int(command->signal.id)));
    return osf_history_note(context, &(osf_history_row){.kind = OSF_HISTORY_ATTACHMENT,
                                                        .token = task ? task->id : 0,
                                                        .activity = task ? task->activity : NULL,
                                                        .name = draft->name,
                                                        .data = osf_map_value(data)});
}

static osf_value detail(const osf_history_row *row, const char *name)
{
    return row->data.type == OSF_MAP ? osf_map_get(row->data.as.map, name) : osf_null();
}

static osf_status read_rows(osf_context *context, osf_array *rows)
{
    osf_history_range range = {.limit = context->process->instance.attachments.count,
                               .kinds = OSF_KIND_BIT(OSF_HISTORY_ATTACHMENT)};

    return range.limit > 0 ? osf_history_read(context, range, rows) : OSF_OK;
}

/* A receipt holds no attachment's id, so a repeated request finds the row that the first one marked. */
static osf_status find_repeated(osf_context *context, const osf_command *command)
{
    osf_attachment *draft = command->data;
    osf_array rows = {0};

    OSF_TRY(read_rows(context, &rows));
    OSF_EACH (const osf_history_row, row, rows)
        if (osf_value_int(detail(row, "request"), 0) == command->signal.id)
            draft->id = osf_value_int(detail(row, "id"), 0);
    return OSF_OK;
}

/* Not 0, and most likely another for another caller, key or content. */
static int digest(const osf_workflow *workflow, const char *key, osf_span content)
{
    const char *caller = workflow->caller.name ? workflow->caller.name : "";
    uint64_t hash = osf_text_hash(content.data, content.size) + 3 * osf_text_hash(key, strlen(key)) +
                    5 * osf_text_hash(caller, strlen(caller));

    return (int)(hash % INT32_MAX) + 1;
}

osf_status osf_workflow_attach(osf_workflow *workflow, osf_task_ref task, const char *name, const char *media_type,
                               osf_span content, const osf_inputs *inputs, int64_t *attachment_id, osf_error **err)
{
    osf_attachment draft = {.name = name,
                            .media_type = media_type ? media_type : "application/octet-stream",
                            .content = {content.data ? content.data : "", content.size}};
    osf_command command = osf_task_command("attach", attach, task, inputs);

    OSF_TRY(check_labels(name, draft.media_type, err));
    if (!content.data && content.size > 0)
        return osf_fail(err, OSF_EARGUMENT, "the content of the attachment is NULL");
    if (content.size > OSF_VALUE_MAX)
        return osf_fail(err, OSF_ELIMIT, "an attachment can have %ld MiB at most", OSF_VALUE_MAX >> 20);
    command.data = &draft;
    command.signal.name = name;
    command.signal.token = draft.media_type;
    if (workflow && inputs && inputs->idempotency_key)
        command.signal.id = digest(workflow, inputs->idempotency_key, draft.content);
    OSF_TRY(osf_command_change(workflow, &command, err));
    if (attachment_id && command.signal.id) {
        command.run = find_repeated;
        command.inputs = NULL;
        OSF_TRY(osf_command_read(workflow, &command, NULL, err));
    }
    if (attachment_id)
        *attachment_id = draft.id;
    return OSF_OK;
}

static osf_attachment view(const osf_history_row *row)
{
    return (osf_attachment){.id = osf_value_int(detail(row, "id"), 0),
                            .task = row->token,
                            .name = row->name,
                            .media_type = osf_value_text(detail(row, "type")),
                            .caller = row->caller,
                            .time = row->ended,
                            .content.size = (size_t)osf_value_int(detail(row, "size"), 0)};
}

osf_status osf_attachments_view(osf_context *context, osf_array rows, osf_attachments *attachments)
{
    osf_array views = {0};

    OSF_EACH (const osf_history_row, row, rows) {
        if (row->kind != OSF_HISTORY_ATTACHMENT)
            continue;
        osf_attachment *attachment = OSF_NEW(context->arena, osf_attachment);
        if (!attachment)
            return OSF_ENOMEM;
        *attachment = view(row);
        OSF_TRY(osf_array_add(&views, context->arena, attachment));
    }
    *attachments = (osf_attachments){views.count, (const osf_attachment *const *)views.items};
    return OSF_OK;
}

static osf_status list_attachments(osf_context *context, const osf_command *command)
{
    osf_array rows = {0};

    OSF_TRY(osf_require_participant(context));
    OSF_TRY(read_rows(context, &rows));
    return osf_attachments_view(context, rows, command->data);
}

osf_status osf_workflow_attachments(osf_workflow *workflow, osf_id id, osf_attachments **attachments, osf_error **err)
{
    osf_status status;

    *attachments = osf_command_result(workflow, (osf_command){.run = list_attachments, .id = id}, sizeof **attachments,
                                      &status, err);
    return status;
}

static osf_status load_content(osf_context *context, osf_id instance, osf_attachment *attachment)
{
    osf_value content;
    osf_status status = context->store->type->load_value(context->store, instance, attachment->id, context->arena,
                                                         &content, &context->error);

    if (status == OSF_ENOTFOUND || (status == OSF_OK && content.type != OSF_BYTES))
        return osf_context_fail(context, OSF_ESTORE,
                                "attachment %" PRId64 " of instance %" PRId64 " has lost its content", attachment->id,
                                instance);
    if (status == OSF_OK)
        attachment->content = content.as.bytes;
    return status;
}

static osf_status fetch(osf_context *context, const osf_command *command)
{
    osf_attachment *attachment = command->data;
    osf_array rows = {0};

    OSF_TRY(osf_require_participant(context));
    OSF_TRY(read_rows(context, &rows));
    OSF_EACH (const osf_history_row, row, rows) {
        *attachment = view(row);
        if (attachment->id == command->item)
            return load_content(context, command->id, attachment);
    }
    return osf_context_fail(context, OSF_ENOTFOUND, "instance %" PRId64 " has no attachment %" PRId64, command->id,
                            command->item);
}

osf_status osf_workflow_attachment(osf_workflow *workflow, osf_id id, int64_t attachment_id,
                                   osf_attachment **attachment, osf_error **err)
{
    osf_status status;

    *attachment = osf_command_result(workflow, (osf_command){.run = fetch, .id = id, .item = attachment_id},
                                     sizeof **attachment, &status, err);
    return status;
}
