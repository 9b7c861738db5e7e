/* The operations on a configuration's workflows as a whole. */
#include "lib/basics/error.h"
#include "lib/commands/request.h"
#include "lib/definitions/catalog.h"
#include "lib/kernel/configuration.h"

static osf_status list_names(osf_workflow *workflow, osf_names *result, osf_error **err)
{
    osf_configuration *configuration;
    osf_array names = {0};

    if (!result)
        return OSF_ENOMEM;
    OSF_TRY(osf_request_check(workflow, NULL, &configuration, err));
    OSF_TRY(osf_catalog_names(configuration->engine.catalog, osf_result_arena(result), &names, err));
    *result = (osf_names){names.count, (const char *const *)names.items};
    return OSF_OK;
}

osf_status osf_workflow_names(osf_workflow *workflow, osf_names **names, osf_error **err)
{
    osf_error_begin(err);
    *names = osf_result_new(sizeof **names);

    osf_status status = list_names(workflow, *names, err);
    if (status != OSF_OK) {
        osf_free(*names);
        *names = NULL;
    }
    return osf_error_end(err, status);
}
