#include "lib/basics/text.h"
#include "lib/operations/operation.h"

static const osf_operation *const topics[] = {
    osf_acting_operations,   osf_viewing_operations,   osf_offer_operations,      osf_task_operations,
    osf_routing_operations,  osf_signer_operations,    osf_people_operations,     osf_history_operations,
    osf_query_operations,    osf_job_operations,       osf_definition_operations, osf_deployment_operations,
    osf_overview_operations, osf_migration_operations, osf_identity_operations,   osf_diagram_operations,
};

const osf_operation *osf_operation_at(size_t index)
{
    for (size_t i = 0; i < OSF_COUNT(topics); i++)
        for (const osf_operation *operation = topics[i]; operation->name; operation++)
            if (index-- == 0)
                return operation;
    return NULL;
}

const osf_operation *osf_operation_find(const char *name)
{
    for (size_t i = 0; name && i < OSF_COUNT(topics); i++)
        for (const osf_operation *operation = topics[i]; operation->name; operation++)
            if (osf_text_equal(operation->name, name))
                return operation;
    return NULL;
}

const osf_parameter *osf_operation_parameter(const osf_operation *operation, const char *name)
{
    for (const osf_parameter *const *parameter = operation->parameters; *parameter; parameter++)
        if (osf_text_equal((*parameter)->name, name))
            return *parameter;
    return NULL;
}
