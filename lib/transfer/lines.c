/* Exports: JSON Lines, each an object whose one member names the kind of its record. */
#include "lib/basics/error.h"
#include "lib/basics/json.h"
#include "lib/basics/text.h"
#include "lib/records/json_record.h"
#include "lib/transfer/stream.h"

#include <errno.h>
#include <inttypes.h>

/* The longest line has a value of control characters, each of which takes six bytes. */
enum { FORMAT_VERSION = 1, LINE_MAX_BYTES = 8 * OSF_VALUE_MAX };

enum { HEADER = OSF_RECORD_KINDS, END, LINE_KINDS };

typedef struct definition_line {
    const char *name;
    int64_t version;
    const char *file;
    osf_value source; /* text if it is UTF-8, else bytes */
} definition_line;

/* clang-format off */
#define FIELD(record, name, type) {#name, OSF_FIELD_##type, offsetof(record, name), NULL}
#define LAYOUT(record, ...) \
    &(const osf_layout){sizeof(record), OSF_COUNT(((osf_field[]){__VA_ARGS__})), (const osf_field[]){__VA_ARGS__}}

static const struct {
    const char *name;
    const osf_layout *layout; /* NULL if the store's */
} kinds[LINE_KINDS] = {
    [HEADER] = {"osflow_export", LAYOUT(int64_t, {"version", OSF_FIELD_INT, 0, NULL})},
    [OSF_RECORD_COUNTER] = {"counter", LAYOUT(osf_id, {"last_id", OSF_FIELD_INT, 0, NULL})},
    [OSF_RECORD_DEFINITION] = {"definition", LAYOUT(definition_line,
        FIELD(definition_line, name, TEXT), FIELD(definition_line, version, INT),
        FIELD(definition_line, file, TEXT), FIELD(definition_line, source, VALUE))},
    [OSF_RECORD_DIRECTORY] = {"directory", LAYOUT(osf_directory_row,
        FIELD(osf_directory_row, kind, TEXT), FIELD(osf_directory_row, name, TEXT),
        FIELD(osf_directory_row, item, TEXT), FIELD(osf_directory_row, data, TEXT))},
    [OSF_RECORD_INSTANCE] = {"instance", NULL},
    [OSF_RECORD_HISTORY] = {"history", NULL},
    [OSF_RECORD_VALUE] = {"value", LAYOUT(osf_apart_value,
        FIELD(osf_apart_value, key, INT), FIELD(osf_apart_value, value, VALUE))},
    [OSF_RECORD_RECEIPT] = {"receipt", LAYOUT(osf_receipt,
        FIELD(osf_receipt, caller, TEXT), FIELD(osf_receipt, key, TEXT),
        FIELD(osf_receipt, request, TEXT), FIELD(osf_receipt, instance, INT))},
    [END] = {"end", LAYOUT(int64_t, {"records", OSF_FIELD_INT, 0, NULL})},
};
/* clang-format on */

static const osf_layout *layout_of(int kind)
{
    return kinds[kind].layout            ? kinds[kind].layout
           : kind == OSF_RECORD_INSTANCE ? osf_instance_layout()
                                         : osf_history_layout();
}

typedef struct writer {
    osf_sink base;
    FILE *out;
    osf_buffer line;
    int64_t records;
} writer;

static osf_status fail_writing(osf_error **err)
{
    return osf_fail(err, OSF_ESTORE, "cannot write the export: %s", strerror(errno));
}

static osf_status write_line(writer *self, int kind, const void *record, osf_error **err)
{
    osf_buffer *line = &self->line;

    line->size = 0;
    osf_buffer_format(line, "{\"%s\":", kinds[kind].name);
    osf_json_write_record(line, layout_of(kind), record);
    osf_buffer_text(line, "}\n");
    if (line->failed)
        return OSF_ENOMEM;
    return fwrite(line->data, 1, line->size, self->out) == line->size ? OSF_OK : fail_writing(err);
}

static osf_status write_record(osf_sink *sink, osf_record_kind kind, const void *record, osf_error **err)
{
    writer *self = (writer *)sink;
    const osf_source *source = record;

    self->records++;
    if (kind != OSF_RECORD_DEFINITION)
        return write_line(self, (int)kind, record, err);

    osf_span bytes = source->bytes;
    definition_line line = {source->name, source->version, source->file, osf_bytes(bytes.data, bytes.size)};
    if (osf_text_is_utf8(bytes.data, bytes.size))
        line.source = osf_sized_text(bytes.data, bytes.size);
    return write_line(self, (int)kind, &line, err);
}

static osf_status write_all(writer *self, osf_configuration *from, osf_error **err)
{
    osf_store *store;

    if (!self->out)
        return osf_fail(err, OSF_EARGUMENT, "the file is NULL");
    OSF_TRY(osf_transfer_store(from, &store, err));
    OSF_TRY(write_line(self, HEADER, &(int64_t){FORMAT_VERSION}, err));
    OSF_TRY(osf_stream_store(store, &self->base, err));
    OSF_TRY(write_line(self, END, &self->records, err));
    return fflush(self->out) == 0 ? OSF_OK : fail_writing(err);
}

osf_status osf_store_export(osf_configuration *from, FILE *out, const osf_transfer_options *options,
                            osf_transfer_counts *counts, osf_error **err)
{
    osf_transfer transfer = osf_transfer_begin(options, err);
    osf_arena arena = {0};
    osf_status status = write_all(&(writer){{&transfer, write_record}, out, {.arena = &arena}, 0}, from, err);

    osf_arena_release(&arena);
    return osf_transfer_end(&transfer, status, counts, err);
}

