#ifndef OSF_CONFIGURATION_CONFIGURATION_H
#define OSF_CONFIGURATION_CONFIGURATION_H

#include "lib/kernel/engine.h"

struct osf_configuration {
    osf_engine engine;
    struct osf_catalog *catalog;
};

#endif
