#include "persistence/sql/plan.h"

#include "lib/basics/arena.h"
#include "lib/basics/json.h"
#include "lib/basics/random.h"
#include "lib/queries/query_match.h"
#include "lib/records/json_record.h"
#include "persistence/sql/history.h"
#include "persistence/sql/parts.h"

/* Indexed columns are set only when they change, because SQLite rewrites their entries either way. */
#define UPDATE_INSTANCE \
    "UPDATE osf_instance SET revision=?,workflow=?,version=?,state=?,started=?,ended=?,commit_id=?,live=? " \
    "WHERE id=? AND revision=?"

static const osf_sql_statement statements[OSF_SQL_WRITE_KINDS] = {
    [OSF_SQL_ADD_INSTANCE] = {"INSERT INTO osf_instance (" OSF_SQL_CHANGING_COLUMNS ",id,initiator,business_key) "
                              "VALUES (?,?,?,?,?,?,?,?,?,?,?)",
                              ",", 1},
    [OSF_SQL_ADVANCE_INSTANCE] = {UPDATE_INSTANCE, NULL, 1},
    [OSF_SQL_UPDATE_INSTANCE] = {UPDATE_INSTANCE, NULL, 1},
    [OSF_SQL_ADD_RECEIPT] = {"INSERT INTO osf_receipt (caller,receipt_key,request,instance) VALUES (?,?,?,?)", ",", 1},
    [OSF_SQL_RENAME_INSTANCE] = {"UPDATE osf_instance SET initiator=?,business_key=? WHERE id=?", NULL, 0},
    [OSF_SQL_DROP_STEP] = {"DELETE FROM osf_step WHERE (instance=? AND token=?)", " OR ", 0},
    [OSF_SQL_ADD_STEP] = {"INSERT INTO osf_step VALUES (?,?,?,?,?,?,?)", ",", 0},
    [OSF_SQL_DROP_TASK] = {"DELETE FROM osf_task WHERE (instance=? AND task=?)", " OR ", 0},
    [OSF_SQL_ADD_TASK] = {"INSERT INTO osf_task VALUES (?,?,?,?,?,?,?,?)", ",", 0},
    [OSF_SQL_DROP_COPY] = {"DELETE FROM osf_copy WHERE (instance=? AND copy=?)", " OR ", 0},
    [OSF_SQL_ADD_COPY] = {"INSERT INTO osf_copy VALUES (?,?,?,?)", ",", 0},
    [OSF_SQL_DROP_JOB] = {"DELETE FROM osf_job WHERE (instance=? AND queue=?)", " OR ", 0},
    [OSF_SQL_ADD_JOB] = {"INSERT INTO osf_job VALUES (?,?,?)", ",", 0},
    [OSF_SQL_DROP_LIVE] = {"DELETE FROM osf_value WHERE instance=? AND value_key<0", NULL, 0},
    [OSF_SQL_ADD_VALUE] = {"INSERT INTO osf_value (instance,value_key,part,size,data) VALUES (?,?,?,?,?)", ",", 0},
    [OSF_SQL_DROP_VALUE] = {"DELETE FROM osf_value WHERE (instance=? AND value_key=?)", " OR ", 0},
};

#define ADD_ROW(plan, kind, ...) \
    add_row(plan, kind, OSF_SQL_PARAMETERS(__VA_ARGS__), sizeof OSF_SQL_PARAMETERS(__VA_ARGS__))

static osf_status add_row(osf_sql_plan *plan, osf_sql_write_kind kind, const osf_value *parameters, size_t size)
{
    void *copy = osf_arena_take(plan->arena, size);

    return copy ? osf_array_add(&plan->rows[kind], plan->arena, memcpy(copy, parameters, size)) : OSF_ENOMEM;
}

