/*
 * Random routes, and random approvals, returns, withdrawals and transfers on them. After each, the instance must wait
 * for exactly what a plain model of the route says: who has approved, and what that leaves to do.
 */
#include "tests/properties/plans.h"
#include "tests/properties/walk.h"
#include "tests/soak/soak.h"

#include <inttypes.h>
#include <stdlib.h>

enum { STEPS = 30, APPLICANT = 0, NOWHERE = -1 };

/* By part: a bit for each signer whose approval stands. */
typedef struct votes {
    int cast[PLAN_PARTS_MAX];
} votes;

typedef struct model {
    walk walk;
    plan route;
    osf_id id;
    int n;
    bool is_bpmn;
    bool is_amending;
    votes now;
    votes earlier[STEPS + PLAN_PARTS_MAX]; /* before each of the approvals that can be withdrawn */
    const char *actors[STEPS + PLAN_PARTS_MAX];
    int depth;
    const char *doers[PLAN_PARTS_MAX];
    int detour; /* where a return has gone that is to come straight back, or NOWHERE */
    votes parked;
    const osf_map *shown;
} model;

static struct {
    int returns, straight, diverted, withdrawals, added;
} seen;

static int draw(model *self, int below)
{
    return soak_random(&self->walk.random, below);
}

#define CHECK(self, condition) \
    do { \
        if (!(condition)) { \
            fputs(osf_buffer_finish(&(self)->walk.transcript), stderr); \
            fail_msg("%s", #condition); \
        } \
    } while (0)

static int all_votes(const part *piece)
{
    return (1 << piece->signers) - 1;
}

/* Mark the approvals that are due in a part, and say whether there is none. */
static bool find_due(const model *self, int number, bool *due)
{
    const part *piece = &self->route.parts[number];

    if (piece->kind == APPROVAL)
        return !(due[number] = self->now.cast[number] != all_votes(piece));
    if (piece->kind == CHOICE)
        return find_due(self, self->n > 3 ? piece->first : piece->second, due);

    bool is_done = find_due(self, piece->first, due);
    if (piece->second && (is_done || piece->kind == PARALLEL))
        is_done &= find_due(self, piece->second, due);
    return is_done;
}

/* Parts are numbered in the order written, so the smaller number is in the first part of what holds both. */
static bool comes_before(const model *self, int earlier, int later)
{
    int common = later;

    while (earlier != APPLICANT && common > earlier)
        common = self->route.parts[common].parent;
    return earlier == APPLICANT || (earlier < later && self->route.parts[common].kind == SEQUENCE);
}

static const osf_list *list_in(const osf_map *map, const char *name)
{
    return osf_map_get(map, name).as.list;
}

static const osf_map *row_at(const osf_list *list, size_t index)
{
    return osf_list_get(list, index).as.map;
}

static const char *text_in(const osf_map *map, const char *name)
{
    return osf_value_text(osf_map_get(map, name));
}

static int part_named(const char *name)
{
    return name ? (int)strtol(name + (*name == 's'), NULL, 10) / 10 : APPLICANT;
}

/* Run the async jobs, and look at the instance. */
static void settle(model *self)
{
    self->shown = walk_ask(&self->walk, "{'op':'show','id':%" PRId64 "}", self->id);

    const osf_list *jobs = list_in(self->shown, "jobs");
    for (size_t i = 0; i < osf_list_count(jobs); i++) {
        if (strcmp(text_in(row_at(jobs, i), "kind"), "async") != 0)
            continue;
        walk_ask(&self->walk, "{'op':'fire','id':%" PRId64 ",'job':%" PRId64 "}", self->id,
                 osf_map_get(row_at(jobs, i), "id").as.integer);
        CHECK(self, self->walk.status == OSF_OK);
        settle(self);
        return;
    }
}

typedef struct work {
    int part;
    const char *user;
} work;

/* The open tasks, and the steps that have none. */
static int list_work(const model *self, work *found)
{
    const osf_list *tasks = list_in(self->shown, "tasks");
    const osf_list *steps = list_in(self->shown, "steps");
    bool has_task[PLAN_PARTS_MAX] = {0};
    int count = 0;

    for (size_t i = 0; i < osf_list_count(tasks) + osf_list_count(steps); i++) {
        bool is_task = i < osf_list_count(tasks);
        const osf_map *row = is_task ? row_at(tasks, i) : row_at(steps, i - osf_list_count(tasks));
        int number = part_named(text_in(row, "name"));
        if (is_task || !has_task[number])
            found[count++] = (work){number, text_in(row, is_task ? "assignee" : "owner")};
        has_task[number] |= is_task;
    }
    return count;
}

static bool check_against_model(model *self)
{
    bool due[PLAN_PARTS_MAX] = {0};
    bool is_done = !self->is_amending && find_due(self, 1, due);
    int open[PLAN_PARTS_MAX] = {0};
    work found[2 * PLAN_PARTS_MAX];
    size_t timers = 0, steps = 0;

    settle(self);
    for (int i = list_work(self, found); i-- > 0;)
        open[found[i].part]++;
    CHECK(self, strcmp(text_in(self->shown, "state"), is_done ? "completed" : "activated") == 0);
    CHECK(self, open[APPLICANT] == self->is_amending);
    for (int number = 1; number <= self->route.count; number++) {
        const part *piece = &self->route.parts[number];
        const char *variable = osf_arena_format(self->walk.arena, "x%d", number);
        int cast = self->now.cast[number];
        CHECK(self, open[number] == (due[number] ? piece->signers - (cast != 0) : 0));
        CHECK(self, osf_map_has(osf_map_get(self->shown, "variables").as.map, variable) ==
                        (cast && cast == all_votes(piece)));
        timers += due[number] && piece->has_timer;
        steps += due[number];
    }
    CHECK(self, osf_list_count(list_in(self->shown, "jobs")) == timers);
    CHECK(self, osf_list_count(list_in(self->shown, "steps")) == steps);
    return is_done;
}

static bool is_offered(model *self, const char *user, const char *operation)
{
    const osf_list *offers =
        list_in(walk_ask(&self->walk, "{'op':'offers','id':%" PRId64 ",'as':'%s'}", self->id, user), "offers");

    CHECK(self, self->walk.status == OSF_OK);
    for (size_t i = 0; i < osf_list_count(offers); i++)
        if (strcmp(text_in(row_at(offers, i), "op"), operation) == 0)
            return true;
    return false;
}

/* The step that was returned to is done again. Unless `n` has changed, the approvals after it must stand again. */
static void end_detour(model *self, bool has_changed)
{
    const osf_list *events =
        list_in(walk_ask(&self->walk, "{'op':'timeline','id':%" PRId64 ",'limit':200}", self->id), "events");
    size_t newest = 0;

    while (strcmp(text_in(row_at(events, newest), "kind"), "route") != 0)
        newest++;

    bool is_straight = strcmp(text_in(row_at(events, newest), "action"), "straight-back") == 0;
    CHECK(self, is_straight || has_changed);
    for (int number = 1; is_straight && number <= self->route.count; number++)
        self->now.cast[number] |= self->parked.cast[number];
    self->depth = is_straight ? 0 : self->depth;
    self->detour = NOWHERE;
    seen.straight += is_straight;
    seen.diverted += !is_straight;
}

static void resubmit(model *self)
{
    int before = self->n;

    CHECK(self, is_offered(self, "ann", "resubmit"));
    self->n = draw(self, 2) ? self->n : draw(self, 8);
    walk_ask(&self->walk, "{'op':'resubmit','id':%" PRId64 ",'as':'ann','inputs':{'n':%d,'note':'%d'}}", self->id,
             self->n, draw(self, 100));
    CHECK(self, self->walk.status == OSF_OK);
    self->is_amending = false;
    if (self->detour == APPLICANT)
        end_detour(self, self->n != before);
}

static void approve(model *self, work at)
{
    const char *value = osf_arena_format(self->walk.arena, "%0*d", at.part % 5 ? 1 : 1100, at.part);
    const char *deed = self->is_bpmn ? osf_arena_format(self->walk.arena, "'complete','task':'s%d0'", at.part)
                                     : "'do','action':'approve'";

    walk_ask(&self->walk, "{'op':%s,'id':%" PRId64 ",'as':'%s','inputs':{'x%d':'%s'}}", deed, self->id, at.user,
             at.part, value);
    CHECK(self, self->walk.status == OSF_OK);
    self->earlier[self->depth] = self->now;
    self->actors[self->depth++] = at.user;
    self->now.cast[at.part] |= *at.user == 'v' ? 2 : 1;
    self->doers[at.part] = at.user;
    if (self->detour == at.part && self->now.cast[at.part] == all_votes(&self->route.parts[at.part]))
        end_detour(self, false);
}

/* The targets are the applicant, and just those approvals that come before. */
static int choose_target(model *self, work at)
{
    const osf_map *reply = walk_ask(&self->walk, "{'op':'return-targets','id':%" PRId64 ",'as':'%s','task':'s%d0'}",
                                    self->id, at.user, at.part);
    size_t expected = 1;

    CHECK(self, self->walk.status == OSF_OK);

    const osf_list *targets = list_in(reply, "targets");
    for (int number = 1; number <= self->route.count; number++)
        expected += self->now.cast[number] && comes_before(self, number, at.part);
    CHECK(self, osf_list_count(targets) == expected);
    for (size_t i = 0; i < expected; i++)
        CHECK(self, comes_before(self, part_named(text_in(row_at(targets, i), "name")), at.part));
    return part_named(text_in(row_at(targets, (size_t)draw(self, (int)expected)), "name"));
}

static void send_back(model *self, work at)
{
    int target = choose_target(self, at);
    bool is_straight = draw(self, 2);
    work found[2 * PLAN_PARTS_MAX];

    walk_ask(&self->walk, "{'op':'return','id':%" PRId64 ",'as':'%s','task':'s%d0','to':%s,'straight-back':%s}",
             self->id, at.user, at.part, target ? osf_arena_format(self->walk.arena, "'s%d0'", target) : "null",
             is_straight ? "true" : "false");
    CHECK(self, self->walk.status == OSF_OK);
    self->parked = (votes){0};
    for (int number = 1; number <= self->route.count; number++) {
        if (number != target && !comes_before(self, target, number))
            continue;
        self->parked.cast[number] = self->now.cast[number];
        self->now.cast[number] = 0;
    }
    self->is_amending = target == APPLICANT;
    self->detour = is_straight ? target : NOWHERE;
    self->depth = 0;
    seen.returns++;
    settle(self);
    for (int i = list_work(self, found); i-- > 0;)
        if (target && found[i].part == target && self->route.parts[target].signers == 1)
            CHECK(self, strcmp(found[i].user, self->doers[target]) == 0);
}

static void withdraw(model *self, work at)
{
    CHECK(self,
          is_offered(self, self->depth ? self->actors[self->depth - 1] : at.user, "withdraw") == (self->depth > 0));
    walk_ask(&self->walk, "{'op':'withdraw','id':%" PRId64 ",'as':'%s'}", self->id,
             self->depth ? self->actors[self->depth - 1] : at.user);
    CHECK(self, (self->walk.status == OSF_OK) == (self->depth > 0));
    if (self->depth == 0)
        return;
    self->now = self->earlier[--self->depth];
    seen.withdrawals++;
}

/* Another person gets the work, or is asked and answers. Either is a deed after which nothing can be withdrawn. */
static void hand_on(model *self, work at)
{
    bool for_good = draw(self, 2) && self->route.parts[at.part].signers == 1;
    const char *other = osf_arena_format(self->walk.arena, "%c%d", *at.user == 't' ? 'u' : 't', at.part);

    walk_ask(&self->walk, "{'op':'%s','id':%" PRId64 ",'as':'%s','task':'s%d0','to':'%s'}",
             for_good ? "transfer" : "delegate", self->id, at.user, at.part, other);
    CHECK(self, self->walk.status == OSF_OK);
    if (!for_good)
        walk_ask(&self->walk, "{'op':'resolve','id':%" PRId64 ",'as':'%s','task':'s%d0'}", self->id, other, at.part);
    CHECK(self, self->walk.status == OSF_OK);
    self->depth = 0;
}

/* A signer is added and removed again, which leaves a ballot behind. Nobody is added twice. */
static void add_signer(model *self, work at)
{
    walk_ask(&self->walk, "{'op':'add-signer','id':%" PRId64 ",'as':'%s','task':'s%d0','signer':'w%d'}", self->id,
             at.user, at.part, at.part);
    if (self->walk.status != OSF_OK)
        return;
    self->depth = 0;
    seen.added++;
    walk_ask(&self->walk, "{'op':'remove-signer','id':%" PRId64 ",'as':'%s','signer':'w%d'}", self->id, at.user,
             at.part);
    CHECK(self, self->walk.status == OSF_OK);
}

static void step(model *self, bool only_approves)
{
    work found[2 * PLAN_PARTS_MAX] = {{0}};
    work at = found[draw(self, list_work(self, found))];
    int kind = only_approves ? 0 : draw(self, 17);

    if (!at.user) {
        fail_msg("the work that is open is nobody's");
        return;
    }
    self->walk.now += 1000;
    if (self->is_amending)
        resubmit(self);
    else if (kind < 9)
        approve(self, at);
    else if (kind < 12)
        send_back(self, at);
    else if (kind < 14)
        withdraw(self, at);
    else if (kind < 15)
        hand_on(self, at);
    else if (kind < 16)
        add_signer(self, at);
    else
        walk_ask(&self->walk, "{'op':'fire','id':%" PRId64 "}", self->id);
}

static void try_route(int round)
{
    osf_arena *arena = osf_arena_new();
    model *self = OSF_NEW(arena, model);
    int language = round % PLAN_LANGUAGE_COUNT;

    walk_begin(&self->walk, engine.configuration, arena, soak_seed((unsigned)round));
    self->route = random_plan(&self->walk.random);
    self->detour = NOWHERE;
    self->n = draw(self, 8);

    const char *name = osf_arena_format(arena, "w%d", round);
    const char *source = plan_definition(arena, &self->route, language);
    self->is_bpmn = strstr(source, "<definitions") != NULL;
    osf_buffer_format(&self->walk.transcript, "%s\n", source);
    assert_ok(osf_configuration_define(engine.configuration, name, source, strlen(source), &err));
    self->id =
        osf_map_get(walk_ask(&self->walk, "{'op':'initialize','workflow':'%s','as':'ann','inputs':{'n':%d,'note':''}}",
                             name, self->n),
                    "id")
            .as.integer;
    CHECK(self, self->walk.status == OSF_OK);
    if (strstr(source, "<start-state"))
        walk_ask(&self->walk, "{'op':'signal','id':%" PRId64 ",'as':'ann'}", self->id);
    for (int i = 0; !check_against_model(self); i++) {
        if (i == STEPS)
            assert_store_is_sound();
        step(self, i >= STEPS);
    }
    osf_configuration_set_clock(engine.configuration, NULL, NULL);
    osf_arena_free(arena);
}

static void an_instance_always_waits_for_just_the_approvals_that_are_due(void **state)
{
    bool is_memory = strcmp(engine.store, "memory") == 0;

    for (int round = 0; round < soak_size(is_memory ? 10 : 1, is_memory ? 150 : 20) * PLAN_LANGUAGE_COUNT; round++)
        try_route(round);
    assert_store_is_sound();
    print_message("so far %d returns, %d straight back, %d diverted, %d withdrawals\n", seen.returns, seen.straight,
                  seen.diverted, seen.withdrawals);
    assert_true(seen.straight > 0 && seen.withdrawals > 0 && seen.added > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {ENGINE_TEST(an_instance_always_waits_for_just_the_approvals_that_are_due)};

    return RUN_ON_ALL_STORES(tests);
}
