/*
 * The interface of a store. A store holds no workflow logic: it loads, commits change sets and keeps the versions of
 * definitions. Many threads call it at once. What it hands back goes into the caller's arena.
 */
#ifndef OSFLOW_SYS_STORE_H
#define OSFLOW_SYS_STORE_H

#include <osflow/sys/properties.h>
#include <osflow/sys/record.h>
#include <osflow/sys/search.h>
#include <osflow/sys/support.h>

/** The most bytes in the image of an instance. */
#define OSF_IMAGE_MAX (4L * 1024 * 1024)

/** The most bytes in the source of a definition. */
#define OSF_SOURCE_MAX (32L * 1024 * 1024)

/** A value kept apart from its instance. Its key is never used for another. */
typedef struct osf_apart_value {
    int64_t key;
    osf_value value;
} osf_apart_value;

/**
 * What a command did to one instance. With both revisions 0 and no image, it only adds history and values ahead of an
 * instance that is too large to be copied in one commit.
 */
typedef struct osf_change {
    const osf_instance *instance; /**< as it is now, with its new revision */
    osf_span image;               /**< the same, packed */
    int64_t old_revision;         /**< what the stored one must still be at; 0 if there must be none */
    osf_span old_image;           /**< the instance at old_revision, for a store that updates indexes */
    osf_array history;            /**< of osf_history_row: the new rows, oldest first */
    osf_array written;            /**< of osf_apart_value: to add */
    osf_array dropped;            /**< of osf_apart_value: to remove; only the keys are set */
} osf_change;

/** Proof that a command with an idempotency key succeeded. Caller and key identify it. */
typedef struct osf_receipt {
    const char *caller; /**< "" for the application itself */
    const char *key;
    const char *request; /**< what was asked, in short, to tell a repeat from a reused key */
    osf_id instance;
} osf_receipt;

typedef struct osf_change_set {
    size_t count;
    const osf_change *const *changes;
    const osf_receipt *receipt; /**< or NULL */
    osf_arena *scratch;         /**< the caller's, for the store to use until commit returns */
} osf_change_set;

/** Which history rows to read. They come newest first. */
typedef struct osf_history_range {
    osf_id instance;
    int64_t before;       /**< only rows with a smaller sequence */
    const char *activity; /**< only OSF_HISTORY_STEP rows of this activity; NULL for all rows */
    size_t limit;         /**< 0 for no limit */
    unsigned kinds;       /**< only rows whose OSF_KIND_BIT() is in this; 0 for all */
} osf_history_range;

#define OSF_KIND_BIT(kind) (1U << (kind))

/**
 * A stretch of the feed: the history rows of all instances, in an order that only grows at its end and keeps each
 * instance's rows in sequence. A row gets its position, from 1, once it is committed and somebody reads the feed.
 */
typedef struct osf_feed_stretch {
    int64_t feed;    /**< positive and random, so that positions in different stores are not confused */
    int64_t last;    /**< the greatest position given so far */
    osf_array items; /**< of osf_feed_item */
} osf_feed_stretch;

typedef struct osf_feed_item {
    int64_t position;
    osf_id instance;
    osf_history_row row;
} osf_feed_item;

/** One version of a definition, as its bytes. */
typedef struct osf_source {
    const char *name;
    int64_t version;
    const char *file; /**< where it came from, for messages */
    osf_span bytes;
} osf_source;

/**
 * What belongs to no instance: a user, a group, a membership or a deployment. Kind, name and item identify a row, and
 * have up to OSF_NAME_MAX bytes each. In a pattern, a NULL name or item fits any.
 */
typedef struct osf_directory_row {
    const char *kind; /**< one of OSF_DIRECTORY_KINDS */
    const char *name;
    const char *item; /**< "" where the name is enough */
    const char *data; /**< a JSON object, or NULL */
} osf_directory_row;

#define OSF_DIRECTORY_KINDS "credential", "deployment", "group", "member", "substitute", "user"

/** Which rows to read. They come by name, then item, in byte order. */
typedef struct osf_directory_range {
    osf_directory_row pattern;
    const char *after_name; /**< only the rows after this name and item; NULL for all */
    const char *after_item;
    size_t limit; /**< 0 for no limit */
} osf_directory_range;

