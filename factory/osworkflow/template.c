/* ${name} in a descriptor. A value is substituted once, and never looked into for more. */
#include "factory/osworkflow/bindings.h"
#include "factory/osworkflow/objects.h"
#include "lib/basics/text.h"
#include "lib/expressions/convert.h"
#include "lib/kernel/context.h"
#include "lib/kernel/failure.h"

/* A variable, and the properties to follow from it. */
typedef struct variable_path {
    const char *whole; /* as it was written */
    const char *name;
    osw_builtin builtin;
    osf_array path; /* of text */
} variable_path;

typedef struct piece {
    osf_span before;
    const variable_path *reference;
} piece;

struct osw_template {
    const variable_path *lone; /* if that is all there is */
    osf_array pieces;          /* of piece */
    osf_span rest;
};

const void *osw_reference_prepare(osf_arena *arena, osf_span name)
{
    variable_path *made = OSF_NEW(arena, variable_path);
    char *rest = osf_arena_copy(arena, name.data, name.size);

    if (!made || !rest)
        return NULL;
    if (osf_arena_keep(arena, rest, &made->whole) != OSF_OK)
        return NULL;
    made->name = strsep(&rest, ".");
    made->builtin = osw_builtin_find(made->name);
    while (rest)
        if (osf_array_add(&made->path, arena, strsep(&rest, ".")) != OSF_OK)
            return NULL;
    return made;
}

static osf_status look_up(osf_context *context, const variable_path *reference, osf_value *value)
{
    *value = osf_null();
    if (OSF_RARELY(reference->builtin != OSW_NO_BUILTIN))
        OSF_TRY(osw_builtin_value(context, reference->builtin, value));
    if (value->type == OSF_NULL)
        *value = osf_context_input(context, reference->name);
    if (value->type != OSF_NULL)
        return OSF_OK;
    *value = osf_context_variable(context, reference->name);
    return osf_context_status(context);
}

static osf_status ask_resolver(osf_context *context, const char *name, osf_value *value)
{
    const osf_engine *engine = context->engine;
    osf_status status = OSF_OK;

    *value = osf_null();
    if (engine->resolver)
        status = engine->resolver(context, name, engine->resolver_data, value);
    if (status != OSF_OK)
        return osf_context_fail(context, status, "the resolver cannot fill in ${%s}", name);
    return osf_context_status(context);
}

osf_status osw_reference_fill(osf_run *run, const void *prepared, osf_value *value)
{
    const variable_path *reference = prepared;

    OSF_TRY(ask_resolver(run->host, reference->whole, value));
    if (value->type != OSF_NULL)
        return OSF_OK;
    OSF_TRY(look_up(run->host, reference, value));
    for (uint32_t i = 0; i < reference->path.count; i++)
        OSF_TRY(osf_property_get(run, *value, osf_text(reference->path.items[i]), value));
    return OSF_OK;
}

static OSF_OUT_OF_LINE osf_status fill_by_script(osf_context *context, const variable_path *reference, osf_value *value)
{
    osf_run run = osf_run_start(NULL, context, osf_context_arena(context), osf_context_now(context));
    osf_status status = osw_reference_fill(&run, reference, value);

    if (status == OSF_OK || !run.message)
        return status;
    return osf_context_fail(context, status, "cannot fill in ${%s.%s%s}: %s", reference->name,
                            (const char *)reference->path.items[0], reference->path.count > 1 ? "..." : "",
                            run.message);
}

static osf_status fill(osf_context *context, const variable_path *reference, osf_value *value)
{
    return OSF_USUALLY(reference->path.count == 0 && !context->engine->resolver)
               ? look_up(context, reference, value)
               : fill_by_script(context, reference, value);
}

osf_status osw_template_read(osf_reading *reading, const char *text, const osw_template **template)
{
    osf_arena *arena = &reading->definition->arena;
    const char *open, *close;

    *template = NULL;
    if (!text)
        return OSF_OK;

    osw_template *made = OSF_NEW(arena, osw_template);
    if (!made || osf_arena_keep(arena, text, &text) != OSF_OK)
        return OSF_ENOMEM;

    osf_span trimmed = osf_text_trim(text);
    for (; (open = strstr(text, "${")) && (close = strchr(open, '}')); text = close + 1) {
        piece *next = OSF_NEW(arena, piece);
        const variable_path *found = osw_reference_prepare(arena, (osf_span){open + 2, (size_t)(close - open - 2)});
        if (!next || !found)
            return OSF_ENOMEM;
        *next = (piece){{text, (size_t)(open - text)}, found};
        OSF_TRY(osf_array_add(&made->pieces, arena, next));
        if (open == trimmed.data && close + 1 == trimmed.data + trimmed.size)
            made->lone = found;
    }
    made->rest = (osf_span){text, strlen(text)};
    *template = made;
    return OSF_OK;
}

const char *osw_template_constant(const osw_template *template)
{
    return template && template->pieces.count == 0 ? template->rest.data : NULL;
}

static OSF_OUT_OF_LINE osf_status join(osf_context *context, const osw_template *template, osf_value *value)
{
    osf_buffer text = {.arena = osf_context_arena(context)};

    for (uint32_t i = 0; i < template->pieces.count; i++) {
        const piece *next = template->pieces.items[i];
        osf_buffer_append(&text, next->before.data, next->before.size);
        OSF_TRY(fill(context, next->reference, value));
        if (value->type != OSF_NULL)
            OSF_TRY(osf_value_append(&text, *value));
    }
    osf_buffer_append(&text, template->rest.data, template->rest.size);
    if (!osf_buffer_finish(&text))
        return OSF_ENOMEM;
    *value = osf_sized_text(text.data, text.size);
    return OSF_OK;
}

osf_status osw_template_expand(osf_context *context, const osw_template *template, osf_value *value)
{
    if (template && template->pieces.count > 0)
        return template->lone ? fill(context, template->lone, value) : join(context, template, value);
    *value = template ? osf_sized_text(template->rest.data, template->rest.size) : osf_null();
    return OSF_OK;
}

static OSF_OUT_OF_LINE osf_status work_out_name(osf_context *context, const osw_template *template, const char *subject,
                                                const char **text)
{
    osf_value value;

    OSF_TRY(osw_template_expand(context, template, &value));
    if (OSF_RARELY(value.type != OSF_TEXT && value.type != OSF_NULL))
        OSF_TRY(osf_value_to_text(osf_context_arena(context), value, &value));
    if (!(*text = osf_value_text(value)) || OSF_USUALLY(osf_plain_name_size(*text) == value.as.text.size))
        return OSF_OK;
    if (strlen(*text) != value.as.text.size)
        return osf_context_fail(context, OSF_EARGUMENT, "an owner or a status cannot hold a NUL character");
    return osf_context_check_name(context, subject, *text);
}

/* A constant was checked when it was read. */
osf_status osw_template_name(osf_context *context, const osw_template *template, const char *subject, const char **text)
{
    return (*text = osw_template_constant(template)) || !template ? OSF_OK
                                                                  : work_out_name(context, template, subject, text);
}
