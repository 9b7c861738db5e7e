/*
 * An OSWorkflow database as a stream of instances. Steps keep their ids, and the history is in the order of those ids,
 * which is the order in which the JDBC store gave it to joins and to MostRecentOwner.
 */
#include "lib/basics/error.h"
#include "lib/definitions/catalog.h"
#include "lib/kernel/configuration.h"
#include "lib/kernel/language.h"
#include "lib/transfer/stream.h"
#include "persistence/import/rows.h"

#include <inttypes.h>

#define IN_PAGE "WHERE {step.entryId} BETWEEN ? AND ? "

/* Rows that start with an instance's id and are in its order. */
typedef struct row_list {
    osf_sql_rows rows;
    uint32_t next;
} row_list;

/* The rows that the database holds, or that belong to the entries read so far. */
typedef struct totals {
    int64_t entries, steps, properties;
} totals;

typedef struct importer {
    const osf_import_source *source;
    osf_configuration *configuration;
    osf_sink *sink;
    osf_old_database database;
    totals seen;

    osf_arena page;
    osf_id last; /* in the page */
    row_list current, summaries, properties;
    osf_arena history_page;
    row_list history;
} importer;

/* One instance being put together. */
typedef struct draft {
    osf_arena arena;
    osf_instance instance;
    osf_array current; /* of osf_history_row */
    osf_array apart;   /* of osf_apart_value */
    int64_t old_history_count;
} draft;

static osf_id id_in(const osf_value *cells)
{
    return osf_value_int(cells[0], 0);
}

/* Take the next row of the instance `id`; NULL if it has no more. */
static const osf_value *next_row(row_list *list, osf_id id)
{
    const osf_array *items = &list->rows.items;

    while (list->next < items->count && id_in(items->items[list->next]) < id)
        list->next++;
    return list->next < items->count && id_in(items->items[list->next]) == id ? items->items[list->next++] : NULL;
}

static osf_status read_list(importer *self, osf_arena *arena, const char *sql, const osf_value *parameters,
                            row_list *list, osf_error **err)
{
    *list = (row_list){.rows.arena = arena};
    return sql ? osf_old_select(&self->database, sql, parameters, &list->rows, err) : OSF_ENOMEM;
}

/* Note a step's id and dates. */
static void span_step(osf_instance *instance, int64_t id, osf_time started, osf_time last_seen)
{
    osf_entry *entry = &instance->entry;

    if (id > instance->last_key)
        instance->last_key = id;
    if (started && (!entry->started || started < entry->started))
        entry->started = started;
    if (osf_state_is_final(entry->state) && last_seen > entry->ended)
        entry->ended = last_seen;
}

static osf_status add_token(draft *made, const osf_history_row *step)
{
    osf_token *token = OSF_NEW(&made->arena, osf_token);

    if (!token)
        return OSF_ENOMEM;
    *token = (osf_token){.id = step->token,
                         .activity = step->activity,
                         .status = step->status,
                         .owner = step->owner,
                         .started = step->started,
                         .due = step->due,
                         .previous = step->previous};
    return osf_array_add(&made->instance.tokens, &made->arena, token);
}

/* Steps that an ended instance still has as current go to the end of its history. */
static osf_status add_steps(importer *self, draft *made, osf_error **err)
{
    osf_instance *instance = &made->instance;
    const osf_value *cells = next_row(&self->summaries, instance->entry.id);

    if (cells) {
        made->old_history_count = osf_value_int(cells[1], 0);
        span_step(instance, osf_value_int(cells[2], 0), osf_value_int(cells[3], 0), osf_value_int(cells[4], 0));
        span_step(instance, 0, 0, osf_value_int(cells[5], 0));
    }
    while ((cells = next_row(&self->current, instance->entry.id))) {
        osf_history_row *step = OSF_NEW(&made->arena, osf_history_row);
        OSF_TRY(step ? osf_old_step(&self->database, &made->arena, (osf_sql_cursor){cells, false}, step, err)
                     : OSF_ENOMEM);
        span_step(instance, step->token, step->started, step->ended ? step->ended : step->started);
        OSF_TRY(osf_state_is_final(instance->entry.state) ? osf_array_add(&made->current, &made->arena, step)
                                                          : add_token(made, step));
    }
    instance->history_count = made->old_history_count + made->current.count;
    instance->entry.revision = instance->history_count + 1;
    return OSF_OK;
}

