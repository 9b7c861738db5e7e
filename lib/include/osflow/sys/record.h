/* What a store keeps: the live state of an instance, and its history. Absent text is NULL. */
#ifndef OSFLOW_SYS_RECORD_H
#define OSFLOW_SYS_RECORD_H

#include <osflow/instance.h>

typedef struct osf_ids {
    size_t count;
    const int64_t *items;
} osf_ids;

/** A growing array of pointers in an arena. All zeroes is empty. */
typedef struct osf_array {
    void **items;
    uint32_t count;
    uint32_t capacity;
} osf_array;

/** Double its capacity. @return OSF_OK or OSF_ENOMEM */
OSF_API osf_status osf_array_grow(osf_array *array, osf_arena *arena);

/** @return OSF_OK or OSF_ENOMEM */
static inline osf_status osf_array_add(osf_array *array, osf_arena *arena, const void *item)
{
    if (array->count == array->capacity && osf_array_grow(array, arena) != OSF_OK)
        return OSF_ENOMEM;
    array->items[array->count++] = (void *)item;
    return OSF_OK;
}

/* The flags of a token. Those from OSF_FLAG_OWN up, also of tasks and jobs, are the language's. */
#define OSF_TOKEN_HIDDEN 1    /**< it is no current step: it waits for its children, say, or at a join */
#define OSF_TOKEN_LOCKED 2    /**< it refuses signals */
#define OSF_TOKEN_JOINED 4    /**< it waits at a join for its siblings */
#define OSF_TOKEN_ENDED 8     /**< never stored; the command that ended it may still hold it */
#define OSF_FLAG_OUTLIVES 128 /**< of a task or job: it stays when its instance ends */
#define OSF_FLAG_OWN 256

/** A path of execution. An OSWorkflow current step is one. */
typedef struct osf_token {
    int64_t id;           /**< within the instance */
    const char *activity; /**< where it is: the key of an activity, such as a step's id in digits */
    const char *status;
    const char *owner;
    osf_time started; /**< at this activity */
    osf_time due;
    osf_ids previous;
    int64_t parent; /**< a token's id, or 0 */
    const char *name;
    int64_t flags;
    osf_id called;         /**< the instance that it waits for, or 0 */
    osf_array variables;   /**< of osf_variable: those that only it and its descendants see */
    osf_value data;        /**< the language's own */
    const char *delegator; /**< who has lent it to its owner for an opinion, or NULL */
    osf_value ballots;     /**< a list of the votes in progress here, or null */

    /* The engine's own; not stored. */
    const struct osf_activity *at;
    const osf_step *view;
} osf_token;

#define OSF_TASK_SEAT 1 /**< of a task: it is a signer's, in one of the ballots of its token */

/** An open task. */
typedef struct osf_task_record {
    int64_t id;    /**< within the instance */
    int64_t token; /**< that made it; it may have moved on or ended */
    const char *activity;
    const char *origin; /**< the key of the part of the definition that it was made from */
    const char *name;
    const char *description;
    const char *assignee;
    osf_value users;  /**< a list of the candidate users, or null */
    osf_value groups; /**< likewise */
    int64_t priority;
    osf_time started;
    osf_time due;
    int64_t flags;
    osf_array variables; /**< of osf_variable: its own */
    osf_value data;      /**< the language's own */
    const char *swimlane;
    const char *delegator; /**< who has lent it to its assignee for an opinion, or NULL */
} osf_task_record;

/** Somebody to whom the instance is copied. */
typedef struct osf_copy_record {
    int64_t id; /**< within the instance */
    const char *recipient;
    const char *unread_by; /**< the recipient again until they mark it read, then NULL */
    const char *sender;    /**< NULL for a rule or the application */
    osf_time sent;
} osf_copy_record;

#define OSF_JOB_PARKED 1  /**< it has failed too often, and waits to be retried or deleted */
#define OSF_JOB_SIGNALS 2 /**< its token waits for it, and is signalled when it is done */
#define OSF_JOB_OVERDUE 4 /**< a timer that reminds or escalates, which the engine runs rather than the language */

/** Work for later: a timer, say. */
typedef struct osf_job_record {
    int64_t id;       /**< within the instance */
    const char *kind; /**< "timer" and "async" are the language's to run */
    int64_t token;    /**< that it ends with, or 0 */
    int64_t task;     /**< likewise */
    const char *origin;
    const char *name;
    osf_time due;
    int64_t flags;
    osf_value data;
    int64_t attempts;    /**< begun so far */
    osf_time not_before; /**< the end of its lease, or of the pause after a failure */
    const char *worker;  /**< that holds or last held its lease; NULL once that has failed it */
    const char *error;   /**< of the last attempt that failed */
} osf_job_record;

/** A value that packs into more bytes than this is kept apart, so that commands pay only when they touch it. */
#define OSF_INLINE_VALUE_MAX 1024

typedef struct osf_variable {
    const char *name;
    int64_t apart; /**< 0, or the key under which the store keeps the value apart; `value` is then null */
    osf_value value;

    /* The engine's own; not stored. */
    struct osf_tracked_change *change;
    osf_span image; /* that it was unpacked from, which stands for it while it has no `change` */
} osf_variable;

