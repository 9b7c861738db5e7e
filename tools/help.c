#include "tools/program.h"
#include "tools/terminal.h"

static const char introduction[] = "Usage: osflow [--config FILE] [--json] VERB [ARGUMENT...]\n"
                                   "\n"
                                   "Runs approval workflows. To try one in an empty directory:\n"
                                   "  osflow init\n"
                                   "  osflow start leave days=5 --as ann\n"
                                   "  osflow do 1 approve --as bo\n"
                                   "  osflow show 1\n"
                                   "\n"
                                   "Verbs:";

static const char conclusion[] = "\n"
                                 "Options:\n"
                                 "  --config FILE  the configuration; otherwise $OSFLOW_CONFIG or ./osworkflow.xml\n"
                                 "  --json         answer with one line of JSON, also on failure\n"
                                 "  --help         this help, or after a verb its own\n"
                                 "  --version      the version\n"
                                 "\n"
                                 "Exit status: 0 done, 1 refused, 2 wrong usage, 3 not found, 4 try again,\n"
                                 "5 wrong configuration, definition or handler, 6 failed, 7 outcome unknown.";

static const char about_inputs[] = "\n"
                                   "NAME=VALUE is an input. It is a number or a boolean if that loses nothing, and\n"
                                   "otherwise text. NAME:text=VALUE is always text; NAME:json=VALUE is any JSON.";

static osf_status print_overview(osf_arena *arena)
{
    osp_table verbs = {.arena = arena, .columns = 2, .indent = "  "};

    for (size_t i = 0; osp_verb_at(i); i++) {
        osp_table_add(&verbs, osp_verb_name(osp_verb_at(i)));
        osp_table_add(&verbs, osp_verb_at(i)->summary);
    }
    puts(introduction);
    OSF_TRY(osp_table_print(&verbs));
    puts(conclusion);
    return OSF_OK;
}

/* As it is typed: ID, FILE..., --as TEXT. */
static const char *spelling(osf_arena *arena, const osf_parameter *parameter)
{
    static const char *const values[] = {
        [OSF_PARAMETER_TEXT] = " TEXT",   [OSF_PARAMETER_INTEGER] = " N", [OSF_PARAMETER_ID_OR_NAME] = " ID|NAME",
        [OSF_PARAMETER_BOOLEAN] = "",     [OSF_PARAMETER_TIME] = " TIME", [OSF_PARAMETER_TEXTS] = " A,B",
        [OSF_PARAMETER_OBJECT] = " JSON", [OSF_PARAMETER_BYTES] = " FILE"};

    if (!parameter->positional)
        return osf_arena_format(arena, "--%s%s", parameter->name, values[parameter->type]);

    if (parameter->type == OSF_PARAMETER_BYTES)
        return "FILE";

    char *text = osf_arena_format(arena, "%s%s", parameter->name, parameter->type == OSF_PARAMETER_TEXTS ? "..." : "");
    for (char *c = text; c && *c; c++)
        if (*c >= 'a' && *c <= 'z')
            *c = (char)(*c - 'a' + 'A');
    return text;
}

static const char *meaning(osf_arena *arena, const osf_parameter *parameter)
{
    osf_buffer text = {.arena = arena};

    osf_buffer_text(&text, parameter->summary);
    for (size_t i = 0; parameter->choices && parameter->choices[i]; i++)
        osf_buffer_format(&text, "%s%s", i > 0 ? ", " : ": ", parameter->choices[i]);
    return osf_buffer_finish(&text);
}

static osf_status print_verb(osf_arena *arena, const osf_operation *verb)
{
    osp_table parameters = {.arena = arena, .columns = 2, .indent = "  "};
    bool takes_inputs = osf_operation_parameter(verb, "inputs");

    printf("Usage: osflow %s", osp_verb_name(verb));
    for (const osf_parameter *const *at = verb->parameters; *at; at++) {
        const char *typed = spelling(arena, *at);
        if (typed && ((*at)->positional || (*at)->required))
            printf((*at)->required ? " %s" : " [%s]", typed);
        osp_table_add(&parameters, typed);
        osp_table_add(&parameters, meaning(arena, *at));
    }
    printf("%s\n\nTo %s.\n%s", takes_inputs ? " [NAME=VALUE...] [OPTION...]" : "", verb->summary,
           *verb->parameters ? "\n" : "");
    OSF_TRY(osp_table_print(&parameters));
    if (takes_inputs)
        puts(about_inputs);
    if (verb->result)
        printf("\nWith --json the reply has %s.\n", verb->result);
    return OSF_OK;
}

osf_status osp_print_help(osf_arena *arena, const osf_operation *verb)
{
    return verb ? print_verb(arena, verb) : print_overview(arena);
}

static osf_status help(osp_invocation *invocation, osf_error **err)
{
    const char *name = osf_value_text(osf_map_get(invocation->members, "verb"));
    const osf_operation *verb = NULL;

    if (name)
        OSF_TRY(osp_verb_find(invocation->arena, name, &verb, err));
    return osp_print_help(invocation->arena, verb);
}

static const osf_parameter topic = {.name = "verb", .summary = "the verb to explain", .positional = true};

const osp_command osp_help_command = {
    {.name = "help", .summary = "explain a verb", .parameters = (const osf_parameter *const[]){&topic, NULL}},
    help,
};
