#include "lib/basics/text.h"
#include "lib/basics/value.h"
#include "lib/basics/xml.h"

/* One side of a rule, taken apart. */
typedef struct word_list {
    size_t count;
    const char **names; /* ends with NULL */
    bool is_open;
    char *marks; /* for each name: '!', '*', '+' or 0 */
} word_list;

typedef struct parsed_rule {
    word_list attributes;
    word_list children;
} parsed_rule;

static osf_status split_words(osf_arena *arena, const char *text, word_list *list)
{
    size_t most = (text ? strlen(text) / 2 : 0) + 2;
    char *copy = osf_arena_format(arena, "%s", text ? text : "");
    char *rest;

    list->names = OSF_NEW_ARRAY(arena, const char *, most);
    list->marks = OSF_NEW_ARRAY(arena, char, most);
    if (!copy || !list->names || !list->marks)
        return OSF_ENOMEM;
    list->is_open = *copy == '?';
    for (char *word = strtok_r(copy + list->is_open, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        char *mark = word + strcspn(word, "!*+");
        list->marks[list->count] = *mark;
        list->names[list->count++] = word;
        *mark = '\0';
    }
    return OSF_OK;
}

static bool has_word(const word_list *list, const char *name)
{
    for (size_t i = 0; i < list->count; i++)
        if (osf_text_equal(list->names[i], name))
            return true;
    return false;
}

static osf_status check_attributes(osf_report *report, const osf_xml *element, const word_list *allowed)
{
    for (size_t i = 0; i < element->attribute_count; i++) {
        const osf_xml_attribute *attribute = &element->attributes[i];
        if (attribute->uri || has_word(allowed, attribute->name))
            continue;
        const char *advice = osf_text_advice(report->arena, attribute->name, allowed->names);
        if (!advice)
            return OSF_ENOMEM;
        OSF_TRY(osf_report_add(report, allowed->is_open ? OSF_FINDING_WARNING : OSF_FINDING_FAULT, element->line,
                               "<%s> has an unknown attribute \"%s\"%s", element->name, attribute->name, advice));

        const char *meant = osf_text_closest(attribute->name, allowed->names);
        if (meant && !osf_xml_attribute_value(element, meant))
            ((osf_xml_attribute *)attribute)->name = meant;
    }
    for (size_t i = 0; i < allowed->count; i++)
        if (allowed->marks[i] == '!' && !osf_xml_attribute_value(element, allowed->names[i]))
            OSF_TRY(osf_report_fault(report, element->line, "<%s> needs the attribute \"%s\"", element->name,
                                     allowed->names[i]));
    return OSF_OK;
}

static osf_status check_count(osf_report *report, const osf_xml *element, const char *name, char mark)
{
    const osf_xml *first = osf_xml_child(element, name);

    if (!first && (mark == '!' || mark == '+'))
        return osf_report_fault(report, element->line, "<%s> needs the element <%s>", element->name, name);
    if (!first || mark == '*' || mark == '+')
        return OSF_OK;
    for (const osf_xml *again = osf_xml_next(first); again; again = osf_xml_next(again))
        OSF_TRY(osf_report_fault(report, again->line, "<%s> may hold only one <%s>, and has one on line %d",
                                 element->name, name, first->line));
    return OSF_OK;
}

static osf_status refuse_child(osf_report *report, osf_xml *child, const word_list *allowed)
{
    const char *advice = osf_text_advice(report->arena, child->name, allowed->names);
    const char *meant = osf_text_closest(child->name, allowed->names);

    if (!advice)
        return OSF_ENOMEM;
    OSF_TRY(osf_report_fault(report, child->line, "<%s> does not belong in <%s>%s", child->name, child->parent->name,
                             advice));
    for (size_t i = 0; i < allowed->count; i++)
        if (allowed->names[i] == meant &&
            (allowed->marks[i] == '*' || allowed->marks[i] == '+' || !osf_xml_child(child->parent, meant)))
            child->name = meant;
    return OSF_OK;
}

static osf_status check_element(osf_report *report, const osf_xml *element, const osf_map *rules)
{
    const parsed_rule *rule = osf_map_pointer(rules, element->name);

    if (!rule)
        return OSF_OK;
    OSF_TRY(check_attributes(report, element, &rule->attributes));
    for (osf_xml *child = rule->children.is_open ? NULL : element->children; child; child = child->next) {
        if (!has_word(&rule->children, child->name))
            OSF_TRY(refuse_child(report, child, &rule->children));
        if (has_word(&rule->children, child->name))
            OSF_TRY(check_element(report, child, rules));
    }
    for (size_t i = 0; i < rule->children.count; i++)
        OSF_TRY(check_count(report, element, rule->children.names[i], rule->children.marks[i]));
    return OSF_OK;
}

osf_status osf_xml_check(osf_report *report, const osf_xml *root, const osf_xml_rule *rules)
{
    osf_map parsed = {.arena = report->arena};

    for (; rules->element; rules++) {
        parsed_rule *rule = OSF_NEW(report->arena, parsed_rule);
        if (!rule)
            return OSF_ENOMEM;
        OSF_TRY(split_words(report->arena, rules->attributes, &rule->attributes));
        OSF_TRY(split_words(report->arena, rules->children, &rule->children));
        OSF_TRY(osf_map_put_pointer(&parsed, rules->element, rule));
    }
    return check_element(report, root, &parsed);
}

osf_status osf_xml_read_settings(osf_arena *arena, const char *file, osf_span bytes, const osf_xml_rule *rules,
                                 osf_xml **root, osf_error **err)
{
    osf_report report = {.arena = arena, .file = file};

    OSF_TRY(osf_xml_parse(&report, bytes, root));
    if (*root && !osf_text_equal((*root)->name, rules->element))
        return osf_fail_at(err, OSF_ECONFIG, file, (*root)->line, "the root element must be <%s>, not <%s>",
                           rules->element, (*root)->name);
    if (*root)
        OSF_TRY(osf_xml_check(&report, *root, rules));
    return osf_report_verdict(&report, OSF_ECONFIG, err);
}
