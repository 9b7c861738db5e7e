/* Reading a <process-definition>. A fault goes into the report, and reading goes on. */
#ifndef OSF_JPDL3_READER_H
#define OSF_JPDL3_READER_H

#include "factory/jpdl3/model.h"
#include "lib/rules/rules.h"

typedef struct jp3_reader {
    osf_reading *reading;
    osf_report *report;
    osf_arena *arena; /* the definition's */
    jp3_process *process;
    osf_map swimlanes;
    osf_map named_actions;
    osf_map references; /* see read_actions.c */
    osf_array elements; /* of jp3_element, each after its parent */
    osf_array nodes;    /* their XML, in the order of the definition's activities */
} jp3_reader;

osf_status jp3_read(osf_reading *reading, const osf_xml *root);

/* read_basics.c */

osf_status jp3_check_grammar(osf_report *report, const osf_xml *root);

/* A trimmed copy of an attribute; NULL if it is absent or blank. */
osf_status jp3_read_word(jp3_reader *reader, const osf_xml *xml, const char *attribute, const char **word);

/* The place of an attribute's value among `words`, which end with NULL. These two leave the default if it is absent. */
osf_status jp3_read_choice(jp3_reader *reader, const osf_xml *xml, const char *attribute, const char *const *words,
                           int *choice);
osf_status jp3_read_flag(jp3_reader *reader, const osf_xml *xml, const char *attribute, bool *flag);

/* An expression that may be written as an attribute or as a child of that name; NULL if it is absent or blank. */
osf_status jp3_read_expression(jp3_reader *reader, const osf_xml *xml, const char *name, const osf_formula **formula);

osf_status jp3_read_accesses(jp3_reader *reader, const osf_xml *xml, osf_array *accesses);

/* Fill in `element`, which has its kind, parent and activity: name, description, timers, events and handlers. */
osf_status jp3_read_element(jp3_reader *reader, const osf_xml *xml, jp3_element *element);

/* read_actions.c */

osf_status jp3_read_events(jp3_reader *reader, const osf_xml *xml, jp3_element *element);

/* Append the actions among the children of `xml`. */
osf_status jp3_read_actions(jp3_reader *reader, const osf_xml *xml, const jp3_element *owner, jp3_event event,
                            osf_array *actions);

/* The only one; NULL if there is none. */
osf_status jp3_read_sole_action(jp3_reader *reader, const osf_xml *xml, const jp3_element *owner,
                                const jp3_action **action);

osf_status jp3_read_script(jp3_reader *reader, const osf_xml *xml, const jp3_script **read);
osf_status jp3_read_mail_node(jp3_reader *reader, const osf_xml *xml, jp3_node *node);

/* Have a task's assignee told by mail. */
osf_status jp3_add_notification(jp3_reader *reader, jp3_element *task);

osf_status jp3_resolve_references(jp3_reader *reader);

/* read_tasks.c */

osf_status jp3_read_swimlanes(jp3_reader *reader, const osf_xml *root);
osf_status jp3_read_tasks(jp3_reader *reader, const osf_xml *xml, const jp3_element *owner, osf_array *tasks);

#endif
