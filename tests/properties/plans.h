/* Random approval routes with nested branches, choices, scopes and timers, and each as a definition in any language. */
#ifndef OSF_TESTS_PLANS_H
#define OSF_TESTS_PLANS_H

#include <osflow/sys/support.h>

enum { PLAN_PARTS_MAX = 64, PLAN_LANGUAGE_COUNT = 4 };

typedef enum part_kind { APPROVAL, SEQUENCE, PARALLEL, CHOICE, SCOPE, PAUSE, PART_KIND_COUNT } part_kind;

/*
 * The approval N is the step "sN0" for the user "uN", and with two signers also for "vN". It has the action "approve",
 * which sets the variable "xN" from the input of that name. A choice takes its first part if the variable n is over 3.
 */
typedef struct part {
    part_kind kind;
    int first, second; /* its parts, or 0; a scope and a pause, which is an async job, have one */
    int parent;
    int signers;
    bool has_timer; /* which repeats */
} part;

typedef struct plan {
    int count;
    part parts[PLAN_PARTS_MAX]; /* from 1, which is the whole */
} plan;

plan random_plan(unsigned *random);

/* It allows all approval operations. */
const char *plan_definition(osf_arena *arena, const plan *route, int language);

#endif
