/* Opening, joining and closing a store, and its smallest operations. */
#include "persistence/sql/store.h"

#include "persistence/sql/history.h"
#include "persistence/sql/pool.h"
#include "persistence/sql/schema.h"

enum { USUAL_POOL_SIZE = 8, POOL_SIZE_MAX = 1000, USUAL_TIMEOUT = 10, TIMEOUT_MAX = 3600 };

typedef struct reservation {
    int64_t count;
    osf_id last;
} reservation;

static osf_sql_store *new_store(const osf_store_class *type, const osf_sql_driver *driver, int pool_size, int timeout)
{
    osf_arena *arena = osf_arena_new();
    osf_sql_store *store = arena ? OSF_NEW(arena, osf_sql_store) : NULL;

    if (!store) {
        osf_arena_free(arena);
        return NULL;
    }
    *store = (osf_sql_store){.base.type = type,
                             .driver = driver,
                             .arena = arena,
                             .timeout = timeout,
                             .queue.lock = PTHREAD_MUTEX_INITIALIZER};
    osf_sql_pool_init(&store->pool, pool_size);
    osf_sql_pool_init(&store->writer, 1);
    return store;
}

void osf_sql_close(osf_store *base)
{
    osf_sql_store *store = (osf_sql_store *)base;

    osf_sql_connection_free(store->joined);
    osf_sql_pool_destroy(&store->pool);
    osf_sql_pool_destroy(&store->writer);
    pthread_mutex_destroy(&store->queue.lock);
    osf_arena_free(store->arena);
}

static osf_status hand_out(osf_sql_store *store, osf_status status, osf_store **out)
{
    if (status == OSF_OK)
        *out = &store->base;
    else
        osf_sql_close(&store->base);
    return status;
}

osf_status osf_sql_open(const osf_store_class *type, const osf_sql_driver *driver, osf_sql_configure configure,
                        const osf_properties *properties, osf_store **store, osf_error **err)
{
    int pool_size = USUAL_POOL_SIZE;
    int timeout = USUAL_TIMEOUT;

    OSF_TRY(osf_properties_int(properties, "pool-size", 1, POOL_SIZE_MAX, &pool_size, err));
    OSF_TRY(osf_properties_int(properties, "timeout", 1, TIMEOUT_MAX, &timeout, err));

    osf_sql_store *opened = new_store(type, driver, pool_size, timeout);
    if (!opened)
        return OSF_ENOMEM;
    osf_status status = osf_sql_compose_history(opened);
    return hand_out(opened, status == OSF_OK ? configure(opened, properties, err) : status, store);
}

static osf_status adopt(osf_sql_store *store, void *handle, osf_error **err)
{
    store->joined = osf_sql_connection_new(store);
    if (!store->joined)
        return OSF_ENOMEM;
    store->joined->joined = true;
    OSF_TRY(store->driver->adopt(store->joined, handle, err));
    if (store->driver->one_writer)
        return osf_sql_prepare_schema(store->joined, err);

    /* Creating a table would commit the application's transaction, so leave it to a connection of our own. */
    return osf_sql_read(store->parent, "SELECT 1", NULL, &(osf_sql_rows){.arena = store->arena}, err);
}

osf_status osf_sql_join(osf_store *base, void *handle, osf_store **joined, osf_error **err)
{
    osf_sql_store *parent = (osf_sql_store *)base;

    if (!handle)
        return osf_fail(err, OSF_EARGUMENT, "the application's connection is NULL");

    osf_sql_store *store = new_store(base->type, parent->driver, 0, parent->timeout);
    if (!store)
        return OSF_ENOMEM;
    store->parent = parent->parent ? parent->parent : parent;
    store->settings = parent->settings;
    store->add_history = parent->add_history;
    store->select_history = parent->select_history;
    store->select_feed = parent->select_feed;
    return hand_out(store, adopt(store, handle, err), joined);
}

osf_sql_store *osf_sql_shared(osf_store *base)
{
    osf_sql_store *store = (osf_sql_store *)base;

    return store->parent && !store->driver->one_writer ? store->parent : store;
}

static osf_status reserve(osf_sql_connection *connection, void *data, osf_error **err)
{
    static const osf_sql_statement advance = {.text = "UPDATE osf_meta SET number=number+? WHERE name='last_id'"};
    reservation *ids = data;

    OSF_TRY(osf_sql_write(connection, &advance, OSF_SQL_PARAMETERS(osf_int(ids->count)), err));
    osf_status status = osf_sql_read_meta(connection, "last_id", &ids->last, err);
    if (status == OSF_ENOTFOUND || (status == OSF_OK && ids->last < ids->count))
        return osf_sql_damaged("osf_meta", 0, err);
    return status;
}

osf_status osf_sql_reserve_ids(osf_store *base, int64_t count, osf_id *first, osf_error **err)
{
    reservation ids = {.count = count};

    OSF_TRY(osf_sql_transact(osf_sql_shared(base), reserve, &ids, NULL, err));
    *first = ids.last - count + 1;
    return OSF_OK;
}

static osf_status unreserve(osf_sql_connection *connection, void *id, osf_error **err)
{
    static const osf_sql_statement retreat = {
        .text = "UPDATE osf_meta SET number=number-1 WHERE name='last_id' AND number=?"};

    return osf_sql_write(connection, &retreat, OSF_SQL_PARAMETERS(osf_int(*(const osf_id *)id)), err);
}

/* A second attempt could undo somebody else's reservation of the same id. A failure only leaves a gap. */
void osf_sql_return_id(osf_store *base, osf_id id)
{
    osf_sql_transact(osf_sql_shared(base), unreserve, &id, &(osf_sql_attempts){.once = true}, NULL);
}

osf_status osf_sql_load_receipt(osf_store *base, osf_arena *arena, osf_receipt *receipt, osf_error **err)
{
    osf_sql_rows rows = {.arena = arena};

    OSF_TRY(osf_sql_read((osf_sql_store *)base,
                         "SELECT request,instance FROM osf_receipt WHERE caller=? AND receipt_key=?",
                         OSF_SQL_PARAMETERS(osf_text(receipt->caller), osf_text(receipt->key)), &rows, err));
    if (rows.items.count == 0)
        return OSF_ENOTFOUND;

    osf_sql_cursor row = osf_sql_row(&rows, 0);
    receipt->request = osf_sql_text(&row);
    receipt->instance = osf_sql_int(&row);
    return row.damaged ? osf_sql_damaged("osf_receipt", 0, err) : OSF_OK;
}
