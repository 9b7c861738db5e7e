#include "lib/kernel/engine.h"

#include "lib/kernel/alarm.h"
#include "lib/kernel/ids.h"
#include "lib/kernel/turns.h"

#include <time.h>

static osf_time system_clock(void *data)
{
    struct timespec now;

    clock_gettime(CLOCK_REALTIME, &now);
    return (osf_time)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

osf_status osf_engine_init(osf_engine *engine)
{
    engine->clock = system_clock;
    engine->registry = osf_registry_new();
    engine->alarm = osf_alarm_new();
    engine->turns = osf_turns_new();
    engine->ids = osf_id_source_new();
    return engine->registry && engine->alarm && engine->turns && engine->ids ? OSF_OK : OSF_ENOMEM;
}

void osf_engine_release(osf_engine *engine)
{
    osf_id_source_free(engine->ids);
    osf_alarm_free(engine->alarm);
    osf_turns_free(engine->turns);
    osf_registry_free(engine->registry);
}
