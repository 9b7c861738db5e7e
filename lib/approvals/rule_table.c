#include "lib/approvals/rule_table.h"

#include "lib/basics/text.h"
#include "lib/rules/form.h"
#include "lib/rules/signing.h"
#include "lib/tasks/copies.h"
#include "lib/tasks/overdue.h"

#define NAMESPACE "urn:osflow"
#define META_PREFIX "osflow."

enum { ON_WORKFLOW = 1, ON_STEP = 2, ON_TRANSITION = 4 };

typedef struct rule_kind {
    const char *name;
    unsigned places;

    /* `rules` may hold what the step inherits, which this replaces. */
    osf_status (*read)(const osf_rule *rule, osf_rules *rules);

    /* Or NULL. Called for each place that states the rule, once all rules are read without a fault. */
    osf_status (*check)(const osf_rule *rule, osf_rules *rules);

    /* The member that every step takes from the workflow, if any. */
    struct {
        size_t offset, size;
    } inherited;
} rule_kind;

#define INHERITED(member) .inherited = {offsetof(osf_rules, member), sizeof(((osf_rules *)0)->member)}

static osf_status read_allow(const osf_rule *rule, osf_rules *rules);
static osf_status read_covers(const osf_rule *rule, osf_rules *rules);

static const char separators[] = ", \t\r\n";

static const rule_kind kinds[] = {
    {"allow", ON_WORKFLOW | ON_STEP, .read = read_allow, INHERITED(allowed)},
    {"covers", ON_WORKFLOW | ON_STEP, .read = read_covers, INHERITED(covered)},
    {"signers", ON_STEP, .read = osf_read_signers, .check = osf_check_countersign},
    {"signer-groups", ON_STEP, .read = osf_read_signer_groups, .check = osf_check_countersign},
    {"order", ON_STEP, .read = osf_read_order, .check = osf_check_has_signers},
    {"quorum", ON_STEP, .read = osf_read_quorum, .check = osf_check_has_signers},
    {"veto", ON_STEP, .read = osf_read_veto, .check = osf_check_has_signers},
    {"approve", ON_WORKFLOW | ON_STEP, .read = osf_read_approve, .check = osf_check_names_action, INHERITED(approve)},
    {"reject", ON_WORKFLOW | ON_STEP, .read = osf_read_reject, .check = osf_check_names_action, INHERITED(reject)},
    {"approve-if", ON_STEP, .read = osf_read_approve_if, .check = osf_check_approve_if},
    {"skip-repeated", ON_STEP, .read = osf_read_skip_repeated, .check = osf_check_skip_repeated},
    {"inputs", ON_WORKFLOW | ON_STEP | ON_TRANSITION, .read = osf_form_read},
    {"cc", ON_STEP, .read = osf_read_cc},
    {"due", ON_STEP, .read = osf_read_due},
    {"remind-every", ON_STEP, .read = osf_read_remind_every},
    {"remind-times", ON_STEP, .read = osf_read_remind_times, .check = osf_check_reminding},
    {"escalate-after", ON_STEP, .read = osf_read_escalate_after, .check = osf_check_escalation},
    {"escalate-to", ON_STEP, .read = osf_read_escalate_to, .check = osf_check_escalation},
};

static osf_status read_allow(const osf_rule *rule, osf_rules *rules)
{
    /* After the first, in the order of osf_allowance. */
    static const char *const words[] = {"none",       "return",        "withdraw", "cancel",
                                        "add-signer", "remove-signer", "transfer", "delegate",
                                        "cc",         "self-approval", NULL};
    char *list = osf_text_trimmed(rule->reading->report->arena, rule->text);
    char *rest;
    unsigned listed = 0;

    if (!list)
        return OSF_ENOMEM;
    for (char *word = strtok_r(list, separators, &rest); word; word = strtok_r(NULL, separators, &rest)) {
        int choice = -1;
        OSF_TRY(osf_rule_choice(rule, word, words, &choice));
        listed |= choice < 0 ? 0 : 1U << choice;
    }
    rules->allowed = listed >> 1;
    rule->reading->definition->keeps_trail |= (rules->allowed & (OSF_ALLOW_RETURN | OSF_ALLOW_WITHDRAW)) != 0;
    return rules->allowed && (listed & 1) ? osf_rule_fault(rule, "lists \"none\" beside other words") : OSF_OK;
}

static osf_status read_covers(const osf_rule *rule, osf_rules *rules)
{
    osf_arena *arena = &rule->reading->definition->arena;
    char *list = osf_text_trimmed(arena, rule->text);
    char *rest;

    if (!list)
        return OSF_ENOMEM;
    if (strpbrk(list, "{;"))
        return osf_rule_fault(rule, "takes the names of variables with commas between them, such as: amount, payee");
    rules->covered = (osf_array){0};
    for (char *name = strtok_r(list, separators, &rest); name; name = strtok_r(NULL, separators, &rest))
        OSF_TRY(osf_array_add(&rules->covered, arena, name));
    return OSF_OK;
}