typedef enum osf_history_kind {
    OSF_HISTORY_STEP,        /**< a stay at an activity ended */
    OSF_HISTORY_COMMENT,     /**< a comment that no other row took: on the task `token`, unless that is 0 */
    OSF_HISTORY_TASK,        /**< a task ended: `token` is its id, `owner` its assignee and `action` its outcome */
    OSF_HISTORY_START,       /**< the instance started; its entry says who did that */
    OSF_HISTORY_STATE,       /**< it entered `state` */
    OSF_HISTORY_VARIABLES,   /**< `changes` that no other row took */
    OSF_HISTORY_TASK_CHANGE, /**< `action` was done to the open task `token`; `data` has what else it set */
    OSF_HISTORY_ATTACHMENT,  /**< of the task `token`, or 0. `data` has its "id", "type" and "size" */
    OSF_HISTORY_HANDOVER,    /**< by `action`, the open task `token` passed to `owner`; `data` has "from" whom */
    OSF_HISTORY_ROUTE,       /**< `action`, such as "return", changed the route at `activity`; `data` says how */
    OSF_HISTORY_COPY,        /**< `action` is "cc", with the recipients as "to" in `data`, or "read" */
    OSF_HISTORY_MIGRATION    /**< `data` has the versions "from" and "to", and any "steps" whose keys changed */
} osf_history_kind;

typedef struct osf_history_row {
    int64_t sequence; /**< 1, 2, 3... within the instance, without gaps */
    int64_t kind;     /**< an osf_history_kind */
    int64_t token;
    const char *activity;
    const char *action;
    const char *status;
    const char *owner;
    const char *caller;
    const char *comment; /**< up to OSF_COMMENT_MAX bytes; other text is up to OSF_NAME_MAX */
    osf_time started;
    osf_time due;
    osf_time ended;
    osf_ids previous;
    const char *name;  /**< of a task or attachment */
    osf_state state;   /**< that the instance entered with this row; OSF_CREATED for none */
    osf_array changes; /**< of osf_variable_change: what the row's command did to variables */
    osf_value data;    /**< a map, or null */
} osf_history_row;

#define OSF_COMMENT_MAX 65535

/** Whether a row from outside has what the engine relies on. */
OSF_API bool osf_history_row_is_whole(const osf_history_row *row);

/** The live state of an instance. */
typedef struct osf_instance {
    osf_entry entry;
    int64_t last_key;      /**< the last number given to a token, task, job or value kept apart */
    int64_t history_count; /**< the sequence of its newest history row */
    osf_array tokens;      /**< of osf_token, by id */
    osf_array variables;   /**< of osf_variable, by name in byte order */
    osf_array recalled;    /**< of osf_history_row: the newest of some activities, with sequence 0 if there is none */
    osf_array tasks;       /**< of osf_task_record, by id */
    osf_array jobs;        /**< of osf_job_record, by id */
    osf_value data;        /**< a map of the language's own, or null */
    int64_t since_step;    /**< so many of its newest history rows are known not to be OSF_HISTORY_STEP */
    osf_ids attachments;   /**< the keys of their bytes, which are kept apart */
    osf_array copies;      /**< of osf_copy_record, by id */
    osf_ids trail;         /**< the keys of the moves that can be taken back, which are kept apart; oldest first */
    int64_t detour;        /**< the one of those that is a return which is to come straight back, or 0 */
} osf_instance;

/** How a member of a record is held. */
typedef enum osf_field_type {
    OSF_FIELD_INT,    /**< int64_t */
    OSF_FIELD_TIME,   /**< osf_time */
    OSF_FIELD_STATE,  /**< osf_state */
    OSF_FIELD_TEXT,   /**< const char * */
    OSF_FIELD_IDS,    /**< osf_ids */
    OSF_FIELD_VALUE,  /**< osf_value */
    OSF_FIELD_RECORDS /**< osf_array of records with the layout `items` */
} osf_field_type;

typedef struct osf_field {
    const char *name;
    osf_field_type type;
    size_t offset;
    const struct osf_layout *items;
} osf_field;

/** The stored members of a record, so that each encoding is written once for all of them. */
typedef struct osf_layout {
    size_t size;
    size_t field_count;
    const osf_field *fields;
} osf_layout;

/** The members of osf_instance. */
OSF_API const osf_layout *osf_instance_layout(void);

/** The members of osf_history_row. */
OSF_API const osf_layout *osf_history_layout(void);

/*
 * An image is a record or value packed into bytes. Unpacking checks them, and points into them instead of copying,
 * so they must last as long as the arena. Besides OSF_ENOMEM, packing returns OSF_ELIMIT for a value nested too deep,
 * and unpacking OSF_ESTORE for a damaged image.
 */
OSF_API osf_status osf_instance_pack(osf_arena *arena, const osf_instance *instance, osf_span *image);

/** The reverse. */
OSF_API osf_status osf_instance_unpack(osf_arena *arena, osf_span image, osf_instance *instance);

/** Likewise for a history row. */
OSF_API osf_status osf_history_pack(osf_arena *arena, const osf_history_row *row, osf_span *image);

/** The reverse. */
OSF_API osf_status osf_history_unpack(osf_arena *arena, osf_span image, osf_history_row *row);

/** Likewise for a value. A host object becomes null. */
OSF_API osf_status osf_value_pack(osf_arena *arena, osf_value value, osf_span *image);

/** The reverse. */
OSF_API osf_status osf_value_unpack(osf_arena *arena, osf_span image, osf_value *value);

#endif
