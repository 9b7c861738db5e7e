/* What all work on whole stores shares. */
#ifndef OSF_TRANSFER_TRANSFER_H
#define OSF_TRANSFER_TRANSFER_H

#include "lib/basics/arena.h"
#include "lib/kernel/process.h"

#include <osflow/sys/store.h>
#include <osflow/transfer.h>

/* How many instances, and how many smaller things, are read or written at a time. */
enum { OSF_TRANSFER_INSTANCES = 200, OSF_TRANSFER_ROWS = 2000 };

typedef struct osf_transfer {
    osf_transfer_options options;
    osf_transfer_counts counts;
    unsigned ticks;
} osf_transfer;

/* The ways into and out of a public function. */
osf_transfer osf_transfer_begin(const osf_transfer_options *options, osf_error **err);
osf_status osf_transfer_end(const osf_transfer *transfer, osf_status status, osf_transfer_counts *counts,
                            osf_error **err);

/* The configuration's store, if it can be scanned. */
osf_status osf_transfer_store(osf_configuration *configuration, osf_store **store, osf_error **err);

/* One more thing has been gone through. */
osf_status osf_transfer_tick(osf_transfer *transfer, osf_error **err);

void osf_transfer_note(const osf_transfer *transfer, osf_id instance, const char *format, ...) OSF_PRINTF(3, 4);

/* Drop an error that has been dealt with. */
void osf_transfer_forget(osf_error **err);

/* Reads one part of a store in order. Start with {.store, .part, .page_size}. */
typedef struct osf_cursor {
    osf_store *store;
    osf_part part;
    size_t page_size;
    osf_arena arena;
    osf_array items;
    uint32_t next;
    bool is_last; /* the page in hand is */
} osf_cursor;

/*
 * The next item, without passing it; NULL after the last. Items of instances below `first` are skipped. It lasts until
 * the cursor turns its page.
 */
osf_status osf_cursor_peek(osf_cursor *cursor, osf_id first, const osf_item **item, osf_error **err);

/* Read the page after the one in hand, or the first. It is empty after the last. */
osf_status osf_cursor_turn(osf_cursor *cursor, osf_error **err);

/* Release the page. The next peek reads afresh. */
void osf_cursor_reset(osf_cursor *cursor);

/* The instance that a scanned item stands for; a bare OSF_ENOTFOUND if it has been purged since. */
osf_status osf_item_instance(osf_store *store, const osf_item *item, osf_arena *arena, const osf_instance **instance,
                             osf_error **err);

/* The keys of the values that `instance` keeps apart, rising. */
osf_status osf_instance_apart_keys(osf_arena *arena, const osf_instance *instance, osf_ids *keys);

/* Why the engine could not work on `instance`, to follow "it" in a sentence; NULL if it could. */
const char *osf_instance_flaw(const osf_instance *instance);

#endif
