/* Checking a definition without using it: its faults, what looks wrong, and the handlers that it needs. */
#include "lib/basics/error.h"
#include "lib/basics/file.h"
#include "lib/configuration/source.h"
#include "lib/definitions/lint.h"
#include "lib/kernel/configuration.h"

#include <stdlib.h>

static osf_status check_bytes(osf_registry *registry, osf_report *report, osf_span bytes)
{
    osf_reading reading = {.definition = osf_definition_new(report->file, report->file),
                           .report = report,
                           .registry = registry,
                           .checking = true};
    osf_status status = reading.definition ? osf_source_read(&reading, bytes) : OSF_ENOMEM;

    /* A fault leaves holes in the graph, which would show as false warnings. */
    if (status == OSF_OK && report->fault_count == 0)
        status = osf_definition_lint(reading.definition, report);
    osf_definition_free(reading.definition);
    return status;
}

static osf_status check_file(osf_registry *registry, osf_report *report)
{
    osf_error *error = NULL;
    osf_span bytes;

    if (osf_file_read(report->arena, report->file, OSF_EDEFINITION, &bytes, &error) == OSF_OK)
        return check_bytes(registry, report, bytes);

    bool unreadable = osf_error_status(error) == OSF_EDEFINITION;
    osf_status status = unreadable ? osf_report_fault(report, 0, "%s", osf_error_cause(error)) : OSF_ENOMEM;
    osf_error_free(error);
    return status;
}

/* The findings lie in one array, so their addresses keep those of one line in the order found. */
static int by_line(const void *left, const void *right)
{
    const osf_finding *a = *(const osf_finding *const *)left;
    const osf_finding *b = *(const osf_finding *const *)right;

    return a->line != b->line ? a->line - b->line : (a > b) - (a < b);
}

/* A script may do the same wrong thing twice on one line. */
static osf_status drop_repeated_warnings(osf_report *report)
{
    osf_map seen = {.arena = report->arena};
    osf_array kept = {0};

    OSF_EACH (const osf_finding, finding, report->findings) {
        const char *key = osf_arena_format(report->arena, "%d %s", finding->line, finding->message);
        if (!key)
            return OSF_ENOMEM;
        if (finding->kind != OSF_FINDING_WARNING || !osf_map_has(&seen, key))
            OSF_TRY(osf_array_add(&kept, report->arena, finding));
        OSF_TRY(osf_map_put(&seen, key, osf_null()));
    }
    report->findings = kept;
    return OSF_OK;
}

static osf_status copy_findings(const osf_report *report, osf_findings *findings)
{
    osf_arena *arena = osf_result_arena(findings);
    size_t count = report->findings.count;
    osf_finding *copies = OSF_NEW_ARRAY(arena, osf_finding, count);
    const osf_finding **items = OSF_NEW_ARRAY(arena, const osf_finding *, count);

    if (!copies || !items)
        return OSF_ENOMEM;
    for (size_t i = 0; i < count; i++) {
        copies[i] = *(const osf_finding *)report->findings.items[i];
        OSF_TRY(osf_arena_keep(arena, copies[i].message, &copies[i].message));
        items[i] = &copies[i];
    }
    qsort(items, count, sizeof *items, by_line);
    *findings = (osf_findings){count, items, report->fault_count};
    return OSF_OK;
}

/* The file is read unless its `bytes` are given. */
static osf_status check(osf_configuration *configuration, const char *path, const osf_span *bytes,
                        osf_findings **findings, osf_error **err)
{
    osf_error_begin(err);
    if (!configuration || !path || !findings)
        return osf_fail(err, OSF_EARGUMENT, "a check needs a configuration, a path and a place for the findings");

    osf_arena scratch = {0};
    osf_report report = {.arena = &scratch, .file = path};
    *findings = osf_result_new(sizeof **findings);
    osf_registry *registry = configuration->engine.registry;
    osf_status status = !*findings ? OSF_ENOMEM
                        : bytes    ? check_bytes(registry, &report, *bytes)
                                   : check_file(registry, &report);
    if (status == OSF_OK)
        status = drop_repeated_warnings(&report);
    if (status == OSF_OK)
        status = copy_findings(&report, *findings);
    osf_arena_release(&scratch);
    if (status != OSF_OK) {
        osf_free(*findings);
        *findings = NULL;
    }
    return osf_error_end(err, status);
}

osf_status osf_definition_check(osf_configuration *configuration, const char *path, osf_findings **findings,
                                osf_error **err)
{
    return check(configuration, path, NULL, findings, err);
}

osf_status osf_definition_check_source(osf_configuration *configuration, const char *file, const void *source,
                                       size_t size, osf_findings **findings, osf_error **err)
{
    return check(configuration, file, &(osf_span){source ? source : "", source ? size : 0}, findings, err);
}

const char *osf_finding_kind_name(osf_finding_kind kind)
{
    return kind == OSF_FINDING_FAULT ? "fault" : kind == OSF_FINDING_WARNING ? "warning" : "need";
}
