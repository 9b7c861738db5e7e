/* Taking over an OSWorkflow database. */
#include "lib/basics/file.h"
#include "tests/support/descriptors.h"
#include "tests/support/engine.h"
#include "tests/support/mariadb.h"

#include <stdlib.h>

/* clang-format off */
static const char descriptor[] = WORKFLOW(
    BEGIN
    STEPS(STEP(1, ACTION(2, "", TO_SPLIT(1))) STEP(2, ACTION(3, "", TO_JOIN(1))) STEP(3, ACTION(4, "", TO_JOIN(1)))
          STEP(4, ACTION(5, PRE(CLASS(function, "com.opensymphony.workflow.util.MostRecentOwner", ARG("stepId", "1"))),
                         TO_OWNER(1, "${mostRecentOwner}"))))
    SPLIT(1, TO(2) TO(3))
    JOIN(1, SCRIPT(condition, "\"Done\".equals(jn.getStep(2).getStatus()) && \"Done\".equals(jn.getStep(3).getStatus())"),
         TO(4)));
/* clang-format on */

static osf_import_source source;
static osf_transfer_counts counts;
static osf_buffer notes;

static void keep_note(osf_id instance, const char *message, void *data)
{
    osf_buffer_format(&notes, "%d: %s\n", (int)instance, message);
}

static osf_status import(osf_collision rule, osf_error **err)
{
    notes = (osf_buffer){.arena = test_arena()};
    osf_status status = osf_store_import(
        engine.configuration, &source, &(osf_transfer_options){.on_collision = rule, .note = keep_note}, &counts, err);
    osf_buffer_finish(&notes);
    return status;
}

static void run_old(const char *sql)
{
    MYSQL *mysql = test_mariadb_connect(test_store_property(source.connection, "database"));

    assert_int_equal(mysql_set_character_set(mysql, "utf8mb4"), 0);
    assert_int_equal(mysql_set_server_option(mysql, MYSQL_OPTION_MULTI_STATEMENTS_ON), 0);
    for (int failed = mysql_query(mysql, sql); failed >= 0; failed = mysql_next_result(mysql))
        assert_string_equal(mysql_error(mysql), "");
    mysql_close(mysql);
}

static int start_with_old_database(void **state)
{
    const char *top = getenv("OSFLOW_SOURCE_DIR");
    osf_span sql;

    engine.store = "sqlite";
    engine_start(state);
    define(descriptor);
    source = (osf_import_source){
        .connection = test_store_properties("mysql"),
        .osworkflow_xml =
            test_write("old.xml", "<osworkflow><persistence class='x'>"
                                  "<property key='datasource' value='jdbc/DefaultDS'/>"
                                  "<property key='entry.table' value=' flows '/>"
                                  "<property key='entry.name' value='`KEY`'/></persistence></osworkflow>"),
        .propertyset_xml =
            test_write("sets.xml", "<propertysets><propertyset name='memory'/><propertyset name='jdbc'>"
                                   "<arg name='col.string' value='WORDS'/></propertyset></propertysets>"),
        .time_zone = "+08:00"};
    assert_ok(osf_file_read(test_arena(),
                            osf_arena_format(test_arena(), "%s/tests/transfer/osworkflow.sql", top ? top : ".."),
                            OSF_ECONFIG, &sql, &err));
    run_old(sql.data);
    return 0;
}

