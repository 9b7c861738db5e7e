/* Copying, exporting, restoring, purging and verifying, on each store. */
#include "lib/kernel/configuration.h"
#include "tests/program/shell.h"
#include "tests/stores/fixture.h"
#include "tests/support/descriptors.h"
#include "tests/support/engine.h"

#include <stdlib.h>

#define HEAD "{\"osflow_export\":{\"version\":1}}\n"
#define DEFINITION "{\"definition\":{\"name\":\"w\",\"version\":3,\"file\":\"w.xml\",\"source\":\"" LOOP("") "\"}}\n"
#define INSTANCE(id, rest) "{\"instance\":{\"id\":" #id ",\"revision\":1,\"workflow\":\"w\",\"version\":3," rest "}}\n"
#define NUMBERED(rest) "{\"instance\":{\"id\":%d,\"revision\":1,\"workflow\":\"w\",\"version\":3," rest "}}\n"
#define ENDED(year) "\"state\":\"completed\",\"ended\":\"" #year "-01-01T00:00:00.000Z\""
#define CALLS(id) "\"state\":\"activated\",\"last_key\":1,\"tokens\":[{\"id\":1,\"activity\":\"1\",\"called\":" #id "}]"
#define JOB "\"last_key\":1,\"jobs\":[{\"id\":1,\"kind\":\"async\",\"due\":\"2001-01-01\"}]"
#define END(records) "{\"end\":{\"records\":" #records "}}\n"

static osf_transfer_counts counts;

static const char *export_of(osf_configuration *configuration)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);

    assert_ok(osf_store_export(configuration, out, NULL, &counts, &err));
    fclose(out);

    const char *copy = osf_arena_copy(test_arena(), text, size);
    free(text);
    return copy;
}

static osf_status restore_with(const char *text, osf_transfer_options options, osf_error **err)
{
    FILE *in = fmemopen((void *)text, strlen(text), "r");
    osf_status status = osf_store_restore(engine.configuration, in, "dump", &options, &counts, err);

    fclose(in);
    return status;
}

#define restore(text, err) restore_with(text, (osf_transfer_options){0}, err)

/* Instance 1 has four rows of history, a value kept apart and a receipt; 2 is killed, on a second version. */
static void fill(void)
{
    osf_inputs *inputs = with(osf_arena_format(test_arena(), "{'big':'%02000d','when':{'$time':'2020-01-01'}}", 7));

    start(LOOP(""));
    assert_ok(osf_workflow_set_variables(as("ann"), 1, inputs, &err));
    inputs = with("{}");
    osf_inputs_set_idempotency_key(inputs, "once");
    osf_inputs_set_comment(inputs, "it's \"fine\"\n好");
    assert_ok(osf_workflow_do_action(as("bo"), 1, 2, inputs, &err));
    assert_does("bo", 1, 2);
    assert_ok(osf_workflow_set_state(as(NULL), start(LOOP(PRE(COUNT))), OSF_KILLED, NULL, &err));
    assert_ok(osf_identity_add_user(engine.configuration, &(osf_user){.name = "bo"}, &err));
    assert_ok(osf_identity_add_group(engine.configuration, "hr", &err));
    assert_ok(osf_identity_add_member(engine.configuration, "hr", "bo", &err));
}

static void a_copy_and_a_restore_hold_everything(void **state)
{
    osf_configuration *original = engine.configuration;

    fill();
    const char *wanted = export_of(original);
    assert_memory_equal(&counts, &((osf_transfer_counts){2, 3, 2, 7, 1, 1, 0, 0}), sizeof counts);
    for (size_t i = 0; i < TEST_STORE_COUNT; i++) {
        const char *name = test_store_classes[i];
        assert_ok(osf_configuration_new(&engine.configuration, &err));
        assert_ok(osf_configuration_set_store(engine.configuration, name, test_store_properties(name), &err));
        assert_ok(osf_store_copy(original, engine.configuration, NULL, &counts, &err));
        assert_int_equal(counts.existing, 0);
        assert_ok(restore(wanted, &err));
        assert_int_equal(counts.existing, 2);
        assert_string_equal(export_of(engine.configuration), wanted);
        assert_ok(osf_store_verify(engine.configuration, NULL, NULL, &err));
        osf_configuration_free(engine.configuration);
    }
    engine.configuration = original;
}

static void nothing_is_overwritten_unasked(void **state)
{
    fill();
    const char *before = export_of(engine.configuration);
    assert_does("cy", 1, 2);

    const char *after = export_of(engine.configuration);
    assert_fails(restore(before, &err), OSF_ESTATE, "has an instance 1 already");
    assert_ok(restore_with(before, (osf_transfer_options){.on_collision = OSF_COLLISION_KEEP}, &err));
    assert_string_equal(export_of(engine.configuration), after);
    assert_ok(restore_with(before, (osf_transfer_options){.on_collision = OSF_COLLISION_OVERWRITE}, &err));
    assert_string_equal(export_of(engine.configuration), before);
    assert_fails(restore(HEAD "{\"definition\":{\"name\":\"w\",\"version\":1,\"source\":\"x\"}}\n", &err), OSF_ESTATE,
                 "another definition as version 1");
}

