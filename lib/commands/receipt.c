#include "lib/commands/receipt.h"

#include "lib/basics/text.h"

#include <inttypes.h>
#include <stdio.h>

static uint64_t hash_name(const char *name)
{
    return name ? osf_text_hash(name, strlen(name)) : 0;
}

/* A sum, so that the order of the inputs does not matter. */
static osf_status hash_inputs(osf_arena *arena, const osf_map *values, uint64_t *hash)
{
    for (uint32_t i = 0; i < values->count; i++) {
        osf_span image;
        OSF_TRY(osf_value_pack(arena, values->entries[i].value, &image));
        *hash += (hash_name(values->entries[i].key) | 1) * osf_text_hash(image.data, image.size);
    }
    return OSF_OK;
}

osf_status osf_receipt_prepare(const osf_workflow *workflow, const osf_command *command,
                               char request[OSF_RECEIPT_REQUEST_SIZE], osf_receipt *receipt)
{
    const osf_inputs *inputs = command->inputs;
    uint64_t hash = hash_name(command->workflow) + 3 * hash_name(command->signal.name) +
                    5 * hash_name(inputs->business_key) + 7 * hash_name(command->signal.token) +
                    11 * hash_name(command->signal.at) + 13 * (uint64_t)command->item + (uint64_t)command->signal.id;
    osf_arena scratch = {0};
    osf_status status = hash_inputs(&scratch, &inputs->values, &hash);

    osf_arena_release(&scratch);
    snprintf(request, OSF_RECEIPT_REQUEST_SIZE, "%.20s %" PRId64 " %016" PRIx64, command->verb, command->id, hash);
    *receipt = (osf_receipt){workflow->caller.name ? workflow->caller.name : "", inputs->idempotency_key, request, 0};
    return status;
}

osf_status osf_receipt_find(osf_store *store, const osf_receipt *receipt, osf_id *id, bool *repeated, osf_error **err)
{
    osf_arena scratch = {0};
    osf_receipt found = {.caller = receipt->caller, .key = receipt->key};
    osf_status status = store->type->load_receipt(store, &scratch, &found, err);

    *repeated = status == OSF_OK && strcmp(found.request, receipt->request) == 0;
    if (*repeated)
        *id = found.instance;
    else if (status == OSF_OK)
        status = osf_fail(err, OSF_EARGUMENT, "the idempotency key \"%s\" was used for another request", receipt->key);
    osf_arena_release(&scratch);
    return status == OSF_ENOTFOUND ? OSF_OK : status;
}
