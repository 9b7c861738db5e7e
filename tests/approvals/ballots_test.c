/* Random lists, quorums, votes, additions and removals in each language, against a plain model. */
#include "tests/approvals/signing.h"

enum { PEOPLE = 8, SEATS_MAX = 64, MOVES = 60, ROUNDS = 150, NOBODY = -1 };

typedef enum verdict { UNDECIDED, YES, NO, GONE } verdict;

typedef struct seat {
    int user, host, added_by;
    osf_signer_place place;
    verdict vote;
} seat;

typedef struct model {
    seat seats[SEATS_MAX];
    int count, needed;
    bool is_sequential, has_veto;
} model;

static const char *const names[PEOPLE] = {"bo", "c", "d", "e", "f", "g", "h", "i"};
static uint64_t seed;

static int draw(int bound)
{
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return (int)((seed >> 33) % (uint64_t)bound);
}

static int root_of(const model *self, int at)
{
    while (self->seats[at].host != NOBODY)
        at = self->seats[at].host;
    return at;
}

/* Whether the seat, or one added for it however indirectly, has that vote. */
static bool holds_vote(const model *self, int top, verdict vote)
{
    for (int i = 0; i < self->count; i++)
        for (int at = i; at != NOBODY; at = self->seats[at].host)
            if (at == top && self->seats[i].vote == vote)
                return true;
    return false;
}

static verdict voice_of(const model *self, int root)
{
    if (self->seats[root].vote == GONE)
        return GONE;
    if (holds_vote(self, root, NO))
        return NO;
    return holds_vote(self, root, UNDECIDED) ? UNDECIDED : YES;
}

static int count_voices(const model *self, verdict voice)
{
    int count = 0;

    for (int i = 0; i < self->count; i++)
        count += self->seats[i].host == NOBODY && voice_of(self, i) == voice;
    return count;
}

static verdict result_of(const model *self)
{
    int yes = count_voices(self, YES);

    if ((self->has_veto && count_voices(self, NO)) || yes + count_voices(self, UNDECIDED) < self->needed)
        return NO;
    return yes >= self->needed ? YES : UNDECIDED;
}

static bool is_awaited(const model *self, int at)
{
    return self->seats[at].vote == UNDECIDED && voice_of(self, root_of(self, at)) == UNDECIDED;
}

static bool has_turn(const model *self, int at)
{
    const seat *own = &self->seats[at];

    for (int i = 0; i < self->count; i++) {
        const seat *other = &self->seats[i];
        if (other->host == at && other->place == OSF_SIGNER_BEFORE && holds_vote(self, i, UNDECIDED))
            return false;
        if (self->is_sequential && other->host == NOBODY && i < root_of(self, at) && voice_of(self, i) == UNDECIDED)
            return false;
    }
    return is_awaited(self, at) && !(own->place == OSF_SIGNER_AFTER && self->seats[own->host].vote == UNDECIDED);
}

static int seat_of(const model *self, int user)
{
    for (int i = 0; i < self->count; i++)
        if (self->seats[i].user == user && self->seats[i].vote != GONE)
            return i;
    return NOBODY;
}

static bool may_act(const model *self, int user)
{
    return seat_of(self, user) != NOBODY && has_turn(self, seat_of(self, user));
}

static osf_id begin(model *self, signing_language language)
{
    const char *rules = "allow=add-signer remove-signer";
    const char *list = NULL;

    *self = (model){.seats = {{0, NOBODY, NOBODY, OSF_SIGNER_BESIDE, UNDECIDED}}, .count = 1, .needed = 1};
    if (draw(5) == 0)
        return signing_start(language, rules, "1");
    *self = (model){.is_sequential = draw(2), .has_veto = draw(3) == 0};
    for (int left = 1 + draw(6); left > 0; left--) {
        int user = draw(PEOPLE);
        list = list ? osf_arena_format(test_arena(), "%s,'%s'", list, names[user])
                    : osf_arena_format(test_arena(), "'%s'", names[user]);
        if (seat_of(self, user) == NOBODY)
            self->seats[self->count++] = (seat){user, NOBODY, NOBODY, OSF_SIGNER_BESIDE, UNDECIDED};
    }

    int count = 1 + draw(self->count);
    int percent = 1 + draw(100);
    int share = 1;
    while (share * 100 < percent * self->count)
        share++;

    const char *quorums[] = {"all", "any", "majority", osf_arena_format(test_arena(), "%d", count),
                             osf_arena_format(test_arena(), "%d%%", percent)};
    int choice = draw(OSF_COUNT(quorums));
    self->needed = (const int[]){self->count, 1, self->count / 2 + 1, count, share}[choice];
    rules = osf_arena_format(test_arena(), "%s;signers=${list};quorum=%s;order=%s;veto=%s", rules, quorums[choice],
                             self->is_sequential ? "sequential" : "parallel", self->has_veto ? "true" : "false");
    return signing_start(language, rules, osf_arena_format(test_arena(), "[%s]", list));
}

