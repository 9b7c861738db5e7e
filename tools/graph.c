/* osflow graph: the library's DOT or Mermaid as it is, or turned into a picture by Graphviz. */
#include "tools/program.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const struct {
    const char *extension;
    const char *format;
} extensions[] = {{".dot", "dot"},         {".gv", "dot"},  {".mmd", "mermaid"},
                  {".mermaid", "mermaid"}, {".svg", "svg"}, {".png", "png"}};

static const char *member(const osp_invocation *invocation, const char *name)
{
    return osf_value_text(osf_map_get(invocation->members, name));
}

static bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');

    return dot && strcasecmp(dot, extension) == 0;
}

/* NULL if the name of the output does not tell. */
static const char *choose_format(const osp_invocation *invocation)
{
    const char *output = member(invocation, "output");

    if (member(invocation, "format"))
        return member(invocation, "format");
    for (size_t i = 0; output && i < OSF_COUNT(extensions); i++)
        if (has_extension(output, extensions[i].extension))
            return extensions[i].format;
    return output ? NULL : "dot";
}

static bool means_file(const char *subject)
{
    struct stat about;

    return has_extension(subject, ".xml") || (stat(subject, &about) == 0 && S_ISREG(about.st_mode));
}

static osf_status draw(osp_invocation *invocation, osf_diagram_format format, char **text, osf_error **err)
{
    const char *subject = member(invocation, "subject");
    bool is_instance = *subject && !subject[strspn(subject, "0123456789")];

    if (!is_instance && means_file(subject)) {
        OSF_TRY(osf_configuration_new(&invocation->configuration, err));
        return osf_definition_graph(invocation->configuration, subject, format, text, err);
    }
    OSF_TRY(osp_configure(invocation, err));

    osf_workflow *workflow = osf_workflow_new(invocation->configuration, NULL);
    osf_status status = is_instance
                            ? osf_workflow_instance_graph(workflow, strtoll(subject, NULL, 10), format, text, err)
                            : osf_workflow_graph(workflow, subject, format, text, err);
    osf_workflow_free(workflow);
    return status;
}

/* Returns 0 or an errno. */
static int spawn_dot(const char *format, FILE *input, FILE *output, pid_t *child)
{
    char *const words[] = {(char *)"dot", (char *)"-T", (char *)format, NULL};
    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions);

    if (failure)
        return failure;
    failure = posix_spawn_file_actions_adddup2(&actions, fileno(input), STDIN_FILENO);
    if (!failure)
        failure = posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
    if (!failure)
        failure = posix_spawnp(child, words[0], &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

static osf_status run_dot(const char *format, FILE *input, FILE *output, osf_error **err)
{
    pid_t child;
    int outcome;
    int failure = spawn_dot(format, input, output, &child);

    if (failure == ENOENT)
        return osf_fail(err, OSF_ECONFIG,
                        "%s needs the program `dot`, which is not on the PATH; install Graphviz, or use --format "
                        "dot or mermaid",
                        format);
    if (failure)
        return osf_fail(err, OSF_ECONFIG, "cannot run `dot`: %s", strerror(failure));
    if (waitpid(child, &outcome, 0) != child || outcome != 0)
        return osf_fail(err, OSF_ESTORE, "`dot` failed to draw the picture");
    return OSF_OK;
}

static osf_status read_back(osf_arena *arena, FILE *file, osf_span *bytes, osf_error **err)
{
    osf_buffer all = {.arena = arena};
    char block[BUFSIZ];

    rewind(file);
    for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;)
        osf_buffer_append(&all, block, size);
    if (ferror(file))
        return osf_fail(err, OSF_ESTORE, "cannot read the picture: %s", strerror(errno));
    if (!osf_buffer_finish(&all))
        return OSF_ENOMEM;
    *bytes = (osf_span){all.data, all.size};
    return OSF_OK;
}

/* Replace DOT by its picture. Scratch files, unlike pipes, cannot fill up or leave half a picture in the output. */
static osf_status render(osf_arena *arena, const char *format, osf_span *bytes, osf_error **err)
{
    FILE *input = tmpfile();
    FILE *output = tmpfile();
    osf_status status;

    if (!input || !output || fputs(bytes->data, input) < 0 || fseek(input, 0, SEEK_SET) != 0)
        status = osf_fail(err, OSF_ESTORE, "cannot write a temporary file: %s", strerror(errno));
    else if ((status = run_dot(format, input, output, err)) == OSF_OK)
        status = read_back(arena, output, bytes, err);
    if (input)
        fclose(input);
    if (output)
        fclose(output);
    return status;
}

static osf_status save(const char *path, osf_span bytes, osf_error **err)
{
    FILE *file = fopen(path, "we");
    bool written = file && fwrite(bytes.data, 1, bytes.size, file) == bytes.size;

    if ((file && fclose(file) != 0) || !written)
        return osf_fail(err, OSF_ESTORE, "cannot write %s: %s", path, strerror(errno));
    return OSF_OK;
}

static osf_status deliver(const osp_invocation *invocation, const char *format, const char *text, osf_error **err)
{
    const char *output = member(invocation, "output");
    osf_span bytes = {text, strlen(text)};
    osf_map *reply = osf_map_new(invocation->arena);

    if (strcmp(format, "svg") == 0 || strcmp(format, "png") == 0)
        OSF_TRY(render(invocation->arena, format, &bytes, err));
    if (output)
        OSF_TRY(save(output, bytes, err));
    else if (!invocation->json)
        fwrite(bytes.data, 1, bytes.size, stdout);
    if (!invocation->json)
        return OSF_OK;
    OSF_TRY(osf_map_set(reply, "ok", osf_bool(true)));
    OSF_TRY(osf_map_set(reply, output ? "file" : "diagram", osf_text(output ? output : bytes.data)));
    return osp_print_json(invocation->arena, reply);
}

static osf_status graph(osp_invocation *invocation, osf_error **err)
{
    const char *format = choose_format(invocation);
    const char *output = member(invocation, "output");
    char *text;

    if (!format)
        return osf_fail(err, OSF_EARGUMENT, "\"%s\" does not end in .dot, .mmd, .svg or .png, so give --format",
                        output);
    if (strcmp(format, "png") == 0 && !output && (invocation->json || isatty(STDOUT_FILENO)))
        return osf_fail(err, OSF_EARGUMENT, "a PNG is not text; give --output FILE");
    OSF_TRY(draw(invocation, strcmp(format, "mermaid") == 0 ? OSF_DIAGRAM_MERMAID : OSF_DIAGRAM_DOT, &text, err));

    osf_status status = deliver(invocation, format, text, err);
    osf_free(text);
    return status;
}

static const osf_parameter subject_parameter = {.name = "subject",
                                                .summary = "a definition's file, a workflow's name or an instance's id",
                                                .required = true,
                                                .positional = true};
static const osf_parameter format_parameter = {.name = "format",
                                               .summary = "unless given, what the output's name says, or else dot",
                                               .choices = (const char *const[]){"dot", "mermaid", "svg", "png", NULL}};
static const osf_parameter output_parameter = {.name = "output",
                                               .summary = "the file to write, instead of the standard output"};

const osp_command osp_graph_command = {
    {.name = "graph",
     .summary = "draw a definition, or an instance with its path and position",
     .parameters = (const osf_parameter *const[]){&subject_parameter, &format_parameter, &output_parameter, NULL},
     .result = "diagram, or file"},
    graph,
};
