/* Reading a definition. Faults go into the report and reading goes on, so these return OSF_OK or OSF_ENOMEM. */
#ifndef OSF_BPMN_READER_H
#define OSF_BPMN_READER_H

#include "factory/bpmn/model.h"
#include "lib/rules/rules.h"

osf_status bpmn_read(osf_reading *reading, const osf_xml *root);

typedef struct bpmn_reader {
    osf_reading *reading;
    osf_report *report;
    osf_arena *arena; /* the definition's */
    bpmn_process *process;
    osf_activity *activity; /* being read */
    bpmn_node *node;        /* likewise */
    osf_map declared;       /* by id: the elements of messages, signals, errors and escalations */
    osf_map lanes;          /* by the id of an element: the name of its innermost lane */
    osf_array elements;     /* of osf_xml: that of each activity */
    osf_array flows;        /* of osf_xml: the sequence flows, until all activities are known */
    osf_array pending;      /* room for a search */
} bpmn_reader;

/* Declare `name` as a new, zeroed `type` in the definition. */
#define BPMN_NEW(reader, type, name) \
    type *name = OSF_NEW((reader)->arena, type); \
    if (!(name)) \
    return OSF_ENOMEM

static inline const osf_xml *bpmn_extensions(const osf_xml *element)
{
    return osf_xml_child(element, "extensionElements");
}

/* attributes.c. An attribute is BPMN's own or an engine's, and a blank one is absent. */

bool bpmn_is_standard(const char *uri);

/* Whether the namespace is Flowable's, Activiti's or Camunda 7's. */
bool bpmn_is_engine(const char *uri);

const char *bpmn_attribute(const osf_xml *element, const char *name);

/* A trimmed copy of the attribute, or NULL. It must be fit to be stored as a name. */
osf_status bpmn_read_text(bpmn_reader *reader, const osf_xml *element, const char *name, const char **text);

/* The same, where it is required. */
osf_status bpmn_read_name(bpmn_reader *reader, const osf_xml *element, const char *name, const char **text);

/* *flag stays as it is if the attribute is absent. */
osf_status bpmn_read_flag(bpmn_reader *reader, const osf_xml *element, const char *name, bool *flag);

/* `text` trimmed and compiled; NULL if it is NULL or blank. A NULL `language` is JUEL. */
osf_status bpmn_compile(bpmn_reader *reader, const char *language, const char *text, int line,
                        const osf_formula **formula);

/* The same for JUEL that is plain text if it does not compile: *formula is then NULL. */
osf_status bpmn_compile_wording(bpmn_reader *reader, const char *text, int line, const osf_formula **formula);

/* The same as bpmn_compile() for an attribute; and for the text of `element`, which may be NULL. */
osf_status bpmn_read_formula(bpmn_reader *reader, const osf_xml *element, const char *name,
                             const osf_formula **formula);
osf_status bpmn_read_content(bpmn_reader *reader, const osf_xml *element, const osf_formula **formula);

/* Append what an <in> or an <out> says. */
osf_status bpmn_read_mapping(bpmn_reader *reader, const osf_xml *element, osf_array *mappings);

/* Report as a fault that we do not run `element` with `detail`, which may be empty. A NULL one is out of memory. */
osf_status bpmn_refuse(bpmn_reader *reader, const osf_xml *element, const char *detail);

/* strays.c: report what we do not run in `element`, apart from the flow elements in it. */
osf_status bpmn_check_element(bpmn_reader *reader, const osf_xml *element);

/* Whether it changes nothing in how a process runs. */
bool bpmn_is_inert(const osf_xml *element);

/* read_flows.c: connect the activities, once all are known. */
osf_status bpmn_link(bpmn_reader *reader);

/* descriptor.c */
osf_status bpmn_read_meta(bpmn_reader *reader, const osf_xml *element, const osf_map **meta);
osf_status bpmn_describe(bpmn_reader *reader, const osf_xml *process);

/* functions.c: JUEL with methods in place of the functions that we know; NULL when out of memory. */
const char *bpmn_rewrite_functions(osf_arena *arena, const char *source);

/* read_data.c */
osf_status bpmn_read_data_object(bpmn_reader *reader, const osf_xml *element, bpmn_scope *scope);
osf_status bpmn_read_parameters(bpmn_reader *reader, const osf_xml *element);

/* read_events.c */
osf_status bpmn_read_event(bpmn_reader *reader, const osf_xml *element);
osf_status bpmn_read_receive_task(bpmn_reader *reader, const osf_xml *element);

/* read_work.c */
osf_status bpmn_read_service_task(bpmn_reader *reader, const osf_xml *element);
osf_status bpmn_read_sending(bpmn_reader *reader, const osf_xml *definition);
osf_status bpmn_read_listeners(bpmn_reader *reader, const osf_xml *owner, const char *kind, osf_array *listeners);

/* These are beside the code that runs what they read. */

osf_status bpmn_read_user_task(bpmn_reader *reader, const osf_xml *element);
osf_status bpmn_read_form(bpmn_reader *reader, const osf_xml *owner);
osf_status bpmn_read_call(bpmn_reader *reader, const osf_xml *element);
osf_status bpmn_read_loop(bpmn_reader *reader, const osf_xml *element);
osf_status bpmn_map_upstream(bpmn_reader *reader, const osf_activity *gateway);

/* If `formula` is constant, it must be a time. */
osf_status bpmn_check_time(bpmn_reader *reader, const osf_formula *formula, bool is_cycle);

#endif
