#include "lib/queries/query_forms.h"

#include "lib/basics/json.h"
#include "lib/basics/text.h"
#include "lib/queries/query.h"

/* A longer sign comes before the shorter that it starts with. */
static const struct {
    const char *name;
    const char *sign;
    osf_comparison comparison;
} comparisons[] = {
    {"ne", "!=", OSF_NOT_EQUAL}, {"le", "<=", OSF_AT_MOST}, {"ge", ">=", OSF_AT_LEAST}, {"eq", "==", OSF_EQUAL},
    {"eq", "=", OSF_EQUAL},      {"lt", "<", OSF_LESS},     {"gt", ">", OSF_GREATER},
};

static const char *const clauses[] = {
    [OSF_ALL_OF] = "all", [OSF_ANY_OF] = "any", [OSF_NOT] = "not", [OSF_SAME] = "same"};

static void complain(osf_query *query, const char *subject, const char *complaint)
{
    if (query->status == OSF_OK)
        query->status = osf_fail(&query->error, OSF_EARGUMENT, "in the query, \"%.200s\" %s", subject, complaint);
}

static void read_comparisons(osf_query *query, const char *field, const osf_map *object)
{
    if (osf_map_count(object) == 0)
        complain(query, field, "is compared with nothing");
    for (size_t i = 0; i < osf_map_count(object); i++) {
        size_t found = 0;
        while (found < OSF_COUNT(comparisons) && !osf_text_equal(comparisons[found].name, osf_map_key_at(object, i)))
            found++;
        if (found < OSF_COUNT(comparisons))
            osf_query_where(query, field, comparisons[found].comparison, osf_map_value_at(object, i));
        else
            complain(query, osf_map_key_at(object, i), "is none of eq, ne, lt, le, gt and ge");
    }
}

static void read_test(osf_query *query, const char *field, osf_value value)
{
    if (value.type == OSF_MAP) {
        read_comparisons(query, field, value.as.map);
    } else if (value.type == OSF_LIST) {
        osf_query_begin(query, OSF_ANY_OF);
        for (size_t i = 0; i < osf_list_count(value.as.list); i++)
            osf_query_where(query, field, OSF_EQUAL, osf_list_get(value.as.list, i));
        osf_query_end(query);
    } else {
        osf_query_where(query, field, OSF_EQUAL, value);
    }
}

/* One of the choices of "any", which needs a clause of its own unless it is a single test. */
static void read_choice(osf_query *query, const osf_map *object)
{
    bool is_single = osf_map_count(object) == 1 && osf_map_value_at(object, 0).type != OSF_MAP;

    if (!is_single)
        osf_query_begin(query, OSF_ALL_OF);
    osf_query_read_object(query, object);
    if (!is_single)
        osf_query_end(query);
}

static void read_clause(osf_query *query, osf_clause clause, osf_value value)
{
    bool takes_list = clause == OSF_ALL_OF || clause == OSF_ANY_OF;
    size_t count = value.type == OSF_LIST ? osf_list_count(value.as.list) : 1;

    osf_query_begin(query, clause);
    for (size_t i = 0; i < count; i++) {
        osf_value part = value.type == OSF_LIST ? osf_list_get(value.as.list, i) : value;
        if (part.type != OSF_MAP || takes_list != (value.type == OSF_LIST))
            complain(query, clauses[clause], takes_list ? "takes a list of objects" : "takes an object");
        else if (clause == OSF_ANY_OF)
            read_choice(query, part.as.map);
        else
            osf_query_read_object(query, part.as.map);
    }
    osf_query_end(query);
}

void osf_query_read_object(osf_query *query, const osf_map *object)
{
    for (size_t i = 0; query && query->status == OSF_OK && i < osf_map_count(object); i++) {
        const char *key = osf_map_key_at(object, i);
        size_t clause = 0;
        while (clause < OSF_COUNT(clauses) && !osf_text_equal(clauses[clause], key))
            clause++;
        if (clause < OSF_COUNT(clauses))
            read_clause(query, (osf_clause)clause, osf_map_value_at(object, i));
        else
            read_test(query, key, osf_map_value_at(object, i));
    }
}

