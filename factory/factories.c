#include "factory/factories.h"

#include "factory/workflow_list.h"
#include "lib/basics/error.h"
#include "lib/basics/text.h"
#include "lib/basics/thread.h"

#include <pthread.h>

/* Half of the 200 ms within which a change takes effect. */
enum { FILE_INTERVAL_MS = 100, USUAL_INTERVAL_SECONDS = 10, USUAL_TIMEOUT_SECONDS = 10, MOST_SECONDS = 86400 };

typedef struct list_factory {
    osf_factory base;
    osf_arena arena;
    const char *location; /* of the list */
    bool reload;
    int interval_seconds; /* for what is remote */
    int timeout_seconds;
    atomic_bool interrupted;

    pthread_mutex_t lock;    /* guards the rest */
    osf_workflow_list *list; /* the last good one, or NULL */
    osf_error *error;        /* what is wrong with the present one, or NULL */
    osf_arena stamp_arena;
    const char *stamp;
    int64_t next_look;
} list_factory;

static osf_download download_of(const list_factory *self, osf_arena *arena, const char *location,
                                const char *known_stamp, osf_status failure)
{
    return (osf_download){.arena = arena,
                          .location = location,
                          .known_stamp = known_stamp,
                          .failure = failure,
                          .timeout_seconds = self->timeout_seconds,
                          .interrupted = &self->interrupted};
}

static osf_status take_list(list_factory *self, const osf_download *download, osf_error **err)
{
    osf_workflow_list *list = self->list;

    if (list && list->bytes.size == download->bytes.size &&
        memcmp(list->bytes.data, download->bytes.data, list->bytes.size) == 0)
        return OSF_OK;
    OSF_TRY(osf_workflow_list_parse(download, &self->list, err));
    osf_workflow_list_free(list);
    return OSF_OK;
}

static void read_list(list_factory *self, osf_arena *scratch)
{
    osf_download download = download_of(self, scratch, self->location, self->stamp, OSF_ECONFIG);
    osf_error *error = NULL;
    osf_status status = osf_location_read(&download, &error);

    if (status == OSF_OK && !download.bytes.data)
        return;
    if (status == OSF_OK)
        status = take_list(self, &download, &error);
    status = osf_error_end(&error, status);
    osf_arena_release(&self->stamp_arena);
    osf_arena_keep(&self->stamp_arena, download.bytes.data && status != OSF_ENOMEM ? download.stamp : NULL,
                   &self->stamp);
    if (error && !self->interrupted && !osf_text_equal(osf_error_message(error), osf_error_message(self->error)))
        osf_log("osflow.factory", OSF_LOG_ERROR, "cannot load the list of workflows%s: %s",
                self->list ? ", so the last good one stays" : "", osf_error_message(error));
    osf_error_free(self->error);
    self->error = error;
}

/* Bring the list up to date if that is due. Fails only if there never was a good one. */
static osf_status have_list(list_factory *self, bool now, osf_error **err)
{
    if (now || ((self->reload || !self->list) && osf_ticks() >= self->next_look)) {
        osf_arena scratch = {0};
        read_list(self, &scratch);
        osf_arena_release(&scratch);
        /* Checking a file is cheap, and the library already spaces its requests. */
        if (osf_location_is_remote(self->location))
            self->next_look = osf_ticks() + self->interval_seconds * INT64_C(1000);
    }
    return self->list ? OSF_OK : osf_error_repeat(err, self->error);
}

static osf_status reload_list(osf_factory *factory, osf_error **err)
{
    list_factory *self = (list_factory *)factory;

    pthread_mutex_lock(&self->lock);
    have_list(self, true, NULL);
    osf_status status = self->error ? osf_error_repeat(err, self->error) : OSF_OK;
    pthread_mutex_unlock(&self->lock);
    return status;
}

static osf_status copy_names(list_factory *self, osf_arena *arena, osf_array *names, osf_error **err)
{
    OSF_TRY(have_list(self, false, err));
    for (size_t i = 0; i < osf_map_count(&self->list->listings); i++) {
        const char *name;
        OSF_TRY(osf_arena_keep(arena, osf_map_key_at(&self->list->listings, i), &name));
        OSF_TRY(osf_array_add(names, arena, name));
    }
    return OSF_OK;
}

static osf_status list_names(osf_factory *factory, osf_store *store, osf_arena *arena, osf_array *names,
                             osf_error **err)
{
    list_factory *self = (list_factory *)factory;

    pthread_mutex_lock(&self->lock);
    osf_status status = copy_names(self, arena, names, err);
    pthread_mutex_unlock(&self->lock);
    return status;
}

