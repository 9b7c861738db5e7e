#include "tests/soak/ledger.h"

#include "tests/support/descriptors.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The payload is now and then large enough to be kept apart from its instance. */
enum { NOTE_ACTION = 2, APPROVE_ACTION = 3, LARGE_PAYLOAD = 3000, JOB_MICROSECONDS = 2000, PAGE = 500 };

/* clang-format off */
#define RECORD PRE(CLASS(function, "soak.Record", ""))
static const char request_source[] =
    WORKFLOW(BEGIN STEPS(STEP(1, ACTION(2, RECORD, TO(1)) ACTION(3, RECORD, TO(2))) "<step id='2' name='approved'/>"));
/* clang-format on */

/* Its handler is not repeatable, so the job is leased. */
static const char job_source[] =
    "<process name='job' xmlns='http://jbpm.org/4.4/jpdl'>"
    "<start><transition to='work'/></start>"
    "<custom name='work' continue='async' class='soak.Job'><transition to='done'/></custom>"
    "<state name='done'/></process>";

static int number_in(const char *text)
{
    return text ? (int)strtol(text, NULL, 10) : -1;
}

static osf_status count_up(osf_context *context)
{
    return osf_context_set_variable(context, "n", osf_int(osf_value_int(osf_context_variable(context, "n"), 0) + 1));
}

static osf_status record(osf_context *context, const osf_map *args, void *data)
{
    OSF_TRY(osf_context_set_variable(context, "payload", osf_context_input(context, "payload")));
    return count_up(context);
}

static osf_status run_job(osf_context *context, void *book)
{
    ((ledger *)book)->tickets[number_in(osf_context_entry(context)->business_key)].job_runs++;
    usleep(JOB_MICROSECONDS);
    return count_up(context);
}

osf_status ledger_equip(ledger *book, osf_configuration *configuration, osf_error **err)
{
    static const osf_class job = {.execute = run_job};

    OSF_TRY(osf_configuration_add_function(configuration, "soak.Record", record, NULL, OSF_REPEATABLE, err));
    OSF_TRY(osf_configuration_add_object(configuration, "soak.Job", &job, book, err));
    OSF_TRY(osf_configuration_define(configuration, "request", request_source, strlen(request_source), err));
    return osf_configuration_define(configuration, "job", job_source, strlen(job_source), err);
}

static osf_status perform(osf_workflow *workflow, ticket *sent, int number, osf_inputs *inputs, osf_error **err)
{
    char name[16];
    char payload[LARGE_PAYLOAD + 1];

    snprintf(name, sizeof name, "%d", number);
    if (number % 2)
        osf_inputs_set_idempotency_key(inputs, name);
    if (sent->kind == START_REQUEST || sent->kind == START_JOB) {
        osf_inputs_set_business_key(inputs, name);
        return osf_workflow_initialize(workflow, sent->kind == START_JOB ? "job" : "request", OSF_NO_ID, inputs,
                                       &sent->instance, err);
    }
    snprintf(payload, sizeof payload, "%-*d", number % 3 ? 1 : LARGE_PAYLOAD, number);
    osf_inputs_set(inputs, "payload", osf_text(payload));
    osf_inputs_set_comment(inputs, name);
    return osf_workflow_do_action(workflow, sent->instance, sent->kind == NOTE ? NOTE_ACTION : APPROVE_ACTION, inputs,
                                  err);
}

ticket_state ledger_send(ledger *book, osf_configuration *configuration, int number)
{
    ticket *sent = &book->tickets[number];
    osf_workflow *workflow = osf_workflow_new(configuration, "bo");
    osf_inputs *inputs = osf_inputs_new();
    osf_error *error = NULL;

    sent->state = SENT;
    osf_status status = perform(workflow, sent, number, inputs, &error);
    sent->state = status == OSF_OK ? ACKNOWLEDGED : status == OSF_EUNKNOWN ? UNKNOWN : REFUSED;
    /* That includes OSF_ENOTFOUND, because only acknowledged instances are acted on. */
    if (sent->state == REFUSED && status != OSF_ESTATE && status != OSF_EBUSY) {
        fprintf(stderr, "command %d: %s: %s\n", number, osf_status_name(status), osf_error_message(error));
        book->surprises++;
    }
    osf_error_free(error);
    osf_inputs_free(inputs);
    osf_workflow_free(workflow);
    return sent->state;
}

