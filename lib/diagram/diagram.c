/* The public functions. */
#include "lib/basics/error.h"
#include "lib/basics/file.h"
#include "lib/commands/command.h"
#include "lib/definitions/catalog.h"
#include "lib/diagram/figure.h"
#include "lib/kernel/configuration.h"
#include "lib/kernel/history.h"

#include <osflow/diagram.h>

typedef struct drawing {
    osf_diagram_format format;
    char **text;
} drawing;

static void (*const writers[])(const osf_figure *figure, osf_buffer *out) = {
    [OSF_DIAGRAM_DOT] = osf_figure_write_dot,
    [OSF_DIAGRAM_MERMAID] = osf_figure_write_mermaid,
    [OSF_DIAGRAM_JSON] = osf_figure_write_json,
};

static osf_status begin(const drawing *wanted, osf_error **err)
{
    osf_error_begin(err);
    if (!wanted->text)
        return osf_fail(err, OSF_EARGUMENT, "a diagram needs a place for its text");
    *wanted->text = NULL;
    if ((size_t)wanted->format >= OSF_COUNT(writers))
        return osf_fail(err, OSF_EARGUMENT, "there is no diagram format %d", (int)wanted->format);
    return OSF_OK;
}

static osf_status write_figure(osf_figure *figure, const drawing *wanted)
{
    osf_buffer out = {.arena = figure->arena};

    OSF_TRY(osf_figure_fold(figure));
    writers[wanted->format](figure, &out);
    osf_free(*wanted->text);
    if (!(*wanted->text = osf_buffer_finish(&out) ? osf_result_new(out.size + 1) : NULL))
        return OSF_ENOMEM;
    memcpy(*wanted->text, out.data, out.size);
    return OSF_OK;
}

static osf_status draw_file(osf_arena *arena, osf_catalog *catalog, const char *path, const drawing *wanted,
                            osf_error **err)
{
    osf_source source = {.name = path, .file = path};
    osf_definition *definition;
    osf_figure figure;

    OSF_TRY(osf_file_read(arena, path, OSF_EDEFINITION, &source.bytes, err));
    OSF_TRY(osf_catalog_parse(catalog, &source, &definition, err));

    osf_status status = osf_figure_make(arena, definition, &figure);
    if (status == OSF_OK)
        status = write_figure(&figure, wanted);
    osf_definition_free(definition);
    return status;
}

osf_status osf_definition_graph(osf_configuration *configuration, const char *path, osf_diagram_format format,
                                char **text, osf_error **err)
{
    drawing wanted = {format, text};
    osf_arena scratch = {0};

    OSF_TRY(begin(&wanted, err));
    if (!configuration || !path)
        return osf_fail(err, OSF_EARGUMENT, "a diagram of a file needs a configuration and a path");

    osf_status status = draw_file(&scratch, configuration->engine.catalog, path, &wanted, err);
    osf_arena_release(&scratch);
    return osf_error_end(err, status);
}

static osf_status draw_in_hand(osf_context *context, const osf_command *command)
{
    osf_figure figure;
    osf_array rows = {0};

    OSF_TRY(osf_figure_make(context->arena, context->process->definition, &figure));
    if (!command->workflow) {
        OSF_TRY(osf_history_read(context, (osf_history_range){0}, &rows));
        OSF_TRY(osf_figure_mark(&figure, &context->process->instance, rows));
    }
    return write_figure(&figure, command->argument);
}

static osf_status draw(osf_workflow *workflow, const char *name, osf_id id, drawing wanted, osf_error **err)
{
    osf_command command = {.run = draw_in_hand, .workflow = name, .id = id, .argument = &wanted};

    OSF_TRY(begin(&wanted, err));
    return osf_command_read(workflow, &command, NULL, err);
}

osf_status osf_workflow_graph(osf_workflow *workflow, const char *name, osf_diagram_format format, char **text,
                              osf_error **err)
{
    return draw(workflow, name ? name : "", 0, (drawing){format, text}, err);
}

osf_status osf_workflow_instance_graph(osf_workflow *workflow, osf_id id, osf_diagram_format format, char **text,
                                       osf_error **err)
{
    return draw(workflow, NULL, id, (drawing){format, text}, err);
}
