/* Seeded properties of packing. Records are made from their layouts, so that a new member is covered too. */
#include "lib/basics/json.h"
#include "lib/records/json_record.h"
#include "tests/support/test.h"

#include <stdlib.h>

enum { SAMPLES = 400, DAMAGES = 40 };

static osf_arena *arena;
static uint64_t seed;

static uint64_t next(void)
{
    seed ^= seed << 13;
    seed ^= seed >> 7;
    return seed ^= seed << 17;
}

/* Of any width, and often at an edge. */
static int64_t some_int(void)
{
    static const int64_t edges[] = {0, 1, -1, 127, 128, INT64_MAX, INT64_MIN};
    uint64_t bits = next();

    return bits % 3 == 0 ? edges[next() % OSF_COUNT(edges)] : (int64_t)(bits >> next() % 64);
}

static osf_time some_time(void)
{
    return next() % 3 == 0 ? 0 : (osf_time)(next() % 4000000000000) - 1000000000000;
}

static const char *some_text(void)
{
    static const char *const starts[] = {"", "a", "待审批", "\"\\\n"};
    const char *start = starts[next() % OSF_COUNT(starts)];

    return osf_arena_format(arena, "%s%*s", start, next() % 8 == 0 ? (int)(next() % 300) : 0, "");
}

static osf_value some_value(int depth)
{
    uint64_t bits = next();
    uint64_t count = next() % 4;
    osf_value value;

    switch (next() % (depth > 0 ? OSF_OBJECT : OSF_LIST)) {
    case OSF_BOOL:
        return osf_bool(bits % 2);
    case OSF_INT:
        return osf_int(some_int());
    case OSF_DOUBLE:
        return osf_double((double)some_int() / 7);
    case OSF_TEXT:
        return osf_text(some_text());
    case OSF_TIME:
        return osf_time_value(some_time());
    case OSF_BYTES:
        return osf_bytes(osf_arena_copy(arena, &bits, sizeof bits), 2 * count);
    case OSF_LIST:
        for (value = osf_list_value(osf_list_new(arena)); count > 0; count--)
            assert_int_equal(osf_list_add(value.as.list, some_value(depth - 1)), OSF_OK);
        return value;
    case OSF_MAP:
        for (value = osf_map_value(osf_map_new(arena)); count > 0; count--) {
            const char *key = some_text();
            assert_int_equal(osf_map_set(value.as.map, key, some_value(depth - 1)), OSF_OK);
        }
        return value;
    default:
        return osf_null();
    }
}

static osf_ids some_ids(void)
{
    int64_t *items = OSF_NEW_ARRAY(arena, int64_t, 3);

    for (size_t i = 0; i < 3; i++)
        items[i] = some_int();
    return (osf_ids){next() % 4, items};
}

static void *some_record(const osf_layout *layout)
{
    char *record = osf_arena_array(arena, 1, layout->size);

    for (const osf_field *field = layout->fields; field < layout->fields + layout->field_count; field++) {
        void *member = record + field->offset;
        bool names_variable = layout->size == sizeof(osf_variable) && field == layout->fields;
        if (next() % 4 == 0 && !names_variable)
            continue;
        if (field->type == OSF_FIELD_INT)
            *(int64_t *)member = some_int();
        else if (field->type == OSF_FIELD_TIME)
            *(osf_time *)member = some_time();
        else if (field->type == OSF_FIELD_STATE)
            *(osf_state *)member = (osf_state)(next() % (OSF_COMPLETED + 1));
        else if (field->type == OSF_FIELD_TEXT)
            *(const char **)member = some_text();
        else if (field->type == OSF_FIELD_IDS)
            *(osf_ids *)member = some_ids();
        else if (field->type == OSF_FIELD_VALUE)
            *(osf_value *)member = some_value(3);
        for (uint64_t count = field->type == OSF_FIELD_RECORDS ? next() % 4 : 0; count > 0; count--)
            assert_int_equal(osf_array_add(member, arena, some_record(field->items)), OSF_OK);
    }
    return record;
}

