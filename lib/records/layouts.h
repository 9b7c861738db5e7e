/*
 * The stored members of each record. They are in a header so that packing can be compiled for each layout.
 * Images refer to members by position: add new ones at the end, up to 32.
 */
#ifndef OSF_RECORDS_LAYOUTS_H
#define OSF_RECORDS_LAYOUTS_H

#include "lib/basics/hints.h"

#include <osflow/sys/record.h>
#include <osflow/sys/support.h>

/* clang-format off */
#define MEMBER(record, name, type) {#name, OSF_FIELD_##type, offsetof(record, name), NULL}
#define ENTRY(name, type) {#name, OSF_FIELD_##type, offsetof(osf_instance, entry.name), NULL}
#define RECORDS(record, name, layout) {#name, OSF_FIELD_RECORDS, offsetof(record, name), &layout}
#define LAYOUT(record, fields) {sizeof(record), OSF_COUNT(fields), fields}

static const osf_field variable_fields[] = {
    MEMBER(osf_variable, name, TEXT),
    MEMBER(osf_variable, apart, INT),
    MEMBER(osf_variable, value, VALUE),
};
static const osf_layout variable_layout = LAYOUT(osf_variable, variable_fields);

static const osf_field token_fields[] = {
    MEMBER(osf_token, id, INT),
    MEMBER(osf_token, activity, TEXT),
    MEMBER(osf_token, status, TEXT),
    MEMBER(osf_token, owner, TEXT),
    MEMBER(osf_token, started, TIME),
    MEMBER(osf_token, due, TIME),
    MEMBER(osf_token, previous, IDS),
    MEMBER(osf_token, parent, INT),
    MEMBER(osf_token, name, TEXT),
    MEMBER(osf_token, flags, INT),
    MEMBER(osf_token, called, INT),
    RECORDS(osf_token, variables, variable_layout),
    MEMBER(osf_token, data, VALUE),
    MEMBER(osf_token, delegator, TEXT),
    MEMBER(osf_token, ballots, VALUE),
};
static const osf_layout token_layout = LAYOUT(osf_token, token_fields);

static const osf_field task_fields[] = {
    MEMBER(osf_task_record, id, INT),
    MEMBER(osf_task_record, token, INT),
    MEMBER(osf_task_record, activity, TEXT),
    MEMBER(osf_task_record, origin, TEXT),
    MEMBER(osf_task_record, name, TEXT),
    MEMBER(osf_task_record, description, TEXT),
    MEMBER(osf_task_record, assignee, TEXT),
    MEMBER(osf_task_record, users, VALUE),
    MEMBER(osf_task_record, groups, VALUE),
    MEMBER(osf_task_record, priority, INT),
    MEMBER(osf_task_record, started, TIME),
    MEMBER(osf_task_record, due, TIME),
    MEMBER(osf_task_record, flags, INT),
    RECORDS(osf_task_record, variables, variable_layout),
    MEMBER(osf_task_record, data, VALUE),
    MEMBER(osf_task_record, swimlane, TEXT),
    MEMBER(osf_task_record, delegator, TEXT),
};
static const osf_layout task_layout = LAYOUT(osf_task_record, task_fields);

static const osf_field job_fields[] = {
    MEMBER(osf_job_record, id, INT),
    MEMBER(osf_job_record, kind, TEXT),
    MEMBER(osf_job_record, token, INT),
    MEMBER(osf_job_record, task, INT),
    MEMBER(osf_job_record, origin, TEXT),
    MEMBER(osf_job_record, name, TEXT),
    MEMBER(osf_job_record, due, TIME),
    MEMBER(osf_job_record, flags, INT),
    MEMBER(osf_job_record, data, VALUE),
    MEMBER(osf_job_record, attempts, INT),
    MEMBER(osf_job_record, not_before, TIME),
    MEMBER(osf_job_record, worker, TEXT),
    MEMBER(osf_job_record, error, TEXT),
};
static const osf_layout job_layout = LAYOUT(osf_job_record, job_fields);

static const osf_field copy_fields[] = {
    MEMBER(osf_copy_record, id, INT),
    MEMBER(osf_copy_record, recipient, TEXT),
    MEMBER(osf_copy_record, unread_by, TEXT),
    MEMBER(osf_copy_record, sender, TEXT),
    MEMBER(osf_copy_record, sent, TIME),
};
static const osf_layout copy_layout = LAYOUT(osf_copy_record, copy_fields);

static const osf_field change_fields[] = {
    MEMBER(osf_variable_change, name, TEXT),
    MEMBER(osf_variable_change, value, VALUE),
    MEMBER(osf_variable_change, size, INT),
    MEMBER(osf_variable_change, is_gone, INT),
    MEMBER(osf_variable_change, is_local, INT),
};
static const osf_layout change_layout = LAYOUT(osf_variable_change, change_fields);

static const osf_field history_fields[] = {
    MEMBER(osf_history_row, sequence, INT),
    MEMBER(osf_history_row, kind, INT),
    MEMBER(osf_history_row, token, INT),
    MEMBER(osf_history_row, activity, TEXT),
    MEMBER(osf_history_row, action, TEXT),
    MEMBER(osf_history_row, status, TEXT),
    MEMBER(osf_history_row, owner, TEXT),
    MEMBER(osf_history_row, caller, TEXT),
    MEMBER(osf_history_row, comment, TEXT),
    MEMBER(osf_history_row, started, TIME),
    MEMBER(osf_history_row, due, TIME),
    MEMBER(osf_history_row, ended, TIME),
    MEMBER(osf_history_row, previous, IDS),
    MEMBER(osf_history_row, name, TEXT),
    MEMBER(osf_history_row, state, STATE),
    RECORDS(osf_history_row, changes, change_layout),
    MEMBER(osf_history_row, data, VALUE),
};
static const osf_layout history_layout = LAYOUT(osf_history_row, history_fields);

static const osf_field instance_fields[] = {
    ENTRY(id, INT),
    ENTRY(revision, INT),
    ENTRY(workflow, TEXT),
    ENTRY(version, INT),
    ENTRY(state, STATE),
    ENTRY(initiator, TEXT),
    ENTRY(business_key, TEXT),
    ENTRY(started, TIME),
    ENTRY(ended, TIME),
    MEMBER(osf_instance, last_key, INT),
    MEMBER(osf_instance, history_count, INT),
    RECORDS(osf_instance, tokens, token_layout),
    RECORDS(osf_instance, variables, variable_layout),
    RECORDS(osf_instance, recalled, history_layout),
    ENTRY(parent, INT),
    ENTRY(outcome, TEXT),
    RECORDS(osf_instance, tasks, task_layout),
    RECORDS(osf_instance, jobs, job_layout),
    MEMBER(osf_instance, data, VALUE),
    MEMBER(osf_instance, since_step, INT),
    MEMBER(osf_instance, attachments, IDS),
    RECORDS(osf_instance, copies, copy_layout),
    MEMBER(osf_instance, trail, IDS),
    MEMBER(osf_instance, detour, INT),
};
static const osf_layout instance_layout = LAYOUT(osf_instance, instance_fields);
/* clang-format on */

/* In an OSF_SPECIALISED function, a loop over the fields of a constant layout then becomes straight code. */
#define UNROLLED _Pragma("GCC unroll 32")

#endif
