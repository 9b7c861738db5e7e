/* The operations on deployed definitions. */
#include "lib/basics/text.h"
#include "lib/operations/operation.h"

#include <osflow/deployment.h>

static void put_deployment(osf_request *request, osf_map *into, const osf_deployment *deployment)
{
    osf_reply_put(request, into, "workflow", osf_text(deployment->name));
    osf_reply_put(request, into, "version", osf_int(deployment->version));
    osf_reply_put(request, into, "file", osf_text(deployment->file));
    osf_reply_put(request, into, "size", osf_int((int64_t)deployment->size));
    osf_reply_time(request, into, "deployed", deployment->time);
}

static osf_status read_source(osf_request *request, osf_span *bytes, osf_error **err)
{
    const char *text = osf_request_text(request, "source");
    const char *hex = osf_request_text(request, "hex");
    osf_value value = osf_text(text);

    if (!text == !hex)
        return osf_fail(err, OSF_EARGUMENT, "give either \"source\" or \"hex\"");
    if (hex && (hex[strspn(hex, "0123456789abcdefABCDEF")] || strlen(hex) % 2 != 0))
        return osf_fail(err, OSF_EARGUMENT, "\"hex\" must be two hexadecimal digits for each byte");
    if (hex) {
        const char *json = osf_arena_format(request->arena, "{\"$bytes\":\"%s\"}", hex);
        OSF_TRY(json ? osf_value_from_json(request->arena, json, strlen(json), &value, err) : OSF_ENOMEM);
    }
    *bytes = hex ? value.as.bytes : value.as.text;
    return OSF_OK;
}

static osf_status deploy(osf_request *request, osf_error **err)
{
    osf_deployment *deployment;
    osf_span bytes = {0};

    OSF_TRY(read_source(request, &bytes, err));
    OSF_TRY(osf_deployment_add(request->configuration, osf_request_text(request, "workflow"),
                               osf_request_text(request, "file"), bytes.data, bytes.size, &deployment, err));
    put_deployment(request, request->reply, deployment);
    osf_free(deployment);
    return OSF_OK;
}

static osf_status check(osf_request *request, osf_error **err)
{
    const char *file = osf_request_text(request, "file");
    osf_findings *findings;
    osf_span bytes = {0};

    OSF_TRY(read_source(request, &bytes, err));
    OSF_TRY(osf_definition_check_source(request->configuration, file ? file : "source", bytes.data, bytes.size,
                                        &findings, err));

    osf_list *list = osf_reply_list(request, request->reply, "findings");
    for (size_t i = 0; i < findings->count; i++) {
        const osf_finding *finding = findings->items[i];
        osf_map *row = osf_reply_row(request, list);
        osf_reply_put(request, row, "line", finding->line > 0 ? osf_int(finding->line) : osf_null());
        osf_reply_put(request, row, "kind", osf_text(osf_finding_kind_name(finding->kind)));
        osf_reply_put(request, row, "message", osf_text(finding->message));
    }
    osf_free(findings);
    return OSF_OK;
}

static osf_status deployments(osf_request *request, osf_error **err)
{
    osf_deployments *all;

    OSF_TRY(osf_deployment_list(request->configuration, osf_request_text(request, "workflow"), &all, err));

    osf_list *list = osf_reply_list(request, request->reply, "deployments");
    for (size_t i = 0; i < all->count; i++)
        put_deployment(request, osf_reply_row(request, list), all->items[i]);
    osf_free(all);
    return OSF_OK;
}

static osf_status deployed_source(osf_request *request, osf_error **err)
{
    osf_span *source;

    OSF_TRY(osf_deployment_source(request->configuration, osf_request_text(request, "workflow"),
                                  osf_request_int(request, "version", 0), &source, err));

    bool is_text = !memchr(source->data, 0, source->size) && osf_text_is_utf8(source->data, source->size);
    osf_reply_put(request, request->reply, "source",
                  is_text ? osf_sized_text(source->data, source->size) : osf_bytes(source->data, source->size));
    osf_free(source);
    return OSF_OK;
}

static osf_status undeploy(osf_request *request, osf_error **err)
{
    return osf_deployment_remove(request->configuration, osf_request_text(request, "workflow"),
                                 osf_request_int(request, "version", 0), err);
}

static const osf_parameter new_name = {.name = "workflow", .summary = "unless given, the definition's or file's name"};
static const osf_parameter source_text = {.name = "source", .summary = "the definition, if it is in UTF-8"};
static const osf_parameter source_hex = {.name = "hex", .summary = "or its bytes, in hexadecimal"};
static const osf_parameter source_file = {.name = "file", .summary = "what its file is called; none is read"};
static const osf_parameter only_name = {.name = "workflow", .summary = "only this one", .positional = true};
static const osf_parameter some_version = {.name = "version",
                                           .summary = "unless given, the newest",
                                           .type = OSF_PARAMETER_INTEGER,
                                           .positional = true,
                                           .least = 1,
                                           .most = INT64_MAX};
static const osf_parameter one_version = {.name = "version",
                                          .summary = "the version to remove",
                                          .type = OSF_PARAMETER_INTEGER,
                                          .required = true,
                                          .positional = true};

#define DEPLOYMENT "workflow, version: integer, file?, size: integer, deployed: time"

const osf_operation osf_deployment_operations[] = {
    {
        .name = "deploy-source",
        .route = "POST /deployments",
        .summary = "deploy a definition that comes with the request",
        .parameters = OSF_PARAMETERS(&new_name, &source_text, &source_hex, &source_file),
        .result = DEPLOYMENT,
        .changes = true,
        .run = deploy,
    },
    {
        .name = "check-source",
        .route = "POST /checks",
        .summary = "find the faults in a definition that comes with the request",
        .parameters = OSF_PARAMETERS(&source_text, &source_hex, &source_file),
        .result = "findings: [{line: integer?, kind, message}]",
        .run = check,
    },
    {
        .name = "deployments",
        .route = "GET /deployments",
        .summary = "list the deployed versions",
        .parameters = OSF_PARAMETERS(&only_name),
        .result = "deployments: [{" DEPLOYMENT "}]",
        .run = deployments,
    },
    {
        .name = "deployed-source",
        .route = "GET /deployments/{workflow}/source",
        .summary = "give a deployed definition within a reply",
        .parameters = OSF_PARAMETERS(&osf_workflow_parameter, &some_version),
        .result = "source: any",
        .run = deployed_source,
    },
    {
        .name = "undeploy",
        .route = "DELETE /deployments/{workflow}/versions/{version}",
        .summary = "remove a deployed version that no running instance uses",
        .parameters = OSF_PARAMETERS(&osf_workflow_parameter, &one_version),
        .changes = true,
        .run = undeploy,
    },
    {0},
};
