/*
 * Flowable's functions of a variable, such as vars:getOrDefault(days, 1). Our JUEL has no functions, so each is
 * rewritten as a method of one object: $vars.getOrDefault('days', 1).
 */
#include "factory/bpmn/reader.h"
#include "lib/expressions/convert.h"
#include "lib/expressions/object.h"
#include "lib/expressions/utf8.h"

enum { BELOW = 1, SAME = 2, ABOVE = 4 };

static osf_value variable_of(const osf_invocation *call)
{
    return osf_context_variable(call->run->host, call->args[0].as.text.data);
}

static osf_status get(osf_invocation *call)
{
    osf_value value = variable_of(call);

    return osf_return(call, value.type == OSF_NULL && call->count > 1 ? call->args[1] : value);
}

static osf_status exists(osf_invocation *call)
{
    return osf_return(call, osf_bool(variable_of(call).type != OSF_NULL));
}

/* In this and the next, the variant is the answer that gives true. */
static osf_status is_empty(osf_invocation *call)
{
    osf_value value = variable_of(call);
    bool is = value.type == OSF_NULL || (value.type == OSF_TEXT && value.as.text.size == 0) ||
              (value.type == OSF_LIST && value.as.list->count == 0);

    return osf_return(call, osf_bool(is == call->variant));
}

static bool are_equal(osf_invocation *call, osf_value left, osf_value right)
{
    int order;

    return osf_value_compare(left, right, &order) ? order == 0 : osf_value_equal(left, right, &call->run->steps_left);
}

/* A variable that is null is never unequal. */
static osf_status equals(osf_invocation *call)
{
    osf_value value = variable_of(call);
    bool is_equal = are_equal(call, value, call->args[1]);

    call->result = osf_bool(call->variant ? is_equal : !is_equal && value.type != OSF_NULL);
    return osf_run_charge(call->run, 1);
}

/* The variant holds the orders that give true. */
static osf_status compare(osf_invocation *call)
{
    int order;
    bool are_ordered = osf_value_compare(variable_of(call), call->args[1], &order);

    return osf_return(call, osf_bool(are_ordered && call->variant & (order < 0 ? BELOW : order > 0 ? ABOVE : SAME)));
}

static bool holds(osf_invocation *call, osf_value whole, osf_value part)
{
    if (whole.type == OSF_TEXT)
        return part.type == OSF_TEXT && strstr(whole.as.text.data, part.as.text.data);
    for (size_t i = 0; whole.type == OSF_LIST && i < whole.as.list->count; i++)
        if (are_equal(call, whole.as.list->items[i], part))
            return true;
    return false;
}

/* The variant says whether one of the values is enough. */
static osf_status contains(osf_invocation *call)
{
    osf_value whole = variable_of(call);
    size_t found = 0;

    for (size_t i = 1; i < call->count; i++) {
        found += holds(call, whole, call->args[i]);
        OSF_TRY(osf_run_charge(call->run, 1));
    }
    return osf_return(call, osf_bool(call->variant ? found > 0 : found == call->count - 1));
}

static const osf_method functions[] = {
    {"get", "s", get, 0},
    {"getOrDefault", "sv", get, 0},
    {"exists", "s", exists, 0},
    {"isEmpty", "s", is_empty, true},
    {"isNotEmpty", "s", is_empty, false},
    {"equals", "sv", equals, true},
    {"notEquals", "sv", equals, false},
    {"lowerThan", "sv", compare, BELOW},
    {"lowerThanOrEquals", "sv", compare, BELOW | SAME},
    {"greaterThan", "sv", compare, ABOVE},
    {"greaterThanOrEquals", "sv", compare, ABOVE | SAME},
    {"contains", "sv*", contains, false},
    {"containsAny", "sv*", contains, true},
};

const osf_object_class bpmn_functions = {"variables", OSF_METHODS(functions)};

static const struct {
    const char *alias;
    const char *name;
} aliases[] = {
    {"exist", "exists"},
    {"empty", "isEmpty"},
    {"notEmpty", "isNotEmpty"},
    {"eq", "equals"},
    {"ne", "notEquals"},
    {"lessThan", "lowerThan"},
    {"lt", "lowerThan"},
    {"lessThanOrEquals", "lowerThanOrEquals"},
    {"lte", "lowerThanOrEquals"},
    {"gt", "greaterThan"},
    {"gte", "greaterThanOrEquals"},
};

static size_t word_size(const char *text)
{
    size_t size = 0;

    while (osf_is_word_character((unsigned char)text[size]) || (unsigned char)text[size] >= 0x80)
        size++;
    return size;
}

static const char *past_spaces(const char *text)
{
    return text + strspn(text, " \t\r\n");
}

static bool is_word(const char *text, size_t size, const char *word)
{
    return strlen(word) == size && memcmp(text, word, size) == 0;
}

static const char *function_named(const char *text, size_t size)
{
    for (size_t i = 0; i < OSF_COUNT(aliases); i++)
        if (is_word(text, size, aliases[i].alias))
            return aliases[i].name;
    for (size_t i = 0; i < OSF_COUNT(functions); i++)
        if (is_word(text, size, functions[i].name))
            return functions[i].name;
    return NULL;
}

/* If a call starts at `at`, write it as far as the name of its variable and return what follows; otherwise NULL. */
static const char *rewrite_call(osf_buffer *out, const char *at)
{
    size_t size = word_size(at);

    if (at[size] != ':' || !(is_word(at, size, "var") || is_word(at, size, "vars") || is_word(at, size, "variables")))
        return NULL;
    at += size + 1;

    const char *name = function_named(at, word_size(at));
    at = past_spaces(at + word_size(at));
    if (!name || *at != '(')
        return NULL;
    at = past_spaces(at + 1);
    size = word_size(at);
    osf_buffer_format(out, BPMN_FUNCTIONS ".%s(", name);
    if (size > 0)
        osf_buffer_format(out, "'%.*s'", (int)size, at);
    return at + size;
}

const char *bpmn_rewrite_functions(osf_arena *arena, const char *source)
{
    osf_buffer out = {.arena = arena};
    bool is_inside = false;
    char quote = '\0';

    if (!strchr(source, ':'))
        return source;
    for (const char *at = source, *next; *at; at = next) {
        if (is_inside && !quote && (next = rewrite_call(&out, at)))
            continue;
        next = at + (word_size(at) > 0 ? word_size(at) : *at == '\\' && at[1] ? 2 : 1);
        if (quote && *at == quote)
            quote = '\0';
        else if (!quote && is_inside && (*at == '\'' || *at == '"'))
            quote = *at;
        else if (!quote)
            is_inside = is_inside ? *at != '}' : (*at == '$' || *at == '#') && at[1] == '{';
        osf_buffer_append(&out, at, (size_t)(next - at));
    }
    return osf_buffer_finish(&out);
}
