/* The <property> elements that configure a store or a factory. */
#ifndef OSFLOW_SYS_PROPERTIES_H
#define OSFLOW_SYS_PROPERTIES_H

#include <osflow/base.h>

/** Valid only while a store or factory is being opened: copy what you keep. */
typedef struct osf_properties osf_properties;

/** The value of `key`, or `otherwise`. It may be a secret, so keep it out of errors and logs. */
OSF_API const char *osf_properties_text(const osf_properties *properties, const char *key, const char *otherwise);

/** Leaves *value alone when `key` is absent, and fails with its file and line when its value is wrong. */
OSF_API osf_status osf_properties_int(const osf_properties *properties, const char *key, int min, int max, int *value,
                                      osf_error **err);

/** Likewise for true or false. */
OSF_API osf_status osf_properties_bool(const osf_properties *properties, const char *key, bool *value, osf_error **err);

/** @param choices ends with NULL */
OSF_API osf_status osf_properties_choice(const osf_properties *properties, const char *key, const char *const *choices,
                                         int *index, osf_error **err);

/** An absolute path from `key`, or else from `otherwise`, taken relative to the configuration file. */
OSF_API osf_status osf_properties_path(const osf_properties *properties, const char *key, const char *otherwise,
                                       const char **path, osf_error **err);

/** Fail with OSF_ECONFIG at the line of `key`, or of the enclosing element if it is absent. */
OSF_API osf_status osf_properties_fail(const osf_properties *properties, const char *key, osf_error **err,
                                       const char *format, ...) OSF_PRINTF(4, 5);

#endif
