/* Pictures of definitions and instances, for Graphviz or Mermaid or as JSON. Each *text is released with osf_free(). */
#ifndef OSFLOW_DIAGRAM_H
#define OSFLOW_DIAGRAM_H

#include <osflow/workflow.h>

typedef enum osf_diagram_format { OSF_DIAGRAM_DOT, OSF_DIAGRAM_MERMAID, OSF_DIAGRAM_JSON } osf_diagram_format;

/** Draw the definition in the file at `path`. @return OSF_EDEFINITION if it cannot be read or has a fault. */
OSF_API osf_status osf_definition_graph(osf_configuration *configuration, const char *path, osf_diagram_format format,
                                        char **text, osf_error **err);

/** Draw the newest version of the workflow `name`. */
OSF_API osf_status osf_workflow_graph(osf_workflow *workflow, const char *name, osf_diagram_format format, char **text,
                                      osf_error **err);

/** Draw the version that an instance runs on, with its path and its position marked. */
OSF_API osf_status osf_workflow_instance_graph(osf_workflow *workflow, osf_id id, osf_diagram_format format,
                                               char **text, osf_error **err);

#endif
