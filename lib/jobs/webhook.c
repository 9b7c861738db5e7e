#include "lib/jobs/webhook.h"

#include "lib/basics/json.h"
#include "lib/basics/timestamp.h"
#include "lib/kernel/jobs.h"

#define UNKNOWN "the configuration has no <webhook name=\"%s\">"

osf_status osf_webhook_call(osf_context *context, const char *name, const osf_map *data)
{
    const osf_entry *entry = osf_context_entry(context);
    char time[OSF_TIMESTAMP_SIZE];
    const osf_map_entry members[] = {
        {"id", osf_null()},
        {"webhook", osf_text(name)},
        {"time", osf_sized_text(time, osf_timestamp_write(context->now, time))},
        {"instance", osf_int(entry->id)},
        {"workflow", osf_text(entry->workflow)},
        {"business-key", osf_text(entry->business_key)},
        {"caller", osf_text(context->caller->name)},
        {"data", osf_map_value((osf_map *)data)},
    };
    osf_map *body = osf_map_new(context->arena);
    osf_status status;
    const char *flaw = osf_value_flaw(osf_map_value((osf_map *)data), &status);

    if (!osf_map_has(context->engine->webhooks, name))
        return osf_context_fail(context, OSF_EHANDLER, UNKNOWN, name);
    if (flaw)
        return osf_context_fail(context, status, "the data for the webhook \"%s\" %s", name, flaw);
    for (size_t i = 0; i < OSF_COUNT(members); i++)
        OSF_TRY(body ? osf_map_set(body, members[i].key, members[i].value) : OSF_ENOMEM);
    return osf_job_add(context, &(osf_job_record){.kind = OSF_JOB_WEBHOOK, .name = name, .data = osf_map_value(body)});
}

static osf_status add_header(osf_arena *arena, osf_parcel *parcel, const char *name, const char *value)
{
    const char *line = osf_arena_format(arena, "%s: %s", name, value);

    return line ? osf_array_add(&parcel->lines, arena, line) : OSF_ENOMEM;
}

osf_status osf_webhook_deliver(osf_delivery *delivery, osf_error **err)
{
    const osf_job_record *job = delivery->job;
    const char *name = job->name ? job->name : "";
    const osf_webhook *webhook = osf_map_pointer(delivery->engine->webhooks, name);
    osf_buffer json = {.arena = delivery->arena};
    osf_parcel parcel = {0};

    if (!webhook)
        return osf_fail(err, OSF_ECONFIG, UNKNOWN, name);
    if (job->data.type == OSF_MAP)
        OSF_TRY(osf_map_put(job->data.as.map, "id", osf_text(delivery->id)));
    osf_json_write(&json, job->data);
    if (!osf_buffer_finish(&json))
        return OSF_ENOMEM;
    parcel.content = (osf_span){json.data, json.size};
    OSF_TRY(add_header(delivery->arena, &parcel, "Content-Type", "application/json"));
    OSF_TRY(add_header(delivery->arena, &parcel, "Idempotency-Key", delivery->id));
    if (webhook->authorization)
        OSF_TRY(add_header(delivery->arena, &parcel, "Authorization", webhook->authorization));
    return osf_parcel_send(delivery, &webhook->endpoint, &parcel, err);
}
