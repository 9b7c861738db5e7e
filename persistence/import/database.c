#include "persistence/import/database.h"

#include "lib/basics/properties.h"
#include "lib/basics/text.h"
#include "persistence/import/names.h"
#include "persistence/sql/pool.h"
#include "persistence/stores.h"

enum { KEY_MAX = 32, LONGEST_UTF8 = 4, USUAL_TIMEOUT = 600 };

/* The server knows a zone's offsets only from 1970 to 2037. A date outside takes the nearest. */
#define WITHIN_RANGE \
    "CAST(LEAST(GREATEST(%s,TIMESTAMP'1970-01-03 00:00:00'),TIMESTAMP'2037-12-31 00:00:00') AS DATETIME)"
#define TIME_SQL \
    "CAST(TIMESTAMPDIFF(MICROSECOND,'1970-01-01',%s) DIV 1000-1000*(TIMESTAMPDIFF(SECOND,'1970-01-01'," WITHIN_RANGE \
    ")-UNIX_TIMESTAMP(" WITHIN_RANGE ")) AS SIGNED)"

static void add_name(const osf_old_database *database, osf_buffer *sql, osf_span mark)
{
    size_t skipped = strspn(mark.data, "#$@");
    char key[KEY_MAX];

    snprintf(key, sizeof key, "%.*s", (int)(mark.size - skipped), mark.data + skipped);

    const char *name = osf_value_text(osf_map_get(database->names, key));
    if (*mark.data == '#')
        osf_buffer_format(sql, "CAST(%s AS SIGNED)", name);
    else if (*mark.data == '$' && database->encoding)
        osf_buffer_format(sql, "CAST(%s AS BINARY)", name);
    else if (*mark.data == '@')
        osf_buffer_format(sql, TIME_SQL, name, name, name);
    else
        osf_buffer_text(sql, name);
}

/* Numbers are filled in here, so that a ? in a name is not taken for a parameter. */
osf_status osf_old_select(osf_old_database *database, const char *sql, const osf_value *parameters, osf_sql_rows *rows,
                          osf_error **err)
{
    osf_buffer filled = {.arena = rows->arena};
    char digits[OSF_INT_TEXT_SIZE];

    while (*sql) {
        size_t size = *sql == '{' ? strcspn(sql, "}") + 1 : *sql == '?' ? 1 : strcspn(sql, "{?");
        if (*sql == '{')
            add_name(database, &filled, (osf_span){sql + 1, size - 2});
        else if (*sql == '?' && parameters)
            osf_buffer_text(&filled, osf_int_to_text(parameters++->as.integer, digits));
        else
            osf_buffer_append(&filled, sql, size);
        sql += size;
    }
    return osf_buffer_finish(&filled) ? osf_sql_select(database->connection, filled.data, NULL, rows, err) : OSF_ENOMEM;
}

static osf_status convert(osf_old_database *database, osf_arena *arena, osf_span *text)
{
    size_t room = text->size * LONGEST_UTF8;
    char *start = osf_arena_array(arena, room + 1, 1);
    char *out = start;
    char *in = (char *)text->data;

    if (!start)
        return OSF_ENOMEM;
    iconv(database->converter, NULL, NULL, NULL, NULL);
    if (iconv(database->converter, &in, &text->size, &out, &room) == (size_t)-1)
        return OSF_EINPUT;
    *text = (osf_span){start, (size_t)(out - start)};
    return OSF_OK;
}

osf_status osf_old_text(osf_old_database *database, osf_arena *arena, osf_sql_cursor *row, osf_value *text,
                        osf_error **err)
{
    osf_span bytes = osf_sql_bytes(row);
    osf_status status = bytes.data && database->encoding ? convert(database, arena, &bytes) : OSF_OK;

    *text = bytes.data ? osf_sized_text(bytes.data, bytes.size) : osf_null();
    if (status == OSF_EINPUT || (status == OSF_OK && bytes.data && !osf_text_is_utf8(bytes.data, bytes.size)))
        return osf_fail(err, OSF_EINPUT, "some of its text is not %s; name the encoding that it has",
                        database->encoding ? database->encoding : "UTF-8");
    return status;
}

static osf_status connect_to(osf_old_database *database, const char *const *connection, osf_error **err)
{
    osf_properties *properties;

    OSF_TRY(osf_properties_from_list(&database->arena, connection, &properties, err));
    OSF_TRY(osf_properties_check(properties, osf_mysql_store.keys, "the import", err));
    OSF_TRY(osf_mysql_store.open(properties, &database->store, err));

    osf_sql_store *store = (osf_sql_store *)database->store;
    if (!osf_properties_text(properties, "timeout", NULL))
        store->timeout = USUAL_TIMEOUT; /* counting a large table takes long */
    database->connection = osf_sql_connection_new(store);
    return database->connection ? store->driver->connect(database->connection, err) : OSF_ENOMEM;
}

static osf_status set_zone(osf_old_database *database, const char *zone, osf_sql_rows *rows, osf_error **err)
{
    osf_value name = osf_text(osf_text_is_word(zone, "UTC") ? "+00:00" : zone);
    osf_status status = osf_sql_select(database->connection, "SET time_zone=?", &name, rows, err);

    if (status != OSF_ESTORE)
        return status;
    osf_sql_forget(err);
    return osf_fail(err, OSF_EARGUMENT,
                    "the MySQL server does not know the time zone \"%s\"; give an offset such as +08:00, or load its "
                    "zone tables with mysql_tzinfo_to_sql",
                    zone);
}

osf_status osf_old_open(osf_old_database *database, const osf_import_source *source, osf_error **err)
{
    osf_sql_rows rows = {.arena = &database->arena};

    if (!source || !source->connection)
        return osf_fail(err, OSF_EARGUMENT, "the source of the import or its connection is NULL");
    if (source->encoding) {
        database->converter = iconv_open("UTF-8", source->encoding);
        if ((intptr_t)database->converter == -1)
            return osf_fail(err, OSF_EARGUMENT, "there is no encoding \"%s\"", source->encoding);
        database->encoding = source->encoding;
    }
    OSF_TRY(osf_import_names(&database->arena, source, &database->names, err));
    OSF_TRY(connect_to(database, source->connection, err));
    if (source->time_zone)
        OSF_TRY(set_zone(database, source->time_zone, &rows, err));
    return osf_sql_select(database->connection,
                          "SET group_concat_max_len=16777216;SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ;"
                          "START TRANSACTION WITH CONSISTENT SNAPSHOT,READ ONLY",
                          NULL, &rows, err);
}

void osf_old_close(osf_old_database *database)
{
    osf_sql_connection_free(database->connection);
    if (database->store)
        database->store->type->close(database->store);
    if (database->encoding)
        iconv_close(database->converter);
    osf_arena_release(&database->arena);
}
