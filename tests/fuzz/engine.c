/* The targets that run on an engine, which has a memory store and no way to the outside. */
#include "lib/basics/arena.h"
#include "lib/basics/json.h"
#include "lib/records/json_record.h"
#include "persistence/stores.h"
#include "tests/fuzz/targets.h"
#include "tests/properties/walk.h"

#include <osflow/sys/plugin.h>

enum { SHORT_WALK = 10, WALK_SEED = 5 };

static const char *const workflows[] = {"osworkflow", "jpdl3", "jpdl4", "child"};

static osf_configuration *new_configuration(void)
{
    osf_configuration *configuration;

    FUZZ_REQUIRE(osf_configuration_new(&configuration, NULL) == OSF_OK);
    return configuration;
}

static void define_seed(osf_configuration *configuration, const char *name)
{
    FUZZ_REQUIRE(seed_define(configuration, name, NULL) == OSF_OK);
}

static void go_on(walk *self)
{
    for (int i = 0; i < SHORT_WALK; i++)
        walk_step(self);
    walk_view(self, self->first);
}

static void require_soundness(osf_configuration *configuration)
{
    osf_error *error;

    if (osf_store_verify(configuration, NULL, NULL, &error) != OSF_OK)
        fuzz_fail(osf_error_message(error));
}

bool fuzz_definition(osf_arena *arena, osf_span input)
{
    osf_configuration *configuration = new_configuration();
    osf_findings *findings = NULL;
    walk self;

    walk_begin(&self, configuration, arena, WALK_SEED);
    osf_definition_check(configuration, fuzz_file(input), &findings, NULL);
    osf_free(findings);

    bool loads = osf_configuration_define(configuration, "w", input.data, input.size, NULL) == OSF_OK;
    if (loads) {
        define_seed(configuration, "child");
        walk_ask(&self, "{'op':'describe','workflow':'w'}");
        walk_ask(&self, "{'op':'graph-workflow','workflow':'w','format':'mermaid'}");
        if (walk_start(&self, "w"))
            go_on(&self);
        require_soundness(configuration);
    }
    osf_configuration_free(configuration);
    return loads;
}

/* A store whose one instance is `image`, whatever that holds. */
static struct {
    osf_span image;
    osf_arena *arena;
} stored;

static osf_status load_image(osf_store *store, osf_id id, osf_arena *arena, osf_span *image, osf_error **err)
{
    *image = (osf_span){osf_arena_copy(arena, stored.image.data, stored.image.size), stored.image.size};
    return id == 1 ? OSF_OK : OSF_ENOTFOUND;
}

static osf_status load_any_value(osf_store *store, osf_id id, int64_t key, osf_arena *arena, osf_value *value,
                                 osf_error **err)
{
    *value = osf_text("large");
    return OSF_OK;
}

static osf_status keep_image(osf_store *store, const osf_change_set *set, osf_error **err)
{
    const osf_change *change = set->changes[0];
    osf_array queues = {0};

    stored.image = (osf_span){osf_arena_copy(stored.arena, change->image.data, change->image.size), change->image.size};
    return osf_instance_queues(stored.arena, change->instance, &queues);
}

static osf_store_class image_store;

static osf_status open_image_store(const osf_properties *properties, osf_store **store, osf_error **err)
{
    OSF_TRY(osf_memory_store.open(properties, store, err));
    (*store)->type = &image_store;
    return OSF_OK;
}

static bool walk_from(osf_arena *arena, osf_span image)
{
    static osf_configuration *configuration;
    static walk self;

    if (!configuration) {
        image_store = osf_memory_store;
        image_store.open = open_image_store;
        image_store.load = load_image;
        image_store.load_value = load_any_value;
        image_store.commit = keep_image;
        configuration = new_configuration();
        FUZZ_REQUIRE(osf_configuration_add_store_class(configuration, "image", &image_store, NULL) == OSF_OK);
        FUZZ_REQUIRE(osf_configuration_set_store(configuration, "image", NULL, NULL) == OSF_OK);
        for (size_t i = 0; i < OSF_COUNT(workflows); i++)
            define_seed(configuration, workflows[i]);
    }
    stored.image = image;
    stored.arena = arena;
    walk_begin(&self, configuration, arena, WALK_SEED);
    walk_ask(&self, "{'op':'show','id':1}");
    if (self.status != OSF_OK)
        return false;
    go_on(&self);
    return self.changes > 0;
}

