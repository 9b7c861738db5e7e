#include "lib/definitions/catalog.h"

#include "lib/basics/error.h"
#include "lib/basics/text.h"
#include "lib/definitions/shelf.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>

/* How soon to look again for a workflow that has no good version, whatever its factory says. */
enum { RETRY_MS = 100 };

static const char category[] = "osflow.factory";

struct osf_catalog {
    osf_shelf shelf;
    osf_store *const *store; /* the configuration's own */
    osf_arena arena;
    osf_array factories; /* fixed once the configuration is set up */
    atomic_bool closing;

    pthread_mutex_t lock; /* guards the next two */
    pthread_cond_t thread_ended;
    size_t thread_count;
};

osf_catalog *osf_catalog_new(osf_store *const *store, osf_registry *registry, osf_parse_fn parse)
{
    osf_catalog *catalog = osf_heap_new(sizeof *catalog);

    if (!catalog)
        return NULL;
    catalog->store = store;
    catalog->shelf.registry = registry;
    catalog->shelf.parse = parse;
    catalog->shelf.catalog = catalog;
    pthread_mutex_init(&catalog->lock, NULL);
    pthread_cond_init(&catalog->thread_ended, NULL);
    return catalog;
}

void osf_catalog_free(osf_catalog *catalog)
{
    if (!catalog)
        return;
    catalog->closing = true;
    for (size_t i = 0; i < catalog->factories.count; i++) {
        osf_factory *factory = catalog->factories.items[i];
        if (factory->type->interrupt)
            factory->type->interrupt(factory);
    }
    pthread_mutex_lock(&catalog->lock);
    while (catalog->thread_count > 0)
        pthread_cond_wait(&catalog->thread_ended, &catalog->lock);
    pthread_mutex_unlock(&catalog->lock);

    for (size_t i = 0; i < catalog->factories.count; i++) {
        osf_factory *factory = catalog->factories.items[i];
        factory->type->close(factory);
    }
    osf_shelf_release(&catalog->shelf);
    osf_arena_release(&catalog->arena);
    pthread_cond_destroy(&catalog->thread_ended);
    pthread_mutex_destroy(&catalog->lock);
    osf_heap_free(catalog);
}

osf_status osf_catalog_parse(osf_catalog *catalog, const osf_source *source, osf_definition **definition,
                             osf_error **err)
{
    return catalog->shelf.parse(catalog->shelf.registry, source, definition, err);
}

osf_status osf_catalog_add_factory(osf_catalog *catalog, osf_factory *factory)
{
    osf_status status = osf_array_add(&catalog->factories, &catalog->arena, factory);

    if (status != OSF_OK)
        factory->type->close(factory);
    return status;
}

void osf_catalog_forget_versions(osf_catalog *catalog)
{
    osf_shelf_unsettle(&catalog->shelf);
}

/* The names that are defined in code, or that the first `count` factories have. */
static osf_status gather_names(osf_catalog *catalog, size_t count, osf_store *store, osf_arena *arena, osf_array *names,
                               osf_error **err)
{
    OSF_TRY(osf_shelf_names(&catalog->shelf, true, arena, names));
    for (size_t i = 0; i < count; i++) {
        osf_factory *factory = catalog->factories.items[i];
        OSF_TRY(factory->type->names(factory, store, arena, names, err));
    }
    return OSF_OK;
}

static osf_status list_names(osf_catalog *catalog, osf_store *store, osf_arena *arena, osf_array *names,
                             osf_error **err)
{
    osf_array all = {0};

    OSF_TRY(gather_names(catalog, catalog->factories.count, store, arena, &all, err));
    osf_array_sort_text(&all);
    for (size_t i = 0; i < all.count; i++)
        if (i == 0 || !osf_text_equal(all.items[i - 1], all.items[i]))
            OSF_TRY(osf_array_add(names, arena, all.items[i]));
    return OSF_OK;
}

osf_status osf_catalog_names(osf_catalog *catalog, osf_arena *arena, osf_array *names, osf_error **err)
{
    return list_names(catalog, *catalog->store, arena, names, err);
}

osf_status osf_catalog_check_supplier(osf_catalog *catalog, const osf_factory_class *type, const char *class_name,
                                      const char *name, osf_error **err)
{
    osf_arena scratch = {0};
    osf_array names = {0};
    size_t earlier = 0;

    while (earlier < catalog->factories.count && ((osf_factory *)catalog->factories.items[earlier])->type != type)
        earlier++;
    if (earlier == catalog->factories.count)
        return osf_fail(err, OSF_ECONFIG, "the configuration needs <factory class=\"%s\"/> for this", class_name);

    osf_status status = gather_names(catalog, earlier, *catalog->store, &scratch, &names, err);
    OSF_EACH (const char, taken, names)
        if (status == OSF_OK && osf_text_equal(taken, name))
            status = osf_fail(err, OSF_ECONFIG,
                              "the workflow \"%s\" is defined in code or by a factory before the %s factory", name,
                              class_name);
    osf_arena_release(&scratch);
    return status;
}

