/*
 * Every operation as JSON in, JSON out: the door for other languages. Behind it stands one table of operations, from
 * which a program can also make its verbs, routes and help.
 */
#ifndef OSFLOW_CALL_H
#define OSFLOW_CALL_H

#include <osflow/configuration.h>

/** The most bytes in one JSON request. */
#define OSF_REQUEST_MAX (32L * 1024 * 1024)

/**
 * Run one request, such as {"op":"do","id":1,"action":"approve","as":"bo"}. Thread-safe. The application vouches for
 * "as" and "groups", and may call every operation.
 *
 * @param configuration NULL for the singleton
 * @param reply receives {"ok":true,...} or what osf_error_to_json() makes, to be released with osf_free(); NULL only
 *              when out of memory
 * @return the status that the reply reports.
 */
OSF_API osf_status osf_call(osf_configuration *configuration, const char *request, char **reply);

/** As osf_call(), for `size` bytes that need no NUL after them. */
OSF_API osf_status osf_call_sized(osf_configuration *configuration, const char *request, size_t size, char **reply);

/** What a member of a request holds. Null always counts as absent. */
typedef enum osf_parameter_type {
    OSF_PARAMETER_TEXT,
    OSF_PARAMETER_INTEGER,
    OSF_PARAMETER_ID_OR_NAME, /**< an integer or text */
    OSF_PARAMETER_BOOLEAN,
    OSF_PARAMETER_TIME,   /**< ISO 8601 text: a date, or a date and time with its offset */
    OSF_PARAMETER_TEXTS,  /**< a list of text */
    OSF_PARAMETER_OBJECT, /**< a map of any values */
    OSF_PARAMETER_BYTES   /**< {"$bytes":"00ff"}, or text for its UTF-8 */
} osf_parameter_type;

typedef struct osf_parameter {
    const char *name;
    const char *summary;
    osf_parameter_type type;
    bool required;
    bool positional;            /**< a command line gives these without their names, in the order declared */
    int64_t least, most;        /**< the range of an integer, unless both are 0 */
    const char *const *choices; /**< the texts allowed, then NULL; or NULL for any */
} osf_parameter;

/** Whom a server lets call an operation. The definition's own conditions apply as well. */
typedef enum osf_access {
    OSF_ACCESS_ADMINISTRATOR,
    OSF_ACCESS_PARTICIPANT, /**< also those who take part in the instance "id" */
    OSF_ACCESS_USER         /**< anybody who is signed in */
} osf_access;

struct osf_request;

typedef struct osf_operation {
    const char *name;
    const char *verb;  /**< its name on a command line, if that differs */
    const char *route; /**< such as "GET /instances/{id}", with members in braces; NULL for POST /operations/NAME */
    const char *summary;
    const osf_parameter *const *parameters; /**< then NULL. One named "id" always means an instance. */
    const char *result;                     /**< its reply, such as "id: integer, tags: [name], next?"; or NULL */
    const char *const *details; /**< "member" or "list.member" that a view for people omits, then NULL; or NULL */
    osf_access access;
    bool changes;                                                    /**< whether it writes to the store */
    osf_status (*run)(struct osf_request *request, osf_error **err); /**< the library's own */
} osf_operation;

/** The operation at `index`, or NULL past the last. */
OSF_API const osf_operation *osf_operation_at(size_t index);

/** The operation called `name`, or NULL. */
OSF_API const osf_operation *osf_operation_find(const char *name);

/** The operation's parameter called `name`, or NULL. */
OSF_API const osf_parameter *osf_operation_parameter(const osf_operation *operation, const char *name);

/** Fail with OSF_EARGUMENT, naming the member, if one of `members` is unknown, missing or of the wrong type. */
OSF_API osf_status osf_operation_check(const osf_operation *operation, const osf_map *members, osf_error **err);

/**
 * As osf_call() without the JSON: check `members`, which have no "op", and run the operation.
 *
 * @param reply receives {"ok":true,...}, made in `arena`
 */
OSF_API osf_status osf_operation_run(const osf_operation *operation, osf_configuration *configuration,
                                     const osf_map *members, osf_arena *arena, osf_map **reply, osf_error **err);

typedef enum osf_principal_role { OSF_AS_USER, OSF_AS_ADMINISTRATOR, OSF_AS_APPLICATION } osf_principal_role;

/** Who has signed in to a server. */
typedef struct osf_principal {
    const char *name; /**< the caller, unless it is an application */
    osf_principal_role role;
} osf_principal;

/** "user", "administrator" or "application"; NULL for anything else. */
OSF_API const char *osf_principal_role_name(osf_principal_role role);

/**
 * As osf_operation_run(), for somebody who is not trusted; docs/access.md has the rules. An application is trusted as
 * in osf_call(). Anybody else is the caller, with the groups that the directory gives, and gets:
 * - OSF_EFORBIDDEN for "as", "groups" or an operation beyond their role;
 * - OSF_ENOTFOUND, unless they are an administrator, for an instance that they take no part in;
 * - OSF_EINPUT for an input that the definition does not declare there.
 */
OSF_API osf_status osf_operation_run_as(const osf_operation *operation, osf_configuration *configuration,
                                        const osf_principal *principal, const osf_map *members, osf_arena *arena,
                                        osf_map **reply, osf_error **err);

/**
 * Read JSON into `arena`. What JSON lacks is an object with one member: {"$time":"2027-01-04T09:30:00Z"},
 * {"$bytes":"00ff"}, {"$double":"NaN"}, and {"$map":{...}} around a map that would be mistaken for one of these.
 */
OSF_API osf_status osf_value_from_json(osf_arena *arena, const char *json, size_t size, osf_value *value,
                                       osf_error **err);

/** `value`, which holds no cycle, as one line of JSON in `arena`; NULL when out of memory. */
OSF_API char *osf_value_to_json(osf_arena *arena, osf_value value);

/**
 * {"ok":false,"error":CODE,"message":TEXT}, with "file" and "line" if the cause lies in a file, and a validator's
 * complaints as "fields":[{"field":NAME,"message":TEXT}]. It is made in `arena`; NULL when out of memory.
 */
OSF_API char *osf_error_to_json(osf_arena *arena, const osf_error *error);

#endif
