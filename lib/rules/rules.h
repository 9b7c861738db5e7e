/* What a definition states that is osflow's own: <meta name="osflow.NAME">, or an attribute osflow:NAME. */
#ifndef OSF_RULES_RULES_H
#define OSF_RULES_RULES_H

#include "lib/behaviours/formula.h"
#include "lib/kernel/language.h"

typedef enum osf_allowance {
    OSF_ALLOW_RETURN = 1 << 0,
    OSF_ALLOW_WITHDRAW = 1 << 1,
    OSF_ALLOW_CANCEL = 1 << 2,
    OSF_ALLOW_ADD_SIGNER = 1 << 3,
    OSF_ALLOW_REMOVE_SIGNER = 1 << 4,
    OSF_ALLOW_TRANSFER = 1 << 5,
    OSF_ALLOW_DELEGATE = 1 << 6,
    OSF_ALLOW_CC = 1 << 7,
    OSF_ALLOW_SELF_APPROVAL = 1 << 8,
} osf_allowance;

/* All but the last two give durations. */
typedef struct osf_overdue_rules {
    const osf_formula *due;
    const osf_formula *remind_every;
    const osf_formula *escalate_after;
    const osf_formula *escalate_to;
    int64_t remind_times;
} osf_overdue_rules;

/* Who signs a step, and how their votes count. */
typedef struct osf_signing {
    const osf_formula *users;
    const osf_formula *groups;
    const osf_formula *approve_if;
    int64_t quorum; /* 0 for all */
    int64_t out_of; /* if the quorum is a share */
    bool needs_majority;
    bool is_sequential;
    bool has_veto;
} osf_signing;

/* The rules of a workflow, a step or a transition. A member is zero where its rule is not stated. */
typedef struct osf_rules {
    unsigned allowed; /* osf_allowance bits */
    const struct osf_form *form;
    const osf_formula *cc;
    osf_array covered; /* of text: the variables that an approval is about */
    osf_overdue_rules overdue;
    osf_signing signing;
    const char *approve, *reject; /* the names of those actions */
    bool skips_repeated;
} osf_rules;

/* One rule as it is written. Rules are read after the whole graph, the workflow's first. */
typedef struct osf_rule {
    osf_reading *reading;
    const osf_scope *scope;     /* of the language's expressions */
    osf_activity *activity;     /* that it stands on, or NULL */
    osf_transition *transition; /* likewise; of an OSWorkflow action, its first result */
    const char *name;
    const char *text; /* trimmed, and in the definition's arena */
    int line;
} osf_rule;

/* For a rule's functions. Like them, these put faults into the report and return OSF_OK or OSF_ENOMEM. */

/* The message goes on from `the rule "NAME" `. */
osf_status osf_rule_fault(const osf_rule *rule, const char *format, ...) OSF_PRINTF(2, 3);

/* The text as a formula, in which ${} and #{} are expressions. */
osf_status osf_rule_formula(const osf_rule *rule, const osf_formula **formula);

/* The place of `word` among `words`, which end with NULL. If it is none of them, that is a fault, and *choice stays. */
osf_status osf_rule_choice(const osf_rule *rule, const char *word, const char *const *words, int *choice);

/* Whether ordinary callers may do that at `activity`; or, if it is NULL, to the instance as a whole. */
static inline bool osf_rules_allow(const osf_definition *definition, const osf_activity *activity, osf_allowance what)
{
    const osf_rules *rules = activity ? activity->rules : definition->rules;

    return rules && (rules->allowed & what);
}

#endif