static osf_status no_such_workflow(osf_catalog *catalog, const osf_fetch *fetch, osf_error **err)
{
    osf_array names = {0};

    OSF_TRY(list_names(catalog, fetch->store, fetch->arena, &names, err));
    OSF_TRY(osf_array_add(&names, fetch->arena, NULL));

    const char *advice = osf_text_advice(fetch->arena, fetch->source.name, (const char *const *)names.items);
    if (!advice)
        return OSF_ENOMEM;
    return osf_fail(err, OSF_ENOTFOUND, "there is no workflow \"%s\"%s", fetch->source.name,
                    names.count > 1 ? advice : "; the configuration has none");
}

static unsigned trust_in(const osf_catalog *catalog, const osf_store *store)
{
    return store == *catalog->store ? OSF_PLACE_SETTLED : 0;
}

static osf_status make_latest(osf_slot *slot, osf_store *store, osf_source source, osf_error **err)
{
    const osf_definition *definition;

    if (source.bytes.size > OSF_SOURCE_MAX)
        return osf_fail_at(err, OSF_ELIMIT, source.file, 0, "the definition is larger than the limit of %ld MiB",
                           OSF_SOURCE_MAX >> 20);
    source.file = source.file ? source.file : slot->name;
    OSF_TRY(osf_shelf_place(&slot->catalog->shelf, slot, &source, OSF_PLACE_LATEST | trust_in(slot->catalog, store),
                            &definition, err));
    osf_definition_release(definition);
    return OSF_OK;
}

static bool has_latest(osf_slot *slot)
{
    osf_edition latest;

    if (osf_shelf_latest(&slot->catalog->shelf, slot, &latest, NULL) != OSF_OK)
        return false;
    osf_definition_release(latest.definition);
    return true;
}

static osf_status ask_factories(osf_slot *slot, osf_fetch *fetch, osf_error **err)
{
    const osf_array *factories = &slot->catalog->factories;

    for (size_t i = 0; i < factories->count; i++) {
        osf_factory *factory = factories->items[i];
        fetch->known_stamp = factory == slot->factory ? slot->stamp : NULL;
        osf_status status = factory->type->fetch(factory, fetch, err);
        if (status == OSF_OK && !fetch->source.bytes.data && !fetch->known_stamp)
            return osf_fail(err, OSF_ECONFIG, "the factory of the workflow \"%s\" supplied no source", slot->name);
        if (status != OSF_ENOTFOUND) {
            slot->factory = factory;
            return status;
        }
        osf_error_free(*err);
        *err = NULL;
    }
    return no_such_workflow(slot->catalog, fetch, err);
}

/* A stamp only saves work, so there need be no memory for it. */
static void keep_stamp(osf_slot *slot, const char *stamp)
{
    char *copy = stamp ? osf_heap_new(strlen(stamp) + 1) : NULL;

    if (copy)
        memcpy(copy, stamp, strlen(stamp) + 1);
    osf_heap_free(slot->stamp);
    slot->stamp = copy;
}

/* After a restart, the last good version is the store's newest. Returns whether there is nothing left to try. */
static bool fall_back(osf_slot *slot, const osf_fetch *fetch)
{
    osf_source stored = {.name = slot->name};
    osf_status status = fetch->store->type->load_source(fetch->store, fetch->arena, &stored, NULL);

    if (status == OSF_OK)
        status = make_latest(slot, fetch->store, stored, NULL);
    return status == OSF_OK || status == OSF_ENOTFOUND || status == OSF_EDEFINITION;
}

static void take_in(osf_slot *slot, osf_fetch *fetch)
{
    osf_error *error = NULL;
    osf_status status = ask_factories(slot, fetch, &error);
    bool fetched = status == OSF_OK;

    if (fetched && !fetch->source.bytes.data)
        return;
    if (fetched)
        status = make_latest(slot, fetch->store, fetch->source, &error);
    status = osf_error_end(&error, status);

    bool decided = status != OSF_ENOMEM;
    if (decided && status != OSF_OK && status != OSF_ENOTFOUND && !has_latest(slot))
        decided = fall_back(slot, fetch);
    keep_stamp(slot, fetched && decided ? fetch->stamp : NULL);
    /* The error stays ours to read: only the holder of `looking` replaces it. */
    if (osf_shelf_set_error(&slot->catalog->shelf, slot, error) && error && status != OSF_ENOTFOUND &&
        !slot->catalog->closing)
        osf_log(category, OSF_LOG_ERROR, "cannot load the workflow \"%s\"%s: %s", slot->name,
                has_latest(slot) ? ", so its last good version keeps serving" : "", osf_error_message(error));
}

