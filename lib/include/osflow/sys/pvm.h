/*
 * The process virtual machine: activity types, definitions built in code, and whole languages.
 *
 * A definition is a graph of activities, each of a type that the application has registered. An execution is a path
 * through it. Instances start, wait, take signals and keep their history through <osflow/workflow.h>, like any other.
 */
#ifndef OSFLOW_SYS_PVM_H
#define OSFLOW_SYS_PVM_H

#include <osflow/handler.h>

/** A path of execution. It lasts until the command ends. */
typedef struct osf_token osf_execution;

/** What activities of one type do. An execution that neither takes a transition nor ends waits where it is. */
typedef struct osf_activity_type {
    /** An execution has arrived. NULL just waits. */
    osf_status (*execute)(osf_context *context, osf_execution *execution, void *data);

    /** One that waits has got a signal, whose `name` may be NULL. NULL takes the transition of that name. */
    osf_status (*signal)(osf_context *context, osf_execution *execution, const char *name, void *data);

    unsigned flags; /**< 0 or OSF_REPEATABLE */
} osf_activity_type;

/** Register a copy of `type`. Thread-safe, and loaded definitions see it. */
OSF_API osf_status osf_configuration_add_activity_type(osf_configuration *configuration, const char *name,
                                                       const osf_activity_type *type, void *data, osf_error **err);

/** The name of the activity where it is. */
OSF_API const char *osf_execution_activity(const osf_execution *execution);

/** That activity's property, or NULL. */
OSF_API const char *osf_execution_property(const osf_execution *execution, const char *key);

/** The name of the transition at `index` that leaves it; NULL past the last. */
OSF_API const char *osf_execution_transition(const osf_execution *execution, size_t index);

/** Run the activity's script `key` over the variables that `execution` sees. Null if there is no such script. */
OSF_API osf_status osf_execution_evaluate(osf_context *context, osf_execution *execution, const char *key,
                                          osf_value *value);

/** Set a variable that only `execution` and its descendants see. */
OSF_API osf_status osf_execution_set_variable(osf_context *context, osf_execution *execution, const char *name,
                                              osf_value value);

/** Leave by `transition`, or the first for NULL, once the callback has returned. OSF_EACTION if there is none such. */
OSF_API osf_status osf_execution_take(osf_context *context, osf_execution *execution, const char *transition);

/** End it, once the callback has returned. A parent ends with its last child, and the instance with its root. */
OSF_API osf_status osf_execution_end(osf_context *context, osf_execution *execution);

/** Add a child at the same activity, with the path "PARENT/name". The parent rests until its children join or end. */
OSF_API osf_status osf_execution_branch(osf_context *context, osf_execution *parent, const char *name,
                                        osf_execution **child);

/**
 * Wait here for the siblings. While some are elsewhere, *joined is NULL. For the last to arrive they all end, and
 * *joined is their parent, now at this activity, for the callback to send on. If the last sibling ends instead,
 * `execute` runs again for one of those that wait.
 */
OSF_API osf_status osf_execution_join(osf_context *context, osf_execution *execution, osf_execution **joined);

/** A definition being put together. Adding to it cannot fail: what is wrong is reported when it is defined. */
typedef struct osf_draft osf_draft;

/** NULL when out of memory, which the functions below accept. */
OSF_API osf_draft *osf_draft_new(void);

/** NULL is ignored. */
OSF_API void osf_draft_free(osf_draft *draft);

/** Add an activity. An instance starts at the first. The next three add to the last. */
OSF_API void osf_draft_activity(osf_draft *draft, const char *name, const char *type);

/** @param name NULL names it after the activity `to`, which may come later. */
OSF_API void osf_draft_transition(osf_draft *draft, const char *to, const char *name);

/** A setting that the activity's type reads. */
OSF_API void osf_draft_property(osf_draft *draft, const char *key, const char *value);

/** A property that is also compiled. `language` is "juel", "beanshell", "lua" or "xpath". */
OSF_API void osf_draft_script(osf_draft *draft, const char *key, const char *language, const char *source);

/** For a language's reader: what it adds from now on, faults too, lies at `line` of its file. */
OSF_API void osf_draft_line(osf_draft *draft, int line);

/** Say what is wrong. The definition then does not load. */
OSF_API void osf_draft_fault(osf_draft *draft, const char *format, ...) OSF_PRINTF(2, 3);

/**
 * Make `draft` the newest version of the workflow `name`, unless that is the same. The store keeps each version, so
 * after a restart its instances need only their activity types. Thread-safe.
 */
OSF_API osf_status osf_configuration_define_draft(osf_configuration *configuration, const char *name,
                                                  const osf_draft *draft, osf_error **err);

/** An XML element. It lasts until the reader returns. */
typedef struct osf_xml osf_element;

/** Without its prefix. */
OSF_API const char *osf_element_name(const osf_element *element);

/** NULL if it has none of that name. */
OSF_API const char *osf_element_attribute(const osf_element *element, const char *name);

/** Its own text and CDATA, joined and untrimmed. */
OSF_API const char *osf_element_text(const osf_element *element);

/** The line on which its start tag ends. */
OSF_API int osf_element_line(const osf_element *element);

/** NULL if it has none. */
OSF_API const osf_element *osf_element_first_child(const osf_element *element);

/** Its next sibling, or NULL. */
OSF_API const osf_element *osf_element_next(const osf_element *element);

/** A language has one of the two readers. It must make the same draft from the same file, in every process. */
typedef struct osf_language_type {
    /** The root element of its files; or for text, their first word, after any lines that start with #. */
    const char *keyword;

    osf_status (*read_xml)(osf_draft *draft, const osf_element *root, void *data);

    /** `text` is UTF-8 with \n between lines and no byte-order mark. It is a copy that the reader may cut up. */
    osf_status (*read_text)(osf_draft *draft, char *text, void *data);
} osf_language_type;

/** Register a copy of `type`, before the first command. Its files then load wherever a descriptor does. */
OSF_API osf_status osf_configuration_add_language(osf_configuration *configuration, const char *name,
                                                  const osf_language_type *type, void *data, osf_error **err);

#endif