typedef struct osf_directory_change {
    size_t dropped_count;
    const osf_directory_row *dropped; /**< patterns of the rows to remove first */
    size_t put_count;
    const osf_directory_row *put; /**< to add or replace */
} osf_directory_change;

/** The kinds of things in a store, for copying, purging and verifying. */
typedef enum osf_part {
    OSF_PART_INSTANCES, /**< by `instance`. The record is an osf_instance, or NULL for one that must be loaded alone */
    OSF_PART_HISTORY,   /**< by `instance` and `number`, the sequence. The record is an osf_history_row */
    OSF_PART_VALUES,    /**< by `instance` and `number`, the key. No record */
    OSF_PART_SOURCES,   /**< in any fixed order; `name`, and `number`, the version. No record */
    OSF_PART_RECEIPTS,  /**< in any fixed order; `name`, the caller, and `key`. The record is an osf_receipt */
    OSF_PART_IDS        /**< those reserved so far, which can only be counted */
} osf_part;

/** One thing of a part. All zeroes comes before the first. */
typedef struct osf_item {
    osf_id instance;
    int64_t number;
    const char *name;
    const char *key;
    const void *record; /**< NULL also if it is damaged */
} osf_item;

/* Others that start with * hold those who wait for a message or signal. Any other queue is the topic of some outside
 * workers. */
#define OSF_QUEUE_EXECUTOR "*executor"
#define OSF_QUEUE_PARKED "*parked"

/** An instance has jobs in a queue, of which the first can be taken at `due`. */
typedef struct osf_queue_entry {
    const char *queue;
    osf_time due;
    osf_id instance;
} osf_queue_entry;

/** Fill the empty `entries` with the instance's osf_queue_entry items, by queue. @return OSF_OK or OSF_ENOMEM */
OSF_API osf_status osf_instance_queues(osf_arena *arena, const osf_instance *instance, osf_array *entries);

typedef struct osf_store_class osf_store_class;

/** A store's own structure starts with this. */
typedef struct osf_store {
    const osf_store_class *type;
} osf_store;

#define OSF_STORE_VERSION 1
#define OSF_LOAD_MANY_MAX 64

/** Loading costs more than unpacking, so the engine should cache instances. Commits keep that cache honest. */
#define OSF_STORE_CACHED 1U
/** What it holds is gone when the process ends. */
#define OSF_STORE_VOLATILE 2U
/** It can go through the current steps, or the open tasks, without meeting the instances that have none. */
#define OSF_STORE_LISTS_WORK 4U

struct osf_store_class {
    int version; /**< OSF_STORE_VERSION */
    unsigned flags;
    const char *const *keys; /**< the property keys that it takes, then NULL */

    /** Check the properties. Connect later, on first use, so that a server that is down does not stop the start. */
    osf_status (*open)(const osf_properties *properties, osf_store **store, osf_error **err);
    void (*close)(osf_store *store);

    /** Reserve `count` consecutive instance ids, which no process gets again. The first ever is 1. */
    osf_status (*reserve_ids)(osf_store *store, int64_t count, osf_id *first, osf_error **err);

    /** Optional. Undo the reservation of `id`, which no instance got, if it is still the last. Try only once. */
    void (*return_id)(osf_store *store, osf_id id);

    /* These three return a bare OSF_ENOTFOUND, with no error, when there is no such thing. */
    osf_status (*load)(osf_store *store, osf_id id, osf_arena *arena, osf_span *image, osf_error **err);
    osf_status (*load_value)(osf_store *store, osf_id id, int64_t key, osf_arena *arena, osf_value *value,
                             osf_error **err);
    /** Fill in the rest of the receipt with this caller and key. */
    osf_status (*load_receipt)(osf_store *store, osf_arena *arena, osf_receipt *receipt, osf_error **err);

    /** Append osf_history_row items to `rows`. */
    osf_status (*load_history)(osf_store *store, const osf_history_range *range, osf_arena *arena, osf_array *rows,
                               osf_error **err);

    /**
     * Make all of the set durable, or none of it.
     *
     * @return a bare OSF_ECONFLICT if an instance is not at its old revision or the receipt exists.
     */
    osf_status (*commit)(osf_store *store, const osf_change_set *set, osf_error **err);

