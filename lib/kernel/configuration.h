/* What a configuration holds. lib/configuration, which knows everything that is built in, sets it up. */
#ifndef OSF_KERNEL_CONFIGURATION_H
#define OSF_KERNEL_CONFIGURATION_H

#include "lib/basics/arena.h"
#include "lib/kernel/engine.h"

struct osf_configuration {
    osf_engine engine;

    /* Set-up, which one thread does. */
    osf_arena arena;
    osf_array store_classes;   /* of osf_named_class: the application's own */
    osf_array factory_classes; /* likewise */
    osf_array plugins;
};

#endif
