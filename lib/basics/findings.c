#include "lib/basics/findings.h"

osf_status osf_report_add(osf_report *report, osf_finding_kind kind, int line, const char *format, ...)
{
    osf_finding *finding = OSF_NEW(report->arena, osf_finding);
    va_list arguments;

    if (!finding)
        return OSF_ENOMEM;
    va_start(arguments, format);
    *finding = (osf_finding){kind, line, osf_arena_vformat(report->arena, format, arguments)};
    va_end(arguments);
    if (!finding->message)
        return OSF_ENOMEM;
    OSF_TRY(osf_array_add(&report->findings, report->arena, finding));
    report->fault_count += kind == OSF_FINDING_FAULT;
    return OSF_OK;
}

osf_status osf_report_verdict(const osf_report *report, osf_status status, osf_error **err)
{
    const osf_finding *first = NULL;

    for (size_t i = 0; i < report->findings.count; i++) {
        const osf_finding *finding = report->findings.items[i];
        if (finding->kind == OSF_FINDING_FAULT && (!first || finding->line < first->line))
            first = finding;
    }
    if (!first)
        return OSF_OK;
    if (report->fault_count == 1)
        return osf_fail_at(err, status, report->file, first->line, "%s", first->message);
    return osf_fail_at(err, status, report->file, first->line, "%s (and %zu more fault%s)", first->message,
                       report->fault_count - 1, report->fault_count > 2 ? "s" : "");
}
