/* Random instances move to variants of their definitions, and to unrelated ones with the same step names. */
#include "tests/migration/random.h"

#include "tests/properties/definitions.h"
#include "tests/properties/walk.h"
#include "tests/soak/soak.h"

#include <inttypes.h>

enum { STEPS_BEFORE = 6, STEPS_AFTER = 25, OSWORKFLOW = 0 };

/* Replace each `from` by `to`, with a chance of one in `odds`. */
static const char *edit(walk *self, const char *text, const char *from, const char *to, int odds)
{
    osf_buffer edited = {.arena = self->arena};

    for (const char *found; (found = strstr(text, from)); text = found + strlen(from)) {
        osf_buffer_append(&edited, text, (size_t)(found - text));
        osf_buffer_text(&edited, soak_random(&self->random, odds) == 0 ? to : from);
    }
    osf_buffer_text(&edited, text);
    return osf_buffer_finish(&edited);
}

static const char *vary(walk *self, const char *source, int language)
{
    static const char *const added_timers[] = {"</state>", "<timer name='nag' duedate='9 days'/></state>",
                                               "<on event='nag'><timer duedate='9 days'/></on></state>"};

    source = edit(self, source, "<timer duedate='30 minutes' transition='late'/>", "", 2);
    source = edit(self, source, "<timer duedate='30 minutes'/>", "", 2);
    source = edit(self, source, "<task name='a'>", "<task name='c'>", 2);
    source = language == RANDOM_BPMN ? edit(self, source, "<?on ?>", "<?off ", 2)
                                     : edit(self, source, "</state>", added_timers[language], 2);
    return osf_arena_format(self->arena, "%s ", source);
}

static const osf_list *rows_of(const osf_map *reply, const char *name)
{
    osf_value rows = osf_map_get(reply, name);

    return rows.type == OSF_LIST ? rows.as.list : NULL;
}

static osf_value member(const osf_list *rows, size_t index, const char *name)
{
    return osf_map_get(osf_list_get(rows, index).as.map, name);
}

static const osf_map *show(walk *self)
{
    return walk_ask(self, "{'op':'show','id':%" PRId64 "}", self->first);
}

/* How often `part` is in the element <KIND name='NAME'>; 0 if there is no such. */
static size_t count_within(walk *self, const char *source, const char *kind, const char *name, const char *part)
{
    const char *at = strstr(source, osf_arena_format(self->arena, "<%s name='%s'", kind, name));
    const char *end = at ? strstr(at, osf_arena_format(self->arena, "</%s>", kind)) : NULL;
    size_t count = 0;

    for (; at && (at = strstr(at, part)) && at < end; at++)
        count++;
    return count;
}

/* The text of the definition tells which timers there must be: only current steps have any, and none has fired. */
static void assert_timers_fit(walk *self, const char *source)
{
    const osf_map *shown = show(self);
    const osf_list *steps = rows_of(shown, "steps");
    const osf_list *jobs = rows_of(shown, "jobs");
    size_t expected = 0;
    size_t found = 0;

    for (size_t i = 0; i < osf_list_count(steps); i++) {
        const char *name = osf_value_text(member(steps, i, "name"));
        expected += count_within(self, source, "state", name, "<timer");
        expected += strstr(source, osf_arena_format(self->arena, "?><boundaryEvent attachedToRef='%s'", name)) != NULL;
    }
    for (size_t i = 0; i < osf_list_count(jobs); i++)
        found += strcmp(osf_value_text(member(jobs, i, "kind")), "timer") == 0;
    if (found != expected)
        fail_msg("%zu timers, not %zu:\n%s\n%s", found, expected, source, osf_buffer_finish(&self->transcript));
}

/* Do one of the things that the instance waits for. */
static bool advance(walk *self, const osf_map *shown)
{
    const osf_map *offered = walk_ask(self, "{'op':'actions','id':%" PRId64 "}", self->first);
    const struct {
        const osf_list *rows;
        const char *request, *member;
    } ways[] = {
        {rows_of(shown, "tasks"), "'complete','task'", "id"},
        {rows_of(offered, "actions"), "'do','action'", "name"},
        {rows_of(shown, "jobs"), "'fire','job'", "id"},
    };

    for (size_t i = 0; i < OSF_COUNT(ways); i++) {
        size_t count = osf_list_count(ways[i].rows);
        if (count == 0)
            continue;
        osf_value choice = member(ways[i].rows, (size_t)soak_random(&self->random, (int)count), ways[i].member);
        walk_ask(self, "{'op':%s:%s,'id':%" PRId64 ",'inputs':{'n':%d,'items':['x','y'],'v':1}}", ways[i].request,
                 osf_value_to_json(self->arena, choice), self->first, soak_random(&self->random, 8));
        return self->status == OSF_OK;
    }
    return false;
}

