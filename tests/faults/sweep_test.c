/*
 * Each allocation and each store call fails in turn, through the stories in tests/fuzz/seeds/request. A step then
 * either fails cleanly and writes nothing, or does just what it does when nothing fails.
 */
#include "lib/kernel/configuration.h"
#include "lib/kernel/ids.h"
#include "persistence/stores.h"
#include "tests/faults/faulty.h"
#include "tests/fuzz/seeds.h"
#include "tests/soak/soak.h"

#include <stdlib.h>

enum { STEPS_MAX = 40, STEP_MS = 40 * 60 * 1000 };

typedef struct story story;

typedef struct step {
    const char *text; /* a request, or the name of what `run` does */
    osf_status (*run)(story *self, const char *text, FILE *out, osf_error **err);
    bool is_gradual;   /* it may stop with part of its work done */
    const char *reply; /* when nothing fails */
    const char *after; /* the export */
} step;

struct story {
    const char *name;
    osf_arena *arena;
    osf_configuration *configuration;
    osf_time now;
    step steps[STEPS_MAX];
    size_t count;
    osf_span source;
    const char *path;
    const char *export; /* for restoring */
};

static const char *store_name;
static long faults_tried;

static osf_status request(story *self, const char *text, FILE *out, osf_error **err)
{
    char *reply;
    osf_status status = osf_call(self->configuration, text, &reply);

    fputs(reply ? reply : "", out);
    osf_free(reply);
    return status;
}

static osf_status load(story *self, const char *text, FILE *out, osf_error **err)
{
    return osf_configuration_define(self->configuration, self->name, self->source.data, self->source.size, err);
}

static osf_status check(story *self, const char *text, FILE *out, osf_error **err)
{
    osf_findings *findings;

    OSF_TRY(osf_definition_check(self->configuration, self->path, &findings, err));
    fprintf(out, "%zu findings", findings->count);
    osf_free(findings);
    return OSF_OK;
}

static osf_status export(story *self, const char *text, FILE *out, osf_error **err)
{
    return osf_store_export(self->configuration, out, NULL, NULL, err);
}

static osf_status verify(story *self, const char *text, FILE *out, osf_error **err)
{
    return osf_store_verify(self->configuration, NULL, NULL, err);
}

static osf_status purge(story *self, const char *text, FILE *out, osf_error **err)
{
    return osf_store_purge(self->configuration, self->now, false, NULL, NULL, err);
}

static osf_status restore(story *self, const char *text, FILE *out, osf_error **err)
{
    FILE *in = fmemopen((void *)self->export, strlen(self->export), "r");
    osf_status status = osf_store_restore(self->configuration, in, "export", NULL, NULL, err);

    fclose(in);
    return status;
}

static osf_time read_clock(void *data)
{
    return ((const story *)data)->now;
}

static void hear(const osf_event *event, void *data)
{
    assert_non_null(event->entry);
}

/* The step's output, or the message of its error, which the caller frees. */
static char *perform(story *self, size_t index, fault_plan plan, osf_status *status)
{
    const step *next = &self->steps[index];
    osf_error *error = NULL;
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);

    self->now = ENGINE_START_TIME + (osf_time)index * STEP_MS;
    osf_id_source_free(self->configuration->engine.ids);
    self->configuration->engine.ids = osf_id_source_new();
    faulty_forget_ids();
    fault = plan;
    *status = next->run(self, next->text, out, &error);
    fault.kind = FAULT_NONE;
    if (next->run != request)
        assert_int_equal(error ? osf_error_status(error) : OSF_OK, *status);
    fputs(error ? osf_error_message(error) : "", out);
    osf_error_free(error);
    fclose(out);
    return text;
}

static const char *exported(const story *self)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);

    assert_ok(osf_store_export(self->configuration, out, NULL, NULL, &err));
    fclose(out);

    const char *copy = osf_arena_copy(self->arena, text, size);
    free(text);
    return copy;
}

/* A new store, brought to where it is before the step `index`. */
static void rewind_to(story *self, size_t index)
{
    long blocks = faulty_blocks;
    const char *const *properties = test_store_properties(store_name);
    osf_status status;

    faulty_blocks = blocks;
    osf_configuration_free(self->configuration);
    assert_ok(osf_configuration_new(&self->configuration, &err));
    assert_ok(osf_configuration_add_store_class(
        self->configuration, "faulty", faulty_store(*properties ? &osf_sqlite_store : &osf_memory_store), &err));
    assert_ok(osf_configuration_set_store(self->configuration, "faulty", properties, &err));
    assert_ok(osf_configuration_add_listener(self->configuration, hear, NULL, &err));
    osf_configuration_set_clock(self->configuration, read_clock, self);
    if (self->path)
        assert_ok(seed_define(self->configuration, "child", &err));
    else
        assert_ok(osf_configuration_add_factory(self->configuration, "database", NULL, &err));
    for (size_t i = 0; i < index; i++)
        free(perform(self, i, (fault_plan){0}, &status));
}

static void add_step(story *self, step next)
{
    assert_true(self->count < STEPS_MAX);
    self->steps[self->count++] = next;
}

