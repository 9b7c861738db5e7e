/* The rules about signers, and what an action means at a step. */
#ifndef OSF_RULES_SIGNING_H
#define OSF_RULES_SIGNING_H

#include "lib/rules/ballot.h"
#include "lib/rules/rules.h"

osf_status osf_read_signers(const osf_rule *rule, osf_rules *rules);
osf_status osf_read_signer_groups(const osf_rule *rule, osf_rules *rules);
osf_status osf_read_order(const osf_rule *rule, osf_rules *rules);
osf_status osf_read_quorum(const osf_rule *rule, osf_rules *rules);
osf_status osf_read_veto(const osf_rule *rule, osf_rules *rules);
osf_status osf_read_approve(const osf_rule *rule, osf_rules *rules);
osf_status osf_read_reject(const osf_rule *rule, osf_rules *rules);
osf_status osf_read_approve_if(const osf_rule *rule, osf_rules *rules);
osf_status osf_read_skip_repeated(const osf_rule *rule, osf_rules *rules);

osf_status osf_check_countersign(const osf_rule *rule, osf_rules *rules);
osf_status osf_check_approve_if(const osf_rule *rule, osf_rules *rules);
osf_status osf_check_skip_repeated(const osf_rule *rule, osf_rules *rules);
osf_status osf_check_has_signers(const osf_rule *rule, osf_rules *rules);
osf_status osf_check_names_action(const osf_rule *rule, osf_rules *rules);

static inline bool osf_is_countersigned(const osf_activity *activity)
{
    return activity->rules && (activity->rules->signing.users || activity->rules->signing.groups);
}

/* How many of so many signers must approve. */
int64_t osf_quorum_of(const osf_signing *signing, int64_t signers);

/* The names of the actions by which one votes at a step. An action without a name is "". */
typedef struct osf_verdicts {
    const char *approve; /* NULL if that cannot be told */
    const char *reject;  /* or NULL */
    bool is_named;       /* `approve` is called so, rather than being the only way on */
} osf_verdicts;

osf_verdicts osf_verdicts_at(const osf_context *context, const osf_activity *activity);

/* What `action`, which may be NULL, is by its name: OSF_VOTE_NONE if it is no vote. */
osf_vote osf_vote_by_name(const osf_context *context, const osf_activity *activity, const char *action);

#endif