/* Here and below, a NULL layout stands for a value. */
static osf_status pack(const osf_layout *layout, const void *thing, osf_span *image)
{
    if (!layout)
        return osf_value_pack(arena, *(const osf_value *)thing, image);
    return layout == osf_instance_layout() ? osf_instance_pack(arena, thing, image)
                                           : osf_history_pack(arena, thing, image);
}

static const char *as_json(const osf_layout *layout, const void *thing)
{
    osf_buffer json = {.arena = arena};

    if (layout)
        osf_json_write_record(&json, layout, thing);
    else
        osf_json_write(&json, *(const osf_value *)thing);
    return osf_buffer_finish(&json);
}

/* From a block of just that size, so that a sanitizer sees any read past the end. NULL if the image is refused. */
static const char *unpack_to_json(const osf_layout *layout, osf_span image)
{
    char *bytes = malloc(image.size ? image.size : 1);
    void *thing = osf_arena_array(arena, 1, layout ? layout->size : sizeof(osf_value));

    assert_non_null(bytes);
    image.data = memcpy(bytes, image.data, image.size);

    osf_status status = !layout                           ? osf_value_unpack(arena, image, thing)
                        : layout == osf_instance_layout() ? osf_instance_unpack(arena, image, thing)
                                                          : osf_history_unpack(arena, image, thing);
    const char *json = status == OSF_OK ? as_json(layout, thing) : NULL;
    free(bytes);
    assert_true(status == OSF_OK || status == OSF_ESTORE);
    return json;
}

typedef void (*property)(const osf_layout *layout, const void *thing, osf_span image);

static void check_samples(property holds)
{
    const osf_layout *layouts[] = {NULL, osf_history_layout(), osf_instance_layout()};

    seed = 0x9e3779b97f4a7c15;
    for (size_t i = 0; i < SAMPLES * OSF_COUNT(layouts); i++) {
        const osf_layout *layout = layouts[i % OSF_COUNT(layouts)];
        osf_span image;
        arena = osf_arena_new();

        osf_value value = some_value(4);
        const void *thing = layout ? some_record(layout) : &value;
        assert_int_equal(pack(layout, thing, &image), OSF_OK);
        holds(layout, thing, image);
        osf_arena_free(arena);
    }
}

static void comes_back(const osf_layout *layout, const void *thing, osf_span image)
{
    const char *json = unpack_to_json(layout, image);

    assert_non_null(json);
    assert_string_equal(json, as_json(layout, thing));
}

static void what_is_packed_comes_back_the_same(void **state)
{
    check_samples(comes_back);
}

static void needs_its_length(const osf_layout *layout, const void *thing, osf_span image)
{
    for (size_t size = 0; size < image.size; size += 1 + next() % (1 + image.size / DAMAGES))
        assert_null(unpack_to_json(layout, (osf_span){image.data, size}));
    assert_null(unpack_to_json(layout, (osf_span){osf_arena_copy(arena, image.data, image.size), image.size + 1}));
}

static void an_image_that_is_cut_short_or_too_long_is_refused(void **state)
{
    check_samples(needs_its_length);
}

static void survives_damage(const osf_layout *layout, const void *thing, osf_span image)
{
    for (int i = 0; i < DAMAGES; i++) {
        char *bytes = osf_arena_copy(arena, image.data, image.size);
        size_t at = next() % image.size;
        size_t run = 1 + next() % 10;
        memset(bytes + at, i % 2 ? 0xff : (int)(next() % 256), run < image.size - at && i % 3 == 0 ? run : 1);
        unpack_to_json(layout, (osf_span){bytes, image.size});
    }
}

static void a_damaged_image_is_refused_or_can_be_read_in_full(void **state)
{
    check_samples(survives_damage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_packed_comes_back_the_same),
        cmocka_unit_test(an_image_that_is_cut_short_or_too_long_is_refused),
        cmocka_unit_test(a_damaged_image_is_refused_or_can_be_read_in_full),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