static void compose(story *self, bool has_definition)
{
    char *lines = (char *)seed_read(self->arena, "request", self->name).data;

    if (has_definition) {
        self->path = seed_path(self->arena, "definition", self->name);
        self->source = seed_read(self->arena, "definition", self->name);
        add_step(self, (step){.text = "check", .run = check});
        add_step(self, (step){.text = "load", .run = load});
    }
    for (const char *line; *(line = strsep(&lines, "\n"));)
        add_step(self, (step){.text = line, .run = request, .is_gradual = strstr(line, "-jobs\"") != NULL});
    add_step(self, (step){.text = "verify", .run = verify});
    add_step(self, (step){.text = "export", .run = export});
    add_step(self, (step){.text = "purge", .run = purge, .is_gradual = true});
    add_step(self, (step){.text = "restore", .run = restore, .is_gradual = true});
}

static void rehearse(story *self)
{
    rewind_to(self, 0);
    for (size_t i = 0; i < self->count; i++) {
        step *next = &self->steps[i];
        osf_status status;
        char *reply = perform(self, i, (fault_plan){0}, &status);
        if (status != OSF_OK)
            fail_msg("%s: %s", next->text, reply);
        next->reply = osf_arena_format(self->arena, "%s", reply);
        next->after = exported(self);
        if (next->run == export)
            self->export = next->after;
        free(reply);
    }
}

/* NULL, or what is wrong with the outcome of a step that met a fault. */
static const char *judge(const story *self, const step *next, fault_kind kind, osf_status status, const char *reply)
{
    bool is_clean = status == (kind == FAULT_STORE_CALL ? OSF_ESTORE : OSF_ENOMEM);
    bool lacks_only_reply = status == OSF_EUNKNOWN || (status == OSF_ENOMEM && !*reply && next->run == request);

    /* Verifying lists what it could not read among the faults. */
    if (next->run == verify && kind == FAULT_STORE_CALL && status != OSF_OK)
        return strstr(reply, "out of order") ? NULL : "the cause is lost";
    if (status != OSF_OK && !is_clean && status != OSF_EUNKNOWN)
        return "the wrong error";
    if (next->is_gradual)
        return !fault.writes || osf_store_verify(self->configuration, NULL, NULL, NULL) == OSF_OK ? NULL
                                                                                                  : "a damaged store";
    if (status == OSF_OK && strcmp(reply, next->reply) != 0)
        return "another reply";
    if (!fault.writes)
        return NULL;
    if (status != OSF_OK && !lacks_only_reply)
        return "a change in spite of the error";
    return strcmp(exported(self), next->after) == 0 ? NULL : "another change";
}

static int sweep_step(story *self, size_t index, fault_kind kind, long stride, unsigned *random)
{
    const step *next = &self->steps[index];
    int wrong = 0;

    for (long calls = soak_random(random, (int)stride);; calls += stride) {
        osf_status status;
        char *reply = perform(self, index, (fault_plan){.kind = kind, .countdown = calls}, &status);
        bool has_struck = fault.has_struck;
        const char *flaw = has_struck ? judge(self, next, kind, status, reply) : NULL;
        if (!has_struck && (status != OSF_OK || strcmp(reply, next->reply) != 0))
            flaw = "a trace of an earlier failure";
        if (flaw && wrong++ < 3)
            print_error("%.90s, fault %d at call %ld: %s: %.300s\n", next->text, kind, calls, flaw, reply);
        free(reply);
        if (!has_struck)
            break;
        faults_tried++;
        if (fault.writes)
            rewind_to(self, index);
    }
    assert_string_equal(exported(self), next->after);
    return wrong;
}

static void sweep(const char *name, bool has_definition)
{
    long blocks = faulty_blocks;
    story self = {.name = name, .arena = osf_arena_new()};
    unsigned random = soak_seed(0);
    int wrong = 0;

    compose(&self, has_definition);
    rehearse(&self);
    for (fault_kind kind = FAULT_ALLOCATION; kind <= FAULT_STORE_CALL; kind++) {
        long stride = kind == FAULT_STORE_CALL ? 1 : kind == FAULT_ALLOCATION ? soak_size(3, 1) : soak_size(29, 3);
        rewind_to(&self, 0);
        for (size_t i = 0; i < self.count; i++)
            wrong += sweep_step(&self, i, kind, self.steps[i].is_gradual ? soak_size(4, 1) * (stride - 1) + 1 : stride,
                                &random);
    }
    osf_configuration_free(self.configuration);
    osf_arena_free(self.arena);
    assert_int_equal(wrong, 0);
    assert_int_equal(faulty_blocks, blocks);
}

static void osworkflow_fails_cleanly(void **state)
{
    sweep("osworkflow", true);
}

static void jpdl3_fails_cleanly(void **state)
{
    sweep("jpdl3", true);
}

static void jpdl4_fails_cleanly(void **state)
{
    sweep("jpdl4", true);
}

static void users_and_deployments_fail_cleanly(void **state)
{
    sweep("directory", false);
}

static void approvals_and_migration_fail_cleanly(void **state)
{
    sweep("approvals", false);
}

int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(osworkflow_fails_cleanly),
        cmocka_unit_test(jpdl3_fails_cleanly),
        cmocka_unit_test(jpdl4_fails_cleanly),
        cmocka_unit_test(users_and_deployments_fail_cleanly),
        cmocka_unit_test(approvals_and_migration_fail_cleanly),
    };

    osf_arenas_are_exact = true;
    osf_set_allocator(faulty_resize, faulty_release);
    osf_set_log(seed_log_nothing, OSF_LOG_DEBUG, NULL);
    store_name = count > 1 ? arguments[1] : "memory";

    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    print_message("%ld faults on the %s store\n", faults_tried, store_name);
    return failed;
}