/*
 * Bring the slot up to date, if that is due or `now`. Nothing here writes to a store, which could wait for the
 * transaction of an application's thread that is itself waiting for `looking`.
 */
static void look(osf_slot *slot, osf_store *store, bool now)
{
    pthread_mutex_lock(&slot->looking);
    int64_t started = osf_ticks();
    if (!slot->defined && (now || started >= slot->next_look)) {
        osf_arena scratch = {0};
        osf_fetch fetch = {.arena = &scratch, .store = store, .source.name = slot->name};
        take_in(slot, &fetch);
        osf_arena_release(&scratch);

        bool serving = has_latest(slot);
        int interval = fetch.interval > 0 || serving ? fetch.interval : RETRY_MS;
        slot->slow = fetch.slow && (serving || osf_shelf_error(&slot->catalog->shelf, slot, NULL) == OSF_ENOTFOUND);
        slot->next_look = interval > 0 ? (fetch.slow ? osf_ticks() : started) + interval : OSF_NEVER;
    }
    pthread_mutex_unlock(&slot->looking);
}

static void count_threads(osf_catalog *catalog, bool one_more)
{
    pthread_mutex_lock(&catalog->lock);
    catalog->thread_count = one_more ? catalog->thread_count + 1 : catalog->thread_count - 1;
    pthread_cond_signal(&catalog->thread_ended);
    pthread_mutex_unlock(&catalog->lock);
}

static void end_errand(osf_slot *slot)
{
    osf_catalog *catalog = slot->catalog;

    osf_shelf_leave(&catalog->shelf, slot);
    count_threads(catalog, false);
}

static void *run_errand(void *data)
{
    osf_slot *slot = data;

    look(slot, *slot->catalog->store, true);
    end_errand(slot);
    return NULL;
}

/* Look on a short-lived thread, which takes none of the host's signals. */
static void start_errand(osf_slot *slot)
{
    sigset_t all;
    sigset_t hosts;
    pthread_t thread;

    slot->visitors++;
    count_threads(slot->catalog, true);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &hosts);
    if (pthread_create(&thread, NULL, run_errand, slot) == 0) {
        pthread_detach(thread);
    } else {
        slot->next_look = osf_ticks() + RETRY_MS;
        end_errand(slot);
    }
    pthread_sigmask(SIG_SETMASK, &hosts, NULL);
}

static void look_if_due(osf_slot *slot, osf_store *store)
{
    int64_t due = slot->next_look;

    if (osf_ticks() < due)
        return;
    if (!slot->slow)
        look(slot, store, false);
    else if (atomic_compare_exchange_strong(&slot->next_look, &due, OSF_NEVER))
        start_errand(slot);
}

/*
 * A number from the application's transaction stands unless it was rolled back. Saving the bytes again would put them
 * above a version that another process has saved since.
 */
static osf_status confirm_or_save(osf_store *store, osf_source *source, osf_error **err)
{
    osf_arena scratch = {0};
    osf_source stored = *source;
    osf_status status = source->version ? store->type->load_source(store, &scratch, &stored, err) : OSF_ENOTFOUND;
    bool is_stale = status == OSF_ENOTFOUND || (status == OSF_OK && !osf_span_equal(stored.bytes, source->bytes));

    osf_arena_release(&scratch);
    return is_stale ? store->type->save_source(store, source, err) : status;
}

/* The latest edition, under the version that `store` has for it. */
static osf_status number_latest(osf_slot *slot, osf_store *store, const osf_definition **definition, osf_error **err)
{
    osf_catalog *catalog = slot->catalog;
    osf_edition latest;

    OSF_TRY(osf_shelf_latest(&catalog->shelf, slot, &latest, err));
    if (latest.settled) {
        *definition = latest.definition;
        return OSF_OK;
    }

    osf_source source = {slot->name, latest.version, latest.definition->descriptor.file, latest.bytes};
    osf_status status = confirm_or_save(store, &source, err);
    if (status == OSF_OK)
        status = osf_shelf_place(&catalog->shelf, slot, &source, trust_in(catalog, store), definition, err);
    if (status == OSF_OK && trust_in(catalog, store))
        osf_log(category, OSF_LOG_INFO, "the workflow \"%s\" is at version %" PRId64 ", from %s", slot->name,
                source.version, source.file);
    osf_definition_release(latest.definition);
    return status;
}

