#include "tools/program.h"
#include "tools/terminal.h"

static const char introduction[] = "Usage: osflow [--config FILE] [--json] VERB [ARGUMENT...]\n"
                                   "\n"
                                   "Runs approval workflows. To try one in an empty directory:\n"
                                   "  osflow init\n"
                                   "  osflow start leave days=5 --as ann\n"
                                   "  osflow do 1 approve --as bo\n"
                                   "  osflow show 1\n";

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

#define VERBS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* A verb that this build lacks is passed over. The last topic takes the verbs that no other names. */
static const struct topic {
    const char *title;
    const char *const *verbs;
} topics[] = {
    {"Main verbs", VERBS("init", "check", "start", "inbox", "actions", "do", "complete", "show", "query", "serve")},
    {"Reading", VERBS("mine", "count", "history", "timeline", "feed", "waits", "offers", "startable", "can-initialize",
                      "permissions")},
    {"Steering", VERBS("signal", "message", "broadcast", "trigger", "set-state", "set-variables")},
    {"Tasks", VERBS("task", "claim", "release", "update-task", "comment", "attach", "attachments", "download")},
    {"Approvals",
     VERBS("return", "return-targets", "resubmit", "withdraw", "cancel", "signers", "add-signer", "remove-signer")},
    {"Handing over", VERBS("transfer", "delegate", "resolve", "take-back", "remind", "cc", "copies", "mark-read",
                           "set-substitute", "remove-substitute", "substitutes")},
    {"Definitions", VERBS("workflows", "describe", "graph", "reload", "deploy", "undeploy", "deployments", "definition",
                          "definitions", "migrate", "migrate-all")},
    {"Jobs", VERBS("worker", "run-jobs", "fire", "parked-jobs", "retry-job", "delete-job", "fetch-jobs", "complete-job",
                   "fail-job")},
    {"Users", VERBS("users", "groups", "colleagues", "add-user", "add-group", "add-member", "remove-user",
                    "remove-group", "remove-member")},
    {"Signing in", VERBS("set-password", "set-role", "administrators", "create-token", "tokens", "revoke-token")},
    {"Whole store", VERBS("copy", "export", "restore", "import", "purge", "verify")},
    {"Other", NULL},
};

static const osf_operation *verb_named(const char *name)
{
    const osf_operation *verb;

    for (size_t i = 0; (verb = osp_verb_at(i)) && strcmp(osp_verb_name(verb), name) != 0; i++)
        continue;
    return verb;
}

static bool has_topic(const osf_operation *verb)
{
    for (const struct topic *topic = topics; topic->verbs; topic++)
        for (const char *const *name = topic->verbs; *name; name++)
            if (strcmp(*name, osp_verb_name(verb)) == 0)
                return true;
    return false;
}

/* The topic's verb at or after *index, which moves past it; NULL after the last. */
static const osf_operation *next_verb(const struct topic *topic, size_t *index)
{
    const osf_operation *verb = NULL;

    if (topic->verbs)
        while (!verb && topic->verbs[*index])
            verb = verb_named(topic->verbs[(*index)++]);
    else
        while ((verb = osp_verb_at((*index)++)) && has_topic(verb))
            continue;
    return verb;
}

/* tools/completion.bash and docs/man/make-osflow.1 read these lines. */
static void print_summaries(const struct topic *topic)
{
    const osf_operation *verb;
    size_t index = 0;

    for (bool first = true; (verb = next_verb(topic, &index)); first = false) {
        if (first)
            printf("%s%s:\n", topic == topics ? "" : "\n", topic->title);
        printf("  %-17s  %s\n", osp_verb_name(verb), verb->summary);
    }
}

static void print_names(const struct topic *topic)
{
    const osf_operation *verb;
    size_t index = 0;
    int column = 0;

    while ((verb = next_verb(topic, &index))) {
        const char *name = osp_verb_name(verb);
        if (column == 0 || column + 2 + (int)strlen(name) >= 80)
            column = printf("%s  %-17s  %s", column ? ",\n" : "", column ? "" : topic->title, name) - (column ? 2 : 0);
        else
            column += printf(", %s", name);
    }
    if (column)
        putchar('\n');
}

static void print_overview(void)
{
    puts(introduction);
    print_summaries(topics);
    puts("\nMore verbs, which `osflow help --all` explains:");
    for (size_t i = 1; i < OSF_COUNT(topics); i++)
        print_names(&topics[i]);
    puts(conclusion);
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

static void print_result(const char *members)
{
    enum { WIDTH = 78 };

    puts("\nWith --json the reply has these; ? marks what may be null or absent:");
    while (*members) {
        size_t size = strnlen(members, WIDTH);
        while (members[size] && size > 1 && members[size - 1] != ',')
            size--;
        printf("  %.*s\n", (int)size, members);
        members += size + strspn(members + size, " ");
    }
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
        print_result(verb->result);
    return OSF_OK;
}

osf_status osp_print_help(osf_arena *arena, const osf_operation *verb)
{
    if (verb)
        return print_verb(arena, verb);
    print_overview();
    return OSF_OK;
}

static osf_status help(osp_invocation *invocation, osf_error **err)
{
    const char *name = osf_value_text(osf_map_get(invocation->members, "verb"));
    const osf_operation *verb = NULL;

    if (!name && osf_map_get(invocation->members, "all").as.boolean) {
        for (size_t i = 0; i < OSF_COUNT(topics); i++)
            print_summaries(&topics[i]);
        return OSF_OK;
    }
    if (name)
        OSF_TRY(osp_verb_find(invocation->arena, name, &verb, err));
    return osp_print_help(invocation->arena, verb);
}

static const osf_parameter which = {.name = "verb", .summary = "the verb to explain", .positional = true};
static const osf_parameter all = {
    .name = "all", .summary = "list every verb with what it does", .type = OSF_PARAMETER_BOOLEAN};

const osp_command osp_help_command = {
    {.name = "help", .summary = "explain a verb", .parameters = OSP_PARAMETERS(&which, &all)},
    help,
};
