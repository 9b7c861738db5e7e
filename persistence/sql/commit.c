/*
 * Group commit. A caller that finds no commit under way goes at once. Those that come meanwhile line up, and the first
 * of them then commits for all, in one transaction. If that fails, each goes on alone and gets its own outcome.
 */
#include "lib/basics/thread.h"
#include "persistence/sql/plan.h"
#include "persistence/sql/store.h"

#include <semaphore.h>
#include <unistd.h>
#include <utlist.h>

enum { GROUP_MAX = 128 };

typedef enum role { LEAD, COMMITTED, GO_ALONE } role;

/* On the stack of a caller, which sleeps until it is given a role. */
typedef struct osf_sql_member {
    struct osf_sql_member *prev, *next;
    osf_sql_plan plan;
    osf_sql_attempts attempts;
    role role;
    sem_t wake;
} member;

static void wake(member *sleeper, role given)
{
    sleeper->role = given;
    sem_post(&sleeper->wake);
}

/* This wait ends because each leader makes one attempt, which has a time-out. */
static role line_up(osf_sql_queue *queue, member *self)
{
    pid_t process = getpid();

    pthread_mutex_lock(&queue->lock);
    bool must_wait = queue->leader == process;
    if (!must_wait)
        queue->waiting = NULL; /* after a fork, the parent's threads */
    queue->leader = process;
    DL_APPEND(queue->waiting, self);
    pthread_mutex_unlock(&queue->lock);
    if (!must_wait)
        return LEAD;
    while (sem_wait(&self->wake) != 0)
        continue;
    return self->role;
}

/* Those who share a transaction, the leader first. */
typedef struct group {
    osf_sql_store *store;
    size_t count;
    member *members[GROUP_MAX];
} group;

/* Add the head of the line, and chain their plans. */
static void gather(group *self)
{
    osf_sql_queue *queue = &self->store->queue;

    pthread_mutex_lock(&queue->lock);
    for (; queue->waiting && self->count < GROUP_MAX; self->count++) {
        member *next = queue->waiting;
        DL_DELETE(queue->waiting, next);
        self->members[self->count] = next;
        if (self->count > 0)
            self->members[self->count - 1]->plan.next = &next->plan;
    }
    pthread_mutex_unlock(&queue->lock);
}

/* Where the writing is done here and not by a server, those who arrive during it can still share the sync. */
static osf_status write_group(osf_sql_connection *connection, void *data, osf_error **err)
{
    group *self = data;

    for (size_t written = 0; written < self->count;) {
        OSF_TRY(osf_sql_plan_write(connection, &self->members[written]->plan, err));
        written = self->count;
        if (self->store->driver->one_writer)
            gather(self);
    }
    return OSF_OK;
}

static void hand_over(osf_sql_queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    member *next = queue->waiting;
    if (!next)
        queue->leader = 0;
    pthread_mutex_unlock(&queue->lock);
    if (next)
        wake(next, LEAD);
}

/* Whether the outcome in *status is final for the leader. */
static bool lead(osf_sql_store *store, member *self, osf_status *status, osf_error **err)
{
    group company = {.store = store};

    gather(&company);
    self->attempts.once = true;
    *status = osf_sql_transact(store, write_group, &company, &self->attempts, err);
    self->attempts.once = false;
    for (size_t i = 1; i < company.count; i++) {
        company.members[i]->attempts.in_doubt = self->attempts.in_doubt;
        wake(company.members[i], *status == OSF_OK ? COMMITTED : GO_ALONE);
    }
    hand_over(&store->queue);
    return *status == OSF_OK || (company.count == 1 && !self->attempts.worth_more && !self->attempts.in_doubt);
}

/*
 * A repeat of a commit in doubt met a conflict, so the first can no longer happen; but the conflict may be with it.
 * A set is all or nothing, so any instance that has not moved on since tells.
 */
static osf_status find_outcome(osf_sql_store *store, const osf_change_set *set, int64_t commit_id)
{
    for (size_t i = 0; i < set->count; i++) {
        const osf_entry *entry = &set->changes[i]->instance->entry;
        osf_sql_rows rows = {.arena = set->scratch};

        if (osf_sql_read(store, "SELECT commit_id FROM osf_instance WHERE id=? AND revision<=?",
                         OSF_SQL_PARAMETERS(osf_int(entry->id), osf_int(entry->revision)), &rows, NULL) != OSF_OK)
            break;
        if (rows.items.count > 0) {
            osf_sql_cursor row = osf_sql_row(&rows, 0);
            return osf_sql_int(&row) == commit_id ? OSF_OK : OSF_ECONFLICT;
        }
    }
    return OSF_EUNKNOWN;
}

/* Repeating a commit in doubt is safe: the revisions let at most one of the two through. */
static osf_status go_alone(osf_sql_store *store, const osf_change_set *set, member *self, osf_error **err)
{
    self->plan.next = NULL;
    osf_status status = osf_sql_transact(store, osf_sql_plan_write, &self->plan, &self->attempts, err);
    if (status == OSF_OK || !self->attempts.in_doubt)
        return status;

    osf_error *cause = err ? *err : NULL;
    if (err)
        *err = NULL;
    status = status == OSF_ECONFLICT ? find_outcome(store, set, self->plan.commit_id) : OSF_EUNKNOWN;
    if (status == OSF_EUNKNOWN)
        status = osf_fail(err, status, "the database did not confirm the commit, which may have happened%s%s",
                          cause ? "; then: " : "", cause ? osf_error_message(cause) : "");
    osf_error_free(cause);
    return status;
}

osf_status osf_sql_commit(osf_store *base, const osf_change_set *set, osf_error **err)
{
    osf_sql_store *store = (osf_sql_store *)base;
    member self = {.attempts.deadline = osf_ticks() + (int64_t)store->timeout * 1000};
    osf_status status = OSF_OK;

    OSF_TRY(osf_sql_plan_make(&self.plan, set, err));
    if (store->joined)
        return go_alone(store, set, &self, err);

    sem_init(&self.wake, 0, 0);
    role given = line_up(&store->queue, &self);
    sem_destroy(&self.wake);
    if (given == COMMITTED || (given == LEAD && lead(store, &self, &status, err)))
        return status;
    if (status != OSF_OK)
        osf_sql_forget(err);
    return go_alone(store, set, &self, err);
}