static osf_status add_parts(osf_sql_plan *plan, osf_id id, int64_t key, osf_buffer *json)
{
    osf_span whole = {osf_buffer_finish(json), json->size};

    if (!whole.data)
        return OSF_ENOMEM;
    for (size_t i = 0; i < osf_sql_part_count(whole); i++)
        OSF_TRY(ADD_ROW(plan, OSF_SQL_ADD_VALUE, osf_int(id), osf_int(key), OSF_SQL_PART(whole, i)));
    return OSF_OK;
}

static osf_status plan_live(osf_sql_plan *plan, const osf_change *change, osf_value *live)
{
    const osf_entry *entry = &change->instance->entry;
    osf_instance rest = *change->instance;
    osf_buffer json = {.arena = plan->arena};

    rest.entry = (osf_entry){.parent = entry->parent, .outcome = entry->outcome}; /* the others are columns */
    osf_buffer_reserve(&json, change->image.size * 2);
    osf_json_write_record(&json, osf_instance_layout(), &rest);
    if (change->old_image.size > OSF_SQL_INLINE_IMAGE_MAX)
        OSF_TRY(ADD_ROW(plan, OSF_SQL_DROP_LIVE, osf_int(entry->id)));
    if (change->image.size > OSF_SQL_INLINE_IMAGE_MAX)
        return add_parts(plan, entry->id, -entry->revision, &json);
    *live = osf_sized_text(osf_buffer_finish(&json), json.size);
    return json.failed ? OSF_ENOMEM : OSF_OK;
}

static bool same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static osf_status plan_instance(osf_sql_plan *plan, const osf_change *change, const osf_entry *old)
{
    const osf_entry *entry = &change->instance->entry;
    osf_value live = osf_null();
    bool is_new = change->old_revision == 0;
    osf_sql_write_kind kind = is_new                                        ? OSF_SQL_ADD_INSTANCE
                              : entry->revision == change->old_revision + 1 ? OSF_SQL_ADVANCE_INSTANCE
                                                                            : OSF_SQL_UPDATE_INSTANCE;

    OSF_TRY(plan_live(plan, change, &live));
    OSF_TRY(ADD_ROW(plan, kind, osf_int(entry->revision), osf_text(entry->workflow), osf_int(entry->version),
                    osf_text(osf_state_name(entry->state)), osf_sql_time_or_null(entry->started),
                    osf_sql_time_or_null(entry->ended), osf_int(plan->commit_id), live, osf_int(entry->id),
                    is_new ? osf_text(entry->initiator) : osf_int(change->old_revision),
                    osf_text(entry->business_key)));
    if (is_new || (same_text(old->initiator, entry->initiator) && same_text(old->business_key, entry->business_key)))
        return OSF_OK;
    return ADD_ROW(plan, OSF_SQL_RENAME_INSTANCE, osf_text(entry->initiator), osf_text(entry->business_key),
                   osf_int(entry->id));
}

static bool is_step(const osf_token *token)
{
    return token && !(token->flags & OSF_TOKEN_HIDDEN);
}

static bool same_step(const osf_token *a, const osf_token *b)
{
    return a->started == b->started && a->due == b->due && same_text(a->activity, b->activity) &&
           same_text(a->status, b->status) && same_text(a->owner, b->owner);
}

static osf_status plan_step(osf_sql_plan *plan, osf_id id, const void *before, const void *after)
{
    const osf_token *old = before;
    const osf_token *now = after;

    if (is_step(old) && is_step(now) && same_step(old, now))
        return OSF_OK;
    if (is_step(old))
        OSF_TRY(ADD_ROW(plan, OSF_SQL_DROP_STEP, osf_int(id), osf_int(old->id)));
    if (!is_step(now))
        return OSF_OK;
    return ADD_ROW(plan, OSF_SQL_ADD_STEP, osf_int(id), osf_int(now->id), osf_text(now->activity),
                   osf_text(now->status), osf_text(now->owner), osf_sql_time_or_null(now->started),
                   osf_sql_time_or_null(now->due));
}

