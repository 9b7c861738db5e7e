/* What is built in, by name. Each table ends with a NULL. */
#ifndef OSF_CONFIGURATION_BUILTINS_H
#define OSF_CONFIGURATION_BUILTINS_H

#include "lib/definitions/registry.h"
#include "lib/kernel/language.h"

typedef struct osf_named_class {
    const char *name;
    const void *type;      /* an osf_store_class or an osf_factory_class */
    bool is_original_name; /* accepted, but not offered as a choice */
} osf_named_class;

extern const osf_named_class osf_builtin_stores[];
extern const osf_named_class osf_builtin_factories[];
extern const osf_language *const osf_builtin_languages[];

osf_status osf_builtin_handlers_add(osf_registry *registry);

#endif
