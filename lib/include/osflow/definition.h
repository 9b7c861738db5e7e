/* Read access to a definition, and checking one. The library may add members at the ends of these structures. */
#ifndef OSFLOW_DEFINITION_H
#define OSFLOW_DEFINITION_H

#include <osflow/configuration.h>
#include <osflow/instance.h>

/** Something that a caller can do. */
typedef struct osf_action {
    int id;
    const char *name;
    const char *view; /**< or NULL */
    const osf_map *meta;
    bool automatic;
} osf_action;

typedef struct osf_actions {
    size_t count;
    const osf_action *const *items;
} osf_actions;

/** A place where an instance can wait. */
typedef struct osf_step_descriptor {
    int id;
    const char *name;
    const osf_map *meta;
    osf_actions actions;
} osf_step_descriptor;

/** A definition as its users see it. */
typedef struct osf_descriptor {
    const char *name;
    const char *language; /**< such as "osworkflow" */
    const char *file;
    int64_t version;
    const osf_map *meta;
    osf_actions initial_actions;
    osf_actions global_actions;
    size_t step_count;
    const osf_step_descriptor *const *steps;
} osf_descriptor;

typedef enum osf_finding_kind {
    OSF_FINDING_FAULT,   /**< the definition cannot be loaded */
    OSF_FINDING_WARNING, /**< it loads, but probably does not do what was meant */
    OSF_FINDING_NEED     /**< it names a handler that the application must register */
} osf_finding_kind;

/** "fault", "warning" or "need". */
OSF_API const char *osf_finding_kind_name(osf_finding_kind kind);

typedef struct osf_finding {
    osf_finding_kind kind;
    int line; /**< 0 when it is about the whole file */
    const char *message;
} osf_finding;

typedef struct osf_findings {
    size_t count;
    const osf_finding *const *items; /**< by line */
    size_t fault_count;
} osf_findings;

/**
 * Check the definition in the file at `path`, without keeping it. Handlers that `configuration` has are not
 * listed as needs.
 *
 * @return OSF_OK, also when there are faults; a file that cannot be read is one fault.
 */
OSF_API osf_status osf_definition_check(osf_configuration *configuration, const char *path, osf_findings **findings,
                                        osf_error **err);

/** As osf_definition_check(), for `size` bytes in memory. `file` is only what they are called. */
OSF_API osf_status osf_definition_check_source(osf_configuration *configuration, const char *file, const void *source,
                                               size_t size, osf_findings **findings, osf_error **err);

#endif
