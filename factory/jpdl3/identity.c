/* Groups have neither types nor roles here, so their names carry both: "unit:sales" and "unit:sales/boss". */
#include "factory/jpdl3/identity.h"

#include "factory/jpdl3/scripts.h"
#include "lib/basics/text.h"
#include "lib/kernel/identity.h"

#define ARROW "-->"

enum { TERMS_MAX = 16 };

typedef enum entity { NOTHING, USER, GROUP } entity;

/* Each becomes JUEL: `before`, what the terms so far have become, `between`, its argument, and `after`. */
typedef struct term {
    const char *word;
    entity takes;
    entity gives;
    const char *before;
    const char *between;
    const char *after;
} term;

static const term terms[] = {
    {"user(", NOTHING, USER, "", "'", "'"},
    {"group(", NOTHING, GROUP, "", "'", "'"},
    {"variable(", NOTHING, USER, "", "executionContext.getVariable('", "')"},
    {"swimlane(", NOTHING, USER, "", "taskMgmtInstance.getSwimlaneInstance('", "').actorId"},
    {"group(", USER, GROUP, "taskMgmtInstance.findGroup(", ",'", "')"},
    {"member(", GROUP, USER, "taskMgmtInstance.findMember(", ",'", "')"},
};

/* Extend *juel and *so_far by the term `text`. *so_far becomes NOTHING if it cannot follow. */
static osf_status add_term(osf_arena *arena, const char *text, const char **juel, entity *so_far)
{
    entity given = *so_far;

    *so_far = NOTHING;
    if (given == NOTHING && osf_text_is_word(text, "previous")) {
        *juel = "executionContext.actorId";
        *so_far = USER;
    }
    for (const term *it = terms; it < terms + OSF_COUNT(terms); it++) {
        if (it->takes != given || strncmp(text, it->word, strlen(it->word)) != 0)
            continue;
        const char *argument = osf_text_trim(text + strlen(it->word)).data;
        size_t size = strcspn(argument, ")'\\");
        if (size == 0 || strcmp(argument + size, ")") != 0)
            break;
        while (argument[size - 1] == ' ')
            size--;
        *so_far = it->gives;
        *juel = osf_arena_format(arena, "%s%s%s%.*s%s", it->before, *juel, it->between, (int)size, argument, it->after);
    }
    return *juel ? OSF_OK : OSF_ENOMEM;
}

osf_status jp3_read_identity(jp3_reader *reader, const char *text, int line, osf_assignment *assignment)
{
    osf_arena *arena = reader->report->arena;
    const char *juel = "";
    entity so_far = NOTHING;

    for (int count = 1; text; count++) {
        const char *arrow = strstr(text, ARROW);
        const char *piece = arrow ? osf_arena_copy(arena, text, (size_t)(arrow - text)) : text;
        if (!piece || !(piece = osf_text_trimmed(arena, piece)))
            return OSF_ENOMEM;
        if (count > TERMS_MAX)
            return osf_report_fault(reader->report, line, "an assignment expression has %d terms at most", TERMS_MAX);
        OSF_TRY(add_term(arena, piece, &juel, &so_far));
        if (so_far == NOTHING)
            return osf_report_fault(reader->report, line, "\"%s\" cannot stand here in an assignment expression: %s",
                                    piece,
                                    count == 1 ? "it starts with previous, user(), group(), variable() or swimlane()"
                                               : "group() follows a user, and member() a group");
        text = arrow ? arrow + strlen(ARROW) : NULL;
    }
    if (!(juel = osf_arena_format(arena, "#{%s}", juel)))
        return OSF_ENOMEM;
    return osf_formula_read(reader->reading, &jp3_expression_scope, "juel", juel, line,
                            so_far == GROUP ? &assignment->groups : &assignment->assignee);
}

/* Whatever order a provider answers in, the choice is the same. */
static void keep_first(const char *name, const char **first)
{
    if (!*first || strcmp(name, *first) < 0)
        *first = name;
}

static void choose_group(osf_array groups, osf_span type, const char **chosen)
{
    OSF_EACH (const char, group, groups)
        if (strncmp(group, type.data, type.size) == 0 && group[type.size] == ':' && !strchr(group, '/'))
            keep_first(group, chosen);
}

osf_status jp3_find_group(osf_invocation *call)
{
    osf_context *context = call->run->host;
    const char *user = osf_value_text(call->args[0]);
    osf_span type = call->args[1].as.text;
    osf_array groups = {0};
    const char *chosen = NULL;

    if (!user)
        return osf_run_throw(call->run, "IllegalStateException", "there is no user for group(%s)", type.data);
    if (context->caller->name && osf_text_equal(context->caller->name, user))
        choose_group(context->caller->groups, type, &chosen);
    if (!chosen)
        OSF_TRY(osf_context_note(
            context, osf_groups_of(context->engine, context->store, user, context->arena, &groups, &context->error)));
    choose_group(groups, type, &chosen);
    if (!chosen)
        return osf_run_throw(call->run, "IllegalStateException", "%s is in no group whose name starts with \"%s:\"",
                             user, type.data);
    return osf_return(call, osf_text(chosen));
}

osf_status jp3_find_member(osf_invocation *call)
{
    osf_context *context = call->run->host;
    const char *group =
        osf_arena_format(context->arena, "%s/%s", call->args[0].as.text.data, call->args[1].as.text.data);
    osf_array users = {0};
    const char *chosen = NULL;

    if (!group)
        return OSF_ENOMEM;
    OSF_TRY(osf_context_note(
        context, osf_members_of(context->engine, context->store, group, context->arena, &users, &context->error)));
    OSF_EACH (const char, user, users)
        keep_first(user, &chosen);
    if (!chosen)
        return osf_run_throw(call->run, "IllegalStateException", "the group \"%s\" has no member", group);
    return osf_return(call, osf_text(chosen));
}
