/*
 * Whole stores: copying, exporting, restoring, importing from OSWorkflow, purging and verifying. Each of these works
 * in batches and in bounded memory, and can be run again after an interruption.
 *
 * In all of them `options` and `counts` may be NULL, and `counts` is filled in even after a failure.
 */
#ifndef OSFLOW_TRANSFER_H
#define OSFLOW_TRANSFER_H

#include <osflow/configuration.h>
#include <stdio.h>

/** What has been gone through so far. */
typedef struct osf_transfer_counts {
    int64_t definitions;    /**< versions of them */
    int64_t directory_rows; /**< users, groups, memberships and deployments */
    int64_t instances;
    int64_t history_rows;
    int64_t values; /**< large ones, kept apart from their instances */
    int64_t receipts;
    int64_t existing; /**< of the instances, those that the target had already and that were left as they are */
    int64_t faults;   /**< what verifying found, or the instances that an import left out */
} osf_transfer_counts;

/** What to do when the target has an instance, user, group or deployment already, with another content. */
typedef enum osf_collision { OSF_COLLISION_REFUSE, OSF_COLLISION_KEEP, OSF_COLLISION_OVERWRITE } osf_collision;

/** All zeroes is the usual way. */
typedef struct osf_transfer_options {
    osf_collision on_collision;

    /** Called now and then. Returning false stops the work with OSF_ESTATE. */
    bool (*progress)(const osf_transfer_counts *counts, void *data);

    /** Told of each fault, and of all that could not be carried as it was. Without this they are logged. */
    void (*note)(osf_id instance /* or 0 */, const char *message, void *data);
    void *data;
} osf_transfer_options;

/**
 * Copy all that the store of `from` holds into that of `to`, which nothing else may use meanwhile. Each instance
 * appears there whole or not at all.
 *
 * @return OSF_ESTATE if the target has another instance under one of the ids, or another definition under one of the
 *         versions; OSF_ECONFLICT if the source changed in a way that spoilt the copy.
 */
OSF_API osf_status osf_store_copy(osf_configuration *from, osf_configuration *to, const osf_transfer_options *options,
                                  osf_transfer_counts *counts, osf_error **err);

/** Write all that the store holds as JSON Lines, and flush `out`. */
OSF_API osf_status osf_store_export(osf_configuration *from, FILE *out, const osf_transfer_options *options,
                                    osf_transfer_counts *counts, osf_error **err);

/** As osf_store_copy(), from an export. `name` is for messages. OSF_EARGUMENT if it is damaged or cut short. */
OSF_API osf_status osf_store_restore(osf_configuration *to, FILE *in, const char *name,
                                     const osf_transfer_options *options, osf_transfer_counts *counts, osf_error **err);

/** A MySQL database that OSWorkflow filled. */
typedef struct osf_import_source {
    const char *const *connection; /**< the properties of a mysql store: keys and values in turn, then NULL */
    const char *osworkflow_xml;    /**< the old configuration, for its table and column names; NULL for the usual */
    const char *propertyset_xml;   /**< likewise */
    const char *time_zone;         /**< of its dates, such as "+08:00" or "Asia/Shanghai"; NULL for the server's */
    const char *encoding;          /**< of its text, such as "UTF-8" or "GBK"; NULL for what the columns declare */
} osf_import_source;

/**
 * As osf_store_copy(), from a snapshot of that database, which is only read. The factories of `to` supply the
 * workflows.
 *
 * @return also OSF_ESTATE, after all the rest is in, if some instances had to be left out.
 */
OSF_API osf_status osf_store_import(osf_configuration *to, const osf_import_source *source,
                                    const osf_transfer_options *options, osf_transfer_counts *counts, osf_error **err);

/**
 * Remove the instances that ended before `before`, except sub-processes of one that still runs. With `dry_run`, only
 * count them. Commands may run meanwhile.
 */
OSF_API osf_status osf_store_purge(osf_configuration *configuration, osf_time before, bool dry_run,
                                   const osf_transfer_options *options, osf_transfer_counts *counts, osf_error **err);

/**
 * Check the store's invariants, changing nothing. Commands may run meanwhile.
 *
 * @return OSF_ESTATE, with the number of faults and the first of them, if there are any.
 */
OSF_API osf_status osf_store_verify(osf_configuration *configuration, const osf_transfer_options *options,
                                    osf_transfer_counts *counts, osf_error **err);

#endif
