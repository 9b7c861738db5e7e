#include "tools/program.h"
#include "tools/terminal.h"

void osp_print_findings(FILE *out, const char *path, const osf_findings *findings)
{
    for (size_t i = 0; i < findings->count; i++) {
        const osf_finding *finding = findings->items[i];
        const char *lead = finding->kind == OSF_FINDING_WARNING ? "warning: "
                           : finding->kind == OSF_FINDING_NEED  ? "note: "
                                                                : "";
        if (finding->line > 0)
            osp_print_line(out, "%s:%d: %s%s", path, finding->line, lead, finding->message);
        else
            osp_print_line(out, "%s: %s%s", path, lead, finding->message);
    }
}

static osf_status list_findings(osf_arena *arena, const char *path, const osf_findings *findings, osf_list *rows)
{
    for (size_t i = 0; i < findings->count; i++) {
        const osf_finding *finding = findings->items[i];
        osf_map *row = osf_map_new(arena);
        OSF_TRY(osf_map_set(row, "file", osf_text(path)));
        OSF_TRY(osf_map_set(row, "line", finding->line > 0 ? osf_int(finding->line) : osf_null()));
        OSF_TRY(osf_map_set(row, "kind", osf_text(osf_finding_kind_name(finding->kind))));
        OSF_TRY(osf_map_set(row, "message", osf_text(finding->message)));
        OSF_TRY(osf_list_add(rows, osf_map_value(row)));
    }
    return OSF_OK;
}

static osf_status check_file(osp_invocation *invocation, const char *path, osf_list *rows, osf_error **err)
{
    osf_findings *findings;
    osf_status status = OSF_OK;

    OSF_TRY(osf_definition_check(invocation->configuration, path, &findings, err));
    invocation->found_faults |= findings->fault_count > 0;
    if (invocation->json)
        status = list_findings(invocation->arena, path, findings, rows);
    else
        osp_print_findings(stdout, path, findings);
    if (!invocation->json && findings->fault_count == 0)
        osp_print_line(stdout, "%s: ok", path);
    osf_free(findings);
    return status;
}

static osf_status check(osp_invocation *invocation, osf_error **err)
{
    const osf_list *paths = osf_map_get(invocation->members, "file").as.list;
    osf_list *rows = osf_list_new(invocation->arena);
    osf_map *reply = osf_map_new(invocation->arena);

    /* A configuration is wanted only for its handlers. Its store would connect on first use, which never comes. */
    OSF_TRY(invocation->config_path ? osp_configure(invocation, err)
                                    : osf_configuration_new(&invocation->configuration, err));
    for (size_t i = 0; i < osf_list_count(paths); i++)
        OSF_TRY(check_file(invocation, osf_value_text(osf_list_get(paths, i)), rows, err));
    if (!invocation->json)
        return OSF_OK;
    OSF_TRY(osf_map_set(reply, "ok", osf_bool(!invocation->found_faults)));
    OSF_TRY(osf_map_set(reply, "findings", osf_list_value(rows)));
    return osp_print_json(invocation->arena, reply);
}

static const osf_parameter files = {.name = "file",
                                    .summary = "a workflow's definition",
                                    .type = OSF_PARAMETER_TEXTS,
                                    .required = true,
                                    .positional = true};

const osp_command osp_check_command = {
    {.name = "check",
     .summary = "find the faults in definitions, and the handlers that they need",
     .parameters = (const osf_parameter *const[]){&files, NULL},
     .result = "findings: [{file, line, kind, message}]"},
    check,
};
