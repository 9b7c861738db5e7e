/* Reading a definition. Faults go into the report and reading goes on, so these return OSF_OK or OSF_ENOMEM. */
#ifndef OSF_JPDL4_READER_H
#define OSF_JPDL4_READER_H

#include "factory/jpdl4/model.h"
#include "lib/basics/text.h"
#include "lib/basics/xml.h"
#include "lib/rules/rules.h"

osf_status j4_read(osf_reading *reading, const osf_xml *root);

typedef struct j4_reader {
    osf_reading *reading;
    osf_report *report;
    osf_arena *arena; /* the definition's */
    j4_process *process;
    osf_activity *activity; /* being read, or NULL for the process */
    j4_scope *scope;        /* likewise */
    osf_map swimlanes;      /* by name */
    osf_array links;        /* the transitions, until all activities are known */
} j4_reader;

/* Declare `name` as a new, zeroed `type` in the definition. */
#define J4_NEW(reader, type, name) \
    type *name = OSF_NEW((reader)->arena, type); \
    if (!(name)) \
    return OSF_ENOMEM

/* attributes.c. An empty name is an absent one. */

/* A copy of the attribute, or NULL. It must be fit to be stored as a name. */
osf_status j4_read_text(j4_reader *reader, const osf_xml *element, const char *name, const char **text);

/* The same, where it is required. */
osf_status j4_read_name(j4_reader *reader, const osf_xml *element, const char *name, const char **text);

osf_status j4_read_flag(j4_reader *reader, const osf_xml *element, const char *name, bool *flag);
osf_status j4_read_continuation(j4_reader *reader, const osf_xml *element, bool *is_async);

/* The attribute compiled, or NULL. The attribute `language`, unless that is NULL, may name another than JUEL. */
osf_status j4_read_formula(j4_reader *reader, const osf_xml *element, const char *name, const char *language,
                           const osf_formula **formula);

/* The one value element in `holder`, such as <long value="5"/>. */
osf_status j4_read_value(j4_reader *reader, const osf_xml *holder, const osf_formula **value);

/* What `element` delegates to; NULL if `element` is. */
osf_status j4_read_delegate(j4_reader *reader, const osf_xml *element, osf_role role, const osf_delegate **delegate);

/* strays.c: warn of the elements and attributes that mean nothing where they are. */
osf_status j4_warn_of_strays(j4_reader *reader, const osf_xml *root);

/* descriptor.c */
osf_status j4_describe(j4_reader *reader, const osf_xml *root);
osf_status j4_read_meta(j4_reader *reader, const osf_xml *element, const osf_map **meta);

/* read_events.c */

/* The <on> elements of the activity or process. */
osf_status j4_read_events(j4_reader *reader, const osf_xml *element);

/* The listeners in a <transition>; NULL if it has none. */
osf_status j4_read_take(j4_reader *reader, const osf_xml *element, const osf_transition *transition, j4_event **take);

osf_status j4_add_listener(j4_reader *reader, const char *name, const j4_work *work);

/* Connect the events of `activity`, or of the process if that is NULL, to those around it. */
void j4_link_events(j4_reader *reader, const osf_activity *activity);

/* scope.c */

osf_status j4_read_variables(j4_reader *reader, const osf_xml *parent);

/* A timer that fires `event` unless that is NULL, and takes `transition` unless that is. */
osf_status j4_read_timer(j4_reader *reader, const osf_xml *element, const char *event,
                         const osf_transition *transition);

/* work.c */

/* For any element: one that is unknown, or that we do not run, gives a warning and work that fails. */
osf_status j4_read_work(j4_reader *reader, const osf_xml *element, const j4_work **work);

osf_status j4_read_refusal(j4_reader *reader, const osf_xml *element, const char *what, const j4_work **work);

/* These are beside the code that runs what they read. */

osf_status j4_read_sql(j4_reader *reader, const osf_xml *element, const j4_work **work);
osf_status j4_read_mail(j4_reader *reader, const osf_xml *element, const j4_work **work);
osf_status j4_read_swimlanes(j4_reader *reader, const osf_xml *root);
osf_status j4_read_condition(j4_reader *reader, const osf_xml *element, osf_transition *transition);

osf_status j4_read_end(j4_reader *reader, const osf_xml *element, const void **data);
osf_status j4_read_decision(j4_reader *reader, const osf_xml *element, const void **data);
osf_status j4_read_custom(j4_reader *reader, const osf_xml *element, const void **data);
osf_status j4_read_task(j4_reader *reader, const osf_xml *element, const void **data);
osf_status j4_read_foreach(j4_reader *reader, const osf_xml *element, const void **data);
osf_status j4_read_join(j4_reader *reader, const osf_xml *element, const void **data);
osf_status j4_read_sub_process(j4_reader *reader, const osf_xml *element, const void **data);

#endif
