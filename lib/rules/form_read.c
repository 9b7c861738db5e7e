/* The rule "inputs", such as: days: number 0.5..60 required "Days" zh "天数"; kind: choice (annual, sick) */
#include "lib/basics/timestamp.h"
#include "lib/expressions/convert.h"
#include "lib/rules/form.h"

#include <math.h>

typedef enum token_kind { END, WORD, QUOTED, COLON, COMMA, OPEN, CLOSE, BREAK } token_kind;

typedef struct parser {
    osf_rule rule;
    osf_arena *arena;
    const char *next;
    token_kind kind;
    const char *text;
    int depth; /* inside brackets, a line break is only space */
    size_t faults_before;
} parser;

/* With the forms that a Chinese keyboard gives. */
static const struct mark {
    const char *text;
    token_kind kind;
    const char *closer;
} marks[] = {
    {":", COLON, NULL},  {"：", COLON, NULL}, {",", COMMA, NULL},   {"，", COMMA, NULL}, {"、", COMMA, NULL},
    {"(", OPEN, NULL},   {"（", OPEN, NULL},  {")", CLOSE, NULL},   {"）", CLOSE, NULL}, {";", BREAK, NULL},
    {"；", BREAK, NULL}, {"\n", BREAK, NULL}, {"\"", QUOTED, "\""}, {"'", QUOTED, "'"},  {"“", QUOTED, "”"},
};

static const struct mark *mark_at(const char *text)
{
    for (size_t i = 0; i < OSF_COUNT(marks); i++)
        if (strncmp(text, marks[i].text, strlen(marks[i].text)) == 0)
            return &marks[i];
    return NULL;
}

static size_t space_at(const char *text)
{
    static const char *const spaces[] = {" ", "\t", "\r", "\u00a0", "\u3000"};

    for (size_t i = 0; i < OSF_COUNT(spaces); i++)
        if (strncmp(text, spaces[i], strlen(spaces[i])) == 0)
            return strlen(spaces[i]);
    return 0;
}

static bool has_failed(const parser *self)
{
    return self->rule.reading->report->fault_count > self->faults_before;
}

static osf_status advance(parser *self)
{
    while (space_at(self->next) || (self->depth > 0 && *self->next == '\n'))
        self->next += *self->next == '\n' ? 1 : space_at(self->next);

    const struct mark *mark = mark_at(self->next);
    const char *start = self->next;
    const char *end = start;

    self->kind = mark ? mark->kind : *start ? WORD : END;
    if (mark && mark->closer) {
        start += strlen(mark->text);
        if (!(end = strstr(start, mark->closer))) {
            self->kind = END;
            return osf_rule_fault(&self->rule, "has a quotation mark that is never closed");
        }
        self->next = end + strlen(mark->closer);
    } else {
        end += mark ? strlen(mark->text) : 0;
        while (!mark && *end && !space_at(end) && !mark_at(end))
            end++;
        self->next = end;
    }
    self->depth += (self->kind == OPEN) - (self->kind == CLOSE);
    return (self->text = osf_arena_copy(self->arena, start, (size_t)(end - start))) ? OSF_OK : OSF_ENOMEM;
}

static osf_status expected(parser *self, const char *what, const osf_input *input)
{
    bool is_over = self->kind == END || self->kind == BREAK;

    if (has_failed(self))
        return OSF_OK;
    return osf_rule_fault(&self->rule, "needs %s%s%.100s%s%.100s%s", what, input->name ? " for " : "",
                          input->name ? input->name : "", is_over ? "" : ", not \"", is_over ? "" : self->text,
                          is_over ? "" : "\"");
}

static bool is_word(const parser *self, const char *word)
{
    return self->kind == WORD && osf_text_equal_any_case(self->text, word);
}

static bool is_label(const parser *self)
{
    return self->kind == QUOTED || is_word(self, "zh");
}

static osf_status read_label(parser *self, const osf_input *input, osf_label *label)
{
    const char **text = self->kind == QUOTED ? &label->text : &label->chinese;

    if (self->kind != QUOTED)
        OSF_TRY(advance(self));
    if (self->kind != QUOTED)
        return expected(self, "a label in quotation marks after \"zh\"", input);
    if (*text)
        return expected(self, "one label, and one more after \"zh\",", input);
    *text = self->text;
    return advance(self);
}

static osf_status read_choices(parser *self, osf_input *input)
{
    do {
        osf_choice *choice = OSF_NEW(self->arena, osf_choice);
        OSF_TRY(choice ? advance(self) : OSF_ENOMEM);
        if ((self->kind != WORD && self->kind != QUOTED) || !*self->text)
            return expected(self, "a choice", input);
        if (input->choices.count == OSF_CHOICES_MAX)
            return osf_rule_fault(&self->rule, "can give %s %d choices at most", input->name, OSF_CHOICES_MAX);
        choice->value = self->text;
        OSF_TRY(osf_array_add(&input->choices, self->arena, choice));
        OSF_TRY(advance(self));
        while (is_label(self) && !has_failed(self))
            OSF_TRY(read_label(self, input, &choice->label));
    } while (self->kind == COMMA && !has_failed(self));
    return self->kind == CLOSE ? advance(self) : expected(self, "a comma or a closing bracket", input);
}

