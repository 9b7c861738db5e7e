/*
 * Importing an OSWorkflow database as it grows to SIZE rows of entries or of one entry's history: import [SIZE [STORE]]
 *
 * Each entry has three steps and three properties, and one in four still waits at its last step.
 */
#include "tests/bench/bench.h"
#include "tests/support/descriptors.h"
#include "tests/support/mariadb.h"
#include "tests/support/stores.h"
#include "tests/support/test.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static const char descriptor[] = WORKFLOW(BEGIN STEPS(STEP(1, ACTION(2, "", TO(1)))));

/* clang-format off */
static const char tables[] =
    "CREATE TABLE OS_WFENTRY (ID bigint PRIMARY KEY, NAME varchar(60), STATE int);"
    "CREATE TABLE OS_CURRENTSTEP (ID bigint PRIMARY KEY, ENTRY_ID bigint, STEP_ID int, ACTION_ID int, "
        "OWNER varchar(35), START_DATE datetime, FINISH_DATE datetime, DUE_DATE datetime, STATUS varchar(40), "
        "CALLER varchar(35), INDEX (ENTRY_ID));"
    "CREATE TABLE OS_HISTORYSTEP LIKE OS_CURRENTSTEP;"
    "CREATE TABLE OS_CURRENTSTEP_PREV (ID bigint, PREVIOUS_ID bigint, PRIMARY KEY (ID, PREVIOUS_ID));"
    "CREATE TABLE OS_HISTORYSTEP_PREV LIKE OS_CURRENTSTEP_PREV;"
    "CREATE TABLE OS_PROPERTYENTRY (GLOBAL_KEY varchar(250), ITEM_KEY varchar(250), ITEM_TYPE tinyint, "
        "STRING_VALUE varchar(255), DATE_VALUE datetime, DATA_VALUE blob, FLOAT_VALUE float, NUMBER_VALUE numeric, "
        "PRIMARY KEY (GLOBAL_KEY, ITEM_KEY));";

/* The steps of an entry are spread over the table, as they are when entries run side by side. */
#define ROWS \
    "INSERT INTO OS_WFENTRY SELECT seq,'w',IF(seq%%4=0,1,4) FROM seq_1_to_%ld;" \
    "SET @entries=(SELECT COUNT(*) FROM OS_WFENTRY),@steps=%ld;" \
    "INSERT INTO OS_HISTORYSTEP SELECT seq,(seq-1)%%@entries+1,1,2,CONCAT('user',seq%%100),NOW(),NOW(),NULL,'Done'," \
        "CONCAT('user',seq%%100) FROM seq_1_to_%ld WHERE seq<=@steps-@entries OR (seq-1)%%@entries%%4<3;" \
    "INSERT INTO OS_CURRENTSTEP SELECT @steps-@entries+ID,ID,1,0,CONCAT('user',ID%%100),NOW(),NULL,NULL,'Open',NULL " \
        "FROM OS_WFENTRY WHERE STATE=1;" \
    "INSERT INTO OS_HISTORYSTEP_PREV SELECT ID,ID-@entries FROM OS_HISTORYSTEP WHERE ID>@entries;" \
    "INSERT INTO OS_CURRENTSTEP_PREV SELECT ID,ID-@entries FROM OS_CURRENTSTEP;" \
    "INSERT INTO OS_PROPERTYENTRY (GLOBAL_KEY,ITEM_KEY,ITEM_TYPE,STRING_VALUE,DATE_VALUE,NUMBER_VALUE) " \
        "SELECT CONCAT('osff_',ID),ELT(seq,'days','from','reason'),ELT(seq,2,7,5),'a holiday',NOW(),5 " \
        "FROM OS_WFENTRY,seq_1_to_3 ORDER BY 1,2"
/* clang-format on */

static const char *const *old_database(long entries, long steps)
{
    const char *const *properties = bench_store_properties("mysql");
    MYSQL *mysql = test_mariadb_connect(test_store_property(properties, "database"));

    mysql_set_server_option(mysql, MYSQL_OPTION_MULTI_STATEMENTS_ON);
    for (int failed = mysql_query(mysql, osf_arena_format(test_arena(), "%s" ROWS, tables, entries, steps, steps));
         failed >= 0; failed = mysql_next_result(mysql))
        if (failed)
            bench_die("cannot fill the old database: %s", mysql_error(mysql));
    mysql_close(mysql);
    return properties;
}

static void time_import(const osf_import_source *source, const char *store, long entries)
{
    osf_configuration *configuration = bench_configuration(store);
    osf_transfer_counts counts;

    bench_define(configuration, "w", descriptor);

    double started = bench_clock();
    MUST(osf_store_import(configuration, source, NULL, &counts, &err));

    double seconds = bench_clock() - started;
    if (counts.instances != entries)
        bench_die("%" PRId64 " of %ld entries came in", counts.instances, entries);
    printf("%-6s %7ld instances, %7" PRId64 " history rows: %7.0f ms, %7.0f instances/s, %7.0f history rows/s\n", store,
           entries, counts.history_rows, seconds * 1e3, (double)entries / seconds,
           (double)counts.history_rows / seconds);
    fflush(stdout);
    osf_configuration_free(configuration);
}

static void time_stores(const char *only, long entries, long steps)
{
    static const char *const stores[] = {"memory", "sqlite", "mysql"};
    osf_import_source source = {.connection = old_database(entries, steps)};

    for (size_t i = 0; i < OSF_COUNT(stores); i++)
        if (!only || strcmp(only, stores[i]) == 0)
            time_import(&source, stores[i], entries);
}

int main(int count, char **arguments)
{
    long largest = count > 1 ? strtol(arguments[1], NULL, 10) : 30000;
    const char *only = count > 2 ? arguments[2] : NULL;

    for (long part = 100; part > 0; part /= 10)
        time_stores(only, largest / part, largest / part * 3);
    for (long part = 100; part > 0; part /= 10)
        time_stores(only, 1, largest / part);
    return 0;
}
