/* Reading a descriptor. Faults go into the report and reading goes on, so these return OSF_OK or OSF_ENOMEM. */
#ifndef OSF_OSWORKFLOW_READER_H
#define OSF_OSWORKFLOW_READER_H

#include "factory/osworkflow/model.h"
#include "lib/basics/xml.h"
#include "lib/rules/rules.h"

osf_status osw_read(osf_reading *reading, const osf_xml *root);

typedef struct osw_reader {
    osf_reading *reading;
    osf_report *report;
    osf_arena *arena; /* the definition's */
    osw_descriptor *descriptor;
    osf_map *common;    /* by key: the common actions */
    osf_array steps;    /* of osf_step_descriptor */
    osf_array nameless; /* of osf_behaviour: the kinds of activity of which a fault may have hidden one */
    osf_array known[OSF_HANDLER_KIND_COUNT]; /* in a check: the names of the handlers there are, then NULL */
    bool lacks_common_id;
    bool is_jira;
} osw_reader;

/* Whether a fault that is already reported may be why an activity of that kind is not found. */
bool osw_may_be_missed(const osw_reader *reader, const osf_behaviour *behaviour);

/* attributes.c */

/* A trimmed copy of the attribute, or NULL. */
osf_status osw_read_text(osw_reader *reader, const osf_xml *element, const char *name, const char **text);

/* The same, for what a store is to keep: more than OSF_NAME_MAX bytes are a fault. */
osf_status osw_read_name(osw_reader *reader, const osf_xml *element, const char *name, const char **text);

/* These leave the output alone if the attribute is absent or empty, and also if it is wrong, which is a fault. */
osf_status osw_read_number(osw_reader *reader, const osf_xml *element, const char *name, int *number);
osf_status osw_read_flag(osw_reader *reader, const osf_xml *element, const char *name, bool *flag);

osf_status osw_read_meta(osw_reader *reader, const osf_xml *element, const osf_map **meta);

/* warnings.c */

osf_status osw_lint_call(osw_reader *reader, const osw_call *call);

/* For when all steps are read. */
osf_status osw_lint_join(osw_reader *reader, const osf_xml *element, const osf_activity *join);

/* read_calls.c */

/* The <arg> called `name`, or NULL. */
const osf_xml *osw_find_arg(const osf_xml *element, const char *name);

osf_status osw_read_call(osw_reader *reader, const osf_xml *element, osf_handler_kind kind, const osw_call **read);

/* The handlers in the child of `parent` called `list`, such as <pre-functions>. */
osf_status osw_read_calls(osw_reader *reader, const osf_xml *parent, const char *list, osf_handler_kind kind,
                          osf_array *calls);

/* The <conditions> in `parent`, of which one must hold; NULL if there are none, or `parent` is NULL. */
osf_status osw_read_conditions(osw_reader *reader, const osf_xml *parent, const osw_condition **condition);

/* read_actions.c */

/* The key of the activity that `behaviour` and `number` name, in `arena`; NULL when out of memory. */
const char *osw_activity_key(osf_arena *arena, const osf_behaviour *behaviour, int number);

/* `from` is the split or join that has the result; NULL for an action's. */
osf_status osw_read_result(osw_reader *reader, const osf_xml *element, const osf_activity *from, bool finishes,
                           osw_result **read);

/* *read is NULL if it is too broken to use. */
osf_status osw_read_action(osw_reader *reader, const osf_xml *element, bool is_initial, osw_action **read);

#endif