static osf_status keep_apart(draft *made, osf_variable *variable)
{
    osf_apart_value *apart = OSF_NEW(&made->arena, osf_apart_value);

    if (!apart)
        return OSF_ENOMEM;
    *apart = (osf_apart_value){++made->instance.last_key, variable->value};
    *variable = (osf_variable){.name = variable->name, .apart = apart->key};
    return osf_array_add(&made->apart, &made->arena, apart);
}

static osf_status add_variables(importer *self, draft *made, osf_error **err)
{
    osf_array *variables = &made->instance.variables;
    osf_id id = made->instance.entry.id;

    for (const osf_value *cells; (cells = next_row(&self->properties, id));) {
        osf_variable *variable = OSF_NEW(&made->arena, osf_variable);
        bool is_opaque;
        size_t index;

        if (!variable)
            return OSF_ENOMEM;
        OSF_TRY(
            osf_old_property(&self->database, &made->arena, (osf_sql_cursor){cells, false}, variable, &is_opaque, err));
        if (osf_array_search(variables, offsetof(osf_variable, name), variable->name, &index))
            return osf_fail(err, OSF_EINPUT, "it has the property \"%s\" twice", variable->name);
        if (is_opaque)
            osf_transfer_note(self->sink->transfer, id, "\"%s\" is a serialized Java object, and is kept as its bytes",
                              variable->name);
        osf_type type = variable->value.type;
        if ((type == OSF_TEXT || type == OSF_BYTES) && variable->value.as.bytes.size > OSF_INLINE_VALUE_MAX)
            OSF_TRY(keep_apart(made, variable));
        OSF_TRY(osf_array_insert(variables, &made->arena, index, variable));
    }
    return OSF_OK;
}

static osf_status fit_definition(importer *self, osf_instance *instance, osf_error **err)
{
    osf_engine *engine = &self->configuration->engine;
    const char *name = instance->entry.workflow;
    const osf_definition *definition;
    osf_status status = OSF_OK;

    OSF_TRY(osf_catalog_newest(engine->catalog, engine->store, name, &definition, err));
    instance->entry.version = definition->descriptor.version;
    if (strcmp(definition->language->name, "osworkflow") != 0)
        status = osf_fail(err, OSF_EINPUT, "\"%s\" is no OSWorkflow descriptor", name);
    OSF_EACH (const osf_token, token, instance->tokens)
        if (status == OSF_OK && !osf_definition_activity(definition, token->activity))
            status = osf_fail(err, OSF_EINPUT, "it is at step %s, which \"%s\" does not have", token->activity, name);
    osf_definition_release(definition);
    return status;
}

/* Read on in the history of the page's instances, from the step after `after` of `id`. */
static osf_status turn_history(importer *self, osf_id id, int64_t after, osf_error **err)
{
    osf_arena_release(&self->history_page);
    return read_list(
        self, &self->history_page,
        OSF_OLD_STEPS("history") "WHERE {step.entryId}=? AND s.{step.id}>? OR {step.entryId}>? AND "
                                 "{step.entryId}<=? ORDER BY {step.entryId},s.{step.id} LIMIT ?",
        OSF_SQL_PARAMETERS(osf_int(id), osf_int(after), osf_int(id), osf_int(self->last), osf_int(OSF_TRANSFER_ROWS)),
        &self->history, err);
}

