/*
 * Multi-instance activities. The token that waits for the copies holds the counts, as its variables. Its data
 * lists, in rising order, the indexes that were removed from a sequence, and then the signers who were added.
 */
#include "factory/bpmn/flow.h"
#include "factory/bpmn/reader.h"
#include "lib/expressions/convert.h"
#include "lib/kernel/variables.h"
#include "lib/signing/signers.h"

#include <inttypes.h>

#define TOTAL "nrOfInstances"
#define ACTIVE "nrOfActiveInstances"
#define COMPLETED "nrOfCompletedInstances"

enum { SHORT_SEQUENCE = 100 };

osf_status bpmn_read_loop(bpmn_reader *reader, const osf_xml *element)
{
    const osf_xml *item = osf_xml_child(element, "inputDataItem");
    BPMN_NEW(reader, bpmn_loop, loop);

    reader->node->loop = loop;
    loop->line = element->line;
    OSF_TRY(bpmn_read_flag(reader, element, "isSequential", &loop->is_sequential));
    OSF_TRY(bpmn_read_content(reader, osf_xml_child(element, "loopCardinality"), &loop->cardinality));
    OSF_TRY(bpmn_read_content(reader, osf_xml_child(element, "completionCondition"), &loop->completion));
    OSF_TRY(bpmn_read_formula(reader, element, "collection", &loop->collection));
    if (!loop->collection)
        OSF_TRY(bpmn_read_content(reader, osf_xml_child(element, "loopDataInputRef"), &loop->collection));
    OSF_TRY(bpmn_read_text(reader, element, "elementVariable", &loop->element));
    if (!loop->element && item)
        OSF_TRY(bpmn_read_text(reader, item, "name", &loop->element));
    OSF_TRY(bpmn_read_text(reader, element, "elementIndexVariable", &loop->counter));
    if (!loop->counter)
        loop->counter = "loopCounter";
    if (loop->cardinality || loop->collection)
        return OSF_OK;
    return osf_report_fault(reader->report, element->line, "<%s> needs a collection or a <loopCardinality>",
                            element->name);
}

/* Text is the name of the variable that holds the list. */
static osf_status find_items(osf_context *context, const bpmn_loop *loop, const osf_list **items)
{
    osf_value value;

    OSF_TRY(osf_formula_run(context, loop->collection, &value));

    const char *name = osf_value_text(value);
    if (name && !osf_context_has_variable(context, name))
        return osf_context_fail_at(context, OSF_EHANDLER, loop->line,
                                   "the collection is \"%.100s\", and there is no variable of that name", name);
    if (name)
        value = osf_context_variable(context, name);
    OSF_TRY(osf_value_make_plain(context->arena, &value));
    if (value.type != OSF_LIST)
        return osf_context_fail_at(context, OSF_EHANDLER, loop->line, "the collection must be a list, not %s",
                                   osf_type_name(value.type));
    *items = value.as.list;
    return OSF_OK;
}

static osf_status count_copies(osf_context *context, const bpmn_loop *loop, const osf_list *items, int64_t *total)
{
    osf_value value;

    *total = (int64_t)osf_list_count(items);
    if (!loop->cardinality)
        return OSF_OK;
    OSF_TRY(osf_formula_run(context, loop->cardinality, &value));
    if (osf_is_number(value))
        *total = value.type == OSF_INT ? value.as.integer : osf_double_to_integer(value.as.real);
    else if (value.type != OSF_TEXT || !osf_text_to_int(value.as.text.data, total))
        *total = -1;
    return *total >= 0 ? OSF_OK
                       : osf_context_fail_at(context, OSF_EHANDLER, loop->cardinality->line,
                                             "the cardinality must be a number, and not a negative one");
}

static osf_status add_copy(osf_context *context, const osf_token *whole, const osf_list *items, int64_t index)
{
    const bpmn_loop *loop = bpmn_node_of(whole->at)->loop;
    osf_token *copy;

    OSF_TRY(bpmn_add_token(context, whole->id, whole->at, &copy));
    copy->flags |= BPMN_COPY;
    OSF_TRY(osf_variables_set(context, &copy->variables, loop->counter, osf_int(index)));
    if (!loop->element || !items)
        return OSF_OK;
    if ((uint64_t)index >= items->count)
        return osf_context_fail_at(context, OSF_EHANDLER, loop->line, "the collection has no item %" PRId64, index);
    return osf_variables_set(context, &copy->variables, loop->element, items->items[index]);
}

static osf_status set_counts(osf_context *context, osf_token *whole, int64_t total, int64_t completed)
{
    int64_t active = bpmn_node_of(whole->at)->loop->is_sequential ? 1 : total - completed;

    OSF_TRY(osf_variables_set(context, &whole->variables, TOTAL, osf_int(total)));
    OSF_TRY(osf_variables_set(context, &whole->variables, ACTIVE, osf_int(active)));
    return osf_variables_set(context, &whole->variables, COMPLETED, osf_int(completed));
}