static bool pack_row(osf_arena *arena, osf_span row, osf_span *image)
{
    osf_instance instance = {0};

    return osf_json_read_record(arena, row, osf_instance_layout(), &instance, NULL) == OSF_OK &&
           osf_instance_pack(arena, &instance, image) == OSF_OK;
}

/* The live state of an instance as SQL stores and exports have it. */
bool fuzz_row(osf_arena *arena, osf_span input)
{
    osf_span image;

    return pack_row(arena, input, &image) && walk_from(arena, image);
}

/* A byte that chooses a row to pack; then changes to the image, each two bytes for a place and one to put there. */
bool fuzz_image(osf_arena *arena, osf_span input)
{
    const unsigned char *bytes = (const unsigned char *)input.data;
    osf_span image;

    FUZZ_REQUIRE(pack_row(arena, seed_read(arena, "row", workflows[bytes[0] % 3]), &image));
    for (size_t i = 1; i + 3 <= input.size; i += 3)
        ((unsigned char *)image.data)[(bytes[i] + 256U * bytes[i + 1]) % image.size] = bytes[i + 2];
    return walk_from(arena, image);
}

/* A request on each line. */
bool fuzz_request(osf_arena *arena, osf_span input)
{
    osf_configuration *configuration = new_configuration();
    char *lines = (char *)input.data;
    int accepted = 0;
    walk self;

    walk_begin(&self, configuration, arena, WALK_SEED);
    FUZZ_REQUIRE(osf_configuration_add_factory(configuration, "database", NULL, NULL) == OSF_OK);
    for (size_t i = 0; i < OSF_COUNT(workflows); i++)
        if (strstr(lines, workflows[i]) || i + 1 == OSF_COUNT(workflows))
            define_seed(configuration, workflows[i]);
    for (const char *line; (line = strsep(&lines, "\n")); self.now += 3600L * 1000) {
        osf_value value;
        char *reply;
        accepted += osf_call(configuration, line, &reply) == OSF_OK;
        FUZZ_REQUIRE(reply && osf_value_from_json(arena, reply, strlen(reply), &value, NULL) == OSF_OK);
        osf_free(reply);
    }
    require_soundness(configuration);
    osf_configuration_free(configuration);
    return accepted > 0;
}

bool fuzz_export(osf_arena *arena, osf_span input)
{
    osf_configuration *configuration = new_configuration();
    FILE *in = fopen(fuzz_file(input), "re");
    walk self;

    FUZZ_REQUIRE(in);
    walk_begin(&self, configuration, arena, WALK_SEED);

    /* What came before a fault is in the store too. */
    bool is_restored = osf_store_restore(configuration, in, "export", NULL, NULL, NULL) == OSF_OK;
    fclose(in);
    osf_store_verify(configuration, NULL, NULL, NULL);
    go_on(&self);
    walk_ask(&self, "{'op':'inbox','as':'bo'}");
    walk_ask(&self, "{'op':'feed'}");
    osf_store_purge(configuration, self.now, false, NULL, NULL, NULL);
    osf_configuration_free(configuration);
    return is_restored;
}

/* A `where` object, or the words of a command line. */
bool fuzz_query(osf_arena *arena, osf_span input)
{
    static osf_configuration *configuration;
    static walk self;
    osf_buffer request = {.arena = arena};
    char *words = (char *)input.data;
    char *reply;

    if (!configuration) {
        walk_begin(&self, configuration = new_configuration(), arena, WALK_SEED);
        for (size_t i = OSF_COUNT(workflows); i-- > 0;) {
            define_seed(configuration, workflows[i]);
            FUZZ_REQUIRE(walk_start(&self, workflows[i]));
            go_on(&self);
        }
    }
    osf_buffer_format(&request, "{\"op\":\"query\",%s", *words == '{' ? "\"where\":" : "\"test\":[");
    if (*words == '{')
        osf_buffer_text(&request, words);
    else
        for (const char *word; (word = strsep(&words, " ")); osf_buffer_text(&request, words ? "," : "]"))
            osf_json_write_text(&request, word, strlen(word));
    osf_buffer_text(&request, "}");

    osf_status status = osf_call(configuration, osf_buffer_finish(&request), &reply);
    osf_free(reply);
    FUZZ_REQUIRE(status == OSF_OK || status == OSF_EARGUMENT || status == OSF_ELIMIT);
    return status == OSF_OK;
}