static bool is_open(const ticket *sent)
{
    return sent->state == SENT || sent->state == UNKNOWN;
}

void ledger_settle(ledger *book, load_counts *counts)
{
    for (int number = 0; number < book->count; number++) {
        const ticket *sent = &book->tickets[number];
        counts->acknowledged += sent->state == ACKNOWLEDGED;
        counts->refused += sent->state == REFUSED;
        counts->unknown += sent->state == UNKNOWN;
        counts->interrupted += sent->state == SENT;
        if (is_open(sent) && number % 2)
            assert_int_not_equal(ledger_send(book, engine.configuration, number), UNKNOWN);
    }
}

static ticket *find(ledger *book, const char *name, osf_id instance)
{
    int number = number_in(name);

    assert_in_range(number, 0, book->count - 1);
    book->tickets[number].copies++;
    if (book->tickets[number].state == ACKNOWLEDGED)
        assert_int_equal(book->tickets[number].instance, instance);
    return &book->tickets[number];
}

/* The entry, the steps, the variables and the history are stored apart, and must tell of the same commands. */
static void audit_request(ledger *book, const osf_snapshot *now)
{
    const osf_step *const *history = now->history.items;
    size_t first = now->history.count > 0 && history[0]->step_id == 2; /* the final step, which no command ended */
    size_t commands = now->history.count - first;
    bool approved = commands > 0 && history[first]->action_id == APPROVE_ACTION;

    assert_int_equal(now->entry->revision, commands + 1);
    assert_int_equal(osf_value_int(osf_map_get(now->variables, "n"), 0), commands);
    assert_int_equal(now->entry->state, approved ? OSF_COMPLETED : OSF_ACTIVATED);
    for (size_t i = first; i < now->history.count; i++)
        assert_int_equal(find(book, history[i]->comment, now->entry->id)->kind,
                         i == first && approved ? APPROVE : NOTE);
    if (commands > 0)
        assert_int_equal(number_in(osf_map_get(now->variables, "payload").as.text.data),
                         number_in(history[first]->comment));
}

static void audit_instance(ledger *book, osf_workflow *workflow, osf_id id, load_counts *counts)
{
    osf_snapshot *now;

    assert_ok(osf_workflow_snapshot(workflow, id, &now, &err));
    const ticket *origin = find(book, now->entry->business_key, id);
    if (origin->kind == START_JOB) {
        assert_int_equal(now->jobs.count, 0);
        assert_string_equal(now->steps.items[0]->name, "done");
        assert_int_equal(osf_value_int(osf_map_get(now->variables, "n"), 0), 1);
        counts->jobs++;
        counts->jobs_run_again += origin->job_runs > 1;
    } else {
        audit_request(book, now);
    }
    osf_free(now);
}

void ledger_audit(ledger *book, load_counts *counts)
{
    osf_workflow *workflow = as(NULL);
    osf_query *all = osf_query_new();

    for (int number = 0; number < book->count; number++)
        book->tickets[number].copies = 0;
    for (osf_matches *page = NULL; !page || page->next; kept(page)) {
        assert_ok(osf_workflow_query(workflow, all, page ? page->next : NULL, PAGE, &page, &err));
        for (size_t i = 0; i < page->count; i++)
            audit_instance(book, workflow, page->items[i]->entry->id, counts);
    }
    osf_query_free(all);
    for (int number = 0; number < book->count; number++) {
        const ticket *sent = &book->tickets[number];
        if (is_open(sent) ? sent->copies > 1 : sent->copies != (sent->state == ACKNOWLEDGED))
            fail_msg("command %d, of kind %d and in state %d, is stored %d times", number, sent->kind, sent->state,
                     sent->copies);
        counts->found_committed += is_open(sent) && sent->copies > 0;
    }
    assert_int_equal(book->surprises, 0);
    assert_store_is_sound();
}
