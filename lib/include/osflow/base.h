/*
 * Statuses, errors, limits and process-wide hooks.
 *
 * Rules for the whole API:
 * - A function that can fail returns an osf_status. Its last parameter, unless NULL, then receives an error that
 *   the caller releases with osf_error_free(). Outputs come just before it.
 * - Text is UTF-8. Arguments are copied, so the caller keeps what it passes in.
 * - A result that a function hands out is released, with all that it points to, by one osf_free().
 */
#ifndef OSFLOW_BASE_H
#define OSFLOW_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define OSF_API extern "C" __attribute__((visibility("default")))
#else
#define OSF_API extern __attribute__((visibility("default")))
#endif
#define OSF_PRINTF(format_index, first_index) __attribute__((format(printf, format_index, first_index)))
/** Marks what is rarely called, so that the compiler keeps it off the usual path. */
#define OSF_COLD __attribute__((cold))

/** The most bytes in the name of a user, group, workflow, step, status or variable, and in a key. */
#define OSF_NAME_MAX 1000
/** The most bytes in one value, with all that it contains. */
#define OSF_VALUE_MAX (16L * 1024 * 1024)
/** The deepest nesting of lists and maps. */
#define OSF_DEPTH_MAX 64
/** The size of a page that is asked for with a limit of 0. */
#define OSF_PAGE_DEFAULT 50

/** Identifies an instance within its store. Always positive. */
typedef int64_t osf_id;

/** Milliseconds since 1970-01-01T00:00:00Z. In a field that may be absent, 0 means absent. */
typedef int64_t osf_time;

typedef enum osf_status {
    OSF_OK,
    OSF_ENOMEM,      /**< out of memory */
    OSF_EARGUMENT,   /**< the call itself is wrong: a missing argument, text that is not UTF-8 */
    OSF_ENOTFOUND,   /**< no such workflow, instance or version */
    OSF_EACTION,     /**< the action does not exist or is not available now */
    OSF_EINPUT,      /**< a validator refused the inputs; see osf_error_field() */
    OSF_EFORBIDDEN,  /**< this caller may not do that */
    OSF_ESTATE,      /**< the instance's state does not allow that */
    OSF_ECONFLICT,   /**< somebody else changed the instance first */
    OSF_ECONFIG,     /**< the configuration is wrong */
    OSF_EDEFINITION, /**< the definition is wrong */
    OSF_EHANDLER,    /**< a handler or script failed, or is not registered */
    OSF_ELIMIT,      /**< a stated limit was passed */
    OSF_ESTORE,      /**< the store failed and nothing changed */
    OSF_EBUSY,       /**< the store was busy or out of reach and nothing changed; try again */
    OSF_EUNKNOWN     /**< contact was lost during the commit, which may or may not have happened */
} osf_status;

/** The library's version, such as "0.1.0". */
OSF_API const char *osf_version(void);

/** The code of a status in JSON replies, such as "invalid-action". */
OSF_API const char *osf_status_name(osf_status status);

typedef struct osf_error osf_error;

/** The status that the failed call returned. */
OSF_API osf_status osf_error_status(const osf_error *error);

/** The cause, led by "FILE:LINE: " when it lies in a file. */
OSF_API const char *osf_error_message(const osf_error *error);

/** The file in which the cause lies, or NULL. */
OSF_API const char *osf_error_file(const osf_error *error);

/** The line in osf_error_file(), or 0. */
OSF_API int osf_error_line(const osf_error *error);

/** One complaint of a validator. */
typedef struct osf_field_error {
    const char *field; /**< NULL when it is about the inputs as a whole */
    const char *message;
} osf_field_error;

/** The complaint at `index` behind an OSF_EINPUT, or NULL past the last. */
OSF_API const osf_field_error *osf_error_field(const osf_error *error, size_t index);

/** Release an error. NULL is ignored. */
OSF_API void osf_error_free(osf_error *error);

/** Release a result and all that it points to. NULL is ignored. */
OSF_API void osf_free(const void *result);

/** A list of names; a result. */
typedef struct osf_names {
    size_t count;
    const char *const *items;
} osf_names;

typedef enum osf_log_level { OSF_LOG_ERROR, OSF_LOG_WARNING, OSF_LOG_INFO, OSF_LOG_DEBUG } osf_log_level;

typedef void (*osf_log_fn)(const char *category, osf_log_level level, const char *message, void *data);

/**
 * Send messages of `level` and above to `log` instead of log4c. NULL goes back to log4c. Any thread may call `log`,
 * which must not call the library.
 */
OSF_API void osf_set_log(osf_log_fn log, osf_log_level level, void *data);

/** Replace realloc() and free() for the library's own memory. Call it before anything else. */
OSF_API void osf_set_allocator(void *(*resize)(void *block, size_t size), void (*release)(void *block));

#endif
