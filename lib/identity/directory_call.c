#include "lib/identity/directory_call.h"

#include "lib/basics/error.h"
#include "lib/kernel/configuration.h"

osf_status osf_directory_call_begin(osf_directory_call *call, osf_configuration *configuration, osf_error **err)
{
    osf_error_begin(err);
    if (!configuration)
        return osf_fail(err, OSF_EARGUMENT, "the configuration is NULL");
    if (call->result_size && !(call->result = osf_result_new(call->result_size)))
        return OSF_ENOMEM;
    call->store = configuration->engine.store;
    call->now = configuration->engine.clock(configuration->engine.clock_data);
    call->arena = call->result ? osf_result_arena(call->result) : &call->scratch;
    return OSF_OK;
}

osf_status osf_directory_call_end(osf_directory_call *call, osf_status status, osf_error **err)
{
    osf_arena_release(&call->scratch);
    if (status != OSF_OK) {
        osf_free(call->result);
        call->result = NULL;
    }
    return osf_error_end(err, status);
}
