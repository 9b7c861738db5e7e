/* matches(), split() and replaceAll(): a backtracking search that pays for each step. */
#include "lib/expressions/library.h"
#include "lib/expressions/pattern.h"
#include "lib/expressions/utf8.h"

enum { UNSET = -1, MOST_CHOICES = 1 << 20 };

/* Where to go on after a failure; or, if `step` is UNSET, a mark to put back. */
typedef struct choice {
    int step;
    int mark;
    int64_t at;
} choice;

typedef struct matcher {
    osf_invocation *call;
    osf_pattern pattern;
    osf_span text;
    osf_buffer choices;
    int64_t marks[OSF_PATTERN_MARKS_MAX];
} matcher;

static osf_status push(matcher *state, choice item)
{
    if (state->choices.size / sizeof item >= MOST_CHOICES)
        return osf_run_fail(state->call->run, OSF_ELIMIT, "the text is too long for the pattern");
    osf_buffer_append(&state->choices, &item, sizeof item);
    return state->choices.failed ? OSF_ENOMEM : OSF_OK;
}

static bool backtrack(matcher *state, int *step, size_t *at)
{
    while (state->choices.size > 0) {
        choice item;
        state->choices.size -= sizeof item;
        memcpy(&item, state->choices.data + state->choices.size, sizeof item);
        if (item.step != UNSET) {
            *step = item.step;
            *at = (size_t)item.at;
            return true;
        }
        state->marks[item.mark] = item.at;
    }
    return false;
}

static bool in_set(const osf_pattern_step *step, uint32_t point)
{
    const uint32_t *ranges = (const uint32_t *)step->ranges.data;
    uint32_t other = step->any_case && (point | ' ') - 'a' < 26 ? point ^ ' ' : point;

    for (size_t i = 0; i < step->ranges.size / sizeof *ranges; i += 2)
        if ((point >= ranges[i] && point <= ranges[i + 1]) || (other >= ranges[i] && other <= ranges[i + 1]))
            return !step->negated;
    return step->negated;
}

static bool passes(osf_span text, const osf_pattern_step *step, size_t *at)
{
    switch (step->code) {
    case PATTERN_SET:
        return *at < text.size && in_set(step, osf_utf8_next(text, at));
    case PATTERN_START:
        return *at == 0;
    case PATTERN_END:
        return *at == text.size || (*at + 1 == text.size && text.data[*at] == '\n');
    default:
        return ((*at > 0 && osf_is_word_character((unsigned char)text.data[*at - 1])) !=
                osf_is_word_character((unsigned char)text.data[*at])) != step->negated;
    }
}

/* A failed attempt leaves the marks as it found them. */
static osf_status match_at(matcher *state, size_t at, bool whole, bool *matched)
{
    *matched = true;
    for (int index = 0; *matched && (index < state->pattern.count || (whole && at < state->text.size));) {
        if (index == state->pattern.count) {
            *matched = backtrack(state, &index, &at);
            continue;
        }

        const osf_pattern_step *step = &state->pattern.steps[index];
        OSF_TRY(osf_run_charge(state->call->run, 1 + osf_text_steps(step->ranges.size)));
        if (step->code == PATTERN_SPLIT) {
            OSF_TRY(push(state, (choice){index + (step->negated ? 1 : step->argument), 0, (int64_t)at}));
            index += step->negated ? step->argument : 1;
        } else if (step->code == PATTERN_JUMP) {
            index += step->argument;
        } else if (step->code == PATTERN_MARK) {
            OSF_TRY(push(state, (choice){UNSET, step->argument, state->marks[step->argument]}));
            state->marks[step->argument] = (int64_t)at;
            index++;
        } else if (step->code == PATTERN_PROGRESS) {
            index += state->marks[step->argument] == (int64_t)at ? 2 : 1;
        } else if (passes(state->text, step, &at)) {
            index++;
        } else {
            *matched = backtrack(state, &index, &at);
        }
    }
    return OSF_OK;
}