static void jobs_come_and_go_with_their_instance(void **state)
{
    osf_store *store = engine.configuration->engine.store;
    osf_queue_entry first = {.queue = OSF_QUEUE_EXECUTOR};
    osf_array due = {0};

    assert_ok(restore(HEAD DEFINITION INSTANCE(1, ENDED(2001) "," JOB) END(2), &err));
    assert_ok(osf_store_verify(engine.configuration, NULL, NULL, &err));
    assert_ok(osf_store_purge(engine.configuration, engine.now, false, NULL, &counts, &err));
    assert_int_equal(counts.instances, 0);
    assert_ok(store->type->find_jobs(store, &first, 9, test_arena(), &due, &err));
    assert_int_equal(due.count, 1);
    assert_ok(restore_with(HEAD INSTANCE(1, ENDED(2001)) END(1),
                           (osf_transfer_options){.on_collision = OSF_COLLISION_OVERWRITE}, &err));
    due = (osf_array){0};
    assert_ok(store->type->find_jobs(store, &first, 9, test_arena(), &due, &err));
    assert_int_equal(due.count, 0);
}

static bool stop_late(const osf_transfer_counts *so_far, void *limit)
{
    return so_far->history_rows < *(const int *)limit;
}

static void an_interruption_leaves_no_half_instance(void **state)
{
    int rows = 5000;
    int limit = 4900;
    osf_buffer text = {.arena = test_arena()};
    osf_entry *entry;

    osf_buffer_text(&text, HEAD DEFINITION INSTANCE(5, "\"state\":\"killed\",\"history_count\":5000"));
    for (int i = 1; i <= rows; i++)
        osf_buffer_format(&text, "{\"history\":{\"sequence\":%d,\"activity\":\"1\",\"comment\":\"%01000d\"}}\n", i, i);
    osf_buffer_text(&text, END(5002));
    assert_fails(
        restore_with(osf_buffer_finish(&text), (osf_transfer_options){.progress = stop_late, .data = &limit}, &err),
        OSF_ESTATE, "stopped");
    assert_fails(osf_workflow_entry(as(NULL), 5, &entry, &err), OSF_ENOTFOUND, "");
    assert_fails(osf_store_verify(engine.configuration, NULL, NULL, &err), OSF_ESTATE,
                 "no such instance, but it has history");
    assert_ok(restore(text.data, &err));
    assert_ok(osf_store_verify(engine.configuration, NULL, &counts, &err));
    assert_int_equal(counts.history_rows, rows);
    assert_contains(export_of(engine.configuration), "05000\"}}\n" END(5003));
}

/* Called after 1,000 records, among the receipts or the instances. */
static bool work_meanwhile(const osf_transfer_counts *so_far, void *is_late)
{
    osf_inputs *inputs = with("{}");

    assert_int_equal(so_far->receipts > 0, *(const bool *)is_late);
    define(LOOP(PRE(COUNT)));
    osf_inputs_set_idempotency_key(inputs, "late");
    assert_ok(osf_workflow_initialize(as("zoe"), "w", 1, inputs, NULL, &err));
    return true;
}

static void a_copy_of_a_store_in_use_is_sound(void **state)
{
    for (int late = 0; late < 2; late++) {
        osf_buffer text = {.arena = test_arena()};
        osf_configuration *target;
        int count = late ? 600 : 1400;

        engine.properties = test_store_properties(engine.store);
        engine.configuration = engine_another();
        osf_buffer_text(&text, HEAD DEFINITION);
        for (int i = 1; i <= count; i++)
            osf_buffer_format(&text, NUMBERED(ENDED(2001)), i);
        for (int i = 1; late && i <= count; i++)
            osf_buffer_format(&text,
                              "{\"receipt\":{\"caller\":\"a\",\"key\":\"%d\",\"request\":\"r\",\"instance\":1}}\n", i);
        osf_buffer_format(&text, "{\"end\":{\"records\":%d}}\n", 1 + count + late * count);
        assert_ok(restore(osf_buffer_finish(&text), &err));

        osf_transfer_options options = {.progress = work_meanwhile, .data = &(bool){late}};
        assert_ok(osf_configuration_new(&target, &err));
        assert_ok(osf_configuration_set_store(target, "memory", NULL, &err));
        assert_ok(osf_store_copy(engine.configuration, target, &options, &counts, &err));
        assert_int_equal(counts.instances, count + !late);
        assert_int_equal(counts.receipts, late ? count : 1);
        assert_ok(osf_store_verify(target, NULL, NULL, &err));
        osf_configuration_free(target);
    }
}

