#include "tests/bench/floor.h"

#include "lib/basics/arena.h"
#include "tests/bench/workload.h"

#include <osflow/sys/plugin.h>
#include <time.h>

enum { STACK_MEMORY = 4096 };

static osf_configuration *configuration;
static osf_store *store;

/* A factory is shown the store, which is how this gets at it. */
static osf_status note_store(osf_factory *self, osf_store *own, osf_arena *arena, osf_array *names, osf_error **err)
{
    store = own;
    return OSF_OK;
}

static osf_status fetch_nothing(osf_factory *self, osf_fetch *fetch, osf_error **err)
{
    return OSF_ENOTFOUND;
}

static void close_spy(osf_factory *self)
{
}

static const osf_factory_class spy_class;

static osf_status open_spy(const osf_properties *properties, osf_factory **factory, osf_error **err)
{
    static osf_factory spy = {&spy_class};

    *factory = &spy;
    return OSF_OK;
}

static const osf_factory_class spy_class = {.version = OSF_FACTORY_VERSION,
                                            .keys = (const char *const[]){NULL},
                                            .open = open_spy,
                                            .close = close_spy,
                                            .names = note_store,
                                            .fetch = fetch_nothing};

static osf_time now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_REALTIME, &time);
    return (osf_time)time.tv_sec * 1000 + time.tv_nsec / 1000000;
}

static osf_id next_id(void)
{
    osf_id id;

    MUST(store->type->reserve_ids(store, 1, &id, &err));
    return id;
}

static void commit(osf_arena *arena, osf_instance *instance, void **rows, uint32_t row_count)
{
    osf_change change = {
        .instance = instance, .old_revision = instance->entry.revision++, .history = {rows, row_count, row_count}};
    const osf_change *changes = &change;

    MUST(osf_instance_pack(arena, instance, &change.image));
    MUST(store->type->commit(store, &(osf_change_set){1, &changes, NULL, arena}, &err));
}

static osf_id apply(const char *user, const char *manager, int64_t days)
{
    _Alignas(int64_t) char memory[STACK_MEMORY];
    osf_arena arena = {.next = memory, .end = memory + sizeof memory};
    osf_workflow *workflow = osf_workflow_new(configuration, user);
    osf_inputs *inputs = workload_inputs(manager, days);
    osf_variable variables[] = {{.name = "applicant", .value = osf_text(user)},
                                {.name = "days", .value = osf_int(days)},
                                {.name = "reason", .value = osf_text("family visit")}};
    osf_variable_change changes[] = {{.name = "applicant", .value = variables[0].value},
                                     {.name = "days", .value = variables[1].value},
                                     {.name = "reason", .value = variables[2].value}};
    osf_token step = {.id = 1, .activity = "1", .status = "Queued", .owner = manager, .started = now()};
    osf_history_row start = {.sequence = 1,
                             .kind = OSF_HISTORY_START,
                             .ended = step.started,
                             .changes = {(void *[]){changes, changes + 1, changes + 2}, 3, 3}};
    osf_instance instance = {.entry = {.id = next_id(),
                                       .workflow = "leave",
                                       .version = 1,
                                       .state = OSF_ACTIVATED,
                                       .initiator = user,
                                       .started = step.started},
                             .last_key = 1,
                             .history_count = 1,
                             .since_step = 1,
                             .tokens = {(void *[]){&step}, 1, 1},
                             .variables = {(void *[]){variables, variables + 1, variables + 2}, 3, 3}};

    commit(&arena, &instance, (void *[]){&start}, 1);
    osf_inputs_free(inputs);
    osf_workflow_free(workflow);
    return instance.entry.id;
}

static void end_step(osf_instance *instance, const osf_token *step, const char *action, const char *caller,
                     osf_time time, osf_history_row *row)
{
    *row = (osf_history_row){.sequence = ++instance->history_count,
                             .token = step->id,
                             .activity = step->activity,
                             .action = action,
                             .status = "Approved",
                             .owner = step->owner,
                             .caller = caller,
                             .started = step->started,
                             .ended = time,
                             .previous = step->previous};
}

static void approve(osf_id id, const char *caller, const char *action, bool grants)
{
    _Alignas(int64_t) char memory[STACK_MEMORY];
    osf_arena arena = {.next = memory, .end = memory + sizeof memory};
    osf_workflow *workflow = osf_workflow_new(configuration, caller);
    osf_time time = now();
    osf_history_row rows[2];
    osf_instance instance;
    osf_span image;

    MUST(store->type->load(store, id, &arena, &image, &err));
    MUST(osf_instance_unpack(&arena, image, &instance));

    osf_token *step = instance.tokens.items[0];
    osf_token next = {.id = ++instance.last_key,
                      .activity = grants ? "3" : "2",
                      .status = "Queued",
                      .owner = grants ? NULL : "hr",
                      .started = time,
                      .previous = {1, &step->id}};
    end_step(&instance, step, action, caller, time, &rows[0]);
    instance.tokens.items[0] = &next;
    instance.since_step = 0;
    if (grants) {
        end_step(&instance, &next, action, caller, time, &rows[1]);
        instance.entry.state = rows[1].state = OSF_COMPLETED;
        instance.entry.ended = time;
        instance.tokens.count = 0;
    }
    commit(&arena, &instance, (void *[]){rows, rows + 1}, grants ? 2 : 1);
    osf_workflow_free(workflow);
}

static osf_id run_request(uint64_t number)
{
    const char *manager = workload_manager(number);
    osf_id id = apply(workload_user(number), manager, number % 2 ? 5 : 2);

    approve(id, manager, "2", number % 2 == 0);
    if (number % 2)
        approve(id, "hr", "3", true);
    return id;
}

static void work(bench_caller *caller, void *unused, uint64_t number)
{
    run_request(number);
}

/* With 1 for its id, since ids differ in length. */
static size_t stored_size(osf_arena *arena, osf_id id)
{
    osf_array rows = {0};
    osf_instance instance;
    osf_span image;

    MUST(store->type->load(store, id, arena, &image, &err));
    MUST(osf_instance_unpack(arena, image, &instance));
    instance.entry.id = 1;
    MUST(osf_instance_pack(arena, &instance, &image));
    MUST(store->type->load_history(store, &(osf_history_range){.instance = id, .before = INT64_MAX}, arena, &rows,
                                   &err));

    size_t size = image.size;
    OSF_EACH (const osf_history_row, row, rows) {
        MUST(osf_history_pack(arena, row, &image));
        size += image.size;
    }
    return size;
}

static void check_that_it_stores_as_much(void)
{
    osf_arena *arena = osf_arena_new();

    for (uint64_t number = 0; number < 2; number++)
        if (!arena ||
            stored_size(arena, run_request(number)) != stored_size(arena, workload_run(NULL, configuration, number)))
            bench_die("the floor does not store what the engine does");
    osf_arena_free(arena);
}

double floor_in_memory(double seconds)
{
    bench_run run = {.work = work, .threads = 1, .seconds = seconds};
    osf_names *names;

    configuration = bench_configuration("memory");
    MUST(osf_configuration_add_factory_class(configuration, "spy", &spy_class, &err));
    MUST(osf_configuration_add_factory(configuration, "spy", NULL, &err));
    workload_define(configuration, false);

    osf_workflow *reader = osf_workflow_new(configuration, NULL);
    MUST(osf_workflow_names(reader, &names, &err));
    osf_free(names);
    osf_workflow_free(reader);

    check_that_it_stores_as_much();
    bench_measure(&run);
    osf_configuration_free(configuration);
    return run.rate;
}