/* Find the match after the last one, whose place is in marks 0 and 1. */
static osf_status find_next(matcher *state, bool *found)
{
    size_t at = state->marks[1] == UNSET ? 0 : (size_t)state->marks[1] + (state->marks[0] == state->marks[1]);

    state->choices.size = 0;
    for (int i = 0; i < 2 * state->pattern.groups; i++)
        state->marks[i] = UNSET;
    for (*found = false; !*found && at <= state->text.size; at++)
        if (!osf_utf8_continues(state->text.data[at]))
            OSF_TRY(match_at(state, at, false, found));
    return OSF_OK;
}

static osf_status test_whole(matcher *state)
{
    state->call->result = osf_bool(false);
    return match_at(state, 0, true, &state->call->result.as.boolean);
}

static osf_status add_piece(matcher *state, size_t from, size_t to)
{
    osf_value piece;

    OSF_TRY(osf_text_part(state->call->run->arena, state->text, from, to, &piece));
    return osf_list_push(state->call->result.as.list, piece);
}

static osf_status split(matcher *state)
{
    int64_t limit = state->call->count == 2 ? state->call->args[1].as.integer : 0;
    size_t from = 0;

    OSF_TRY(osf_list_of(state->call->run->arena, NULL, 0, &state->call->result));

    osf_list *pieces = state->call->result.as.list;
    for (bool found = true; found && (limit <= 0 || pieces->count < limit - 1);) {
        OSF_TRY(find_next(state, &found));
        if (found && state->marks[1] > 0) {
            OSF_TRY(add_piece(state, from, (size_t)state->marks[0]));
            from = (size_t)state->marks[1];
        }
    }
    OSF_TRY(add_piece(state, from, state->text.size));
    while (limit == 0 && from > 0 && pieces->count > 0 && pieces->items[pieces->count - 1].as.text.size == 0)
        pieces->count--;
    return OSF_OK;
}

static osf_status append_replacement(matcher *state, osf_buffer *result)
{
    osf_span replacement = state->call->args[1].as.text;

    for (size_t i = 0; i < replacement.size; i++) {
        if (replacement.data[i] != '$') {
            i += replacement.data[i] == '\\' && i + 1 < replacement.size;
            osf_buffer_append(result, &replacement.data[i], 1);
            continue;
        }

        int group = replacement.data[++i] - '0';
        if (group < 0 || group > 9 || group >= state->pattern.groups)
            return osf_run_throw(state->call->run, "IllegalArgumentException", "a $ in the replacement names no group");

        const int64_t *span = state->marks + (size_t)group * 2;
        if (span[0] != UNSET && span[1] > span[0])
            osf_buffer_append(result, state->text.data + span[0], (size_t)(span[1] - span[0]));
        OSF_TRY(osf_run_charge(state->call->run, 0));
    }
    return osf_run_charge(state->call->run, replacement.size);
}

static osf_status replace(matcher *state)
{
    osf_buffer result = {.arena = state->call->run->arena};
    size_t from = 0;
    bool found;

    do {
        OSF_TRY(find_next(state, &found));
        if (found) {
            osf_buffer_append(&result, state->text.data + from, (size_t)state->marks[0] - from);
            OSF_TRY(append_replacement(state, &result));
            from = (size_t)state->marks[1];
        }
    } while (found && state->call->variant == OSF_REPLACE_ALL);
    osf_buffer_append(&result, state->text.data + from, state->text.size - from);
    return osf_buffer_value(&result, &state->call->result);
}

osf_status osf_method_match(osf_invocation *call)
{
    osf_arena scratch = {0};
    matcher state = {.call = call, .text = call->self.as.text, .choices = {.arena = &scratch}, .marks = {UNSET, UNSET}};
    osf_status status = osf_pattern_compile(call->run, &scratch, call->args[0].as.text, &state.pattern);

    if (status == OSF_OK)
        status = (call->variant == OSF_MATCH_WHOLE ? test_whole : call->variant == OSF_SPLIT ? split : replace)(&state);
    osf_arena_release(&scratch);
    return status;
}
