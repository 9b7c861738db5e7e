/* Taking an instance in hand, as context->process, with the version of its definition that it is to run on. */
#ifndef OSF_COMMANDS_LOAD_H
#define OSF_COMMANDS_LOAD_H

#include "lib/configuration/catalog.h"
#include "lib/kernel/context.h"

/* A new instance of the newest version, with no id yet. */
osf_status osf_process_create(osf_context *context, osf_catalog *catalog, const char *workflow);

/* The instance `id`, from the `cached` image unless that is NULL. */
osf_status osf_process_load(osf_context *context, osf_catalog *catalog, osf_id id, const osf_span *cached);

#endif
