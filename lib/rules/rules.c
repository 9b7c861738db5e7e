#include "lib/rules/rules.h"

#include "lib/basics/text.h"

osf_status osf_rule_fault(const osf_rule *rule, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *cause = osf_arena_vformat(rule->reading->report->arena, format, arguments);
    va_end(arguments);
    return cause ? osf_report_fault(rule->reading->report, rule->line, "the rule \"%s\" %s", rule->name, cause)
                 : OSF_ENOMEM;
}

osf_status osf_rule_formula(const osf_rule *rule, const osf_formula **formula)
{
    OSF_TRY(osf_formula_read(rule->reading, rule->scope, "juel", rule->text, rule->line, formula));
    return (*formula)->fault ? osf_rule_fault(rule, "cannot run: %s", (*formula)->fault) : OSF_OK;
}

osf_status osf_rule_choice(const osf_rule *rule, const char *word, const char *const *words, int *choice)
{
    for (int i = 0; words[i]; i++) {
        if (osf_text_is_word(word, words[i])) {
            *choice = i;
            return OSF_OK;
        }
    }

    const char *advice = osf_text_advice(rule->reading->report->arena, word, words);
    return advice ? osf_rule_fault(rule, "does not take \"%s\"%s", word, advice) : OSF_ENOMEM;
}
