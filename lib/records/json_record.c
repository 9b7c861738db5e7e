#include "lib/records/json_record.h"

#include "lib/basics/text.h"
#include "lib/basics/timestamp.h"
#include "lib/basics/value.h"

static bool is_absent(const osf_field *field, const void *member)
{
    switch (field->type) {
    case OSF_FIELD_INT:
    case OSF_FIELD_TIME:
        return *(const int64_t *)member == 0;
    case OSF_FIELD_STATE:
        return *(const osf_state *)member == OSF_CREATED;
    case OSF_FIELD_TEXT:
        return !*(const char *const *)member;
    case OSF_FIELD_IDS:
        return ((const osf_ids *)member)->count == 0;
    case OSF_FIELD_VALUE:
        return ((const osf_value *)member)->type == OSF_NULL;
    case OSF_FIELD_RECORDS:
        return ((const osf_array *)member)->count == 0;
    }
    return true;
}

static void write_ids(osf_buffer *json, const osf_ids *ids)
{
    for (size_t i = 0; i < ids->count; i++) {
        osf_buffer_text(json, i > 0 ? "," : "[");
        osf_json_write(json, osf_int(ids->items[i]));
    }
    osf_buffer_text(json, "]");
}

static void write_records(osf_buffer *json, const osf_layout *layout, const osf_array *records)
{
    for (size_t i = 0; i < records->count; i++) {
        osf_buffer_text(json, i > 0 ? "," : "[");
        osf_json_write_record(json, layout, records->items[i]);
    }
    osf_buffer_text(json, "]");
}

static void write_field(osf_buffer *json, const osf_field *field, const void *member)
{
    char time[OSF_TIMESTAMP_SIZE];

    switch (field->type) {
    case OSF_FIELD_INT:
        osf_json_write(json, osf_int(*(const int64_t *)member));
        break;
    case OSF_FIELD_TIME:
        osf_json_write_text(json, time, osf_timestamp_write(*(const osf_time *)member, time));
        break;
    case OSF_FIELD_STATE:
        osf_json_write(json, osf_text(osf_state_name(*(const osf_state *)member)));
        break;
    case OSF_FIELD_TEXT:
        osf_json_write(json, osf_text(*(const char *const *)member));
        break;
    case OSF_FIELD_IDS:
        write_ids(json, member);
        break;
    case OSF_FIELD_VALUE:
        osf_json_write(json, *(const osf_value *)member);
        break;
    case OSF_FIELD_RECORDS:
        write_records(json, field->items, member);
        break;
    }
}

void osf_json_write_record(osf_buffer *json, const osf_layout *layout, const void *record)
{
    const char *lead = "\"";

    osf_buffer_text(json, "{");
    for (const osf_field *field = layout->fields; field < layout->fields + layout->field_count; field++) {
        const void *member = (const char *)record + field->offset;
        if (is_absent(field, member))
            continue;
        osf_buffer_text(json, lead);
        osf_buffer_text(json, field->name);
        osf_buffer_text(json, "\":");
        write_field(json, field, member);
        lead = ",\"";
    }
    osf_buffer_text(json, "}");
}

static osf_status read_record(osf_arena *arena, osf_value value, const osf_layout *layout, void *record,
                              osf_error **err);

static osf_status require(bool fits, const osf_field *field, const char *wanted, osf_error **err)
{
    return fits ? OSF_OK : osf_fail(err, OSF_EARGUMENT, "the member \"%s\" must be %s", field->name, wanted);
}

static bool read_state(const char *name, osf_state *state)
{
    for (*state = OSF_CREATED; name && osf_state_name(*state); ++*state)
        if (osf_text_equal(name, osf_state_name(*state)))
            return true;
    return false;
}

static osf_status read_ids(osf_arena *arena, const osf_list *list, const osf_field *field, osf_ids *ids,
                           osf_error **err)
{
    size_t count = list ? list->count : 0;
    int64_t *items = count > 0 ? OSF_NEW_ARRAY(arena, int64_t, count) : NULL;

    if (count > 0 && !items)
        return OSF_ENOMEM;
    for (size_t i = 0; i < count; i++) {
        OSF_TRY(require(list->items[i].type == OSF_INT, field, "a list of integers", err));
        items[i] = list->items[i].as.integer;
    }
    *ids = (osf_ids){count, items};
    return OSF_OK;
}

static osf_status read_records(osf_arena *arena, const osf_list *list, const osf_layout *layout, osf_array *records,
                               osf_error **err)
{
    *records = (osf_array){0};
    for (size_t i = 0; list && i < list->count; i++) {
        void *record = osf_arena_array(arena, 1, layout->size);
        if (!record)
            return OSF_ENOMEM;
        OSF_TRY(read_record(arena, list->items[i], layout, record, err));
        OSF_TRY(osf_array_add(records, arena, record));
    }
    return OSF_OK;
}

static osf_status read_field(osf_arena *arena, osf_value value, const osf_field *field, void *member, osf_error **err)
{
    bool absent = value.type == OSF_NULL;
    const osf_list *list = value.type == OSF_LIST ? value.as.list : NULL;
    const char *text = osf_value_text(value);

    if (text && field->type != OSF_FIELD_VALUE)
        OSF_TRY(require(strlen(text) == value.as.text.size, field, "free of U+0000", err));
    switch (field->type) {
    case OSF_FIELD_INT:
        *(int64_t *)member = osf_value_int(value, 0);
        return require(absent || value.type == OSF_INT, field, "an integer", err);
    case OSF_FIELD_TIME:
        *(osf_time *)member = 0;
        return require(absent || (text && osf_timestamp_read(text, member)), field, "a time", err);
    case OSF_FIELD_STATE:
        return require(read_state(text, member) || absent, field, "a state", err);
    case OSF_FIELD_TEXT:
        *(const char **)member = text;
        return require(absent || text, field, "text", err);
    case OSF_FIELD_IDS:
        OSF_TRY(require(absent || list, field, "a list", err));
        return read_ids(arena, list, field, member, err);
    case OSF_FIELD_VALUE:
        *(osf_value *)member = value;
        break;
    case OSF_FIELD_RECORDS:
        OSF_TRY(require(absent || list, field, "a list", err));
        return read_records(arena, list, field->items, member, err);
    }
    return OSF_OK;
}

static osf_status refuse_unknown(osf_map *map, const osf_layout *layout, osf_error **err)
{
    for (size_t i = 0; i < layout->field_count; i++)
        osf_map_remove(map, layout->fields[i].name);
    return osf_fail(err, OSF_EARGUMENT, "the member \"%s\" is unknown", osf_map_key_at(map, 0));
}

static osf_status read_record(osf_arena *arena, osf_value value, const osf_layout *layout, void *record,
                              osf_error **err)
{
    size_t known = 0;

    if (value.type != OSF_MAP)
        return osf_fail(err, OSF_EARGUMENT, "a record must be an object, not %s", osf_type_name(value.type));
    for (const osf_field *field = layout->fields; field < layout->fields + layout->field_count; field++) {
        const osf_value *found = osf_map_find(value.as.map, field->name);
        known += found != NULL;
        OSF_TRY(read_field(arena, found ? *found : osf_null(), field, (char *)record + field->offset, err));
    }
    return known == osf_map_count(value.as.map) ? OSF_OK : refuse_unknown(value.as.map, layout, err);
}

osf_status osf_json_read_record(osf_arena *arena, osf_span json, const osf_layout *layout, void *record,
                                osf_error **err)
{
    osf_value value;

    OSF_TRY(osf_json_read(arena, json, &value, err));
    return read_record(arena, value, layout, record, err);
}