static bool same_task(const osf_task_record *old, const osf_task_record *now)
{
    osf_task_row a;
    osf_task_row b;
    size_t place = 0;

    for (; osf_task_row_at(old, place, &a); place++)
        if (!osf_task_row_at(now, place, &b) || a.due != b.due || !same_text(a.name, b.name) ||
            !same_text(a.assignee, b.assignee) || !same_text(a.user, b.user) || !same_text(a.group, b.group))
            return false;
    return !osf_task_row_at(now, place, &b);
}

static osf_status plan_task(osf_sql_plan *plan, osf_id id, const void *before, const void *after)
{
    const osf_task_record *old = before;
    const osf_task_record *now = after;
    osf_task_row row;

    if (old && now && same_task(old, now))
        return OSF_OK;
    if (old)
        OSF_TRY(ADD_ROW(plan, OSF_SQL_DROP_TASK, osf_int(id), osf_int(old->id)));
    for (size_t place = 0; now && osf_task_row_at(now, place, &row); place++)
        OSF_TRY(ADD_ROW(plan, OSF_SQL_ADD_TASK, osf_int(id), osf_int(now->id), osf_int((int64_t)place),
                        osf_text(row.name), osf_text(row.assignee), osf_sql_time_or_null(row.due),
                        osf_text(row.group ? row.group : row.user), osf_int(row.group != NULL)));
    return OSF_OK;
}

static osf_status plan_copy(osf_sql_plan *plan, osf_id id, const void *before, const void *after)
{
    const osf_copy_record *old = before;
    const osf_copy_record *now = after;

    if (old && now && same_text(old->unread_by, now->unread_by))
        return OSF_OK;
    if (old)
        OSF_TRY(ADD_ROW(plan, OSF_SQL_DROP_COPY, osf_int(id), osf_int(old->id)));
    if (!now)
        return OSF_OK;
    return ADD_ROW(plan, OSF_SQL_ADD_COPY, osf_int(id), osf_int(now->id), osf_text(now->recipient),
                   osf_text(now->unread_by));
}

/* Writes the rows of one record, if they differ. It is NULL before it is made and after it ends. */
typedef osf_status (*record_planner)(osf_sql_plan *plan, osf_id id, const void *before, const void *after);

/* Both arrays are in order of id, with which their records start. */
static osf_status plan_records(osf_sql_plan *plan, osf_id id, const osf_array *before, const osf_array *after,
                               record_planner plan_record)
{
    for (size_t i = 0, j = 0; i < before->count || j < after->count;) {
        const int64_t *old = i < before->count ? before->items[i] : NULL;
        const int64_t *now = j < after->count ? after->items[j] : NULL;
        bool takes_old = old && (!now || *old <= *now);
        bool takes_now = !takes_old || (now && *now == *old);

        OSF_TRY(plan_record(plan, id, takes_old ? old : NULL, takes_now ? now : NULL));
        i += takes_old;
        j += takes_now;
    }
    return OSF_OK;
}

/* Write a row of `kind` for each of `entries` that `others` lacks. */
static osf_status plan_entries(osf_sql_plan *plan, osf_sql_write_kind kind, osf_array entries, osf_array others)
{
    OSF_EACH (const osf_queue_entry, entry, entries) {
        size_t index;
        const osf_queue_entry *other =
            osf_array_search(&others, offsetof(osf_queue_entry, queue), entry->queue, &index);
        if (!other || other->due != entry->due)
            OSF_TRY(ADD_ROW(plan, kind, osf_int(entry->instance), osf_text(entry->queue), osf_int(entry->due)));
    }
    return OSF_OK;
}

