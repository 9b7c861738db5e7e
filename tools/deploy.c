/* The verbs that move definitions between files and the store. */
#include "tools/program.h"
#include "tools/terminal.h"

#include <inttypes.h>

static const char *member(const osp_invocation *invocation, const char *name)
{
    return osf_value_text(osf_map_get(invocation->members, name));
}

static osf_status report(osp_invocation *invocation, const osf_deployment *deployment)
{
    osf_map *reply = osf_map_new(invocation->arena);

    if (!invocation->json) {
        osp_print_line(stdout, "Deployed %s, version %" PRId64, deployment->name, deployment->version);
        return OSF_OK;
    }
    OSF_TRY(osf_map_set(reply, "ok", osf_bool(true)));
    OSF_TRY(osf_map_set(reply, "workflow", osf_text(deployment->name)));
    OSF_TRY(osf_map_set(reply, "version", osf_int(deployment->version)));
    return osp_print_json(invocation->arena, reply);
}

/* Whoever deploys without checking must still learn what will not work as it is written. */
static osf_status warn(const osp_invocation *invocation, osf_error **err)
{
    const char *path = member(invocation, "file");
    osf_findings *findings;

    OSF_TRY(osf_definition_check(invocation->configuration, path, &findings, err));
    if (findings->fault_count == 0)
        osp_print_findings(stderr, path, findings);
    osf_free(findings);
    return OSF_OK;
}

static osf_status deploy(osp_invocation *invocation, osf_error **err)
{
    osf_deployment *deployment;

    OSF_TRY(osp_configure(invocation, err));
    if (!osf_configuration_is_durable(invocation->configuration))
        return osf_fail(err, OSF_ECONFIG, "the store is in memory, so a deployment would be gone at once");
    if (!invocation->json)
        OSF_TRY(warn(invocation, err));
    OSF_TRY(osf_deployment_add_file(invocation->configuration, member(invocation, "workflow"),
                                    member(invocation, "file"), &deployment, err));

    osf_status status = report(invocation, deployment);
    osf_free(deployment);
    return status;
}

static osf_status write_definition(osp_invocation *invocation, osf_error **err)
{
    osf_span *source;

    if (invocation->json)
        return osf_fail(err, OSF_EARGUMENT, "definition writes a file's bytes; deployed-source gives them as JSON");
    OSF_TRY(osp_configure(invocation, err));
    OSF_TRY(osf_deployment_source(invocation->configuration, member(invocation, "workflow"),
                                  osf_value_int(osf_map_get(invocation->members, "version"), 0), &source, err));
    fwrite(source->data, 1, source->size, stdout);
    osf_free(source);
    return OSF_OK;
}

static const osf_parameter file = {.name = "file", .summary = "the definition", .required = true, .positional = true};
static const osf_parameter new_name = {
    .name = "workflow", .summary = "its name; unless given, the definition's own or the file's", .positional = true};
static const osf_parameter name = {
    .name = "workflow", .summary = "the deployed workflow", .required = true, .positional = true};
static const osf_parameter version = {
    .name = "version", .summary = "which one, if not the newest", .type = OSF_PARAMETER_INTEGER, .positional = true};

const osp_command osp_deploy_command = {
    {.name = "deploy",
     .summary = "check a definition and make it the newest version, in every process",
     .parameters = (const osf_parameter *const[]){&file, &new_name, NULL},
     .result = "workflow, version"},
    deploy,
};

const osp_command osp_definition_command = {
    {.name = "definition",
     .summary = "write a deployed definition to the standard output, byte for byte",
     .parameters = (const osf_parameter *const[]){&name, &version, NULL}},
    write_definition,
};
