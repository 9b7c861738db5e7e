/* Each approval operation through osf_call(), on each store; then as its size grows: approvals [ROUNDS [STORE]] */
#include "tests/bench/bench.h"
#include "tests/support/descriptors.h"
#include "tests/support/stores.h"
#include "tests/support/test.h"

#include <inttypes.h>
#include <osflow/sys/support.h>
#include <stdio.h>
#include <stdlib.h>

#define RULE(name, text) "<meta name='osflow." name "'>" text "</meta>"
#define NAMED(id, name, result) "<action id='" #id "' name='" name "'><results>" result "</results></action>"

/* clang-format off */
#define DESCRIPTOR(note) WORKFLOW( \
    "<meta name='note'>" note "</meta>" \
    RULE("allow", "return, withdraw, cancel, add-signer, remove-signer, transfer, delegate, cc") \
    INITIAL(ACTION(1, PRE(SCRIPT(function, "propertySet.setObject(\"board\", transientVars.get(\"board\"));")), \
                   TO_OWNER(1, "bo"))) \
    STEPS(STEP(1, NAMED(2, "approve", TO_OWNER(2, "cy"))) STEP(2, NAMED(3, "approve", TO(3))) \
          "<step id='3' name='Board'>" RULE("signers", "${board}") \
          "<actions>" NAMED(4, "approve", TO(4)) NAMED(5, "reject", TO(4)) "</actions></step>" \
          "<step id='4' name='Decided'/>"))
/* clang-format on */

/* One instance goes through these in turn. */
static const struct {
    const char *name; /* NULL for one that only leads to the next */
    const char *members;
} script[] = {
    {"approve", "'op':'do','action':2,'as':'bo'"},
    {"withdraw", "'op':'withdraw','as':'bo'"},
    {"transfer", "'op':'transfer','to':'di','as':'bo'"},
    {NULL, "'op':'do','action':2,'as':'di'"},
    {"return", "'op':'return','to':'1','as':'cy'"},
    {NULL, "'op':'do','action':2,'as':'di'"},
    {"delegate", "'op':'delegate','to':'ed','as':'cy'"},
    {NULL, "'op':'resolve','as':'ed'"},
    {"cc", "'op':'cc','to':['fay'],'as':'cy'"},
    {"open a vote of 3", "'op':'do','action':3,'as':'cy'"},
    {"add a signer", "'op':'add-signer','signer':'gus','as':'user0'"},
    {"vote", "'op':'do','action':4,'as':'user1'"},
    {"offers", "'op':'offers','as':'user2'"},
    {"cancel", "'op':'cancel','as':'ann'"},
};

/* `members` has ' for ". Gives the reply's id, if it has one. */
static osf_id ask(osf_configuration *configuration, osf_id id, const char *members)
{
    osf_arena *arena = osf_arena_new();
    char *request =
        id ? osf_arena_format(arena, "{'id':%" PRId64 ",%s}", id, members) : osf_arena_format(arena, "{%s}", members);
    char *reply;

    for (char *quote = request; (quote = strchr(quote, '\''));)
        *quote = '"';
    if (osf_call(configuration, request, &reply) != OSF_OK)
        bench_die("%.200s: %s", request, reply);

    const char *made = strstr(reply, "\"id\":");
    id = made ? strtoll(made + strlen("\"id\":"), NULL, 10) : 0;
    osf_free(reply);
    osf_arena_free(arena);
    return id;
}

static const char *start_with_board(int size)
{
    osf_buffer members = {.arena = test_arena()};

    osf_buffer_text(&members, "'op':'initialize','workflow':'w','as':'ann','inputs':{'board':[");
    for (int i = 0; i < size; i++)
        osf_buffer_format(&members, "%s'user%d'", i ? "," : "", i);
    osf_buffer_text(&members, "]}");
    return osf_buffer_finish(&members);
}

static void time_script(osf_configuration *configuration, const char *store, long rounds)
{
    const char *start = start_with_board(3);
    double spent[OSF_COUNT(script)] = {0};

    for (long round = 0; round < rounds; round++) {
        osf_id id = ask(configuration, 0, start);
        for (size_t i = 0; i < OSF_COUNT(script); i++) {
            spent[i] -= bench_clock();
            ask(configuration, id, script[i].members);
            spent[i] += bench_clock();
        }
    }
    for (size_t i = 0; i < OSF_COUNT(script); i++)
        if (script[i].name)
            printf("%-10s %-26s %9.1f us\n", store, script[i].name, spent[i] * 1e6 / (double)rounds);
}

static void time_votes(osf_configuration *configuration, const char *store, int size)
{
    osf_id id = ask(configuration, 0, start_with_board(size));

    ask(configuration, id, "'op':'do','action':2,'as':'bo'");
    ask(configuration, id, "'op':'do','action':3,'as':'cy'");

    double started = bench_clock();
    for (int i = 0; i < size; i++)
        ask(configuration, id, osf_arena_format(test_arena(), "'op':'do','action':4,'as':'user%d'", i));
    printf("%-10s vote, among %4d signers   %9.1f us\n", store, size, (bench_clock() - started) * 1e6 / size);
}

static void time_migration(osf_configuration *configuration, const char *store, long count)
{
    const char *start = start_with_board(3);

    for (long i = 0; i < count; i++)
        ask(configuration, 0, start);
    bench_define(configuration, "w", DESCRIPTOR("second"));

    double started = bench_clock();
    ask(configuration, 0, "'op':'migrate-all','workflow':'w'");
    printf("%-10s %-26s %9.1f us\n", store, "migrate, each of many", (bench_clock() - started) * 1e6 / (double)count);
}

int main(int count, char **arguments)
{
    long rounds = count > 1 ? strtol(arguments[1], NULL, 10) : 500;

    for (size_t i = 0; i < TEST_STORE_COUNT; i++) {
        const char *store = test_store_classes[i];
        if (count > 2 && strcmp(arguments[2], store) != 0)
            continue;
        osf_configuration *configuration = bench_configuration(store);
        bench_define(configuration, "w", DESCRIPTOR("first"));
        time_script(configuration, store, rounds);
        for (int size = 10; size <= 1000; size *= 10)
            time_votes(configuration, store, size);
        time_migration(configuration, store, rounds);
        osf_configuration_free(configuration);
    }
    return 0;
}
