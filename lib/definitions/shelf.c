#include "lib/definitions/shelf.h"

#include "lib/basics/error.h"
#include "lib/basics/text.h"

/* Outdated editions kept although nothing refers to them, for the instances that still run on them. */
enum { SPARE_EDITIONS = 8 };

static unsigned begin_reading(osf_shelf *shelf)
{
    unsigned lane = osf_thread_lane();

    osf_latch_close(&shelf->lanes[lane].latch);
    return lane;
}

static void begin_writing(osf_shelf *shelf)
{
    for (unsigned lane = 0; lane < OSF_LANE_COUNT; lane++)
        osf_latch_close(&shelf->lanes[lane].latch);
}

static void end_writing(osf_shelf *shelf)
{
    for (unsigned lane = 0; lane < OSF_LANE_COUNT; lane++) {
        shelf->lanes[lane].recent = NULL;
        osf_latch_open(&shelf->lanes[lane].latch);
    }
}

/* An edition lives in the arena of its definition. */
static void free_editions(osf_edition *edition)
{
    while (edition) {
        osf_definition *definition = edition->definition;
        edition = edition->older;
        osf_definition_free(definition);
    }
}

static void free_slot(osf_slot *slot)
{
    free_editions(slot->editions);
    osf_error_free(slot->error);
    osf_heap_free(slot->stamp);
    pthread_mutex_destroy(&slot->looking);
    osf_heap_free(slot);
}

void osf_shelf_release(osf_shelf *shelf)
{
    osf_slot *slot = shelf->slots;

    HASH_CLEAR(hh, shelf->slots);
    while (slot) {
        osf_slot *next = slot->hh.next;
        free_slot(slot);
        slot = next;
    }
}

static OSF_OUT_OF_LINE osf_slot *find_slot(const osf_shelf *shelf, const char *name)
{
    osf_slot *slot;

    HASH_FIND_STR(shelf->slots, name, slot);
    return slot;
}

static const osf_edition *find_settled(const osf_slot *slot, int64_t version)
{
    const osf_edition *edition = slot->editions;

    if (version == 0) {
        int64_t next_look = atomic_load_explicit(&slot->next_look, memory_order_relaxed);
        bool fresh = next_look == OSF_NEVER || osf_ticks() < next_look;
        return fresh && slot->latest && slot->latest->settled ? slot->latest : NULL;
    }
    while (edition && !(edition->settled && edition->definition->descriptor.version == version))
        edition = edition->older;
    return edition;
}

const osf_definition *osf_shelf_find(osf_shelf *shelf, const char *name, int64_t version)
{
    unsigned lane = begin_reading(shelf);
    const osf_slot *slot = shelf->lanes[lane].recent;

    if (OSF_RARELY(!slot || strcmp(slot->name, name) != 0))
        slot = shelf->lanes[lane].recent = find_slot(shelf, name);

    const osf_edition *edition = slot ? find_settled(slot, version) : NULL;
    const osf_definition *definition = edition ? edition->definition : NULL;

    if (definition)
        osf_definition_retain(definition);
    osf_latch_open(&shelf->lanes[lane].latch);
    return definition;
}

static osf_slot *add_slot(osf_shelf *shelf, const char *name)
{
    size_t size = strlen(name);
    osf_slot *slot = osf_heap_new(sizeof *slot + size + 1);

    if (!slot)
        return NULL;
    memcpy(slot->name, name, size + 1);
    slot->catalog = shelf->catalog;
    pthread_mutex_init(&slot->looking, NULL);
    HASH_ADD_KEYPTR(hh, shelf->slots, slot->name, size, slot);
    if (slot->hh.tbl)
        return slot;
    free_slot(slot);
    return NULL;
}

osf_slot *osf_shelf_visit(osf_shelf *shelf, const char *name)
{
    unsigned lane = begin_reading(shelf);
    osf_slot *slot = find_slot(shelf, name);

    if (slot)
        slot->visitors++;
    osf_latch_open(&shelf->lanes[lane].latch);
    if (slot)
        return slot;

    begin_writing(shelf);
    slot = find_slot(shelf, name);
    if (!slot)
        slot = add_slot(shelf, name);
    if (slot)
        slot->visitors++;
    end_writing(shelf);
    return slot;
}

/* Callers may ask for any name, so only those that proved to exist are kept. */
static bool is_worth_keeping(const osf_slot *slot)
{
    return slot->editions || osf_error_status(slot->error) == OSF_EDEFINITION;
}

void osf_shelf_leave(osf_shelf *shelf, osf_slot *slot)
{
    unsigned lane = begin_reading(shelf);
    bool kept = is_worth_keeping(slot);

    if (kept)
        slot->visitors--;
    osf_latch_open(&shelf->lanes[lane].latch);
    if (kept)
        return;

    begin_writing(shelf);
    kept = --slot->visitors > 0 || is_worth_keeping(slot);
    if (!kept)
        HASH_DEL(shelf->slots, slot);
    end_writing(shelf);
    if (!kept)
        free_slot(slot);
}

osf_status osf_shelf_names(osf_shelf *shelf, bool only_defined, osf_arena *arena, osf_array *names)
{
    osf_status status = OSF_OK;
    unsigned lane = begin_reading(shelf);

    for (const osf_slot *slot = shelf->slots; slot && status == OSF_OK; slot = slot->hh.next) {
        if (only_defined && !slot->defined)
            continue;
        const char *name = osf_arena_copy(arena, slot->name, strlen(slot->name));
        status = name ? osf_array_add(names, arena, name) : OSF_ENOMEM;
    }
    osf_latch_open(&shelf->lanes[lane].latch);
    return status;
}

