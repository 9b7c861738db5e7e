/* One process in every language: "review", which is bo's, leads to "second", "granted" or "refused". */
#ifndef OSF_TESTS_SIGNING_H
#define OSF_TESTS_SIGNING_H

#include "tests/support/engine.h"

typedef enum signing_language { IN_OSWORKFLOW, IN_JPDL3, IN_JPDL4, IN_BPMN, LANGUAGE_COUNT } signing_language;

/* A BPMN process that starts at "review". */
#define SIGNING_BPMN(content) \
    "<definitions xmlns='http://www.omg.org/spec/BPMN/20100524/MODEL' xmlns:flowable='http://flowable.org/bpmn' " \
    "xmlns:osflow='urn:osflow'><process id='w'><startEvent id='start'/>" \
    "<sequenceFlow id='begun' sourceRef='start' targetRef='review'/>" content "</process></definitions>"

/* Rules are written "NAME=TEXT;NAME=TEXT". With no rules for "second", which is bo's too, it is left out. */
const char *signing_source(signing_language language, const char *of_review, const char *of_second);

/* Define that, and start it as ann with the variable `list`, which is JSON. */
osf_status signing_try_start(signing_language language, const char *of_review, const char *of_second, const char *list,
                             osf_id *id, osf_error **err);
osf_id signing_start(signing_language language, const char *of_review, const char *list);

/* Approve or reject in the process last started, by `do` or else by completing the task. */
osf_status signing_vote(osf_id id, const char *caller, bool approves, bool completes, osf_error **err);
#define assert_votes(id, caller, approves) assert_ok(signing_vote(id, caller, approves, false, &err))

/* The name of the current step. */
const char *signing_place(osf_id id);

/* Which of `users`, such as "a b c", have the instance in their inboxes, once for each item. */
const char *signing_inboxes(osf_id id, const char *users);

#endif