osf_status bpmn_start_loop(osf_context *context, osf_token *token)
{
    const bpmn_node *node = bpmn_node_of(token->at);
    const osf_list *items = NULL;
    int64_t total;

    OSF_TRY(bpmn_notify(context, node->listeners, "start"));
    if (node->loop->collection)
        OSF_TRY(find_items(context, node->loop, &items));
    OSF_TRY(count_copies(context, node->loop, items, &total));
    if (total == 0)
        return bpmn_leave(context, token);

    /* The token may have been through another sequence in this command. */
    if (node->loop->is_sequential) {
        bpmn_note *note = bpmn_note_on(context, token->id);
        if (!note)
            return OSF_ENOMEM;
        note->items = NULL;
    }

    int64_t active = node->loop->is_sequential ? 1 : total;
    token->flags |= BPMN_ABSENT;
    token->data = osf_null();
    OSF_TRY(set_counts(context, token, total, 0));
    for (int64_t index = 0; index < active; index++)
        OSF_TRY(add_copy(context, token, items, index));
    return bpmn_await_all(context, token, node->boundaries);
}

osf_status bpmn_finish_loop(osf_context *context, osf_token *whole)
{
    context->token = whole;
    OSF_TRY(bpmn_notify(context, bpmn_node_of(whole->at)->listeners, "end"));
    OSF_TRY(bpmn_discard_children(context, whole->id));
    return bpmn_leave(context, whole);
}

/* A handler may have put anything there. */
static int64_t count_of(osf_context *context, const char *name)
{
    int64_t count = osf_value_int(osf_context_variable(context, name), 0);

    return count < 0 ? 0 : count > INT32_MAX ? INT32_MAX : count;
}

static const osf_list *changes_of(const osf_token *whole)
{
    return whole->data.type == OSF_LIST ? whole->data.as.list : NULL;
}

/* The index of the copy that has so many before it. */
static int64_t index_after(const osf_token *whole, int64_t count)
{
    const osf_list *changes = changes_of(whole);

    for (size_t i = 0; i < osf_list_count(changes); i++)
        count += osf_value_int(changes->items[i], INT64_MAX) <= count;
    return count;
}

/* The collection, and after it the signers who were added. */
static osf_status find_all_items(osf_context *context, const osf_token *whole, const osf_list **items)
{
    const osf_list *changes = changes_of(whole);

    OSF_TRY(find_items(context, bpmn_node_of(whole->at)->loop, items));
    if (!changes)
        return OSF_OK;

    osf_list *all = osf_list_new(context->arena);
    if (!all)
        return OSF_ENOMEM;
    for (size_t i = 0; i < osf_list_count(*items); i++)
        OSF_TRY(osf_list_push(all, osf_list_get(*items, i)));
    for (size_t i = 0; i < changes->count; i++)
        OSF_TRY(changes->items[i].type == OSF_TEXT ? osf_list_push(all, changes->items[i]) : OSF_OK);
    *items = all;
    return OSF_OK;
}

/* The collection may have changed since the last copy, but to read a long one for each would take quadratic time. */
static osf_status go_on_in_sequence(osf_context *context, const osf_token *whole, int64_t completed)
{
    const bpmn_loop *loop = bpmn_node_of(whole->at)->loop;
    bpmn_note *note = bpmn_note_on(context, whole->id);

    if (!note)
        return OSF_ENOMEM;
    if (loop->collection && loop->element && osf_list_count(note->items) <= SHORT_SEQUENCE)
        OSF_TRY(find_all_items(context, whole, &note->items));
    return add_copy(context, whole, note->items, index_after(whole, completed));
}

osf_status bpmn_count_copy(osf_context *context, const osf_token *copy)
{
    osf_token *whole = osf_token_parent(context, copy);

    if (!whole || !bpmn_node_of(whole->at)->loop)
        return osf_context_fail(context, OSF_ESTATE, "\"%s\" is no multi-instance activity here", copy->activity);
    return set_counts(context, whole, count_of(context, TOTAL), count_of(context, COMPLETED) + 1);
}

osf_status bpmn_finish_copy(osf_context *context, osf_token *copy)
{
    osf_token *whole = osf_token_parent(context, copy);
    const bpmn_loop *loop = bpmn_node_of(whole->at)->loop;
    bool is_enough = false;

    OSF_TRY(bpmn_end_leaf(context, copy, context->caller->name));
    context->token = whole;
    if (loop->completion)
        OSF_TRY(bpmn_test(context, loop->completion, &is_enough));

    int64_t completed = count_of(context, COMPLETED);
    if (is_enough || completed >= count_of(context, TOTAL))
        return bpmn_finish_loop(context, whole);
    return loop->is_sequential ? go_on_in_sequence(context, whole, completed) : OSF_OK;
}

/* Where a user is awaited: at a copy, or at an index that is still to come. */
typedef struct turn {
    osf_token *copy;
    int64_t index; /* -1 for neither */
} turn;

