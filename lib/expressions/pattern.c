/* Compiling a regular expression. Jumps are relative, so a repeat is made by copying. */
#include "lib/expressions/pattern.h"

#include "lib/expressions/utf8.h"

#include <stdlib.h>

enum { MOST_STEPS = 10000, DEEPEST_GROUP = 32, UNBOUNDED = -1, LAST_CHARACTER = 0x10FFFF };

typedef struct compiler {
    osf_run *run;
    osf_span source;
    size_t at;
    osf_buffer code; /* of osf_pattern_step */
    int groups;
    int loops;
    int depth;
    bool any_case;
} compiler;

static osf_status refuse(const compiler *state, const char *why)
{
    return osf_run_fail(state->run, OSF_EHANDLER, "the pattern \"%s\" %s", state->source.data, why);
}

static bool accept(compiler *state, const char *text)
{
    bool found = strncmp(state->source.data + state->at, text, strlen(text)) == 0;

    state->at += found ? strlen(text) : 0;
    return found;
}

static int here(const compiler *state)
{
    return (int)(state->code.size / sizeof(osf_pattern_step));
}

static osf_status emit_all(compiler *state, const void *steps, int count)
{
    if (here(state) + count > MOST_STEPS || 2 * state->groups + state->loops > OSF_PATTERN_MARKS_MAX)
        return refuse(state, "is too large");
    osf_buffer_append(&state->code, steps, (size_t)count * sizeof(osf_pattern_step));
    return state->code.failed ? OSF_ENOMEM : osf_run_charge(state->run, 1 + (size_t)count);
}

static osf_status emit(compiler *state, osf_pattern_code code, int argument, bool negated)
{
    return emit_all(state, &(osf_pattern_step){.code = code, .argument = argument, .negated = negated}, 1);
}

/* Take back the steps from `start` on; NULL when out of memory. */
static const void *take_back(compiler *state, int start)
{
    size_t kept = (size_t)start * sizeof(osf_pattern_step), size = state->code.size - kept;

    state->code.size = kept;
    return osf_arena_copy(state->code.arena, size > 0 ? state->code.data + kept : "", size);
}

static void add_range(osf_buffer *ranges, uint32_t first, uint32_t last)
{
    uint32_t range[] = {first, last};

    osf_buffer_append(ranges, range, sizeof range);
}

/* `pairs` holds ranges in rising order. */
static void add_class(osf_buffer *ranges, const char *pairs, bool complement)
{
    uint32_t next = 0;

    for (; *pairs; pairs += 2) {
        add_range(ranges, complement ? next : (uint32_t)pairs[0], (uint32_t)(complement ? pairs[0] - 1 : pairs[1]));
        next = (uint32_t)pairs[1] + 1;
    }
    if (complement)
        add_range(ranges, next, LAST_CHARACTER);
}

static bool read_class(compiler *state, osf_buffer *ranges)
{
    static const char *const classes[][3] = {
        {"\\d", "\\D", "09"}, {"\\w", "\\W", "09AZ__az"}, {"\\s", "\\S", "\t\r  "}};

    for (size_t i = 0; i < OSF_COUNT(classes); i++) {
        bool complement = accept(state, classes[i][1]);
        if (complement || accept(state, classes[i][0])) {
            add_class(ranges, classes[i][2], complement);
            return true;
        }
    }
    return false;
}

static osf_status read_character(compiler *state, uint32_t *point)
{
    static const char letters[] = "tnrf", meanings[] = "\t\n\r\f";
    bool escaped = accept(state, "\\");

    if (state->at == state->source.size)
        return refuse(state, "ends too soon");
    *point = osf_utf8_next(state->source, &state->at);
    if (!escaped || !osf_is_word_character(*point) || *point == '_')
        return OSF_OK;

    const char *letter = strchr(letters, (int)*point);
    if (letter) {
        *point = (uint32_t)meanings[letter - letters];
        return OSF_OK;
    }
    if (*point != 'u' || !osf_read_code_unit(state->source.data + state->at, point))
        return refuse(state, "has an escape that scripts cannot use");
    state->at += 4;
    return OSF_OK;
}

static osf_status read_member(compiler *state, osf_buffer *ranges, bool bracketed)
{
    uint32_t first = 0, last;

    if (read_class(state, ranges))
        return OSF_OK;
    if (bracketed && (accept(state, "[") || accept(state, "&&")))
        return refuse(state, "has a class within a class, which scripts cannot use");
    OSF_TRY(read_character(state, &first));
    last = first;
    if (bracketed && strncmp(state->source.data + state->at, "-]", 2) != 0 && accept(state, "-"))
        OSF_TRY(read_character(state, &last));
    add_range(ranges, first, last);
    return first <= last ? osf_run_charge(state->run, 1) : refuse(state, "has a range that runs backwards");
}

static osf_status compile_set(compiler *state)
{
    osf_pattern_step step = {.code = PATTERN_SET, .any_case = state->any_case};
    osf_buffer ranges = {.arena = state->code.arena};

    if (accept(state, ".")) {
        add_class(&ranges, "\n\n\r\r", true);
    } else if (accept(state, "[")) {
        step.negated = accept(state, "^");
        do
            OSF_TRY(read_member(state, &ranges, true));
        while (!accept(state, "]"));
    } else {
        OSF_TRY(read_member(state, &ranges, false));
    }
    step.ranges = (osf_span){ranges.data, ranges.size};
    return ranges.failed ? OSF_ENOMEM : emit_all(state, &step, 1);
}