static void vote(model *self, osf_id id, int user)
{
    bool approves = draw(5) > 0;
    bool is_allowed = may_act(self, user);
    bool has_task = snapshot_of(id)->tasks.count > 0;

    assert_int_equal(signing_vote(id, names[user], approves, has_task && draw(2), NULL) == OSF_OK, is_allowed);
    if (is_allowed)
        self->seats[seat_of(self, user)].vote = approves ? YES : NO;
}

static void add(model *self, osf_id id, int user)
{
    seat added = {draw(PEOPLE), seat_of(self, user), user, (osf_signer_place)draw(3), UNDECIDED};
    bool is_allowed = may_act(self, user) && seat_of(self, added.user) == NOBODY;
    osf_status status = osf_workflow_add_signer(as(names[user]), (osf_task_ref){id, 0, NULL}, names[added.user],
                                                added.place, NULL, NULL);

    assert_int_equal(status == OSF_OK, is_allowed);
    if (is_allowed)
        self->seats[self->count++] = added;
}

/* `user` may be NOBODY, for the application. */
static void drop(model *self, osf_id id, int user)
{
    int signer = draw(PEOPLE);
    int at = seat_of(self, signer);
    bool is_allowed = at != NOBODY && is_awaited(self, at) && (user == NOBODY || self->seats[at].added_by == user);
    model after = *self;

    for (int i = 0; is_allowed && i < self->count; i++)
        if (i == at || (root_of(self, i) == at && self->seats[i].vote == UNDECIDED))
            after.seats[i].vote = GONE;

    int left = count_voices(&after, YES) + count_voices(&after, NO) + count_voices(&after, UNDECIDED);
    after.needed = after.needed < left ? after.needed : left;
    is_allowed = is_allowed && result_of(&after) == UNDECIDED;

    osf_workflow *caller = as(user == NOBODY ? NULL : names[user]);
    osf_status status = osf_workflow_remove_signer(caller, (osf_task_ref){id, 0, NULL}, names[signer], NULL, NULL);
    assert_int_equal(status == OSF_OK, is_allowed);
    if (is_allowed)
        *self = after;
}

static void compare(const model *self, osf_id id)
{
    static const char *const places[] = {[UNDECIDED] = "review", [YES] = "granted", [NO] = "refused"};
    const char *expected = "";

    assert_string_equal(signing_place(id), places[result_of(self)]);
    if (result_of(self) != UNDECIDED) {
        assert_int_equal(snapshot_of(id)->tasks.count + snapshot_of(id)->jobs.count, 0);
        return;
    }
    for (int user = 0; user < PEOPLE; user++)
        if (may_act(self, user))
            expected = osf_arena_format(test_arena(), "%s%s%s", expected, *expected ? " " : "", names[user]);
    assert_string_not_equal(expected, "");
    assert_string_equal(signing_inboxes(id, "bo c d e f g h i"), expected);
}

/* Mostly somebody whose turn it is. */
static int draw_user(const model *self)
{
    int user = draw(PEOPLE);

    for (int tries = draw(12); tries > 0 && !may_act(self, user); tries--)
        user = draw(PEOPLE);
    return user;
}

static void play(signing_language language)
{
    model self;
    osf_id id = begin(&self, language);

    for (int move = 0; move < MOVES - PEOPLE && result_of(&self) == UNDECIDED; move++) {
        int kind = draw(10);
        if (kind < 4)
            vote(&self, id, draw_user(&self));
        else if (kind < 7)
            add(&self, id, draw_user(&self));
        else
            drop(&self, id, kind < 9 ? draw_user(&self) : NOBODY);
        compare(&self, id);
    }
    assert_ok(osf_workflow_set_state(as(NULL), id, OSF_KILLED, NULL, &err));
    assert_int_equal(snapshot_of(id)->tasks.count, 0);
}

static void ballots_go_as_the_model_says(void **state)
{
    int rounds = strcmp(engine.store, "memory") == 0 ? ROUNDS : 2;

    for (int round = 0; round < rounds; round++) {
        for (signing_language language = 0; language < LANGUAGE_COUNT; language++) {
            seed = (uint64_t)round * LANGUAGE_COUNT + language;
            play(language);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {ENGINE_TEST(ballots_go_as_the_model_says)};

    return RUN_ON_ALL_STORES(tests);
}
