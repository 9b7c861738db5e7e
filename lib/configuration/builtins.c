/* The one place in lib/ that knows the other folders. */
#include "lib/configuration/builtins.h"

#include "factory/factories.h"
#include "persistence/stores.h"

const osf_named_class osf_builtin_stores[] = {
    {"memory", &osf_memory_store, false},
    {"com.opensymphony.workflow.spi.memory.MemoryWorkflowStore", &osf_memory_store, true},
    {NULL, NULL, false},
};

const osf_named_class osf_builtin_factories[] = {
    {"xml", &osf_xml_factory, false},
    {"url", &osf_url_factory, false},
    {"com.opensymphony.workflow.loader.XMLWorkflowFactory", &osf_xml_factory, true},
    {"com.opensymphony.workflow.loader.URLWorkflowFactory", &osf_url_factory, true},
    {NULL, NULL, false},
};

const osf_language *const osf_builtin_languages[] = {
    NULL,
};

osf_status osf_builtin_handlers_add(osf_registry *registry)
{
    return OSF_OK;
}