/* *index is -1 unless `user` is an item of a sequence that is still to come. `whole` is in scope. */
static osf_status find_later_turn(osf_context *context, const osf_token *whole, const char *user, int64_t *index)
{
    const bpmn_loop *loop = bpmn_node_of(whole->at)->loop;
    const osf_list *items = NULL;

    *index = -1;
    if (!loop || !loop->is_sequential || !loop->collection || !loop->element)
        return OSF_OK;
    OSF_TRY(find_all_items(context, whole, &items));

    int64_t total = count_of(context, TOTAL);
    for (int64_t before = count_of(context, COMPLETED) + 1; *index < 0 && before < total; before++) {
        size_t at = (size_t)index_after(whole, before);
        const char *name = osf_value_text(osf_list_get(items, at));
        if (at >= osf_list_count(items))
            break;
        if (name && osf_text_equal(name, user))
            *index = (int64_t)at;
    }
    return OSF_OK;
}

static osf_status find_turn(osf_context *context, osf_token *whole, const char *user, turn *found)
{
    context->token = whole;
    found->index = index_after(whole, count_of(context, COMPLETED));
    OSF_EACH (const osf_task_record, task, context->process->instance.tasks) {
        const char *decider = task->delegator ? task->delegator : task->assignee;
        found->copy = osf_token_find(context, task->token);
        if (found->copy && found->copy->parent == whole->id && !(task->flags & OSF_TASK_SEAT) && decider &&
            osf_text_equal(decider, user))
            return OSF_OK;
    }
    found->copy = NULL;
    return find_later_turn(context, whole, user, &found->index);
}

osf_status bpmn_find_signer(osf_context *context, const char *user, osf_array *tokens)
{
    OSF_EACH (osf_token, token, context->process->instance.tokens) {
        turn found;
        if (!bpmn_is(token->at, &bpmn_user_task) || !bpmn_node_of(token->at)->loop || token->flags & BPMN_COPY)
            continue;
        OSF_TRY(find_turn(context, token, user, &found));
        if (found.index >= 0)
            OSF_TRY(osf_array_add(tokens, context->arena, token));
    }
    return OSF_OK;
}

/* `change` is the index that is removed, or the signer who is added. */
static osf_status note_change(osf_context *context, osf_token *whole, osf_value change)
{
    osf_list *changes = changes_of(whole) ? whole->data.as.list : osf_list_new(context->arena);
    int64_t rank = osf_value_int(change, INT64_MAX);

    OSF_TRY(changes ? osf_list_push(changes, change) : OSF_ENOMEM);
    for (uint32_t i = changes->count - 1; i > 0 && osf_value_int(changes->items[i - 1], INT64_MAX) > rank; i--) {
        changes->items[i] = changes->items[i - 1];
        changes->items[i - 1] = change;
    }
    whole->data = osf_list_value(changes);
    return OSF_OK;
}

osf_status bpmn_add_signer(osf_context *context, osf_token *whole, const char *user)
{
    const bpmn_loop *loop = bpmn_node_of(whole->at)->loop;
    const osf_list *items = NULL;

    if (!loop || !loop->collection || !loop->element || loop->cardinality)
        return osf_context_fail_at(context, OSF_EACTION, whole->at->line,
                                   "\"%s\" takes a required signer only with a collection, an element variable and no "
                                   "cardinality",
                                   osf_activity_title(whole->at));
    context->token = whole;
    OSF_TRY(note_change(context, whole, osf_text(user)));
    OSF_TRY(set_counts(context, whole, count_of(context, TOTAL) + 1, count_of(context, COMPLETED)));
    OSF_TRY(find_all_items(context, whole, &items));
    return loop->is_sequential ? OSF_OK : add_copy(context, whole, items, (int64_t)osf_list_count(items) - 1);
}

osf_status bpmn_remove_signer(osf_context *context, osf_token *whole, const char *user)
{
    const bpmn_loop *loop = bpmn_node_of(whole->at)->loop;
    bool is_enough = false;
    turn found;

    OSF_TRY(find_turn(context, whole, user, &found));

    int64_t total = count_of(context, TOTAL) - 1;
    int64_t completed = count_of(context, COMPLETED);
    OSF_TRY(set_counts(context, whole, total, completed));

    /* Until a copy is done, the condition may lack its variables, and it is never asked. */
    if (loop->completion && completed > 0)
        OSF_TRY(bpmn_test(context, loop->completion, &is_enough));
    if (is_enough || completed >= total)
        return osf_refuse_deciding_removal(context, whole, user);
    if (loop->is_sequential)
        OSF_TRY(note_change(context, whole, osf_int(found.index)));
    if (!found.copy)
        return OSF_OK;
    OSF_TRY(bpmn_discard(context, BPMN_ONLY(found.copy)));
    return loop->is_sequential ? go_on_in_sequence(context, whole, completed) : OSF_OK;
}

bool bpmn_loop_awaits(osf_context *context, osf_token *whole, const char *user)
{
    osf_token *in_scope = context->token;
    int64_t index;

    context->token = whole;
    osf_context_note(context, find_later_turn(context, whole, user, &index));
    context->token = in_scope;
    return index >= 0;
}