static osf_status plan_jobs(osf_sql_plan *plan, const osf_instance *old, const osf_instance *now)
{
    osf_array before = {0};
    osf_array after = {0};

    OSF_TRY(osf_instance_queues(plan->arena, old, &before));
    OSF_TRY(osf_instance_queues(plan->arena, now, &after));
    OSF_TRY(plan_entries(plan, OSF_SQL_DROP_JOB, before, after));
    return plan_entries(plan, OSF_SQL_ADD_JOB, after, before);
}

static osf_status plan_values(osf_sql_plan *plan, const osf_change *change)
{
    osf_id id = change->instance->entry.id;

    for (size_t i = 0; i < change->written.count; i++) {
        const osf_apart_value *written = change->written.items[i];
        osf_buffer json = {.arena = plan->arena};
        osf_json_write(&json, written->value);
        OSF_TRY(add_parts(plan, id, written->key, &json));
    }
    for (size_t i = 0; i < change->dropped.count; i++) {
        const osf_apart_value *dropped = change->dropped.items[i];
        OSF_TRY(ADD_ROW(plan, OSF_SQL_DROP_VALUE, osf_int(id), osf_int(dropped->key)));
    }
    return OSF_OK;
}

static osf_status plan_change(osf_sql_plan *plan, const osf_change *change)
{
    osf_id id = change->instance->entry.id;
    osf_instance old = {0};

    if (change->old_revision)
        OSF_TRY(osf_instance_unpack(plan->arena, change->old_image, &old));
    if (change->instance->entry.revision > 0)
        OSF_TRY(plan_instance(plan, change, &old.entry));
    OSF_TRY(plan_records(plan, id, &old.tokens, &change->instance->tokens, plan_step));
    OSF_TRY(plan_records(plan, id, &old.tasks, &change->instance->tasks, plan_task));
    OSF_TRY(plan_records(plan, id, &old.copies, &change->instance->copies, plan_copy));
    OSF_TRY(plan_jobs(plan, &old, change->instance));
    for (size_t i = 0; i < change->history.count; i++) {
        const osf_value *parameters = osf_sql_history_parameters(plan->arena, id, change->history.items[i]);
        OSF_TRY(parameters ? osf_array_add(&plan->rows[OSF_SQL_ADD_HISTORY], plan->arena, parameters) : OSF_ENOMEM);
    }
    return plan_values(plan, change);
}

osf_status osf_sql_plan_make(osf_sql_plan *plan, const osf_change_set *set, osf_error **err)
{
    const osf_receipt *receipt = set->receipt;

    *plan = (osf_sql_plan){.arena = set->scratch};
    OSF_TRY(osf_random_id(&plan->commit_id, err));
    for (size_t i = 0; i < set->count; i++)
        OSF_TRY(plan_change(plan, set->changes[i]));
    if (!receipt)
        return OSF_OK;
    return ADD_ROW(plan, OSF_SQL_ADD_RECEIPT, osf_text(receipt->caller), osf_text(receipt->key),
                   osf_text(receipt->request), osf_int(receipt->instance));
}

static const osf_sql_statement *choose_statement(const osf_sql_store *store, osf_sql_write_kind kind, bool for_group)
{
    if (kind == OSF_SQL_ADD_HISTORY)
        return &store->add_history;
    if (kind == OSF_SQL_ADVANCE_INSTANCE && for_group && store->driver->dialect.advance_instances)
        return store->driver->dialect.advance_instances;
    return &statements[kind];
}

osf_status osf_sql_plan_write(osf_sql_connection *connection, void *plans, osf_error **err)
{
    const osf_sql_plan *first = plans;

    for (osf_sql_write_kind kind = 0; kind < OSF_SQL_WRITE_KINDS; kind++) {
        const osf_sql_statement *statement = choose_statement(connection->store, kind, first->next != NULL);
        for (const osf_sql_plan *plan = first; plan; plan = plan->next)
            for (size_t i = 0; i < plan->rows[kind].count; i++)
                OSF_TRY(osf_sql_write(connection, statement, plan->rows[kind].items[i], err));
    }
    return OSF_OK;
}