static osf_status put_history(importer *self, const draft *made, osf_error **err)
{
    osf_id id = made->instance.entry.id;
    osf_history_row step = {.token = -INT64_MAX};
    int64_t sequence = 0;

    while (sequence < made->old_history_count) {
        const osf_value *cells = next_row(&self->history, id);
        if (!cells) {
            OSF_TRY(turn_history(self, id, step.token, err));
            if (!(cells = next_row(&self->history, id)))
                return osf_fail(err, OSF_EINPUT, "its history changed while it was read");
        }
        OSF_TRY(osf_old_step(&self->database, &self->history_page, (osf_sql_cursor){cells, false}, &step, err));
        step.sequence = ++sequence;
        OSF_TRY(osf_sink_put(self->sink, OSF_RECORD_HISTORY, &step, err));
    }
    OSF_EACH (osf_history_row, left, made->current) {
        left->sequence = ++sequence;
        OSF_TRY(osf_sink_put(self->sink, OSF_RECORD_HISTORY, left, err));
    }
    return OSF_OK;
}

static osf_status put_instance(importer *self, const osf_value *cells, draft *made, osf_error **err)
{
    osf_entry *entry = &made->instance.entry;
    int64_t state = osf_value_int(cells[2], -1);
    osf_value name;

    OSF_TRY(osf_old_text(&self->database, &made->arena, &(osf_sql_cursor){cells + 1, false}, &name, err));
    *entry = (osf_entry){.id = id_in(cells), .workflow = osf_value_text(name)};
    if (entry->id < 1 || !entry->workflow)
        return osf_fail(err, OSF_EINPUT, "the entry %" PRId64 " lacks a positive id or a workflow", entry->id);
    if (state < OSF_CREATED || state > OSF_COMPLETED)
        return osf_fail(err, OSF_EINPUT, "its state is unknown");
    entry->state = (osf_state)state; /* the numbers are OSWorkflow's */
    OSF_TRY(add_steps(self, made, err));
    OSF_TRY(fit_definition(self, &made->instance, err));
    OSF_TRY(add_variables(self, made, err));
    OSF_TRY(osf_sink_put(self->sink, OSF_RECORD_INSTANCE, &made->instance, err));
    OSF_TRY(put_history(self, made, err));
    OSF_EACH (const osf_apart_value, apart, made->apart)
        OSF_TRY(osf_sink_put(self->sink, OSF_RECORD_VALUE, apart, err));
    return OSF_OK;
}

static osf_status import_entry(importer *self, const osf_value *cells, osf_error **err)
{
    osf_transfer *transfer = self->sink->transfer;
    draft made = {0};
    osf_error *cause = NULL;
    osf_status status = put_instance(self, cells, &made, &cause);
    bool is_left_out = cause && (status == OSF_EINPUT || status == OSF_ENOTFOUND || status == OSF_EDEFINITION ||
                                 status == OSF_ELIMIT || status == OSF_EARGUMENT);

    osf_arena_release(&made.arena);
    if (is_left_out) {
        transfer->counts.faults++;
        osf_transfer_note(transfer, id_in(cells), "left out: %s", osf_error_message(cause));
        status = osf_load_abandon(self->sink, err);
    } else if (cause) {
        osf_error_repeat(err, cause);
    }
    osf_error_free(cause);
    return status;
}

static const char *properties_sql(osf_arena *arena, const osf_array *entries)
{
    osf_buffer sql = {.arena = arena};

    osf_buffer_text(&sql, OSF_OLD_PROPERTIES "WHERE {col.globalKey} IN (");
    for (uint32_t i = 0; i < entries->count; i++)
        osf_buffer_format(&sql, "%s'osff_%" PRId64 "'", i ? "," : "", id_in(entries->items[i]));
    osf_buffer_text(&sql, ") ORDER BY osf_id,{col.itemKey}");
    return osf_buffer_finish(&sql);
}

static void count_rows(importer *self, const osf_array *entries)
{
    row_list current = self->current;
    row_list summaries = self->summaries;

    self->seen.entries += entries->count;
    self->seen.properties += self->properties.rows.items.count;
    OSF_EACH (const osf_value, entry, *entries) {
        const osf_value *summary = next_row(&summaries, id_in(entry));
        self->seen.steps += summary ? osf_value_int(summary[1], 0) : 0;
        while (next_row(&current, id_in(entry)))
            self->seen.steps++;
    }
}

