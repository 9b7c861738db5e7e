/*
 * An operation's `result` lists the members of its reply, for its help and for OpenAPI. Each is a name, then perhaps a
 * colon and a type, then a question mark if it may be null or absent. A type is [TYPE], {MEMBERS}, integer, boolean,
 * time, id-or-name, map or any; no type, or another word, means text. Here are the parts that operations share.
 */
#ifndef OSF_OPERATIONS_RESULTS_H
#define OSF_OPERATIONS_RESULTS_H

#define OSF_ENTRY_RESULT \
    "id: integer, workflow, version: integer, state, revision: integer, initiator?, business-key?, started: time?, " \
    "ended: time?, parent: integer?, outcome?"
#define OSF_STAY_RESULT "step: integer?, name?, token?, status?, owner?, started: time?, due: time?"
#define OSF_ACTION_RESULT "id: integer?, name?, view?, automatic: boolean, meta: map"
#define OSF_JOB_RESULT \
    "id: integer, kind, name?, due: time?, attempts: integer, not-before: time?, worker?, parked: boolean, error?"
#define OSF_COMMENTS_RESULT "comments: [{time: time, caller?, text}]"
#define OSF_FORM_RESULT \
    "inputs: [{name, type, required: boolean, label, label-zh?, min: any?, max: any?, default: any?, " \
    "choices: [{value, label, label-zh?}]}]"

#endif
