#include <osflow/sys/record.h>
#include <osflow/sys/support.h>

const char *osf_state_name(osf_state state)
{
    static const char *const names[] = {"created", "activated", "suspended", "killed", "completed"};

    return (size_t)state < OSF_COUNT(names) ? names[state] : NULL;
}

bool osf_history_row_is_whole(const osf_history_row *row)
{
    for (uint32_t i = 0; i < row->changes.count; i++)
        if (!((const osf_variable_change *)row->changes.items[i])->name)
            return false;
    return row->kind >= 0 && row->kind <= OSF_HISTORY_MIGRATION && (row->kind != OSF_HISTORY_STEP || row->activity);
}
