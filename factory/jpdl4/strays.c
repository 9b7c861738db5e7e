/* jBPM passes over what it does not know, and real files rely on that; so these are warnings and not faults. */
#include "factory/jpdl4/reader.h"

#define ACTIVITY "name g continue description "
#define PARTS "description on* transition* variable* "
#define WORK "script* assign* java* sql* mail* hql* jms* "
#define ACTIVITIES \
    WORK "start* state* end* end-cancel* end-error* decision* fork* foreach* join* task* sub-process* group* " \
         "custom* passthrough* rules* rules-decision* "
#define ASSIGNMENT "assignee assignee-lang candidate-users candidate-users-lang candidate-groups candidate-groups-lang "
#define LISTENER "propagation "
#define MAIL "from to cc bcc subject text html attachments "

/* The content of what names a class is checked against that class. */
static const osf_xml_rule rules[] = {
    {"process", "name key version package description id jpdlparser",
     ACTIVITIES "description on* variable* swimlane* migrate-instances"},
    {"group", ACTIVITY, PARTS ACTIVITIES},
    {"start", ACTIVITY "form", PARTS},
    {"state", ACTIVITY, PARTS},
    {"end", ACTIVITY "ends state", PARTS},
    {"end-cancel", ACTIVITY "ends", PARTS},
    {"end-error", ACTIVITY "ends", PARTS},
    {"decision", ACTIVITY "expr lang", PARTS "handler"},
    {"fork", ACTIVITY, PARTS},
    {"foreach", ACTIVITY "var in", PARTS},
    {"join", ACTIVITY "multiplicity lockmode", PARTS},
    {"task", ACTIVITY ASSIGNMENT "swimlane form duedate priority", PARTS "assignment-handler notification reminder"},
    {"swimlane", ASSIGNMENT "name", "description assignment-handler"},
    {"sub-process", ACTIVITY "sub-process-key sub-process-id outcome outcome-lang",
     PARTS "parameter-in* parameter-out* swimlane-mapping*"},
    {"parameter-in", "var subvar expr lang expr-lang", NULL},
    {"parameter-out", "var subvar expr lang expr-lang", NULL},
    {"swimlane-mapping", "swimlane sub-swimlane", NULL},
    {"script", ACTIVITY LISTENER "expr lang var", PARTS "text"},
    {"assign", ACTIVITY LISTENER "from-expr from-var to-expr to-var lang", PARTS "from"},
    {"sql", ACTIVITY LISTENER "var unique", PARTS "query parameters"},
    {"mail", ACTIVITY LISTENER "template language class", PARTS MAIL},
    {"notification", "continue template language class", MAIL},
    {"reminder", "continue template language class duedate duedatetime repeat", MAIL},
    {"transition", "name to g continue description", WORK "event-listener* description condition timer* outcome-value"},
    {"condition", "expr lang", "handler"},
    {"on", "event continue", WORK "event-listener* timer*"},
    {"timer", "duedate duedatetime repeat", NULL},
    {NULL, NULL, NULL},
};

osf_status j4_warn_of_strays(j4_reader *reader, const osf_xml *root)
{
    osf_report strays = {.arena = reader->report->arena, .file = reader->report->file};

    OSF_TRY(osf_xml_check(&strays, root, rules));
    OSF_EACH (const osf_finding, finding, strays.findings)
        OSF_TRY(osf_report_warning(reader->report, finding->line, "%s", finding->message));
    return OSF_OK;
}