typedef struct reader {
    FILE *in;
    const char *name;
    osf_buffer line;
    int line_number;
    int64_t records;
    bool has_begun;
    bool has_ended;
} reader;

/* A bare OSF_ENOTFOUND after the last. */
static osf_status read_line(reader *self, osf_error **err)
{
    int next;

    self->line.size = 0;
    self->line_number += self->line_number < INT32_MAX;
    while ((next = getc_unlocked(self->in)) != EOF && next != '\n') {
        if (next == '\0' || self->line.size >= LINE_MAX_BYTES)
            return osf_fail(err, OSF_EARGUMENT, "this is not an osflow export: it is binary, or a line is too long");
        osf_buffer_append(&self->line, &(char){(char)next}, 1);
    }
    if (ferror(self->in))
        return osf_fail(err, OSF_EARGUMENT, "cannot read the export: %s", strerror(errno));
    if (next == EOF && self->line.size == 0)
        return OSF_ENOTFOUND;
    return osf_buffer_finish(&self->line) ? OSF_OK : OSF_ENOMEM;
}

/* The kind of the record in `line`, which then is only that record; or LINE_KINDS. */
static int open_line(osf_span *line)
{
    const char *end = line->data + line->size - 1;
    const char *name = line->data + 1 + strspn(line->data + 1, " \t");

    for (int kind = 0; *line->data == '{' && *end == '}' && *name == '"' && kind < LINE_KINDS; kind++) {
        size_t size = strlen(kinds[kind].name);
        if (strncmp(name + 1, kinds[kind].name, size) != 0 || name[size + 1] != '"')
            continue;
        const char *colon = name + size + 2 + strspn(name + size + 2, " \t");
        *line = (osf_span){colon + 1, (size_t)(end - colon - 1)};
        return *colon == ':' ? kind : LINE_KINDS;
    }
    return LINE_KINDS;
}

static osf_status take_record(reader *self, osf_sink *sink, int kind, const void *record, osf_error **err)
{
    const definition_line *line = record;
    const int64_t *number = record;

    switch (kind) {
    case HEADER:
        self->has_begun = true;
        if (*number == FORMAT_VERSION)
            return OSF_OK;
        return osf_fail(err, OSF_EARGUMENT, "the export has format version %" PRId64 ", and osflow %s reads %d",
                        *number, osf_version(), FORMAT_VERSION);
    case END:
        self->has_ended = true;
        if (*number == self->records)
            return OSF_OK;
        return osf_fail(err, OSF_EARGUMENT, "the export should have %" PRId64 " records, but has %" PRId64, *number,
                        self->records);
    case OSF_RECORD_DEFINITION: {
        bool has_bytes = line->source.type == OSF_TEXT || line->source.type == OSF_BYTES;
        osf_source source = {line->name, line->version, line->file, has_bytes ? line->source.as.bytes : (osf_span){0}};
        self->records++;
        return osf_sink_put(sink, OSF_RECORD_DEFINITION, &source, err);
    }
    default:
        self->records++;
        return osf_sink_put(sink, (osf_record_kind)kind, record, err);
    }
}

static osf_status take_line(reader *self, osf_sink *sink, osf_arena *arena, osf_error **err)
{
    static const char mark[] = "\xEF\xBB\xBF";
    const char *text = self->line.data;
    osf_span line = osf_text_trim(strncmp(text, mark, strlen(mark)) == 0 ? text + strlen(mark) : text);

    if (line.size == 0)
        return OSF_OK;

    int kind = open_line(&line);
    if (!self->has_begun && kind != HEADER)
        return osf_fail(err, OSF_EARGUMENT, "this is not an osflow export, which starts with {\"osflow_export\":");
    if (self->has_ended)
        return osf_fail(err, OSF_EARGUMENT, "there is more after the end of the export");
    if (kind == LINE_KINDS)
        return osf_fail(err, OSF_EARGUMENT, "this line is no record of an export");

    void *record = osf_arena_array(arena, 1, layout_of(kind)->size);
    OSF_TRY(record ? osf_json_read_record(arena, line, layout_of(kind), record, err) : OSF_ENOMEM);
    return take_record(self, sink, kind, record, err);
}

static osf_status read_all(void *source, osf_sink *sink, osf_error **err)
{
    reader *self = source;
    osf_status status;

    if (!self->in)
        return osf_fail(err, OSF_EARGUMENT, "the file is NULL");
    while ((status = read_line(self, err)) == OSF_OK) {
        osf_arena arena = {0};
        status = take_line(self, sink, &arena, err);
        osf_arena_release(&arena);
        if (status != OSF_OK)
            break;
    }
    if (status == OSF_ENOTFOUND && self->has_ended)
        return OSF_OK;
    if (status == OSF_ENOTFOUND || (status == OSF_EARGUMENT && feof(self->in) && self->has_begun && !self->has_ended)) {
        osf_transfer_forget(err);
        status = osf_fail(err, OSF_EARGUMENT, "the export is cut short, so the store may hold only part of it");
    }
    if (status == OSF_EARGUMENT && err && *err)
        osf_error_place(*err, self->name, self->line_number);
    return status;
}

osf_status osf_store_restore(osf_configuration *to, FILE *in, const char *name, const osf_transfer_options *options,
                             osf_transfer_counts *counts, osf_error **err)
{
    osf_transfer transfer = osf_transfer_begin(options, err);
    osf_arena arena = {0};
    reader self = {.in = in, .name = name ? name : "the export", .line.arena = &arena};
    osf_status status = osf_load(&transfer, to, read_all, &self, err);

    osf_arena_release(&arena);
    return osf_transfer_end(&transfer, status, counts, err);
}