osf_status osf_shelf_latest(osf_shelf *shelf, osf_slot *slot, osf_edition *latest, osf_error **err)
{
    osf_status status = OSF_OK;
    unsigned lane = begin_reading(shelf);

    if (slot->latest) {
        *latest = *slot->latest;
        latest->version = latest->definition->descriptor.version;
        osf_definition_retain(latest->definition);
    } else {
        status = slot->error ? osf_error_repeat(err, slot->error) : OSF_ENOMEM;
    }
    osf_latch_open(&shelf->lanes[lane].latch);
    return status;
}

/* A source with no version is the latest again, or else new: the store decides whether its bytes were seen before. */
static osf_edition *find_edition(const osf_slot *slot, const osf_source *source)
{
    if (source->version == 0)
        return slot->latest && osf_span_equal(slot->latest->bytes, source->bytes) ? slot->latest : NULL;
    for (osf_edition *edition = slot->editions; edition; edition = edition->older) {
        int64_t version = edition->definition->descriptor.version;
        bool being_numbered = version == 0 && edition->bytes.data == source->bytes.data;
        if (being_numbered || (version == source->version && osf_span_equal(edition->bytes, source->bytes)))
            return edition;
    }
    return NULL;
}

/* Unlink the editions that are not worth their memory, and return them. */
static osf_edition *weed(osf_slot *slot)
{
    osf_edition *weeds = NULL;
    size_t spare = 0;

    for (osf_edition **link = &slot->editions; *link;) {
        osf_edition *edition = *link;
        if (edition == slot->latest || osf_definition_in_use(edition->definition) || spare++ < SPARE_EDITIONS) {
            link = &edition->older;
            continue;
        }
        *link = edition->older;
        edition->older = weeds;
        weeds = edition;
    }
    return weeds;
}

static void mark(osf_slot *slot, osf_edition *edition, const osf_source *source, unsigned how)
{
    if (edition->definition->descriptor.version == 0 && source->version != 0)
        edition->definition->descriptor.version = source->version;
    if ((how & OSF_PLACE_SETTLED) && source->version != 0)
        edition->settled = true;
    /* Passing the latest's very bytes means that the store has numbered them, perhaps anew. */
    if ((how & OSF_PLACE_LATEST) || (slot->latest && slot->latest->bytes.data == source->bytes.data))
        slot->latest = edition;
}

/* Use the edition that the slot has, or else `parsed`, which may be NULL. Takes `parsed` over. */
static const osf_definition *put(osf_shelf *shelf, osf_slot *slot, const osf_source *source, unsigned how,
                                 osf_edition *parsed)
{
    const osf_definition *definition = NULL;

    begin_writing(shelf);
    osf_edition *edition = find_edition(slot, source);
    bool is_new = !edition && parsed;
    if (is_new) {
        parsed->older = slot->editions;
        slot->editions = edition = parsed;
    }
    if (edition) {
        mark(slot, edition, source, how);
        definition = edition->definition;
        osf_definition_retain(definition);
    }
    osf_edition *unwanted = is_new ? weed(slot) : parsed;
    end_writing(shelf);
    free_editions(unwanted);
    return definition;
}

osf_status osf_shelf_place(osf_shelf *shelf, osf_slot *slot, const osf_source *source, unsigned how,
                           const osf_definition **definition, osf_error **err)
{
    osf_definition *parsed;

    *definition = put(shelf, slot, source, how, NULL);
    if (*definition)
        return OSF_OK;
    OSF_TRY(shelf->parse(shelf->registry, source, &parsed, err));

    osf_edition *edition = OSF_NEW(&parsed->arena, osf_edition);
    const char *bytes = osf_arena_copy(&parsed->arena, source->bytes.data, source->bytes.size);
    if (!edition || !bytes) {
        osf_definition_free(parsed);
        return OSF_ENOMEM;
    }
    *edition = (osf_edition){.definition = parsed, .bytes = {bytes, source->bytes.size}};
    *definition = put(shelf, slot, source, how, edition);
    return OSF_OK;
}

bool osf_shelf_set_error(osf_shelf *shelf, osf_slot *slot, osf_error *error)
{
    begin_writing(shelf);
    osf_error *earlier = slot->error;
    bool is_new = !osf_text_equal(osf_error_message(earlier), osf_error_message(error));
    slot->error = error;
    if (osf_error_status(error) == OSF_ENOTFOUND)
        slot->latest = NULL;
    is_new = is_new && is_worth_keeping(slot);
    end_writing(shelf);
    osf_error_free(earlier);
    return is_new;
}

osf_status osf_shelf_error(osf_shelf *shelf, const osf_slot *slot, osf_error **err)
{
    unsigned lane = begin_reading(shelf);
    osf_status status = slot->error ? osf_error_repeat(err, slot->error) : OSF_OK;

    osf_latch_open(&shelf->lanes[lane].latch);
    return status;
}

void osf_shelf_unsettle(osf_shelf *shelf)
{
    begin_writing(shelf);
    for (osf_slot *slot = shelf->slots; slot; slot = slot->hh.next)
        for (osf_edition *edition = slot->editions; edition; edition = edition->older)
            edition->settled = false;
    end_writing(shelf);
}