static osf_status copy_location(list_factory *self, const osf_fetch *fetch, const char **location, osf_error **err)
{
    OSF_TRY(have_list(self, false, err));

    const osf_listing *listing = osf_map_pointer(&self->list->listings, fetch->source.name);
    if (listing)
        return osf_arena_keep(fetch->arena, listing->location, location);
    return OSF_ENOTFOUND;
}

static osf_status fetch_source(osf_factory *factory, osf_fetch *fetch, osf_error **err)
{
    list_factory *self = (list_factory *)factory;
    const char *location = NULL;

    pthread_mutex_lock(&self->lock);
    osf_status status = copy_location(self, fetch, &location, err);
    pthread_mutex_unlock(&self->lock);

    bool remote = osf_location_is_remote(location ? location : self->location);
    fetch->slow = fetch->slow || remote;
    if (self->reload)
        fetch->interval = remote ? self->interval_seconds * 1000 : FILE_INTERVAL_MS;
    OSF_TRY(status);

    osf_download download = download_of(self, fetch->arena, location, fetch->known_stamp, OSF_EDEFINITION);
    OSF_TRY(osf_location_read(&download, err));
    fetch->source.file = download.shown;
    fetch->source.bytes = download.bytes;
    fetch->stamp = download.stamp;
    return OSF_OK;
}

static void interrupt(osf_factory *factory)
{
    ((list_factory *)factory)->interrupted = true;
}

static void close_factory(osf_factory *factory)
{
    list_factory *self = (list_factory *)factory;

    osf_workflow_list_free(self->list);
    osf_error_free(self->error);
    osf_arena_release(&self->stamp_arena);
    osf_arena_release(&self->arena);
    pthread_mutex_destroy(&self->lock);
    osf_heap_free(self);
}

static osf_status configure(list_factory *self, const osf_properties *properties, const char *key, osf_error **err)
{
    const char *text = osf_properties_text(properties, key, "workflows.xml");
    const char *beside_configuration;
    const char *flaw;

    self->interval_seconds = USUAL_INTERVAL_SECONDS;
    self->timeout_seconds = USUAL_TIMEOUT_SECONDS;
    OSF_TRY(osf_properties_bool(properties, "reload", &self->reload, err));
    OSF_TRY(osf_properties_int(properties, "interval", 1, MOST_SECONDS, &self->interval_seconds, err));
    OSF_TRY(osf_properties_int(properties, "timeout", 1, MOST_SECONDS, &self->timeout_seconds, err));
    OSF_TRY(osf_properties_path(properties, "", "workflows.xml", &beside_configuration, err));
    OSF_TRY(osf_location_resolve(&self->arena, beside_configuration, text, &self->location, &flaw));
    return flaw ? osf_properties_fail(properties, key, err, "the property \"%s\" %s", key, flaw) : OSF_OK;
}

static osf_status open_factory(const osf_factory_class *type, bool reload, const osf_properties *properties,
                               const char *key, osf_factory **factory, osf_error **err)
{
    list_factory *self = osf_heap_new(sizeof *self);

    if (!self)
        return OSF_ENOMEM;
    self->base.type = type;
    self->reload = reload;
    pthread_mutex_init(&self->lock, NULL);

    osf_status status = configure(self, properties, key, err);
    if (status == OSF_OK)
        *factory = &self->base;
    else
        close_factory(&self->base);
    return status;
}

static osf_status open_xml(const osf_properties *properties, osf_factory **factory, osf_error **err)
{
    return open_factory(&osf_xml_factory, false, properties, "resource", factory, err);
}

static osf_status open_url(const osf_properties *properties, osf_factory **factory, osf_error **err)
{
    bool cache = false; /* OSWorkflow's name for not reloading */

    if (!osf_location_is_url(osf_properties_text(properties, "url", "")))
        return osf_properties_fail(
            properties, "url", err,
            "the url factory needs <property key=\"url\" value=\"https://HOST/workflows.xml\"/>, "
            "a list that gives each workflow a name and a location; a name is never a URL");
    OSF_TRY(osf_properties_bool(properties, "cache", &cache, err));
    return open_factory(&osf_url_factory, !cache, properties, "url", factory, err);
}

const osf_factory_class osf_xml_factory = {
    .version = OSF_FACTORY_VERSION,
    .keys = (const char *const[]){"resource", "reload", "interval", "timeout", NULL},
    .open = open_xml,
    .close = close_factory,
    .names = list_names,
    .fetch = fetch_source,
    .reload = reload_list,
    .interrupt = interrupt,
};

const osf_factory_class osf_url_factory = {
    .version = OSF_FACTORY_VERSION,
    .keys = (const char *const[]){"url", "reload", "cache", "interval", "timeout", NULL},
    .open = open_url,
    .close = close_factory,
    .names = list_names,
    .fetch = fetch_source,
    .reload = reload_list,
    .interrupt = interrupt,
};
