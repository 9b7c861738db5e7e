/* The operations that draw. They are two because they differ in who may call them. */
#include "lib/basics/text.h"
#include "lib/operations/operation.h"

#include <osflow/diagram.h>

static osf_diagram_format format_of(const osf_request *request)
{
    const char *asked = osf_request_text(request, "format");

    if (!asked || osf_text_equal(asked, "dot"))
        return OSF_DIAGRAM_DOT;
    return osf_text_equal(asked, "json") ? OSF_DIAGRAM_JSON : OSF_DIAGRAM_MERMAID;
}

static osf_status graph(osf_request *request, osf_error **err)
{
    const char *name = osf_request_text(request, "workflow");
    osf_diagram_format format = format_of(request);
    char *text;

    OSF_TRY(name ? osf_workflow_graph(request->workflow, name, format, &text, err)
                 : osf_workflow_instance_graph(request->workflow, osf_request_id(request), format, &text, err));
    osf_reply_put(request, request->reply, "diagram", osf_text(text));
    osf_free(text);
    return OSF_OK;
}

static const osf_parameter format_parameter = {
    .name = "format", .summary = "dot unless given", .choices = OSF_WORDS("dot", "mermaid", "json")};

const osf_operation osf_diagram_operations[] = {
    {
        .name = "graph-workflow",
        .route = "GET /workflows/{workflow}/diagram",
        .summary = "get a workflow's diagram as a JSON member; see graph",
        .parameters = OSF_PARAMETERS(&osf_workflow_parameter, &format_parameter),
        .result = "diagram",
        .access = OSF_ACCESS_USER,
        .run = graph,
    },
    {
        .name = "graph-instance",
        .route = "GET /instances/{id}/diagram",
        .summary = "get an instance's diagram as a JSON member; see graph",
        .parameters = OSF_PARAMETERS(&osf_id_parameter, &format_parameter),
        .result = "diagram",
        .access = OSF_ACCESS_PARTICIPANT,
        .run = graph,
    },
    {0},
};