/* An element with rules, and what it speaks for. */
typedef struct site {
    const osf_xml *element;
    osf_array written; /* of osf_rule */
    osf_activity *activity;
    osf_array transitions;
    osf_rules *rules;
} site;

static osf_status add_rule(const osf_rule *model, const char *name, const char *text, int line, osf_array *written)
{
    osf_arena *scratch = model->reading->report->arena;
    osf_rule *rule = OSF_NEW(scratch, osf_rule);

    if (!rule)
        return OSF_ENOMEM;
    *rule = *model;
    rule->line = line;
    rule->name = osf_text_trimmed(scratch, name);
    rule->text = osf_text_trimmed(&model->reading->definition->arena, text);
    return rule->name && rule->text ? osf_array_add(written, scratch, rule) : OSF_ENOMEM;
}

/* What follows the prefix in the name of a <meta>; NULL if it has another. */
static const char *rule_name_of(const osf_xml *meta)
{
    const char *name = osf_xml_attribute_value(meta, "name");
    char start[sizeof META_PREFIX] = "";
    osf_span trimmed = osf_text_trim(name ? name : "");

    if (trimmed.size < sizeof start - 1)
        return NULL;
    memcpy(start, trimmed.data, sizeof start - 1);
    if (start[sizeof start - 2] == ':') /* as the other languages write it */
        start[sizeof start - 2] = '.';
    return osf_text_equal_any_case(start, META_PREFIX) ? (const char *)trimmed.data + sizeof start - 1 : NULL;
}

static const rule_kind *kind_of(const char *name)
{
    for (size_t i = 0; i < OSF_COUNT(kinds); i++)
        if (osf_text_equal_any_case(name, kinds[i].name))
            return &kinds[i];
    return NULL;
}

/* A rule in a misspelt namespace would pass for another engine's attribute, and be lost without a word. */
static osf_status check_namespace(const osf_rule *model, const osf_xml_attribute *attribute, int line)
{
    if (!strstr(attribute->uri, "osflow") || !kind_of(attribute->name))
        return OSF_OK;
    return osf_report_fault(model->reading->report, line,
                            "the rule \"%s\" is in the namespace \"%s\"; write xmlns:osflow=\"" NAMESPACE "\"",
                            attribute->name, attribute->uri);
}

static osf_status list_rules(const osf_rule *model, const osf_xml *element, osf_array *written)
{
    for (size_t i = 0; i < element->attribute_count; i++) {
        const osf_xml_attribute *attribute = &element->attributes[i];
        if (attribute->uri && osf_text_is_word(attribute->uri, NAMESPACE))
            OSF_TRY(add_rule(model, attribute->name, attribute->value, element->line, written));
        else if (attribute->uri)
            OSF_TRY(check_namespace(model, attribute, element->line));
    }
    OSF_XML_EACH (meta, element, "meta") {
        const char *name = rule_name_of(meta);
        if (name)
            OSF_TRY(add_rule(model, name, meta->text, meta->line, written));
    }
    return OSF_OK;
}

osf_status osf_rules_note(osf_reading *reading, const osf_scope *scope, const osf_xml *element, osf_activity *activity,
                          osf_transition *transition)
{
    osf_arena *scratch = reading->report->arena;
    osf_array *sites = &reading->rule_sites;
    const osf_rule model = {reading, scope, transition ? NULL : activity, .transition = transition};
    site *noted = sites->count ? sites->items[sites->count - 1] : NULL;
    osf_array written = {0};

    if (transition && noted && noted->element == element)
        return osf_array_add(&noted->transitions, scratch, transition);
    OSF_TRY(list_rules(&model, element, &written));
    if (written.count == 0)
        return OSF_OK;
    if (!(noted = OSF_NEW(scratch, site)))
        return OSF_ENOMEM;
    *noted = (site){.element = element, .written = written, .activity = model.activity};
    if (transition)
        OSF_TRY(osf_array_add(&noted->transitions, scratch, transition));
    return osf_array_add(sites, scratch, noted);
}

static unsigned place_of(const site *noted)
{
    if (noted->transitions.count)
        return ON_TRANSITION;
    return noted->activity ? ON_STEP : ON_WORKFLOW;
}

static osf_status refuse_name(const osf_rule *rule)
{
    const char *names[OSF_COUNT(kinds) + 1] = {0};

    for (size_t i = 0; i < OSF_COUNT(kinds); i++)
        names[i] = kinds[i].name;

    const char *advice = osf_text_advice(rule->reading->report->arena, rule->name, names);
    return advice ? osf_rule_fault(rule, "is unknown%s", advice) : OSF_ENOMEM;
}

static osf_status refuse_place(const osf_rule *rule, const osf_xml *element)
{
    static const char *const places[] = {
        [ON_WORKFLOW] = "the workflow",
        [ON_STEP] = "a step",
        [ON_WORKFLOW | ON_STEP] = "the workflow or a step",
        [ON_TRANSITION] = "an action or transition",
        [ON_WORKFLOW | ON_TRANSITION] = "the workflow, an action or a transition",
        [ON_STEP | ON_TRANSITION] = "a step, an action or a transition",
        [ON_WORKFLOW | ON_STEP | ON_TRANSITION] = "the workflow, a step, an action or a transition",
    };
    const rule_kind *kind = kind_of(rule->name);

    if (!kind)
        return refuse_name(rule);
    return osf_rule_fault(rule, "belongs on %s, not on <%s>", places[kind->places], element->name);
}