/* A variable has no type to go by, so what reads as JSON is that, and the rest is text. */
static osf_value read_value(osf_query *query, const char *field, const char *text)
{
    osf_value value;

    if (!*text)
        return osf_null();
    if (strncmp(field, "var.", strlen("var.")) != 0 && !osf_text_equal(field, "overdue"))
        return osf_text(text);

    osf_status status = osf_json_read(&query->arena, osf_text(text).as.text, &value, NULL);
    if (status == OSF_ENOMEM)
        query->status = status;
    return status == OSF_OK && value.type <= OSF_TIME ? value : osf_text(text);
}

static void read_term(osf_query *query, const char *word)
{
    size_t size = strcspn(word, "!=<>");
    const char *name = osf_arena_copy(&query->arena, word, size);
    const char *field = name ? osf_text_trimmed(&query->arena, name) : NULL;

    for (size_t i = 0; field && i < OSF_COUNT(comparisons); i++) {
        size_t sign_size = strlen(comparisons[i].sign);
        if (strncmp(word + size, comparisons[i].sign, sign_size) != 0)
            continue;
        const char *text = word + size + sign_size;
        text += word[size ? size - 1 : 0] == ' ' ? strspn(text, " ") : 0;
        osf_query_where(query, field, comparisons[i].comparison, read_value(query, field, text));
        return;
    }
    if (!field)
        query->status = OSF_ENOMEM;
    else if (osf_text_equal(word, "overdue"))
        osf_query_where(query, word, OSF_EQUAL, osf_bool(true));
    else
        complain(query, word, "is no test such as state=activated or 'var.days>3'; a shell needs < and > quoted");
}

typedef struct reader {
    osf_query *query;
    const osf_list *words;
    size_t next;
} reader;

/* NULL past the end, and after a mistake. */
static const char *word_at(const reader *self, size_t index)
{
    return self->query->status == OSF_OK ? osf_value_text(osf_list_get(self->words, index)) : NULL;
}

static bool is_at(const reader *self, size_t index, const char *word)
{
    const char *found = word_at(self, index);

    return found && osf_text_is_word(found, word);
}

static bool take(reader *self, const char *word)
{
    bool found = is_at(self, self->next, word);

    self->next += found;
    return found;
}

static void read_alternatives(reader *self);

static void read_operand(reader *self)
{
    const char *word = word_at(self, self->next);
    osf_clause clause = take(self, "not") ? OSF_NOT : take(self, "same") ? OSF_SAME : OSF_ALL_OF;

    if (!word) {
        complain(self->query, osf_value_text(osf_list_get(self->words, self->next - 1)), "needs a test after it");
    } else if (clause != OSF_ALL_OF || take(self, "(")) {
        osf_query_begin(self->query, clause);
        if (clause != OSF_ALL_OF && !take(self, "(")) {
            read_operand(self);
        } else {
            read_alternatives(self);
            if (!take(self, ")"))
                complain(self->query, "(", "has no \")\"");
        }
        osf_query_end(self->query);
    } else {
        read_term(self->query, word);
        self->next++;
    }
}

static void read_conjunction(reader *self)
{
    do
        read_operand(self);
    while (take(self, "and") ||
           (word_at(self, self->next) && !is_at(self, self->next, "or") && !is_at(self, self->next, ")")));
}

/* Whether an "or" follows within the present parentheses. */
static bool has_alternatives(const reader *self)
{
    int depth = 0;

    for (size_t i = self->next; depth >= 0 && word_at(self, i); i++) {
        if (depth == 0 && is_at(self, i, "or"))
            return true;
        depth += is_at(self, i, "(") - is_at(self, i, ")");
    }
    return false;
}

static void read_alternatives(reader *self)
{
    if (!has_alternatives(self)) {
        read_conjunction(self);
        return;
    }
    osf_query_begin(self->query, OSF_ANY_OF);
    do {
        osf_query_begin(self->query, OSF_ALL_OF);
        read_conjunction(self);
        osf_query_end(self->query);
    } while (take(self, "or"));
    osf_query_end(self->query);
}

void osf_query_read_words(osf_query *query, const osf_list *words)
{
    reader self = {query, words, 0};

    if (!query || !word_at(&self, 0))
        return;
    read_alternatives(&self);
    if (word_at(&self, self.next))
        complain(query, ")", "has no \"(\"");
}