static void instances_keep_their_state_and_carry_on(void **state)
{
    assert_ok(import(OSF_COLLISION_REFUSE, &err));
    assert_int_equal(counts.instances, 3);
    assert_string_equal(variables_of(7), "{'Text':'','boolean':true,'data':{'$bytes':'00ff'},"
                                         "'date':{'$time':'1960-05-06T00:00:00.000Z'},'double':0.1,'int':-3,"
                                         "'long':9000000000,'object':{'$bytes':'aced000570'},'string':'café €',"
                                         "'word':'hi'}");
    assert_string_equal(notes.data, "7: \"object\" is a serialized Java object, and is kept as its bytes\n"
                                    "0: 0 step rows and 1 property rows belong to no entry, and are left behind\n");
    assert_int_equal(osf_map_get(snapshot_of(8)->variables, "scan").as.bytes.size, 5000);
    assert_string_equal(history_of(8), "3:Finished:-:cy 2:Open:-:- 1:Done:2:ann");
    assert_string_equal(json_of(osf_time_value(entry_of(8)->ended)), "{'$time':'2009-04-03T00:00:00.000Z'}");
    assert_string_equal(history_of(90), "1:Open:-:-");
    assert_string_equal(steps_of(90), "");

    const osf_step *waiting = snapshot_of(7)->steps.items[0];
    assert_int_equal(waiting->id, 22);
    assert_int_equal(waiting->previous[0], 20);
    assert_string_equal(json_of(osf_time_value(waiting->due)), "{'$time':'2100-01-01T00:00:00.000Z'}");
    assert_does("cy", 7, 4);
    assert_does("cy", 7, 5);
    assert_string_equal(steps_of(7), "1:Open:José");
    assert_int_equal(start(NULL), 91);
    assert_ok(osf_store_verify(engine.configuration, NULL, NULL, &err));

    assert_fails(import(OSF_COLLISION_REFUSE, &err), OSF_ESTATE, "has an instance 7 already");
    assert_ok(import(OSF_COLLISION_KEEP, &err));
    assert_int_equal(counts.existing, 3);
    assert_string_equal(steps_of(7), "1:Open:José");
}

static void what_cannot_be_carried_is_named_and_comes_in_later(void **state)
{
    run_old("INSERT INTO flows VALUES (1,'gone',4),(2,'w',-1),(95,'w',1);"
            "UPDATE OS_CURRENTSTEP SET STEP_ID=99 WHERE ID=22;"
            "INSERT INTO OS_HISTORYSTEP (ID,ENTRY_ID,STEP_ID) "
            "WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i+1 FROM n WHERE i<299) "
            "SELECT 100+a.i*100+b.i,95,1 FROM n a,n b WHERE b.i<100;"
            "UPDATE OS_HISTORYSTEP SET STEP_ID=NULL WHERE ID=30099");
    assert_fails(import(OSF_COLLISION_REFUSE, &err), OSF_ESTATE, "2 instances are in, and 4 were left out");
    assert_contains(notes.data, "\"gone\"");
    assert_contains(notes.data, "2: left out: its state is unknown");
    assert_contains(notes.data, "7: left out: it is at step 99, which \"w\" does not have");
    assert_contains(notes.data, "95: left out: its step row 30099 lacks");
    assert_ok(osf_store_verify(engine.configuration, NULL, &counts, &err));
    assert_int_equal(counts.instances, 2);

    run_old("DELETE FROM flows WHERE ID<3;UPDATE OS_CURRENTSTEP SET STEP_ID=3 WHERE ID=22;"
            "DELETE FROM OS_HISTORYSTEP WHERE ID>=4600");
    define(osf_arena_format(test_arena(), "%s<!-- mended -->", descriptor));
    assert_ok(import(OSF_COLLISION_REFUSE, &err));
    assert_int_equal(counts.existing, 2);
    assert_int_equal(snapshot_of(95)->history.count, 4500);
    assert_ok(osf_store_verify(engine.configuration, NULL, NULL, &err));
}

static void text_in_another_encoding_than_declared_is_converted(void **state)
{
    run_old("UPDATE OS_CURRENTSTEP SET OWNER=CONVERT(X'BEADC0ED' USING latin1) WHERE ID=22;"
            "DELETE FROM OS_HISTORYSTEP WHERE ID=20;DELETE FROM OS_PROPERTYENTRY");
    source.encoding = "UTF-8";
    assert_fails(import(OSF_COLLISION_REFUSE, &err), OSF_ESTATE, "1 were left out");
    assert_contains(notes.data, "7: left out: some of its text is not UTF-8");
    source.encoding = "GBK";
    assert_ok(import(OSF_COLLISION_REFUSE, &err));
    assert_string_equal(steps_of(7), "3:Open:经理");

    source.time_zone = "Mars/Olympus";
    assert_fails(import(OSF_COLLISION_REFUSE, &err), OSF_EARGUMENT, "does not know the time zone");
    source.encoding = "runes";
    assert_fails(import(OSF_COLLISION_REFUSE, &err), OSF_EARGUMENT, "no encoding \"runes\"");
}

#define IMPORT_TEST(test) cmocka_unit_test_setup_teardown(test, start_with_old_database, engine_stop)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IMPORT_TEST(instances_keep_their_state_and_carry_on),
        IMPORT_TEST(what_cannot_be_carried_is_named_and_comes_in_later),
        IMPORT_TEST(text_in_another_encoding_than_declared_is_converted),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
