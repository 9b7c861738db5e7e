/* Every operation as JSON in, JSON out: the door for other languages. */
#ifndef OSFLOW_CALL_H
#define OSFLOW_CALL_H

#include <osflow/configuration.h>

/**
 * Run one request, such as {"op":"do","id":1,"action":"approve","as":"bo"}. Thread-safe.
 *
 * @param reply receives {"ok":true,...} or {"ok":false,"error":CODE,"message":TEXT}, to be released with osf_free();
 *              NULL only when out of memory
 * @return the status that the reply reports.
 */
OSF_API osf_status osf_call(osf_configuration *configuration, const char *request, char **reply);

#endif