static osf_status import_page(importer *self, const osf_array *entries, osf_error **err)
{
    self->last = id_in(entries->items[entries->count - 1]);
    self->history = (row_list){0};

    const osf_value range[] = {osf_int(id_in(entries->items[0])), osf_int(self->last)};
    OSF_TRY(read_list(self, &self->page, OSF_OLD_STEPS("current") IN_PAGE "ORDER BY {step.entryId},s.{step.id}", range,
                      &self->current, err));
    OSF_TRY(read_list(self, &self->page,
                      "SELECT {#step.entryId},COUNT(*),MAX({#step.id}),MIN({@step.startDate}),MAX({@step.finishDate}),"
                      "MAX({@step.startDate}) FROM {history.table} " IN_PAGE "GROUP BY {step.entryId} ORDER BY 1",
                      range, &self->summaries, err));
    OSF_TRY(read_list(self, &self->page, properties_sql(&self->page, entries), NULL, &self->properties, err));
    count_rows(self, entries);
    OSF_EACH (const osf_value, entry, *entries)
        OSF_TRY(import_entry(self, entry, err));
    return OSF_OK;
}

/* Count all rows, and keep the ids from being given out. */
static osf_status begin(importer *self, totals *all, osf_error **err)
{
    row_list counted;

    OSF_TRY(osf_old_open(&self->database, self->source, err));
    OSF_TRY(read_list(self, &self->page,
                      "SELECT MAX({#entry.id}),COUNT(*),"
                      "(SELECT COUNT(*) FROM {current.table})+(SELECT COUNT(*) FROM {history.table}),"
                      "(SELECT COUNT(*) FROM {table.name}) FROM {entry.table}",
                      NULL, &counted, err));

    const osf_value *cells = counted.rows.items.items[0];
    *all = (totals){osf_value_int(cells[1], 0), osf_value_int(cells[2], 0), osf_value_int(cells[3], 0)};
    return osf_sink_put(self->sink, OSF_RECORD_COUNTER, &(osf_id){id_in(cells)}, err);
}

static osf_status stream(void *data, osf_sink *sink, osf_error **err)
{
    importer *self = data;
    row_list entries;
    totals all;

    self->sink = sink;
    OSF_TRY(begin(self, &all, err));
    for (self->last = -INT64_MAX;; osf_arena_release(&self->page)) {
        OSF_TRY(read_list(self, &self->page,
                          "SELECT {#entry.id},{$entry.name},{#entry.state} FROM {entry.table} WHERE {entry.id}>? "
                          "ORDER BY {entry.id} LIMIT ?",
                          OSF_SQL_PARAMETERS(osf_int(self->last), osf_int(OSF_TRANSFER_INSTANCES)), &entries, err));
        if (entries.rows.items.count == 0)
            break;
        OSF_TRY(import_page(self, &entries.rows.items, err));
    }
    if (all.entries != self->seen.entries)
        return osf_fail(err, OSF_ECONFLICT, "the old database has %" PRId64 " entries, but %" PRId64 " were read",
                        all.entries, self->seen.entries);
    if (all.steps > self->seen.steps || all.properties > self->seen.properties)
        osf_transfer_note(sink->transfer, 0,
                          "%" PRId64 " step rows and %" PRId64 " property rows belong to no entry, and are left behind",
                          all.steps - self->seen.steps, all.properties - self->seen.properties);
    return OSF_OK;
}

osf_status osf_store_import(osf_configuration *to, const osf_import_source *source, const osf_transfer_options *options,
                            osf_transfer_counts *counts, osf_error **err)
{
    osf_transfer transfer = osf_transfer_begin(options, err);
    importer self = {.source = source, .configuration = to};
    osf_status status = osf_load(&transfer, to, stream, &self, err);

    osf_old_close(&self.database);
    osf_arena_release(&self.page);
    osf_arena_release(&self.history_page);
    if (status == OSF_OK && transfer.counts.faults > 0)
        status =
            osf_fail(err, OSF_ESTATE,
                     "%" PRId64 " instances are in, and %" PRId64 " were left out; mend the causes and import again",
                     transfer.counts.instances, transfer.counts.faults);
    return osf_transfer_end(&transfer, status, counts, err);
}
