/* The inputs of a command, and the transient variables that handlers lay over them. */
#include "lib/kernel/context.h"

osf_value osf_context_input(const osf_context *context, const char *name)
{
    return osf_map_get(context->transients.map, name);
}

const osf_map *osf_context_inputs(const osf_context *context)
{
    return context->transients.map;
}

/* NULL when out of memory. */
static osf_map *writable(osf_context *context)
{
    osf_transients *transients = &context->transients;

    if (!transients->is_copy) {
        osf_map *copy = osf_map_clone(context->arena, transients->map);
        if (!copy)
            return NULL;
        *transients = (osf_transients){copy, true};
    }
    return (osf_map *)transients->map;
}

osf_status osf_context_set_input(osf_context *context, const char *name, osf_value value)
{
    osf_map *map = writable(context);

    /* A list or map of this command is shared, as scripts expect; anything else may not last. */
    if (map && name &&
        ((value.type == OSF_LIST && value.as.list && value.as.list->arena == context->arena) ||
         (value.type == OSF_MAP && value.as.map && value.as.map->arena == context->arena))) {
        OSF_TRY(osf_context_note(context, osf_arena_keep(context->arena, name, &name)));
        return osf_context_note(context, osf_map_put(map, name, value));
    }
    return osf_context_note(context, osf_map_set(map, name, value));
}

osf_status osf_context_remove_input(osf_context *context, const char *name)
{
    osf_map *map = writable(context);

    if (map)
        osf_map_remove(map, name);
    return osf_context_note(context, map ? OSF_OK : OSF_ENOMEM);
}
