#include "lib/behaviours/engines.h"

const osf_script_engine *const osf_script_engines[] = {
    NULL,
};