/* `seen` has the rules read so far, by their holder and name. */
static osf_status read_rule(const osf_rule *rule, const site *noted, osf_map *seen)
{
    const rule_kind *kind = kind_of(rule->name);

    if (!kind || !(kind->places & place_of(noted)))
        return refuse_place(rule, noted->element);

    const char *key = osf_arena_format(seen->arena, "%p %s", (void *)noted->rules, kind->name);
    if (!key)
        return OSF_ENOMEM;

    const osf_rule *earlier = osf_map_pointer(seen, key);
    if (earlier)
        return osf_rule_fault(rule, "is already stated on line %d", earlier->line);
    OSF_TRY(osf_map_put_pointer(seen, key, rule));
    return *rule->text ? kind->read(rule, noted->rules) : osf_rule_fault(rule, "is empty");
}

/* A step has `inherited`, which may be NULL, until it gets rules of its own. */
static osf_status read_site(osf_definition *definition, site *noted, const osf_rules *inherited, osf_map *seen)
{
    const osf_rules *of_transitions = NULL;
    const osf_rules **holder = noted->activity ? &noted->activity->rules : &definition->rules;

    if (place_of(noted) == ON_TRANSITION)
        holder = &of_transitions;
    if (*holder && *holder != inherited)
        noted->rules = (osf_rules *)*holder;
    else if (!(noted->rules = OSF_NEW(&definition->arena, osf_rules)))
        return OSF_ENOMEM;
    else if (*holder)
        *noted->rules = **holder;
    *holder = noted->rules;
    OSF_EACH (osf_transition, transition, noted->transitions)
        transition->rules = noted->rules;
    OSF_EACH (const osf_rule, rule, noted->written)
        OSF_TRY(read_rule(rule, noted, seen));
    return OSF_OK;
}

static osf_status hand_down(osf_definition *definition, const osf_rules **inherited)
{
    osf_rules *shared = OSF_NEW(&definition->arena, osf_rules);

    if (!shared)
        return OSF_ENOMEM;
    for (size_t i = 0; i < OSF_COUNT(kinds); i++)
        memcpy((char *)shared + kinds[i].inherited.offset, (const char *)definition->rules + kinds[i].inherited.offset,
               kinds[i].inherited.size);
    OSF_EACH (osf_activity, activity, definition->activities)
        activity->rules = shared;
    *inherited = shared;
    return OSF_OK;
}

/* `noted` has the elements that may hold rules, by their address. */
static osf_status refuse_strays(osf_reading *reading, const osf_xml *element, const osf_map *noted)
{
    osf_array written = {0};

    OSF_TRY(list_rules(&(osf_rule){.reading = reading}, element, &written));
    if (written.count) {
        const char *key = osf_arena_format(noted->arena, "%p", (const void *)element);
        if (!key)
            return OSF_ENOMEM;
        if (!osf_map_has(noted, key))
            OSF_EACH (const osf_rule, rule, written)
                OSF_TRY(refuse_place(rule, element));
    }
    for (const osf_xml *child = element->children; child; child = child->next)
        OSF_TRY(refuse_strays(reading, child, noted));
    return OSF_OK;
}

static osf_status check_rules(osf_reading *reading, const osf_xml *root)
{
    osf_map elements = {.arena = reading->report->arena};

    OSF_EACH (const site, noted, reading->rule_sites) {
        const char *key = osf_arena_format(elements.arena, "%p", (const void *)noted->element);
        if (!key)
            return OSF_ENOMEM;
        OSF_TRY(osf_map_put_pointer(&elements, key, noted));
        OSF_EACH (const osf_rule, rule, noted->written) {
            const rule_kind *kind = kind_of(rule->name);
            if (kind && kind->check)
                OSF_TRY(kind->check(rule, noted->rules));
        }
    }
    return refuse_strays(reading, root, &elements);
}

osf_status osf_rules_read(osf_reading *reading, const osf_xml *root)
{
    osf_definition *definition = reading->definition;
    osf_map seen = {.arena = reading->report->arena};
    const osf_rules *inherited = NULL;

    OSF_EACH (site, noted, reading->rule_sites)
        if (place_of(noted) == ON_WORKFLOW)
            OSF_TRY(read_site(definition, noted, NULL, &seen));
    if (definition->rules)
        OSF_TRY(hand_down(definition, &inherited));
    OSF_EACH (site, noted, reading->rule_sites)
        if (place_of(noted) != ON_WORKFLOW)
            OSF_TRY(read_site(definition, noted, inherited, &seen));

    /* A detour needs to hear of every arrival, and only those at steps with rules are noted. */
    static const osf_rules none;
    OSF_EACH (osf_activity, activity, definition->activities)
        if (definition->keeps_trail && !activity->rules)
            activity->rules = &none;
    return reading->report->fault_count ? OSF_OK : check_rules(reading, root);
}
