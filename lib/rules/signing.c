#include "lib/rules/signing.h"

#include "lib/basics/text.h"

enum { WHOLE = 100 };

osf_status osf_read_signers(const osf_rule *rule, osf_rules *rules)
{
    return osf_rule_formula(rule, &rules->signing.users);
}

osf_status osf_read_signer_groups(const osf_rule *rule, osf_rules *rules)
{
    return osf_rule_formula(rule, &rules->signing.groups);
}

/* One of two words, of which the second sets *flag. */
static osf_status read_switch(const osf_rule *rule, const char *off, const char *on, bool *flag)
{
    int choice = 0;

    OSF_TRY(osf_rule_choice(rule, rule->text, (const char *const[]){off, on, NULL}, &choice));
    *flag = choice == 1;
    return OSF_OK;
}

osf_status osf_read_order(const osf_rule *rule, osf_rules *rules)
{
    return read_switch(rule, "parallel", "sequential", &rules->signing.is_sequential);
}

osf_status osf_read_veto(const osf_rule *rule, osf_rules *rules)
{
    return read_switch(rule, "false", "true", &rules->signing.has_veto);
}

osf_status osf_read_skip_repeated(const osf_rule *rule, osf_rules *rules)
{
    return read_switch(rule, "false", "true", &rules->skips_repeated);
}

/* N, N% or N/M. It changes `text`. */
static bool read_number(char *text, osf_signing *signing)
{
    char *sign = strpbrk(text, "%/");

    if (sign && *sign == '%' && !sign[1])
        signing->out_of = WHOLE;
    else if (sign && (*sign == '%' || !osf_text_to_int(sign + 1, &signing->out_of) || signing->out_of < 1))
        return false;
    if (sign)
        *sign = '\0';
    return osf_text_to_int(text, &signing->quorum) && signing->quorum >= 1 && signing->out_of <= OSF_SIGNERS_MAX &&
           signing->quorum <= (sign ? signing->out_of : OSF_SIGNERS_MAX);
}

osf_status osf_read_quorum(const osf_rule *rule, osf_rules *rules)
{
    char *text = osf_text_trimmed(rule->reading->report->arena, rule->text);

    if (!text)
        return OSF_ENOMEM;
    if (osf_text_is_word(text, "any"))
        rules->signing.quorum = 1;
    else if (osf_text_is_word(text, "majority"))
        rules->signing.needs_majority = true;
    else if (!osf_text_is_word(text, "all") && !read_number(text, &rules->signing))
        return osf_rule_fault(rule,
                              "takes all, any, majority, a count such as 2, or a share such as 60%% or 2/3, not \"%s\"",
                              rule->text);
    return OSF_OK;
}

int64_t osf_quorum_of(const osf_signing *signing, int64_t signers)
{
    if (signing->needs_majority)
        return signers / 2 + 1;
    if (signing->out_of)
        return (signers * signing->quorum + signing->out_of - 1) / signing->out_of;
    return signing->quorum ? signing->quorum : signers;
}

osf_status osf_read_approve(const osf_rule *rule, osf_rules *rules)
{
    rules->approve = rule->text;
    return OSF_OK;
}

osf_status osf_read_reject(const osf_rule *rule, osf_rules *rules)
{
    rules->reject = rule->text;
    return OSF_OK;
}

osf_status osf_read_approve_if(const osf_rule *rule, osf_rules *rules)
{
    return osf_rule_formula(rule, &rules->signing.approve_if);
}

static const char *name_of(const osf_transition *transition)
{
    return transition->name ? transition->name : "";
}

/* The name as the step spells it, or NULL if it has no such action. */
static const char *find_action(const osf_activity *activity, const char *name)
{
    OSF_EACH (const osf_transition, transition, activity->transitions)
        if (name && !transition->automatic && osf_text_is_word(name_of(transition), name))
            return name_of(transition);
    return NULL;
}

/* The one action besides `reject`: "" if there is no action at all, and NULL if there are several. */
static const char *only_action(const osf_activity *activity, const char *reject)
{
    const char *found = NULL;

    OSF_EACH (const osf_transition, transition, activity->transitions) {
        const char *name = name_of(transition);
        if (transition->automatic || (reject && osf_text_is_word(name, reject)))
            continue;
        if (found && !osf_text_equal(found, name))
            return NULL;
        found = name;
    }
    return found || reject ? found : "";
}

