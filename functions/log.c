#include "functions/functions.h"
#include "lib/expressions/logger.h"

#include <inttypes.h>
#include <osflow/sys/support.h>

osf_status osf_log_register(osf_context *context, const osf_map *args, void *data, osf_value *value)
{
    const osf_entry *entry = osf_context_entry(context);
    const char *prefix = osf_context_argument(context, args, "Category");
    const char *by_instance = osf_context_argument(context, args, "addInstanceId");
    osf_buffer category = {.arena = osf_context_arena(context)};

    osf_buffer_format(&category, "%s.%s", prefix ? prefix : "OSWorkflow", entry->workflow);
    if (by_instance && *by_instance && strchr("1TtYy", *by_instance))
        osf_buffer_format(&category, ".%" PRId64, entry->id);
    *value = osf_buffer_finish(&category) ? osf_logger_value(category.arena, category.data) : osf_null();
    return value->type == OSF_NULL ? OSF_ENOMEM : OSF_OK;
}
