/* The operations of a store, which all SQL databases share. A driver's class is its open() and these. */
#ifndef OSF_SQL_STORE_H
#define OSF_SQL_STORE_H

#include "persistence/sql/driver.h"

void osf_sql_close(osf_store *base);
osf_status osf_sql_reserve_ids(osf_store *base, int64_t count, osf_id *first, osf_error **err);
void osf_sql_return_id(osf_store *base, osf_id id);
osf_status osf_sql_load(osf_store *base, osf_id id, osf_arena *arena, osf_span *image, osf_error **err);
osf_status osf_sql_load_many(osf_store *base, osf_ids ids, osf_arena *arena, const osf_instance **instances,
                             osf_error **err);
osf_status osf_sql_load_value(osf_store *base, osf_id id, int64_t key, osf_arena *arena, osf_value *value,
                              osf_error **err);
osf_status osf_sql_load_receipt(osf_store *base, osf_arena *arena, osf_receipt *receipt, osf_error **err);
osf_status osf_sql_load_history(osf_store *base, const osf_history_range *range, osf_arena *arena, osf_array *rows,
                                osf_error **err);
osf_status osf_sql_find_jobs(osf_store *base, const osf_queue_entry *after, size_t limit, osf_arena *arena,
                             osf_array *entries, osf_error **err);
osf_status osf_sql_commit(osf_store *base, const osf_change_set *set, osf_error **err);
osf_status osf_sql_save_source(osf_store *base, osf_source *source, osf_error **err);
osf_status osf_sql_load_source(osf_store *base, osf_arena *arena, osf_source *source, osf_error **err);
osf_status osf_sql_search(osf_store *base, const osf_search *search, osf_arena *arena, osf_hits *hits, osf_error **err);
osf_status osf_sql_list_directory(osf_store *base, const osf_directory_range *range, osf_arena *arena, osf_array *rows,
                                  osf_error **err);
osf_status osf_sql_change_directory(osf_store *base, const osf_directory_change *change, osf_error **err);
osf_status osf_sql_tally(osf_store *base, osf_time now, osf_arena *arena, osf_array *tallies, osf_error **err);
osf_status osf_sql_read_feed(osf_store *base, int64_t after, size_t limit, osf_arena *arena, osf_feed_stretch *stretch,
                             osf_error **err);
osf_status osf_sql_join(osf_store *base, void *handle, osf_store **joined, osf_error **err);
osf_status osf_sql_select_for_definition(osf_store *base, const char *sql, const osf_value *parameters, size_t limit,
                                         osf_arena *arena, osf_list *rows, osf_error **err);
osf_status osf_sql_scan(osf_store *base, osf_part part, const osf_item *after, size_t limit, osf_arena *arena,
                        osf_array *items, osf_error **err);
osf_status osf_sql_count(osf_store *base, osf_part part, int64_t *count, osf_error **err);
osf_status osf_sql_insert(osf_store *base, osf_part part, const osf_array *records, osf_error **err);
osf_status osf_sql_purge(osf_store *base, osf_ids instances, osf_error **err);
osf_status osf_sql_audit(osf_store *base, const osf_array *instances, osf_id after, osf_id last, osf_arena *arena,
                         osf_array *faults, osf_error **err);

/* The osf_sql_work that adds an osf_source under its version. */
osf_status osf_sql_add_source(osf_sql_connection *connection, void *data, osf_error **err);

#define OSF_SQL_INSTANCE_COLUMNS "revision,workflow,version,state,initiator,business_key,started,ended,live"

/* Read those columns. An instance whose `live` is null, or that is damaged, gives OSF_ESTORE with no error. */
osf_status osf_sql_take_instance(osf_arena *arena, osf_id id, osf_sql_cursor *row, osf_instance *instance);

#define OSF_SQL_BULK_OPERATIONS \
    .scan = osf_sql_scan, .count = osf_sql_count, .insert = osf_sql_insert, .purge = osf_sql_purge, \
    .audit = osf_sql_audit

#define OSF_SQL_OPERATIONS \
    .version = OSF_STORE_VERSION, .flags = OSF_STORE_CACHED | OSF_STORE_LISTS_WORK, OSF_SQL_BULK_OPERATIONS, \
    .close = osf_sql_close, .return_id = osf_sql_return_id, .reserve_ids = osf_sql_reserve_ids, .load = osf_sql_load, \
    .load_value = osf_sql_load_value, .load_receipt = osf_sql_load_receipt, .load_history = osf_sql_load_history, \
    .commit = osf_sql_commit, .save_source = osf_sql_save_source, .load_source = osf_sql_load_source, \
    .search = osf_sql_search, .list_directory = osf_sql_list_directory, .change_directory = osf_sql_change_directory, \
    .join = osf_sql_join, .read_feed = osf_sql_read_feed, .find_jobs = osf_sql_find_jobs, \
    .select = osf_sql_select_for_definition, .tally = osf_sql_tally, .load_many = osf_sql_load_many

/*
 * The store for what belongs to no one command, such as ids and definitions. It keeps them out of the application's
 * transaction, unless that holds the only lock.
 */
osf_sql_store *osf_sql_shared(osf_store *base);

#endif