static void a_damaged_export_is_refused(void **state)
{
    static const char *const cases[][2] = {
        {"<workflow/>\n", "dump:1: this is not an osflow export"},
        {"{\"osflow_export\":{\"version\":2}}\n", "format version 2"},
        {HEAD DEFINITION, "cut short"},
        {HEAD "{\"instance\":{\"id\":", "cut short"},
        {HEAD DEFINITION END(2), "should have 2 records, but has 1"},
        {HEAD END(0) DEFINITION, "dump:3: there is more after the end"},
        {HEAD INSTANCE(1, "\"history_count\":1") END(1), "lacks some of its history"},
        {HEAD "{\"history\":{\"sequence\":1,\"activity\":\"1\"}}\n", "does not fit"},
        {HEAD INSTANCE(1, "\"last_key\":1,\"tokens\":[{\"id\":1}]") END(1), "token without its activity"},
    };

    for (size_t i = 0; i < OSF_COUNT(cases); i++)
        assert_fails(restore(cases[i][0], &err), OSF_EARGUMENT, cases[i][1]);
    assert_ok(restore("\xEF\xBB\xBF{ \"osflow_export\" : {\"version\": 1} }\r\n\r\n{\"end\": {}}", &err));
    export_of(engine.configuration);
    assert_int_equal(counts.instances, 0);
}

static void purging_takes_ended_instances_with_all_their_rows(void **state)
{
    fill();
    assert_ok(osf_store_purge(engine.configuration, engine.now, false, NULL, &counts, &err));
    assert_int_equal(counts.instances, 0);
    assert_ok(osf_workflow_set_state(as(NULL), 1, OSF_KILLED, NULL, &err));
    assert_ok(restore(HEAD DEFINITION INSTANCE(3, "\"state\":\"activated\"") INSTANCE(4, ENDED(2001) ",\"parent\":3")
                          INSTANCE(5, ENDED(2001) ",\"parent\":4") INSTANCE(6, ENDED(2099)) END(5),
                      &err));
    assert_ok(osf_store_purge(engine.configuration, engine.now + 1, true, NULL, &counts, &err));
    assert_int_equal(counts.instances, 2);
    assert_int_equal(entry_of(1)->state, OSF_KILLED);
    assert_ok(osf_store_purge(engine.configuration, engine.now + 1, false, NULL, &counts, &err));
    assert_int_equal(counts.history_rows, 9);
    assert_ok(osf_store_verify(engine.configuration, NULL, &counts, &err));
    assert_memory_equal(&counts, &((osf_transfer_counts){.definitions = 3, .instances = 4}), sizeof counts);
}

static void pages_join_up(void **state)
{
    osf_buffer text = {.arena = test_arena()};

    osf_buffer_text(&text, HEAD DEFINITION);
    for (int i = 1; i <= 600; i++)
        osf_buffer_format(&text, i % 2 ? NUMBERED(ENDED(2001)) : NUMBERED(ENDED(2000)), i * 7);
    for (int i = 1; i <= 600; i++)
        osf_buffer_format(&text,
                          "{\"receipt\":{\"caller\":\"%.*s\",\"key\":\"%d\",\"request\":\"r\",\"instance\":%d}}\n",
                          i % 3 == 0, "x", i, i * 7);
    osf_buffer_text(&text, END(1201));
    assert_ok(restore(osf_buffer_finish(&text), &err));
    export_of(engine.configuration);
    assert_int_equal(counts.receipts, 600);
    assert_ok(osf_store_purge(engine.configuration, 970000000000, false, NULL, NULL, &err));
    assert_ok(osf_store_verify(engine.configuration, NULL, &counts, &err));
    assert_int_equal(counts.instances, 300);
    assert_int_equal(counts.receipts, 300);
}

static void verifying_finds_broken_families(void **state)
{
    assert_ok(restore(HEAD DEFINITION INSTANCE(1, CALLS(2)) END(2), &err));
    assert_fails(osf_store_verify(engine.configuration, NULL, NULL, &err), OSF_ESTATE, "its sub-process 2 is missing");
    assert_ok(restore(HEAD INSTANCE(2, "\"state\":\"activated\",\"parent\":9") END(1), &err));
    assert_fails(osf_store_verify(engine.configuration, NULL, &counts, &err), OSF_ESTATE,
                 "no running sub-process of it");
    assert_int_equal(counts.faults, 2);
    assert_ok(restore_with(HEAD INSTANCE(2, "\"state\":\"activated\",\"parent\":1") END(1),
                           (osf_transfer_options){.on_collision = OSF_COLLISION_OVERWRITE}, &err));
    assert_ok(osf_store_verify(engine.configuration, NULL, NULL, &err));
}