static bool is_in_state(const osf_map *shown, const char *state)
{
    return strcmp(osf_value_text(osf_map_get(shown, "state")), state) == 0;
}

/* A random definition may go round for ever, but it never stands still. */
static bool walk_to_end(walk *self, const char *source, int steps)
{
    for (int step = 0; step < steps; step++) {
        const osf_map *shown = show(self);
        if (is_in_state(shown, "completed"))
            return true;
        if (!advance(self, shown))
            fail_msg("it hangs:\n%s\n%s", source, osf_buffer_finish(&self->transcript));
    }
    return false;
}

/* Nothing, or one of the current steps to some step that the new version may have. */
static const char *draw_mapping(walk *self, int language)
{
    static const char *const suffixes[][4] = {{"", "", "01", "02"}, {"", "", "a", "b"}};
    const osf_list *steps = rows_of(show(self), "steps");

    if (osf_list_count(steps) == 0 || soak_random(&self->random, 2))
        return "{}";

    size_t index = (size_t)soak_random(&self->random, (int)osf_list_count(steps));
    int number = 1 + soak_random(&self->random, 4);
    return osf_arena_format(self->arena, "{'%s':'%d%s'}", osf_value_text(member(steps, index, "name")), number,
                            suffixes[language != OSWORKFLOW][soak_random(&self->random, 4)]);
}

static bool try_to_migrate(walk *self, const char *mapping)
{
    static const char request[] = "{'op':'migrate','id':%" PRId64 ",'steps':%s,'dry-run':%s}";
    const char *before = osf_value_to_json(self->arena, osf_map_value((osf_map *)show(self)));

    walk_ask(self, request, self->first, mapping, "true");

    osf_status foretold = self->status;
    assert_string_equal(osf_value_to_json(self->arena, osf_map_value((osf_map *)show(self))), before);
    walk_ask(self, request, self->first, mapping, "false");
    assert_int_equal(self->status, foretold);
    if (foretold == OSF_OK)
        return true;
    assert_true(foretold == OSF_ESTATE || foretold == OSF_EARGUMENT);
    assert_string_equal(osf_value_to_json(self->arena, osf_map_value((osf_map *)show(self))), before);
    return false;
}

typedef struct tally {
    int moved, refused, ended;
} tally;

static void try_definition(walk *self, int number, tally *counts)
{
    int language = number % (RANDOM_BPMN + 1);
    const char *name = osf_arena_format(self->arena, "w%d", number);
    const char *drawn = random_definition(self->arena, &self->random, language, NULL);
    const char *source = edit(self, drawn, "<?on ?>", "<?off ", 2);
    bool is_variant = soak_random(&self->random, 2);

    self->transcript = (osf_buffer){.arena = self->arena};
    osf_buffer_format(&self->transcript, "from %s\n", source);
    assert_ok(osf_configuration_define(self->configuration, name, source, strlen(source), &err));
    assert_true(walk_start(self, name));
    walk_to_end(self, source, soak_random(&self->random, STEPS_BEFORE));
    if (is_in_state(show(self), "completed"))
        return;

    const char *mapping = is_variant ? "{}" : draw_mapping(self, language);
    source = vary(self, is_variant ? drawn : random_definition(self->arena, &self->random, language, NULL), language);
    assert_ok(osf_configuration_define(self->configuration, name, source, strlen(source), &err));
    if (!try_to_migrate(self, mapping)) {
        if (is_variant)
            fail_msg("a variant is refused:\n%s\n%s", source, osf_buffer_finish(&self->transcript));
        counts->refused++;
        return;
    }
    counts->moved++;
    assert_int_equal(entry_of(self->first)->version, 2);
    assert_timers_fit(self, source);
    counts->ended += walk_to_end(self, source, STEPS_AFTER);
}

void random_instances_move_whole_or_not_at_all_and_never_hang(void **state)
{
    int count = strcmp(engine.store, "memory") == 0 ? soak_size(300, 3000) : soak_size(24, 100);
    tally counts = {0};
    walk self;

    walk_begin(&self, engine.configuration, NULL, soak_seed(0));
    for (int number = 0; number < count; number++) {
        self.arena = osf_arena_new();
        try_definition(&self, number, &counts);
        osf_arena_free(self.arena);
    }
    print_message("%d moved, of which %d then ended; %d refused\n", counts.moved, counts.ended, counts.refused);
    assert_true(counts.ended > 0 && counts.moved > count / 5);
    assert_store_is_sound();
}
