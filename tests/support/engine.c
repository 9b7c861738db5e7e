#include "tests/support/engine.h"

#include "lib/basics/json.h"

test_engine engine = {.store = "memory"};

static struct {
    osf_array results;
    osf_array workflows;
    osf_array inputs;
    osf_array configurations;
} owned;

static void own(osf_array *array, const void *item)
{
    assert_non_null(item);
    assert_int_equal(osf_array_add(array, test_arena(), item), OSF_OK);
}

static osf_time read_clock(void *data)
{
    return engine.now;
}

osf_configuration *engine_another(void)
{
    osf_configuration *configuration;

    assert_ok(osf_configuration_new(&configuration, &err));
    own(&owned.configurations, configuration);
    assert_ok(osf_configuration_set_store(configuration, engine.store, engine.properties, &err));
    osf_configuration_set_clock(configuration, read_clock, NULL);
    return configuration;
}

int engine_start(void **state)
{
    engine.now = ENGINE_START_TIME;
    engine.properties = test_store_properties(engine.store);
    engine.configuration = engine_another();
    return 0;
}

int engine_stop(void **state)
{
    while (owned.results.count > 0)
        osf_free(owned.results.items[--owned.results.count]);
    while (owned.inputs.count > 0)
        osf_inputs_free(owned.inputs.items[--owned.inputs.count]);
    while (owned.workflows.count > 0)
        osf_workflow_free(owned.workflows.items[--owned.workflows.count]);
    while (owned.configurations.count > 0)
        osf_configuration_free(owned.configurations.items[--owned.configurations.count]);
    engine.configuration = NULL;
    return 0;
}

int engine_run(const struct CMUnitTest *tests, size_t count, size_t first_store)
{
    int failed = 0;

    for (size_t i = first_store; i < TEST_STORE_COUNT; i++) {
        engine.store = test_store_classes[i];
        print_message("The %s store\n", engine.store);
        failed += _cmocka_run_group_tests(engine.store, tests, count, NULL, NULL);
    }
    engine.store = "memory";
    return failed;
}

osf_status try_define(const char *source, osf_error **err)
{
    return osf_configuration_define(engine.configuration, "w", source, strlen(source), err);
}

void define(const char *source)
{
    assert_ok(try_define(source, &err));
}

osf_id start(const char *source)
{
    osf_id id = 0;

    if (source)
        define(source);
    assert_ok(osf_workflow_initialize(as("ann"), "w", OSF_NO_ID, NULL, &id, &err));
    return id;
}

osf_workflow *as(const char *caller)
{
    char *rest = caller ? osf_arena_format(test_arena(), "%s", caller) : NULL;
    osf_workflow *workflow = osf_workflow_new(engine.configuration, strsep(&rest, ":"));

    own(&owned.workflows, workflow);
    while (rest)
        osf_workflow_add_group(workflow, strsep(&rest, ","));
    return workflow;
}

static char *replace(char *text, char from, char to)
{
    assert_non_null(text);
    for (char *at = text; (at = strchr(at, from));)
        *at = to;
    return text;
}

osf_inputs *with(const char *json)
{
    const char *text = replace(osf_arena_format(test_arena(), "%s", json), '\'', '"');
    osf_inputs *inputs = osf_inputs_new();
    osf_value object;

    own(&owned.inputs, inputs);
    assert_ok(osf_json_read(test_arena(), (osf_span){text, strlen(text)}, &object, &err));
    assert_int_equal(object.type, OSF_MAP);
    for (size_t i = 0; i < osf_map_count(object.as.map); i++)
        osf_inputs_set(inputs, osf_map_key_at(object.as.map, i), osf_map_value_at(object.as.map, i));
    return inputs;
}

const void *kept(const void *result)
{
    own(&owned.results, result);
    return result;
}

const osf_snapshot *snapshot_of(osf_id id)
{
    osf_snapshot *snapshot;

    assert_ok(osf_workflow_snapshot(as(NULL), id, &snapshot, &err));
    return kept(snapshot);
}

const osf_entry *entry_of(osf_id id)
{
    osf_entry *entry;

    assert_ok(osf_workflow_entry(as(NULL), id, &entry, &err));
    return kept(entry);
}

static const char *or_dash(const char *text)
{
    return text ? text : "-";
}

const char *steps_of(osf_id id)
{
    osf_buffer text = {.arena = test_arena()};
    osf_steps *steps;

    assert_ok(osf_workflow_current_steps(as(NULL), id, &steps, &err));
    kept(steps);
    for (size_t i = 0; i < steps->count; i++) {
        const osf_step *step = steps->items[i];
        osf_buffer_format(&text, "%s%d:%s:%s", i ? " " : "", step->step_id, or_dash(step->status),
                          or_dash(step->owner));
    }
    return osf_buffer_finish(&text);
}

const char *history_of(osf_id id)
{
    osf_buffer text = {.arena = test_arena()};
    osf_steps history = snapshot_of(id)->history;

    for (size_t i = 0; i < history.count; i++) {
        const osf_step *step = history.items[i];
        const char *action = step->action_id == OSF_NO_ID ? "-" : osf_arena_format(text.arena, "%d", step->action_id);
        osf_buffer_format(&text, "%s%d:%s:%s:%s", i ? " " : "", step->step_id, or_dash(step->status), action,
                          or_dash(step->caller));
    }
    return osf_buffer_finish(&text);
}

const char *actions_of(const char *caller, osf_id id)
{
    osf_buffer text = {.arena = test_arena()};
    osf_actions *actions;

    assert_ok(osf_workflow_available_actions(as(caller), id, NULL, &actions, &err));
    kept(actions);
    for (size_t i = 0; i < actions->count; i++)
        osf_buffer_format(&text, "%s%d", i ? " " : "", actions->items[i]->id);
    return osf_buffer_finish(&text);
}

const char *json_of(osf_value value)
{
    osf_buffer json = {.arena = test_arena()};

    osf_json_write(&json, value);
    return replace(osf_buffer_finish(&json), '"', '\'');
}

const char *variables_of(osf_id id)
{
    return json_of(osf_map_value((osf_map *)snapshot_of(id)->variables));
}

const char *text_of(osf_id id, const char *name)
{
    osf_value *value;

    assert_ok(osf_workflow_variable(as(NULL), id, name, &value, &err));
    kept(value);
    assert_int_equal(value->type, OSF_TEXT);
    return value->as.text.data;
}
