/* The store's feed as happenings. A cursor is the feed's id and a position, so that another store refuses it. */
#include "lib/basics/error.h"
#include "lib/basics/text.h"
#include "lib/history/history.h"
#include "lib/kernel/configuration.h"

#include <inttypes.h>

typedef struct feed_cursor {
    int64_t feed; /* 0 at the beginning */
    int64_t position;
} feed_cursor;

typedef struct feed_page {
    osf_arena *arena;
    osf_array items; /* of osf_feed_item */
    uint32_t done;
    osf_array happenings;
} feed_page;

static osf_status read_cursor(osf_arena *arena, const char *text, feed_cursor *cursor, osf_error **err)
{
    char *feed = osf_text_trimmed(arena, text ? text : "");
    char *dash = feed ? strchr(feed, '-') : NULL;

    if (!feed || !*feed)
        return feed ? OSF_OK : OSF_ENOMEM;
    if (dash)
        *dash = '\0';
    if (dash && osf_text_to_int(feed, &cursor->feed) && osf_text_to_int(dash + 1, &cursor->position) &&
        cursor->feed > 0 && cursor->position >= 0)
        return OSF_OK;
    return osf_fail(err, OSF_EARGUMENT, "\"%.100s\" is not a cursor that the feed gave", text);
}

static const osf_feed_item *next_item(const feed_page *page)
{
    return page->done < page->items.count ? page->items.items[page->done] : NULL;
}

/* An instance's rows mostly lie together, and then it is loaded once for them all. */
static osf_status describe_rows(const osf_entry *entry, const osf_definition *definition, feed_page *page)
{
    for (const osf_feed_item *item; (item = next_item(page)) && item->instance == entry->id; page->done++)
        OSF_TRY(osf_happenings_add(entry, definition, &item->row, page->arena, &page->happenings));
    return OSF_OK;
}

static osf_status describe_run(osf_context *context, const osf_command *command)
{
    return describe_rows(osf_context_entry(context), context->process->definition, command->data);
}

static osf_status describe(osf_workflow *workflow, feed_page *page, osf_error **err)
{
    for (const osf_feed_item *item; (item = next_item(page));) {
        osf_command command = {.run = describe_run, .id = item->instance, .data = page};
        osf_status status = osf_command_read(workflow, &command, NULL, err);
        if (status != OSF_ENOTFOUND && status != OSF_EDEFINITION) {
            OSF_TRY(status);
            continue;
        }
        /* It has just been purged, is still being copied in, or is in a language that this program lacks. */
        osf_error_free(err ? *err : NULL);
        osf_error_begin(err);
        OSF_TRY(describe_rows(&(osf_entry){.id = item->instance}, NULL, page));
    }
    return OSF_OK;
}

static osf_status read_feed(osf_workflow *workflow, const char *after, size_t limit, osf_feed *feed, osf_error **err)
{
    osf_arena *arena = osf_result_arena(feed);
    osf_configuration *configuration;
    osf_feed_stretch stretch = {0};
    feed_cursor cursor = {0};

    OSF_TRY(osf_request_check(workflow, NULL, &configuration, err));
    OSF_TRY(osf_settle_page_size(&limit, err));
    OSF_TRY(read_cursor(arena, after, &cursor, err));
    if (workflow->joined)
        return osf_fail(err, OSF_EARGUMENT, "the feed cannot be read within the application's transaction");

    osf_store *store = configuration->engine.store;
    if (!store->type->read_feed)
        return osf_fail(err, OSF_ECONFIG, "this store has no feed");
    OSF_TRY(store->type->read_feed(store, cursor.position, limit, arena, &stretch, err));
    if (cursor.feed && (cursor.feed != stretch.feed || cursor.position > stretch.last))
        return osf_fail(err, OSF_EARGUMENT, "the cursor is from another store, or from a later state of this one");

    feed_page page = {.arena = arena, .items = stretch.items};
    OSF_TRY(describe(workflow, &page, err));
    if (page.items.count > 0)
        cursor.position = ((const osf_feed_item *)page.items.items[page.items.count - 1])->position;
    feed->count = page.happenings.count;
    feed->items = (const osf_happening *const *)page.happenings.items;
    feed->cursor = osf_arena_format(arena, "%" PRId64 "-%" PRId64, stretch.feed, cursor.position);
    return feed->cursor ? OSF_OK : OSF_ENOMEM;
}

osf_status osf_workflow_feed(osf_workflow *workflow, const char *after, size_t limit, osf_feed **feed, osf_error **err)
{
    osf_error_begin(err);
    *feed = osf_result_new(sizeof **feed);

    osf_status status = *feed ? read_feed(workflow, after, limit, *feed, err) : OSF_ENOMEM;
    if (status != OSF_OK) {
        osf_free(*feed);
        *feed = NULL;
    }
    return osf_error_end(err, status);
}