static osf_verdicts verdicts_in(const osf_definition *definition, const osf_activity *activity)
{
    static const osf_rules none;
    const osf_rules *rules = activity->rules ? activity->rules : &none;
    const char *approve = find_action(activity, rules->approve);
    const char *reject = find_action(activity, rules->reject);

    if (definition->language->tasks_take_all_ways)
        return (osf_verdicts){"", NULL, false};
    if (!approve)
        approve = find_action(activity, "approve");
    if (!reject)
        reject = find_action(activity, "reject");
    return (osf_verdicts){approve ? approve : only_action(activity, reject), reject, approve != NULL};
}

osf_verdicts osf_verdicts_at(const osf_context *context, const osf_activity *activity)
{
    return verdicts_in(context->process->definition, activity);
}

osf_vote osf_vote_by_name(const osf_context *context, const osf_activity *activity, const char *action)
{
    osf_verdicts verdicts = osf_verdicts_at(context, activity);

    /* Without a name the language would choose the way, so there must be no other. */
    if (!action || !*action)
        return verdicts.approve && (!*verdicts.approve || only_action(activity, NULL)) ? OSF_VOTE_YES : OSF_VOTE_NONE;
    OSF_EACH (const osf_transition, transition, activity->transitions) {
        if (!osf_text_equal(name_of(transition), action))
            continue;
        if (verdicts.reject && osf_text_is_word(action, verdicts.reject))
            return OSF_VOTE_NO;
        if (verdicts.approve && osf_text_is_word(action, verdicts.approve))
            return OSF_VOTE_YES;
    }
    return OSF_VOTE_NONE;
}

static bool has_work(const osf_definition *definition, const osf_activity *activity)
{
    static const char *const kinds[] = {"task", "task-node", "userTask"};

    for (size_t i = 0; i < OSF_COUNT(kinds); i++)
        if (osf_text_equal(activity->behaviour->kind, kinds[i]))
            return true;
    return definition->language->steps_are_tasks && activity->transitions.count > 0;
}

static osf_status check_can_approve(const osf_rule *rule)
{
    osf_verdicts verdicts = verdicts_in(rule->reading->definition, rule->activity);

    if (!has_work(rule->reading->definition, rule->activity))
        return osf_rule_fault(rule, "needs a task, or a step with actions");
    if (!verdicts.approve)
        return osf_rule_fault(rule, "needs to know which action approves: name it with the rule \"approve\"");
    if (verdicts.reject && osf_text_equal(verdicts.approve, verdicts.reject))
        return osf_rule_fault(rule, "cannot both approve and reject by \"%s\"", verdicts.approve);
    return OSF_OK;
}

osf_status osf_check_countersign(const osf_rule *rule, osf_rules *rules)
{
    rule->reading->definition->has_signers = true;
    return check_can_approve(rule);
}

osf_status osf_check_approve_if(const osf_rule *rule, osf_rules *rules)
{
    const char *reject = verdicts_in(rule->reading->definition, rule->activity).reject;

    if (reject)
        return osf_rule_fault(rule, "is for a step without a rejecting action, and this one has \"%s\"", reject);
    return check_can_approve(rule);
}

osf_status osf_check_skip_repeated(const osf_rule *rule, osf_rules *rules)
{
    if (!rules->skips_repeated)
        return OSF_OK;
    rule->reading->definition->has_skips = true;
    if (rules->signing.approve_if)
        return osf_rule_fault(rule, "cannot answer the condition of \"approve-if\"");
    return check_can_approve(rule);
}

osf_status osf_check_has_signers(const osf_rule *rule, osf_rules *rules)
{
    return osf_is_countersigned(rule->activity) ? OSF_OK
                                                : osf_rule_fault(rule, "needs \"signers\" or \"signer-groups\"");
}

osf_status osf_check_names_action(const osf_rule *rule, osf_rules *rules)
{
    OSF_EACH (const osf_activity, activity, rule->reading->definition->activities)
        if ((!rule->activity || activity == rule->activity) && find_action(activity, rule->text))
            return OSF_OK;
    return osf_rule_fault(rule, "names \"%s\", which is no action of %s", rule->text,
                          rule->activity ? "this step" : "any step");
}
