/* Parameters and cells. */
#include "lib/basics/json.h"
#include "lib/basics/text.h"
#include "lib/expressions/convert.h"
#include "persistence/postgresql/session.h"

#include <limits.h>

/* The numbers of built-in types, which never change. */
enum {
    INFERRED = 0,
    BOOL = 16,
    BYTEA = 17,
    INT8 = 20,
    INT2 = 21,
    INT4 = 23,
    FLOAT4 = 700,
    FLOAT8 = 701,
    NUMERIC = 1700
};

/* Only bytes go in binary, so the server checks all else against the type that it expects. Its text has no NUL. */
static osf_status bind_one(osf_arena *arena, osf_value value, osf_pg_parameters *bound, size_t index)
{
    if (osf_is_number(value)) {
        osf_buffer digits = {.arena = arena};
        osf_json_write(&digits, value);
        bound->types[index] = value.type == OSF_INT ? INT8 : FLOAT8;
        bound->values[index] = osf_buffer_finish(&digits);
        return digits.failed ? OSF_ENOMEM : OSF_OK;
    }
    if (value.type == OSF_NULL)
        return OSF_OK;

    osf_span span = value.type == OSF_TEXT ? value.as.text : value.as.bytes;
    bool is_bytes = value.type != OSF_TEXT || strlen(span.data) != span.size;
    bound->types[index] = is_bytes ? BYTEA : INFERRED;
    bound->formats[index] = is_bytes;
    bound->values[index] = span.size ? span.data : "";
    bound->sizes[index] = (int)span.size;
    return span.size > INT_MAX ? OSF_ENOMEM : OSF_OK;
}

osf_status osf_pg_bind(osf_arena *arena, const osf_value *values, size_t count, osf_pg_parameters *bound)
{
    *bound = (osf_pg_parameters){.count = (int)count,
                                 .types = OSF_NEW_ARRAY(arena, Oid, count + 1),
                                 .values = OSF_NEW_ARRAY(arena, const char *, count + 1),
                                 .sizes = OSF_NEW_ARRAY(arena, int, count + 1),
                                 .formats = OSF_NEW_ARRAY(arena, int, count + 1)};
    if (!bound->types || !bound->values || !bound->sizes || !bound->formats)
        return OSF_ENOMEM;
    for (size_t i = 0; i < count; i++)
        OSF_TRY(bind_one(arena, values[i], bound, i));
    return OSF_OK;
}

static osf_status take_bytes(osf_sql_rows *rows, osf_value *cell, const char *escaped)
{
    size_t size = 0;
    unsigned char *bytes = osf_pq.unescapeBytea((const unsigned char *)escaped, &size);
    osf_status status = bytes ? osf_sql_set_cell(rows, cell, bytes, size) : OSF_ENOMEM;

    osf_pq.freemem(bytes);
    return status;
}

static osf_status take_cell(osf_sql_rows *rows, osf_value *cell, Oid type, osf_span text)
{
    bool is_number =
        type == INT8 || type == INT4 || type == INT2 || type == NUMERIC || type == FLOAT8 || type == FLOAT4;
    int64_t integer;
    double real;

    if (type == BYTEA)
        return take_bytes(rows, cell, text.data);
    if (type == BOOL)
        *cell = osf_int(*text.data == 't');
    else if (is_number && osf_text_to_int(text.data, &integer))
        *cell = osf_int(integer);
    else if (is_number && osf_parse_double(text, &real))
        *cell = osf_double(real);
    else
        return osf_sql_set_cell(rows, cell, text.data, text.size);
    return OSF_OK;
}

osf_status osf_pg_take_rows(const PGresult *result, osf_sql_rows *rows)
{
    int width = osf_pq.nfields(result);

    for (int row = 0; row < osf_pq.ntuples(result); row++) {
        if (osf_sql_rows_are_full(rows))
            return OSF_ELIMIT;

        osf_value *cells = osf_sql_add_row(rows, (size_t)width);
        if (!cells)
            return OSF_ENOMEM;
        for (int i = 0; i < width; i++) {
            osf_span text = {osf_pq.getvalue(result, row, i), (size_t)osf_pq.getlength(result, row, i)};
            if (!osf_pq.getisnull(result, row, i))
                OSF_TRY(take_cell(rows, &cells[i], osf_pq.ftype(result, i), text));
        }
    }
    return OSF_OK;
}
