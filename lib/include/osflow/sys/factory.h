/*
 * The interface of a factory. It supplies the names of workflows and the bytes of their definitions; the library
 * parses, caches and numbers them. Many threads call it at once, but only one at a time fetches a given name.
 */
#ifndef OSFLOW_SYS_FACTORY_H
#define OSFLOW_SYS_FACTORY_H

#include <osflow/sys/store.h>

/** A request for one definition, and the answer. What the factory fills in lives in `arena`, or longer. */
typedef struct osf_fetch {
    osf_arena *arena;
    osf_store *store;        /**< for a factory that keeps its definitions there; only to be read */
    const char *known_stamp; /**< the stamp of the last answer for this name, or NULL */

    /**
     * It comes with the name. Fill in the bytes and the file, or leave them if `known_stamp` still holds. Set the
     * version only if the store has these bytes under it.
     */
    osf_source source;

    /** Text that changes when the bytes do, such as an ETag. Without one, the library compares the bytes. */
    const char *stamp;

    /* Set these two even when failing. */
    int interval; /**< milliseconds until a command should ask again; 0 for only osf_configuration_reload() */
    bool slow;    /**< ask again on a thread of the library's, so that no command waits */
} osf_fetch;

typedef struct osf_factory_class osf_factory_class;

/** A factory's own structure starts with this. */
typedef struct osf_factory {
    const osf_factory_class *type;
} osf_factory;

#define OSF_FACTORY_VERSION 1

struct osf_factory_class {
    int version;             /**< OSF_FACTORY_VERSION */
    const char *const *keys; /**< the property keys that it takes, then NULL */

    /** Check the properties. Read later, so that a source that is broken or down does not stop the start. */
    osf_status (*open)(const osf_properties *properties, osf_factory **factory, osf_error **err);
    void (*close)(osf_factory *factory);

    /** Append the names of its workflows, in any order. */
    osf_status (*names)(osf_factory *factory, osf_store *store, osf_arena *arena, osf_array *names, osf_error **err);

    /**
     * The name comes from a caller: never make a path or a URL of it.
     *
     * @return a bare OSF_ENOTFOUND if it has no such workflow. On any other failure the last good version serves.
     */
    osf_status (*fetch)(osf_factory *factory, osf_fetch *fetch, osf_error **err);

    /** Optional. osf_configuration_reload() was called: read again whatever the factory itself remembers. */
    osf_status (*reload)(osf_factory *factory, osf_error **err);

    /** Optional. The configuration is being released: make slow fetches give up. */
    void (*interrupt)(osf_factory *factory);
};

#endif