static void damage(const char *sql)
{
    database db = open_database(engine.store, engine.properties);

    run_sql(&db, sql);
    close_database(&db);
}

static void verifying_finds_each_kind_of_damage(void **state)
{
    static const char *const cases[][2] = {
        {"UPDATE osf_instance SET live='{' WHERE id=1", "table osf_instance is damaged"},
        {"UPDATE osf_instance SET version=9 WHERE id=1", "no version 9"},
        {"UPDATE osf_instance SET live=REPLACE(live,'\"activity\":\"1\"','\"activity\":\"8\"')", "it is at \"8\""},
        {"UPDATE osf_instance SET state='killed'", "has ended, but still has tokens"},
        {"DELETE FROM osf_history WHERE instance=1 AND sequence=1", "row 1 of its history is missing"},
        {"DELETE FROM osf_history WHERE instance=1 AND sequence=4", "has 3 rows instead of 4"},
        {"UPDATE osf_history SET previous='x' WHERE instance=1", "row 1 of its history is damaged"},
        {"DELETE FROM osf_value", "is missing"},
        {"UPDATE osf_value SET data='{'", "table osf_value is damaged"},
        {"INSERT INTO osf_value VALUES (1,77,0,1,'1')", "no variable refers to its value 77"},
        {"INSERT INTO osf_value VALUES (3,1,0,1,'1')", "no such instance, but it has values"},
        {"UPDATE osf_receipt SET instance=3", "no such instance, but it has the receipt"},
        {"UPDATE osf_step SET owner='eve'", "a row in osf_step"},
        {"DELETE FROM osf_step", "a row in osf_step"},
        {"INSERT INTO osf_task (instance,task,place,is_group) VALUES (3,1,0,0)", "instance 3: a row in osf_task"},
        {"INSERT INTO osf_job VALUES (1,'mail',5)", "a row in osf_job"},
        {"UPDATE osf_meta SET number=1 WHERE name='last_id'", "above the counter"},
    };

    fill();
    const char *sound = export_of(engine.configuration);
    osf_store *store = engine.configuration->engine.store;
    for (size_t i = 0; i < OSF_COUNT(cases); i++) {
        damage(cases[i][0]);
        assert_fails(osf_store_verify(engine.configuration, NULL, NULL, &err), OSF_ESTATE, cases[i][1]);
        assert_ok(store->type->purge(store, (osf_ids){3, (osf_id[]){1, 2, 3}}, &err));
        assert_ok(restore(sound, &err));
        assert_ok(osf_store_verify(engine.configuration, NULL, NULL, &err));
    }
}

static void the_program_has_a_verb_for_each(void **state)
{
    shell_output("osflow start leave --as ann days=2 manager=bo reason=rest; mkdir a b; cp *.xml a; cp *.xml b");
    assert_contains(shell_output("osflow export all.jsonl"), "Exported instances: 1");
    assert_contains(shell_run(1, "osflow export all.jsonl").err, "--overwrite");
    assert_contains(shell_output("osflow copy a/osworkflow.xml --json"), "\"instances\":1");
    assert_contains(shell_run(2, "cd b; head -n 3 ../all.jsonl | osflow restore -").err, "cut short");
    assert_contains(shell_output("cd b; osflow restore ../all.jsonl; osflow verify"), "No faults in instances: 1");
    assert_contains(shell_output("osflow purge --before 2999-01-01 --dry-run"), "Would purge instances: 0");
}

int main(void)
{
    const struct CMUnitTest everywhere[] = {
        ENGINE_TEST(a_copy_and_a_restore_hold_everything),
        ENGINE_TEST(nothing_is_overwritten_unasked),
        ENGINE_TEST(an_interruption_leaves_no_half_instance),
        ENGINE_TEST(a_damaged_export_is_refused),
        ENGINE_TEST(purging_takes_ended_instances_with_all_their_rows),
        ENGINE_TEST(pages_join_up),
        ENGINE_TEST(jobs_come_and_go_with_their_instance),
        ENGINE_TEST(verifying_finds_broken_families),
    };
    const struct CMUnitTest in_sql[] = {ENGINE_TEST(verifying_finds_each_kind_of_damage),
                                        ENGINE_TEST(a_copy_of_a_store_in_use_is_sound)};
    const struct CMUnitTest program[] = {
        cmocka_unit_test_setup(the_program_has_a_verb_for_each, shell_start_with_sample)};

    return RUN_ON_ALL_STORES(everywhere) + RUN_ON_SQL_STORES(in_sql) + cmocka_run_group_tests(program, NULL, NULL);
}