static osf_status compile_choice(compiler *state);

static osf_status compile_group(compiler *state, bool captures)
{
    int mark = captures ? 2 * state->groups++ : 0;
    bool any_case = state->any_case;

    if (accept(state, "?"))
        return refuse(state, "has a kind of group that scripts cannot use");
    if (++state->depth > DEEPEST_GROUP)
        return refuse(state, "is nested too deep");
    OSF_TRY(captures ? emit(state, PATTERN_MARK, mark, false) : OSF_OK);
    OSF_TRY(compile_choice(state));
    OSF_TRY(captures ? emit(state, PATTERN_MARK, mark + 1, false) : OSF_OK);
    state->any_case = any_case;
    return --state->depth == 0 || accept(state, ")") ? OSF_OK : refuse(state, "lacks a )");
}

static osf_status compile_atom(compiler *state)
{
    if (accept(state, "(?i)")) {
        state->any_case = true;
        return OSF_OK;
    }
    if (accept(state, "("))
        return compile_group(state, !accept(state, "?:"));
    if (accept(state, "^"))
        return emit(state, PATTERN_START, 0, false);
    if (accept(state, "$"))
        return emit(state, PATTERN_END, 0, false);
    if (accept(state, "\\b") || accept(state, "\\B"))
        return emit(state, PATTERN_BOUNDARY, 0, state->source.data[state->at - 1] == 'B');
    if (accept(state, "*") || accept(state, "+") || accept(state, "?") || accept(state, "{"))
        return refuse(state, "has a repeat with nothing to repeat");
    return compile_set(state);
}

static int read_count(compiler *state)
{
    const char *digits = state->source.data + state->at;
    size_t size = strspn(digits, "0123456789");

    state->at += size;
    return size == 0 ? UNBOUNDED : size > 5 ? MOST_STEPS + 1 : (int)strtol(digits, NULL, 10);
}

static osf_status emit_loop(compiler *state, const osf_pattern_step *body, int size, bool lazy)
{
    bool may_be_empty = size != 1 || body->code != PATTERN_SET;
    int mark = may_be_empty ? OSF_PATTERN_MARKS_MAX - ++state->loops : 0;
    int length = size + (may_be_empty ? 3 : 1);

    OSF_TRY(emit(state, PATTERN_SPLIT, length + 1, lazy));
    OSF_TRY(may_be_empty ? emit(state, PATTERN_MARK, mark, false) : OSF_OK);
    OSF_TRY(emit_all(state, body, size));
    OSF_TRY(may_be_empty ? emit(state, PATTERN_PROGRESS, mark, false) : OSF_OK);
    return emit(state, PATTERN_JUMP, -length, false);
}

static osf_status compile_repeat(compiler *state)
{
    int start = here(state), least = 0, most = UNBOUNDED;

    OSF_TRY(compile_atom(state));
    if (accept(state, "{")) {
        least = read_count(state);
        most = accept(state, ",") ? read_count(state) : least;
        if (least == UNBOUNDED || (most != UNBOUNDED && most < least) || !accept(state, "}"))
            return refuse(state, "has a wrong count in {}");
    } else if (accept(state, "+")) {
        least = 1;
    } else if (accept(state, "?")) {
        most = 1;
    } else if (!accept(state, "*")) {
        return OSF_OK;
    }

    bool lazy = accept(state, "?");
    int size = here(state) - start;
    const osf_pattern_step *body = take_back(state, start);
    if (!body)
        return OSF_ENOMEM;
    for (int i = 0; i < least; i++)
        OSF_TRY(emit_all(state, body, size));
    for (int left = most - least; left > 0; left--) {
        OSF_TRY(emit(state, PATTERN_SPLIT, left * (size + 1), lazy));
        OSF_TRY(emit_all(state, body, size));
    }
    return most == UNBOUNDED ? emit_loop(state, body, size, lazy) : OSF_OK;
}

static osf_status compile_sequence(compiler *state)
{
    for (char next; state->at < state->source.size && (next = state->source.data[state->at]) != '|' && next != ')';)
        OSF_TRY(compile_repeat(state));
    return OSF_OK;
}

/* Each alternative but the last ends in a jump, which lands on that of the next, and so at the end. */
static osf_status compile_choice(compiler *state)
{
    for (int jump = -1;;) {
        int start = here(state);
        OSF_TRY(compile_sequence(state));

        bool more = accept(state, "|");
        if (more) {
            int size = here(state) - start;
            const void *body = take_back(state, start);
            OSF_TRY(body ? emit(state, PATTERN_SPLIT, size + 2, false) : OSF_ENOMEM);
            OSF_TRY(emit_all(state, body, size));
        }
        if (jump >= 0)
            ((osf_pattern_step *)state->code.data)[jump].argument = here(state) - jump;
        if (!more)
            return OSF_OK;
        jump = here(state);
        OSF_TRY(emit(state, PATTERN_JUMP, 0, false));
    }
}

osf_status osf_pattern_compile(osf_run *run, osf_arena *arena, osf_span source, osf_pattern *pattern)
{
    compiler state = {.run = run, .source = source, .code = {.arena = arena}};

    if (source.size > MOST_STEPS)
        return osf_run_fail(run, OSF_ELIMIT, "a pattern is longer than %d bytes", MOST_STEPS);
    OSF_TRY(compile_group(&state, true));
    *pattern = (osf_pattern){(const osf_pattern_step *)state.code.data, here(&state), state.groups};
    return state.at == source.size ? OSF_OK : refuse(&state, "has a ) too many");
}