static bool read_bound(osf_input_type type, const char *text, osf_value *bound)
{
    *bound = osf_null();
    if (!*text)
        return true;
    if (type == OSF_INPUT_DATE) {
        bound->type = OSF_TIME;
        return osf_timestamp_read(text, &bound->as.time);
    }
    bound->type = OSF_INT;
    if (osf_text_to_int(text, &bound->as.integer))
        return type == OSF_INPUT_INTEGER || type == OSF_INPUT_NUMBER || bound->as.integer >= 0;
    bound->type = OSF_DOUBLE;
    return type == OSF_INPUT_NUMBER && osf_parse_double(osf_text(text).as.text, &bound->as.real) &&
           isfinite(bound->as.real);
}

static osf_status read_bounds(parser *self, osf_input *input)
{
    const char *dots = strstr(self->text, "..");
    const char *least = osf_arena_copy(self->arena, self->text, (size_t)(dots - self->text));
    osf_input_type type = input->type;
    int order = 0;

    if (!least)
        return OSF_ENOMEM;
    if (type == OSF_INPUT_BOOLEAN || type == OSF_INPUT_CHOICE || type == OSF_INPUT_USER || type == OSF_INPUT_ANY)
        return osf_rule_fault(&self->rule, "gives bounds to %s, whose type has none", input->name);
    if (dots[2] == '.' || !read_bound(type, least, &input->least) || !read_bound(type, dots + 2, &input->most) ||
        (osf_value_compare(input->least, input->most, &order) && order > 0))
        return expected(self, type == OSF_INPUT_DATE ? "bounds such as 2027-01-01..2027-12-31" : "bounds such as 1..60",
                        input);
    return advance(self);
}

static osf_status read_option(parser *self, osf_input *input)
{
    if (is_label(self))
        return read_label(self, input, &input->label);
    if (self->kind == OPEN && input->type == OSF_INPUT_CHOICE)
        return read_choices(self, input);
    if (self->kind == WORD && strstr(self->text, ".."))
        return read_bounds(self, input);
    if (!is_word(self, "required") && self->kind != COMMA)
        return expected(self, "\"required\", bounds, a label in quotation marks or a semicolon", input);
    input->is_required |= self->kind == WORD;
    return advance(self);
}

static osf_status read_type(parser *self, osf_input *input)
{
    int type = 0;

    if (is_word(self, "long")) {
        OSF_TRY(advance(self));
        input->type = OSF_INPUT_LONG_TEXT;
        return is_word(self, "text") ? advance(self) : expected(self, "\"text\" after \"long\"", input);
    }
    if (self->kind != WORD)
        return expected(self, "a type", input);
    OSF_TRY(osf_rule_choice(&self->rule, self->text, osf_input_type_names, &type));
    input->type = (osf_input_type)type;
    return advance(self);
}

static osf_status read_input(parser *self, osf_input *input)
{
    if (self->kind != WORD || strlen(self->text) > OSF_NAME_MAX)
        return expected(self, "the name of an input", input);
    input->name = self->text;
    OSF_TRY(advance(self));
    if (self->kind != COLON)
        return expected(self, "a colon and a type", input);
    OSF_TRY(advance(self));
    OSF_TRY(read_type(self, input));
    while (self->kind != END && self->kind != BREAK && !has_failed(self))
        OSF_TRY(read_option(self, input));
    if (input->type == OSF_INPUT_CHOICE && input->choices.count == 0)
        return expected(self, "choices such as (annual, sick)", input);
    return OSF_OK;
}

static osf_status add_input(parser *self, osf_form *form)
{
    osf_input *input = OSF_NEW(self->arena, osf_input);

    OSF_TRY(input ? read_input(self, input) : OSF_ENOMEM);
    if (has_failed(self))
        return OSF_OK;
    OSF_EACH (const osf_input, earlier, form->inputs)
        if (osf_text_equal(earlier->name, input->name))
            return osf_rule_fault(&self->rule, "declares %s twice", input->name);
    if (form->inputs.count == OSF_INPUTS_MAX)
        return osf_rule_fault(&self->rule, "can declare %d inputs at most", OSF_INPUTS_MAX);
    return osf_array_add(&form->inputs, self->arena, input);
}

osf_status osf_form_read(const osf_rule *rule, osf_rules *rules)
{
    parser self = {*rule, &rule->reading->definition->arena, rule->text, BREAK,
                   .faults_before = rule->reading->report->fault_count};
    osf_form *form = OSF_NEW(self.arena, osf_form);

    if (!(rules->form = form))
        return OSF_ENOMEM;
    rule->reading->definition->has_forms = true;
    if (osf_text_is_word(rule->text, "none"))
        return OSF_OK;
    while (self.kind != END && !has_failed(&self))
        OSF_TRY(self.kind == BREAK ? advance(&self) : add_input(&self, form));
    return OSF_OK;
}
