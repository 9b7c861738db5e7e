/* The warnings about a descriptor's handlers. They are looked for only in a check. */
#include "factory/osworkflow/reader.h"
#include "lib/basics/text.h"
#include "lib/expressions/lexer.h"

/* Short names, such as "mailer" and "Caller", are often alike by chance. */
static bool is_misspelling(const char *name, const char *known)
{
    return strchr(known, '.') || strlen(known) > 12 || osf_text_equal_any_case(name, known);
}

/* The same class in another package of the same maker. */
static bool is_misplaced(const char *name, const char *known)
{
    const char *last = strrchr(name, '.');
    const char *known_last = strrchr(known, '.');
    const char *maker_end = known_last ? strchr(strchr(known, '.') + 1, '.') : NULL;

    return last && maker_end && osf_text_equal(last, known_last) &&
           strncmp(name, known, (size_t)(maker_end + 1 - known)) == 0;
}

static const char *meant_handler(const char *name, const char *const *known)
{
    const char *closest = osf_text_closest(name, known);

    if (closest && is_misspelling(name, closest))
        return closest;
    while (*known && !is_misplaced(name, *known))
        known++;
    return *known;
}

static osf_status check_unknown(osw_reader *reader, const osw_call *call)
{
    const char *kind_name = osf_handler_kind_name(call->kind);
    const char *name = call->slot->name;

    for (osf_handler_kind kind = 0; kind < OSF_HANDLER_KIND_COUNT; kind++) {
        osf_array *known = &reader->known[kind];
        if (known->count == 0) {
            OSF_TRY(osf_registry_names(reader->reading->registry, kind, reader->report->arena, known));
            OSF_TRY(osf_array_add(known, reader->report->arena, NULL));
        }
        OSF_EACH (const char, other, *known)
            if (other && osf_text_equal(other, name))
                return osf_report_warning(reader->report, call->line, "%s is a %s, not a %s", name,
                                          osf_handler_kind_name(kind), kind_name);
    }

    const char *meant = meant_handler(name, (const char *const *)reader->known[call->kind].items);
    if (meant)
        return osf_report_warning(reader->report, call->line, "there is no %s %s; did you mean %s?", kind_name, name,
                                  meant);
    return osf_reading_need(reader->reading, call->slot, call->kind, call->line);
}

static osf_status check_required(osw_reader *reader, const osw_call *call, const osf_handler *handler)
{
    const char *dot = strrchr(call->slot->name, '.');

    if (!handler->argument || osf_map_has(call->args, handler->argument) ||
        (handler->other_argument && osf_map_has(call->args, handler->other_argument)))
        return OSF_OK;
    return osf_report_warning(reader->report, call->line, "%s needs <arg name=\"%s\">",
                              dot ? dot + 1 : call->slot->name, handler->argument);
}

static bool has_step(const osw_reader *reader, int64_t id)
{
    char digits[OSF_INT_TEXT_SIZE];

    return osf_definition_activity(reader->reading->definition, osf_int_to_text(id, digits)) ||
           osw_may_be_missed(reader, &osw_step_behaviour);
}

/* To a condition, 0 is any step and -1 the one in hand. An application's handler may mean something else by text. */
static osf_status check_step_ids(osw_reader *reader, const osw_call *call, bool is_known)
{
    const char *written = osf_value_text(osf_map_get(call->args, "stepId"));
    char *list = osf_text_trimmed(reader->report->arena, written ? written : "");
    char *rest;

    if (!list)
        return OSF_ENOMEM;
    for (char *word = strtok_r(list, ", \t\r\n", &rest); word; word = strtok_r(NULL, ", \t\r\n", &rest)) {
        int64_t id;
        bool is_number = osf_text_to_int(word, &id);
        bool is_special = is_number && (id == 0 || id == OSF_NO_ID) && (call->kind == OSF_CONDITION || !is_known);
        if (is_number ? !is_special && !has_step(reader, id) : is_known)
            return osf_report_warning(reader->report, call->line, "the stepId \"%s\" is not the id of a step", word);
    }
    return OSF_OK;
}

osf_status osw_lint_call(osw_reader *reader, const osw_call *call)
{
    const osf_handler *handler = atomic_load(&call->slot->handler);

    OSF_TRY(handler ? check_required(reader, call, handler) : check_unknown(reader, call));
    return check_step_ids(reader, call, handler != NULL);
}

/* Move past the next jn.getStep(NUMBER). */
static bool next_asked_step(osf_lexer *lexer, osf_span *digits)
{
    while (lexer->kind != LEX_END && lexer->kind != LEX_UNCLOSED) {
        if (!osf_lexer_accept(lexer, "jn")) {
            osf_lexer_next(lexer);
        } else if (osf_lexer_accept(lexer, ".") && osf_lexer_accept(lexer, "getStep") && osf_lexer_accept(lexer, "(") &&
                   lexer->kind == LEX_NUMBER) {
            *digits = lexer->text;
            osf_lexer_next(lexer);
            if (osf_lexer_is(lexer, ")"))
                return true;
        }
    }
    return false;
}

static osf_status check_join_script(osw_reader *reader, const osf_activity *join, const osf_xml *script)
{
    osf_lexer lexer = {.text = {script->text, 0}, .line = script->line};
    osf_span digits;

    osf_lexer_next(&lexer);
    while (next_asked_step(&lexer, &digits)) {
        const char *key = osf_arena_copy(reader->report->arena, digits.data, digits.size);
        if (!key)
            return OSF_ENOMEM;
        if (osf_map_has(((const osw_join *)join->data)->sources, key))
            continue;
        OSF_TRY(osf_report_warning(reader->report, lexer.line,
                                   "join %d may never fire: its condition asks for step %s, which does not lead to it",
                                   join->number, key));
    }
    return OSF_OK;
}

static osf_status check_join_conditions(osw_reader *reader, const osf_activity *join, const osf_xml *parent)
{
    OSF_XML_EACH (condition, parent, "condition") {
        const osf_xml *script = osw_find_arg(condition, "script");
        if (script)
            OSF_TRY(check_join_script(reader, join, script));
    }
    OSF_XML_EACH (group, parent, "conditions")
        OSF_TRY(check_join_conditions(reader, join, group));
    return OSF_OK;
}

osf_status osw_lint_join(osw_reader *reader, const osf_xml *element, const osf_activity *join)
{
    /* A fault may have hidden a way in, and a join without any is reported as unreachable. */
    if (reader->report->fault_count > 0 || osf_map_count(((const osw_join *)join->data)->sources) == 0)
        return OSF_OK;
    OSF_EACH (const osf_transition, transition, reader->reading->definition->global)
        if (transition->to == join)
            return OSF_OK;
    return check_join_conditions(reader, join, element);
}
