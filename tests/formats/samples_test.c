/* What each version of the stored format wrote still opens whole, and its instances carry on. */
#include "lib/basics/file.h"
#include "persistence/sql/schema.h"
#include "tests/program/shell.h"
#include "tests/stores/fixture.h"

#include <stdio.h>
#include <stdlib.h>

static int version;

static const char *sample_path(const char *name)
{
    return osf_arena_format(test_arena(), "%s/tests/formats/%d/%s", getenv("OSFLOW_SOURCE_DIR"), version, name);
}

static void configure(const char *class_name, const char *const *properties)
{
    FILE *file = fopen("osworkflow.xml", "we");

    assert_non_null(file);
    fprintf(file, "<osworkflow><persistence class='%s'>", class_name);
    for (; *properties; properties += 2)
        fprintf(file, "<property key='%s' value='%s'/>", properties[0], properties[1]);
    fputs("</persistence><factory class='database'/></osworkflow>", file);
    assert_int_equal(fclose(file), 0);
}

/* A dump ends a line with a semicolon only after a statement. */
static void load_dump(const char *class_name, const char *name)
{
    database db = new_database(class_name);
    osf_span dump;

    assert_ok(osf_file_read(test_arena(), sample_path(name), OSF_ENOTFOUND, &dump, &err));
    for (const char *next = dump.data, *end; (end = strstr(next, ";\n")); next = end + strlen(";\n"))
        run_sql(&db, osf_arena_copy(test_arena(), next, (size_t)(end - next)));
    configure(class_name, db.properties);
    close_database(&db);
}

/* make-samples left an order (1), a claim (2) and a hire (4) with their audits (3, 5), and a grant (6) in mid-vote. */
static void assert_opens_whole(void)
{
    const char *note = shell_output("printf %s \"\\\"'\\\\\\\"\\\\\\\\ é 😀 $(seq -s ' ' 400) end\\\"\"");

    assert_contains(shell_output("osflow verify"), "instances: 6, history rows: 19, large values: 8");
    for (const char *id = "1246"; *id; id++)
        assert_contains(shell_output(osf_arena_format(test_arena(), "osflow --json show %c", *id)), note);
    assert_contains(shell_output("osflow timeline 1"), "In stock");
    assert_contains(shell_output("osflow feed"), "Not in the feed yet");
    assert_contains(shell_output("osflow download 4 8"), "Ten years of C.");
    assert_contains(shell_output("osflow inbox --as bo"), "interview");
    assert_contains(shell_output("osflow copies --as ed"), "grant");
    assert_contains(shell_output("osflow inbox --as fay"), "jury");
#ifdef HAVE_SERVER
    assert_contains(shell_output("osflow tokens"), "payroll");
#endif
    assert_contains(shell_output("osflow --json count step.owner=cy workflow=order"), "\"count\":1");
    assert_contains(shell_output("osflow --json start order \"note:text='\\\"\\\\ é 😀 $(seq -s ' ' 400) end\" "
                                 "--business-key order --idempotency-key first --as ann"),
                    "\"id\":1}");
}

static void assert_carries_on(void)
{
    shell_output("osflow do 1 pack --as cy; osflow fire 1\n"
                 "osflow complete 2 assess --as bo; osflow fire 2; osflow complete 3 check verdict=sound --as cy\n"
                 "osflow complete 4 interview --as bo; osflow fire 4; osflow complete 5 check verdict=fit --as cy");
    shell_output("osflow withdraw 6 --as cy; osflow return 6 jury --to screen --as di\n"
                 "osflow complete 6 screen --as bo; osflow complete 6 jury agreed=true --as cy\n"
                 "osflow complete 6 jury agreed=true --as fay");
    assert_contains(shell_output("osflow --json count state=completed"), "\"count\":6");
    assert_contains(shell_output("osflow --json show 2"), "\"verdict\":\"sound\"");
    assert_contains(shell_output("osflow --json show 4"), "\"verdict\":\"fit\"");
    shell_output("osflow start hire");
    assert_contains(shell_output("osflow verify"), "instances: 8");
}

static void a_sqlite_database_lasts(void **state)
{
    load_dump("sqlite", "sqlite.sql");
    assert_opens_whole();
    assert_carries_on();
}

static void a_mariadb_database_lasts(void **state)
{
    load_dump("mysql", "mariadb.sql");
    assert_opens_whole();
    assert_carries_on();
}

static void an_export_lasts(void **state)
{
    configure("sqlite", test_store_properties("sqlite"));
    assert_int_equal(setenv("SAMPLE", sample_path("export.jsonl"), 1), 0);
    shell_output("osflow restore \"$SAMPLE\"");
    assert_opens_whole();
    assert_carries_on();
}

#ifdef HAVE_POSTGRESQL
static void a_postgresql_database_lasts(void **state)
{
    load_dump("postgresql", "postgresql.sql");
    assert_opens_whole();
    assert_carries_on();
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_sqlite_database_lasts, shell_start_empty),
        cmocka_unit_test_setup(a_mariadb_database_lasts, shell_start_empty),
        cmocka_unit_test_setup(an_export_lasts, shell_start_empty),
#ifdef HAVE_POSTGRESQL
        cmocka_unit_test_setup(a_postgresql_database_lasts, shell_start_empty),
#endif
    };
    int failed = 0;

    for (version = 1; version <= OSF_SQL_SCHEMA_VERSION; version++)
        failed += cmocka_run_group_tests(tests, NULL, NULL);
    return failed;
}
