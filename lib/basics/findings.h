/* What a reader has to say about a file. It goes on after a fault, so that one pass finds them all. */
#ifndef OSF_BASICS_FINDINGS_H
#define OSF_BASICS_FINDINGS_H

#include <osflow/definition.h>
#include <osflow/sys/record.h>
#include <osflow/sys/support.h>

typedef struct osf_report {
    osf_arena *arena;
    const char *file;
    osf_array findings; /* of osf_finding */
    size_t fault_count;
} osf_report;

/* Add a finding. These return OSF_OK, since reading goes on, or OSF_ENOMEM. */
osf_status osf_report_add(osf_report *report, osf_finding_kind kind, int line, const char *format, ...)
    OSF_PRINTF(4, 5);

#define osf_report_fault(report, ...) osf_report_add(report, OSF_FINDING_FAULT, __VA_ARGS__)
#define osf_report_warning(report, ...) osf_report_add(report, OSF_FINDING_WARNING, __VA_ARGS__)

/* OSF_OK if there is no fault; otherwise fail with `status`, the first fault by line and the number of others. */
osf_status osf_report_verdict(const osf_report *report, osf_status status, osf_error **err);

#endif
