#include "tests/properties/walk.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define START_TIME 1800000000000
enum { STEP_MS = 20 * 60 * 1000, LARGE_TEXT = 1100 };

static osf_time walk_clock(void *data)
{
    return ((const walk *)data)->now;
}

void walk_begin(walk *self, osf_configuration *configuration, osf_arena *arena, unsigned seed)
{
    *self = (walk){.configuration = configuration,
                   .arena = arena,
                   .random = seed,
                   .now = START_TIME,
                   .first = 1,
                   .last = 1,
                   .transcript = {.arena = arena}};
    osf_configuration_set_clock(configuration, walk_clock, self);
}

const osf_map *walk_ask(walk *self, const char *format, ...)
{
    va_list arguments;
    osf_value value;
    char *reply;

    va_start(arguments, format);
    char *request = osf_arena_vformat(self->arena, format, arguments);
    va_end(arguments);
    for (char *quote = request; (quote = strchr(quote, '\''));)
        *quote = '"';
    self->status = osf_call(self->configuration, request, &reply);
    if (!reply || osf_value_from_json(self->arena, reply, strlen(reply), &value, NULL) != OSF_OK ||
        value.type != OSF_MAP)
        abort();
    osf_buffer_format(&self->transcript, "%s %s\n", request, reply);
    osf_free(reply);
    return value.as.map;
}

static int draw(walk *self, size_t below)
{
    return below > 0 ? (int)((size_t)rand_r(&self->random) % below) : 0;
}

static size_t count_of(const osf_map *reply, const char *list)
{
    osf_value rows = osf_map_get(reply, list);

    return rows.type == OSF_LIST ? osf_list_count(rows.as.list) : 0;
}

static osf_value draw_item(walk *self, const osf_map *reply, const char *list)
{
    return osf_list_get(osf_map_get(reply, list).as.list, (size_t)draw(self, count_of(reply, list)));
}

/* A member of one of the rows of `list`, as JSON. */
static const char *draw_member(walk *self, const osf_map *reply, const char *list, const char *member)
{
    return osf_value_to_json(self->arena, osf_map_get(draw_item(self, reply, list).as.map, member));
}

static const char *draw_caller(walk *self)
{
    static const char *const callers[] = {"null", "null", "'ann'", "'bo'", "'Bo'", "'cy','groups':['hr']"};

    return callers[draw(self, OSF_COUNT(callers))];
}

static const char *draw_inputs(walk *self)
{
    static const char *const values[] = {
        "null",
        "0.1",
        "-9223372036854775808",
        "'\\\"${n}\\n\\u0027 \\ud83d\\ude00 '",
        "{'$bytes':'00ff'}",
        "{'$double':'NaN'}",
        "[1,{'a':[],'A':true}]",
        "{'$time':'1969-12-31T23:59:59.999Z'}",
    };
    int number = draw(self, 8);
    const char *value = draw(self, 6) == 0 ? osf_arena_format(self->arena, "'%0*d'", LARGE_TEXT, number)
                                           : values[draw(self, OSF_COUNT(values))];

    return osf_arena_format(self->arena, "{'n':%d,'items':['x','y'],'v':%s}", number, value);
}

bool walk_start(walk *self, const char *workflow)
{
    const osf_map *reply =
        walk_ask(self, "{'op':'initialize','workflow':'%s','as':'ann','inputs':%s}", workflow, draw_inputs(self));

    if (self->status == OSF_OK)
        self->first = self->last = osf_map_get(reply, "id").as.integer;
    return self->status == OSF_OK;
}

/* The operation, and those of its members that are its own. */
static const char *draw_change(walk *self, osf_id id, const osf_map *shown, const char *caller)
{
    static const char *const task_operations[] = {"'complete'", "'complete'", "'claim'", "'release'",
                                                  "'assign','to':'bo'"};
    static const char *const others[] = {"'signal'", "'set-variables'", "'set-state','state':'suspended'"};
    int kind = draw(self, 10);

    if (strcmp(osf_value_text(osf_map_get(shown, "state")), "suspended") == 0 && kind > 2)
        return "'set-state','state':'activated'";
    if (kind == 0)
        return draw(self, 10) == 0 ? "'set-state','state':'killed'" : others[draw(self, OSF_COUNT(others))];
    if (kind <= 2 && count_of(shown, "jobs") > 0)
        return osf_arena_format(self->arena, "'fire','job':%s", draw_member(self, shown, "jobs", "id"));
    if (kind <= 5 && count_of(shown, "tasks") > 0) {
        const char *operation = task_operations[draw(self, OSF_COUNT(task_operations))];
        return osf_arena_format(self->arena, "%s,'task':%s", operation, draw_member(self, shown, "tasks", "id"));
    }

    const osf_map *offered = walk_ask(self, "{'op':'actions','id':%" PRId64 ",'as':%s}", id, caller);
    if (count_of(offered, "actions") == 0)
        return "'signal'";
    return osf_arena_format(self->arena, "'do','action':%s", draw_member(self, offered, "actions", "name"));
}

void walk_step(walk *self)
{
    osf_id id = self->first + draw(self, (size_t)(self->last - self->first + 1));
    const osf_map *shown = walk_ask(self, "{'op':'show','id':%" PRId64 "}", id);

    self->now += STEP_MS;
    if (self->status != OSF_OK)
        return;
    if (count_of(shown, "children") > 0) {
        osf_id child = draw_item(self, shown, "children").as.integer;
        self->last = child > self->last && child < self->first + 100 ? child : self->last;
    }
    if (count_of(shown, "jobs") > 0 && draw(self, 6) == 0) {
        walk_ask(self, "{'op':'run-jobs','limit':3}");
        return;
    }

    const char *caller = draw_caller(self);
    const char *change = draw_change(self, id, shown, caller);
    walk_ask(self, "{'op':%s,'id':%" PRId64 ",'as':%s,'inputs':%s}", change, id, caller, draw_inputs(self));
    self->changes += self->status == OSF_OK;
}

void walk_view(walk *self, osf_id id)
{
    static const char *const views[] = {"show", "history", "timeline", "graph-instance", "attachments"};

    for (size_t i = 0; i < OSF_COUNT(views); i++)
        walk_ask(self, "{'op':'%s','id':%" PRId64 "}", views[i], id);
}
