#include "lib/kernel/language.h"

osf_status osf_reading_need(osf_reading *reading, const osf_handler_slot *slot, osf_handler_kind kind, int line)
{
    osf_arena *arena = reading->report->arena;

    if (!reading->checking || atomic_load(&slot->handler))
        return OSF_OK;

    const char *need = osf_arena_format(arena, "needs the %s %s", osf_handler_kind_name(kind), slot->name);
    if (!need || (!reading->needs && !(reading->needs = osf_map_new(arena))))
        return OSF_ENOMEM;

    const osf_array *findings = &reading->report->findings;
    osf_finding *listed = osf_map_pointer(reading->needs, need);
    if (listed) {
        listed->line = line < listed->line ? line : listed->line;
        return OSF_OK;
    }
    OSF_TRY(osf_report_add(reading->report, OSF_FINDING_NEED, line, "%s", need));
    return osf_map_put_pointer(reading->needs, need, findings->items[findings->count - 1]);
}
