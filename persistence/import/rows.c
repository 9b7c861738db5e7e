#include "persistence/import/rows.h"

#include "lib/basics/json.h"
#include "lib/basics/text.h"
#include "lib/basics/value.h"

#include <inttypes.h>
#include <stdlib.h>

/* The numbers in the column ITEM_TYPE. */
enum { BOOLEAN = 1, INT, LONG, DOUBLE, STRING, TEXT, DATE, OBJECT, XML, DATA, PROPERTIES };

/* Empty text counts as absent. */
static osf_status take_name(osf_old_database *database, osf_arena *arena, osf_sql_cursor *row, const char **name,
                            osf_error **err)
{
    osf_value text;

    OSF_TRY(osf_old_text(database, arena, row, &text, err));
    *name = text.type == OSF_TEXT && text.as.text.size > 0 ? text.as.text.data : NULL;
    if (*name && (text.as.text.size > OSF_NAME_MAX || strlen(*name) != text.as.text.size))
        return osf_fail(err, OSF_EINPUT, "one of its names has more than %d bytes, or holds U+0000", OSF_NAME_MAX);
    return OSF_OK;
}

static osf_status take_previous(osf_arena *arena, osf_span list, osf_ids *previous)
{
    int64_t *ids = OSF_NEW_ARRAY(arena, int64_t, list.size / 2 + 1);
    size_t count = 0;

    if (!ids)
        return OSF_ENOMEM;
    for (char *at = (char *)list.data; at && *at; at += strcspn(at, ","), at += *at == ',')
        ids[count++] = strtoll(at, NULL, 10);
    *previous = (osf_ids){count, ids};
    return OSF_OK;
}

osf_status osf_old_step(osf_old_database *database, osf_arena *arena, osf_sql_cursor row, osf_history_row *step,
                        osf_error **err)
{
    row.next++;
    *step = (osf_history_row){.kind = OSF_HISTORY_STEP, .token = osf_sql_int(&row)};
    step->activity = osf_arena_format(arena, "%" PRId64, osf_sql_int(&row));
    int64_t action = osf_value_int(*row.next++, OSF_NO_ID);
    OSF_TRY(take_name(database, arena, &row, &step->status, err));
    OSF_TRY(take_name(database, arena, &row, &step->owner, err));
    OSF_TRY(take_name(database, arena, &row, &step->caller, err));
    step->started = osf_sql_time(&row);
    step->due = osf_sql_time(&row);
    step->ended = osf_sql_time(&row);
    OSF_TRY(take_previous(arena, osf_sql_bytes(&row), &step->previous));
    if (row.damaged || step->token < 1)
        return osf_fail(err, OSF_EINPUT, "its step row %" PRId64 " lacks a positive id or a step", step->token);

    /* A branch that a join cut short has action 0 too, but no finish date. */
    bool has_action = action > 0 || (action == 0 && step->ended);
    if (!step->activity || (has_action && !(step->action = osf_arena_format(arena, "%" PRId64, action))))
        return OSF_ENOMEM;
    return OSF_OK;
}

/* JSON's numbers are MySQL's, and reading them does not depend on the locale. */
static osf_status read_double(osf_arena *arena, osf_span digits, osf_value *value)
{
    *value = osf_int(0);
    if (digits.data)
        OSF_TRY(osf_json_read(arena, digits, value, NULL));
    if (value->type == OSF_INT)
        *value = osf_double((double)value->as.integer);
    return OSF_OK;
}

/* A serialized java.lang.String is a header, a length and its bytes, which are UTF-8 but for U+0000 and emoji. */
static osf_value read_object(osf_span bytes)
{
    static const char header[] = "\xAC\xED\x00\x05\x74";
    enum { HEADER_SIZE = sizeof header - 1, START = HEADER_SIZE + 2 };
    const unsigned char *data = (const unsigned char *)bytes.data;

    if (bytes.size >= START && memcmp(data, header, HEADER_SIZE) == 0 &&
        (size_t)(data[HEADER_SIZE] << 8 | data[HEADER_SIZE + 1]) == bytes.size - START &&
        osf_text_is_utf8(bytes.data + START, bytes.size - START))
        return osf_sized_text(bytes.data + START, bytes.size - START);
    return osf_bytes(bytes.data, bytes.size);
}

osf_status osf_old_property(osf_old_database *database, osf_arena *arena, osf_sql_cursor row, osf_variable *variable,
                            bool *is_opaque, osf_error **err)
{
    osf_value *value = &variable->value;
    osf_value text;
    osf_status status;

    row.next++;
    OSF_TRY(take_name(database, arena, &row, &variable->name, err));
    int64_t type = osf_value_int(*row.next++, 0);
    OSF_TRY(osf_old_text(database, arena, &row, &text, err));
    osf_value date = *row.next++;
    osf_span data = osf_sql_bytes(&row);
    osf_span real = osf_sql_bytes(&row);
    int64_t number = osf_value_int(*row.next, 0);

    if (!variable->name || type < BOOLEAN || type > PROPERTIES)
        return osf_fail(err, OSF_EINPUT, "its property \"%s\" has no name, or the unknown type %" PRId64,
                        variable->name ? variable->name : "", type);
    if (type == BOOLEAN)
        *value = osf_bool(number == 1);
    else if (type == INT || type == LONG)
        *value = osf_int(number);
    else if (type == DOUBLE && (status = read_double(arena, real, value)) != OSF_OK)
        return status == OSF_ENOMEM ? status : osf_fail(err, OSF_EINPUT, "\"%s\" is no number", variable->name);
    else if (type == DATE)
        *value = date.type == OSF_INT ? osf_time_value(date.as.integer) : osf_null();
    else if (type == STRING || type == TEXT || (type != DOUBLE && !data.data))
        *value = text;
    else if (type != DOUBLE)
        *value = type == DATA ? osf_bytes(data.data, data.size) : read_object(data);
    *is_opaque = type != DATA && value->type == OSF_BYTES;

    const char *flaw = osf_value_flaw(*value, &status);
    return flaw ? osf_fail(err, OSF_EINPUT, "its property \"%s\" %s", variable->name, flaw) : OSF_OK;
}