    /** Set source->version: that of the newest of this name if it has the same bytes, else a new one, the next. */
    osf_status (*save_source)(osf_store *store, osf_source *source, osf_error **err);

    /** Fill in the rest of the source with this name and version, 0 being the newest; or a bare OSF_ENOTFOUND. */
    osf_status (*load_source)(osf_store *store, osf_arena *arena, osf_source *source, osf_error **err);

    /** Optional. Fill `hits`, which comes empty, with the first instances that fit, in order. */
    osf_status (*search)(osf_store *store, const osf_search *search, osf_arena *arena, osf_hits *hits, osf_error **err);

    /* Optional, together. Append osf_directory_row items to `rows`; make all of a change durable, or none of it. */
    osf_status (*list_directory)(osf_store *store, const osf_directory_range *range, osf_arena *arena, osf_array *rows,
                                 osf_error **err);
    osf_status (*change_directory)(osf_store *store, const osf_directory_change *change, osf_error **err);

    /**
     * Optional. Make a store, for one thread, that works inside the transaction open on the application's
     * `connection`. A failed commit undoes only its own part. Closing it leaves the connection as it is.
     */
    osf_status (*join)(osf_store *store, void *connection, osf_store **joined, osf_error **err);

    /**
     * Optional. Run one SELECT of a definition's own, with a `?` for each of `parameters`, which are null, integers,
     * doubles, text or bytes. Add to `rows` a list of the cells of each row. More than `limit` rows is OSF_ELIMIT.
     */
    osf_status (*select)(osf_store *store, const char *sql, const osf_value *parameters, size_t limit, osf_arena *arena,
                         osf_list *rows, osf_error **err);

    /* The next four are optional together: <osflow/transfer.h> needs them. */

    /** Append the `limit` osf_item things that follow `after`, or all that are left, also those of no instance. */
    osf_status (*scan)(osf_store *store, osf_part part, const osf_item *after, size_t limit, osf_arena *arena,
                       osf_array *items, osf_error **err);
    osf_status (*count)(osf_store *store, osf_part part, int64_t *count, osf_error **err);

    /** Add osf_receipt records, or osf_source records under their own versions. OSF_ECONFLICT if one exists. */
    osf_status (*insert)(osf_store *store, osf_part part, const osf_array *records, osf_error **err);

    /** Remove all that is kept under these ids, receipts too. No instance may be left in part. */
    osf_status (*purge)(osf_store *store, osf_ids instances, osf_error **err);

    /**
     * Optional. `instances` are the osf_instance records with ids in (after, last]. Append an osf_item, with the
     * `instance` and the `name` of the index, for each entry in that range that is missing, wrong or left over.
     */
    osf_status (*audit)(osf_store *store, const osf_array *instances, osf_id after, osf_id last, osf_arena *arena,
                        osf_array *faults, osf_error **err);

    /**
     * Optional; without it no job runs by itself. Of the osf_instance_queues() of all instances, append up to `limit`
     * that follow `after` in its queue, in the order of due time and then instance.
     */
    osf_status (*find_jobs)(osf_store *store, const osf_queue_entry *after, size_t limit, osf_arena *arena,
                            osf_array *entries, osf_error **err);

    /** Optional. Fill `stretch`, which comes empty, with the `limit` rows after a position, or all that there are. */
    osf_status (*read_feed)(osf_store *store, int64_t after, size_t limit, osf_arena *arena, osf_feed_stretch *stretch,
                            osf_error **err);

    /** Optional. Append an osf_tally for each place where something waits at the time `now`, in any order. */
    osf_status (*tally)(osf_store *store, osf_time now, osf_arena *arena, osf_array *tallies, osf_error **err);

    /**
     * Optional, for a store that reads many instances faster than one by one. Set instances[i], which comes as NULL,
     * for each of up to OSF_LOAD_MANY_MAX ids. One that is left NULL is loaded alone.
     */
    osf_status (*load_many)(osf_store *store, osf_ids ids, osf_arena *arena, const osf_instance **instances,
                            osf_error **err);
};

#endif
