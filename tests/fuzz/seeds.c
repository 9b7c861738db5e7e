#include "tests/fuzz/seeds.h"

#include <stdlib.h>

const char *seed_path(osf_arena *arena, const char *target, const char *name)
{
    const char *root = getenv("OSFLOW_SOURCE_DIR");

    return osf_arena_format(arena, "%s/tests/fuzz/seeds/%s/%s", root ? root : "..", target, name);
}

osf_span seed_read(osf_arena *arena, const char *target, const char *name)
{
    const char *path = seed_path(arena, target, name);
    FILE *file = fopen(path, "rbe");
    osf_buffer bytes = {.arena = arena};
    char block[4096];

    if (!file) {
        perror(path);
        abort();
    }
    for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;)
        osf_buffer_append(&bytes, block, size);
    fclose(file);

    const char *data = osf_buffer_finish(&bytes);
    return (osf_span){data, bytes.size};
}

osf_status seed_define(osf_configuration *configuration, const char *name, osf_error **err)
{
    osf_arena *arena = osf_arena_new();
    osf_span source = seed_read(arena, "definition", name);
    osf_status status = osf_configuration_define(configuration, name, source.data, source.size, err);

    osf_arena_free(arena);
    return status;
}

void seed_log_nothing(const char *category, osf_log_level level, const char *message, void *data)
{
}
