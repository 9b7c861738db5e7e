/* The content of a store as a stream of records, from a store, a file or an import to a store or a file. */
#ifndef OSF_TRANSFER_STREAM_H
#define OSF_TRANSFER_STREAM_H

#include "lib/transfer/transfer.h"

/* In the order in which they come. Each instance is followed by all its history, oldest first, and then its values. */
typedef enum osf_record_kind {
    OSF_RECORD_COUNTER,    /* osf_id: the last that was reserved */
    OSF_RECORD_DEFINITION, /* osf_source */
    OSF_RECORD_DIRECTORY,  /* osf_directory_row */
    OSF_RECORD_INSTANCE,   /* osf_instance */
    OSF_RECORD_HISTORY,    /* osf_history_row */
    OSF_RECORD_VALUE,      /* osf_apart_value, by rising key */
    OSF_RECORD_RECEIPT,    /* osf_receipt */
    OSF_RECORD_KINDS
} osf_record_kind;

/* A receiver's own structure starts with this. It copies what it keeps. */
typedef struct osf_sink {
    osf_transfer *transfer;
    osf_status (*take)(struct osf_sink *sink, osf_record_kind kind, const void *record, osf_error **err);
} osf_sink;

/* Hand a record on, and count it. */
osf_status osf_sink_put(osf_sink *sink, osf_record_kind kind, const void *record, osf_error **err);

/* Put all that `store` holds. */
osf_status osf_stream_store(osf_store *store, osf_sink *sink, osf_error **err);

/* Puts records into `sink`. One that is out of place there fails with OSF_EARGUMENT. */
typedef osf_status (*osf_stream_fn)(void *source, osf_sink *sink, osf_error **err);

/* Write what `stream` puts into the store of `to`, and check the counts there afterwards. */
osf_status osf_load(osf_transfer *transfer, osf_configuration *to, osf_stream_fn stream, void *source, osf_error **err);

/* For the sink of osf_load(): take back the instance that is not complete yet, if any. */
osf_status osf_load_abandon(osf_sink *sink, osf_error **err);

#endif
