#include <osflow/instance.h>
#include <osflow/sys/support.h>

const char *osf_state_name(osf_state state)
{
    static const char *const names[] = {"created", "activated", "suspended", "killed", "completed"};

    return (size_t)state < OSF_COUNT(names) ? names[state] : NULL;
}