static OSF_COLD osf_status look_for_newest(osf_catalog *catalog, osf_store *store, const char *name,
                                           const osf_definition **definition, osf_error **err)
{
    osf_slot *slot = osf_shelf_visit(&catalog->shelf, name);

    if (!slot)
        return OSF_ENOMEM;
    look_if_due(slot, store);
    osf_status status = number_latest(slot, store, definition, err);
    osf_shelf_leave(&catalog->shelf, slot);
    return status;
}

osf_status osf_catalog_newest(osf_catalog *catalog, osf_store *store, const char *name,
                              const osf_definition **definition, osf_error **err)
{
    *definition = osf_shelf_find(&catalog->shelf, name, 0);
    return *definition ? OSF_OK : look_for_newest(catalog, store, name, definition, err);
}

static osf_status load_version(osf_slot *slot, osf_store *store, osf_arena *arena, int64_t version,
                               const osf_definition **definition, osf_error **err)
{
    osf_source source = {.name = slot->name, .version = version};
    osf_status status = version > 0 ? store->type->load_source(store, arena, &source, err) : OSF_ENOTFOUND;

    if (status == OSF_ENOTFOUND)
        return osf_fail(err, status, "the store has no version %" PRId64 " of the workflow \"%s\"", version,
                        slot->name);
    OSF_TRY(status);
    return osf_shelf_place(&slot->catalog->shelf, slot, &source, trust_in(slot->catalog, store), definition, err);
}

osf_status osf_catalog_version(osf_catalog *catalog, osf_store *store, const char *name, int64_t version,
                               const osf_definition **definition, osf_error **err)
{
    *definition = version > 0 ? osf_shelf_find(&catalog->shelf, name, version) : NULL;
    if (*definition)
        return OSF_OK;

    osf_arena scratch = {0};
    osf_slot *slot = osf_shelf_visit(&catalog->shelf, name);
    if (!slot)
        return OSF_ENOMEM;
    osf_status status = load_version(slot, store, &scratch, version, definition, err);
    osf_arena_release(&scratch);
    osf_shelf_leave(&catalog->shelf, slot);
    return status;
}

/* Unless `status` is a failure, have the store keep the slot's latest. Then leave the slot. */
static osf_status settle_and_leave(osf_slot *slot, osf_status status, osf_error **err)
{
    const osf_definition *definition = NULL;

    if (status == OSF_OK)
        status = number_latest(slot, *slot->catalog->store, &definition, err);
    osf_definition_release(definition);
    osf_shelf_leave(&slot->catalog->shelf, slot);
    return status;
}

osf_status osf_catalog_define(osf_catalog *catalog, const char *name, osf_span bytes, osf_error **err)
{
    osf_slot *slot = osf_shelf_visit(&catalog->shelf, name);

    if (!slot)
        return OSF_ENOMEM;
    pthread_mutex_lock(&slot->looking);
    osf_status status = make_latest(slot, *catalog->store, (osf_source){name, 0, name, bytes}, err);
    if (status == OSF_OK) {
        slot->defined = true;
        slot->next_look = OSF_NEVER;
        osf_shelf_set_error(&catalog->shelf, slot, NULL);
    }
    pthread_mutex_unlock(&slot->looking);
    return settle_and_leave(slot, status, err);
}

osf_status osf_catalog_verify(osf_catalog *catalog, const char *name, osf_error **err)
{
    osf_slot *slot = osf_shelf_visit(&catalog->shelf, name);

    if (!slot)
        return OSF_ENOMEM;
    look(slot, *catalog->store, true);
    return settle_and_leave(slot, osf_shelf_error(&catalog->shelf, slot, err), err);
}

/* Keep the first failure. A workflow that is no longer listed is none. */
static void note_outcome(osf_status status, osf_error *error, osf_status *first, osf_error **err)
{
    if (status != OSF_OK && status != OSF_ENOTFOUND && *first == OSF_OK)
        *first = error ? osf_error_repeat(err, error) : status;
    osf_error_free(error);
}

osf_status osf_catalog_reload(osf_catalog *catalog, osf_error **err)
{
    osf_arena scratch = {0};
    osf_array names = {0};
    osf_status first = osf_shelf_names(&catalog->shelf, false, &scratch, &names);

    for (size_t i = 0; i < catalog->factories.count; i++) {
        osf_factory *factory = catalog->factories.items[i];
        osf_error *error = NULL;
        osf_status status = factory->type->reload ? factory->type->reload(factory, &error) : OSF_OK;
        note_outcome(status, error, &first, err);
    }
    for (size_t i = 0; i < names.count; i++) {
        osf_error *error = NULL;
        osf_status status = osf_catalog_verify(catalog, names.items[i], &error);
        note_outcome(status, error, &first, err);
    }
    osf_arena_release(&scratch);
    return first;
}
