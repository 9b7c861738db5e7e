/* List, which also serves for arrays, with Iterator, Arrays and Collections. */
#include "lib/expressions/library.h"

#include <inttypes.h>
#include <stdlib.h>

osf_status osf_check_writable(osf_run *run, const osf_arena *owner)
{
    if (owner == run->arena)
        return OSF_OK;
    return osf_run_throw(run, "UnsupportedOperationException", "this list or map cannot be changed");
}

osf_status osf_check_index(osf_run *run, int64_t index, size_t count)
{
    if ((uint64_t)index < count)
        return OSF_OK;
    return osf_run_throw(run, "IndexOutOfBoundsException", "index %" PRId64 " is out of range", index);
}

osf_status osf_list_of(osf_arena *arena, const osf_value *items, size_t count, osf_value *list)
{
    *list = osf_list_value(osf_list_new(arena));
    if (!list->as.list)
        return OSF_ENOMEM;
    for (size_t i = 0; i < count; i++)
        OSF_TRY(osf_list_push(list->as.list, items[i]));
    return OSF_OK;
}

static int64_t position_of(osf_run *run, const osf_list *list, osf_value item)
{
    for (uint32_t i = 0; i < list->count; i++)
        if (osf_value_equal(list->items[i], item, &run->steps_left))
            return i;
    return -1;
}

static osf_status remove_at(osf_run *run, osf_list *list, int64_t index, osf_value *removed)
{
    OSF_TRY(osf_check_writable(run, list->arena));
    OSF_TRY(osf_check_index(run, index, list->count));

    size_t moved = (--list->count - (size_t)index) * sizeof *list->items;
    *removed = list->items[index];
    memmove(list->items + index, list->items + index + 1, moved);
    return osf_run_charge(run, osf_text_steps(moved));
}

static osf_status size(osf_invocation *call)
{
    uint32_t count = call->self.as.list->count;

    return osf_return(call, call->variant ? osf_bool(count == 0) : osf_int(count));
}

static osf_status get(osf_invocation *call)
{
    OSF_TRY(osf_check_index(call->run, call->args[0].as.integer, call->self.as.list->count));
    return osf_return(call, call->self.as.list->items[call->args[0].as.integer]);
}

static osf_status set(osf_invocation *call)
{
    OSF_TRY(osf_check_writable(call->run, call->self.as.list->arena));
    OSF_TRY(get(call));
    call->self.as.list->items[call->args[0].as.integer] = call->args[1];
    return OSF_OK;
}

static osf_status add(osf_invocation *call)
{
    osf_list *list = call->self.as.list;
    osf_value item = call->args[call->count - 1];
    int64_t index = call->count == 2 ? osf_value_int(call->args[0], -1) : list->count;

    OSF_TRY(osf_check_writable(call->run, list->arena));
    OSF_TRY(osf_check_index(call->run, index, (size_t)list->count + 1));

    size_t moved = (list->count - (size_t)index) * sizeof item;
    OSF_TRY(osf_list_push(list, item));
    memmove(list->items + index + 1, list->items + index, moved);
    list->items[index] = item;
    call->result = call->count == 1 ? osf_bool(true) : osf_null();
    return osf_run_charge(call->run, osf_text_steps(moved));
}

static osf_status add_all(osf_invocation *call)
{
    const osf_list *more = call->args[0].as.list;
    uint32_t count = more->count;

    OSF_TRY(osf_check_writable(call->run, call->self.as.list->arena));
    for (uint32_t i = 0; i < count; i++)
        OSF_TRY(osf_list_push(call->self.as.list, more->items[i]));
    call->result = osf_bool(count > 0);
    return osf_run_charge(call->run, count);
}

/* An integer is an index. */
static osf_status remove_item(osf_invocation *call)
{
    osf_value removed;

    if (call->args[0].type == OSF_INT)
        return remove_at(call->run, call->self.as.list, call->args[0].as.integer, &call->result);

    int64_t index = position_of(call->run, call->self.as.list, call->args[0]);
    call->result = osf_bool(index >= 0);
    return index >= 0 ? remove_at(call->run, call->self.as.list, index, &removed) : OSF_OK;
}

static osf_status clear(osf_invocation *call)
{
    OSF_TRY(osf_check_writable(call->run, call->self.as.list->arena));
    call->self.as.list->count = 0;
    return OSF_OK;
}

static osf_status index_of(osf_invocation *call)
{
    int64_t index = position_of(call->run, call->self.as.list, call->args[0]);

    return osf_return(call, call->variant ? osf_bool(index >= 0) : osf_int(index));
}

static osf_status contains_all(osf_invocation *call)
{
    const osf_list *wanted = call->args[0].as.list;
    bool found = true;

    for (uint32_t i = 0; found && i < wanted->count; i++)
        found = position_of(call->run, call->self.as.list, wanted->items[i]) >= 0;
    return osf_return(call, osf_bool(found));
}

static osf_status copy(osf_invocation *call)
{
    return osf_list_of(call->run->arena, call->self.as.list->items, call->self.as.list->count, &call->result);
}

static osf_status sub_list(osf_invocation *call)
{
    const osf_list *list = call->self.as.list;
    int64_t from = call->args[0].as.integer, to = call->args[1].as.integer;

    OSF_TRY(osf_check_index(call->run, to, (size_t)list->count + 1));
    OSF_TRY(osf_check_index(call->run, from, (size_t)to + 1));
    return osf_list_of(call->run->arena, from < to ? list->items + from : NULL, (size_t)(to - from), &call->result);
}

typedef struct iterator {
    osf_list *list;
    uint32_t next;
} iterator;

static osf_status iterate(osf_invocation *call)
{
    iterator *made = OSF_NEW(call->run->arena, iterator);

    if (!made)
        return OSF_ENOMEM;
    made->list = call->self.as.list;
    return osf_return(call, osf_object_value(&osf_iterator_class, made));
}

static const osf_method list_methods[] = {
    {"size", "", size, false},
    {"isEmpty", "", size, true},
    {"get", "i", get, 0},
    {"set", "io", set, 0},
    {"add", "o|o", add, 0},
    {"addAll", "l", add_all, 0},
    {"remove", "o", remove_item, 0},
    {"clear", "", clear, 0},
    {"indexOf", "o", index_of, false},
    {"contains", "o", index_of, true},
    {"containsAll", "l", contains_all, 0},
    {"subList", "ii", sub_list, 0},
    {"toArray", "|o", copy, 0},
    {"iterator", "", iterate, 0},
};
const osf_object_class osf_list_class = {"java.util.ArrayList", OSF_METHODS(list_methods)};

static osf_status has_next(osf_invocation *call)
{
    const iterator *self = call->self.as.object.self;

    return osf_return(call, osf_bool(self->next < self->list->count));
}

static osf_status next(osf_invocation *call)
{
    iterator *self = call->self.as.object.self;

    if (self->next >= self->list->count)
        return osf_run_throw(call->run, "NoSuchElementException", "the iterator is at its end");
    return osf_return(call, self->list->items[self->next++]);
}

static osf_status remove_last(osf_invocation *call)
{
    iterator *self = call->self.as.object.self;
    osf_value removed;

    OSF_TRY(remove_at(call->run, self->list, (int64_t)self->next - 1, &removed));
    self->next--;
    return OSF_OK;
}

static const osf_method iterator_methods[] = {
    {"hasNext", "", has_next, 0},
    {"next", "", next, 0},
    {"remove", "", remove_last, 0},
};
const osf_object_class osf_iterator_class = {"java.util.Iterator", OSF_METHODS(iterator_methods)};

/* The argument is a collection to copy, or a capacity. */
static osf_status new_list(osf_invocation *call)
{
    const osf_list *given = call->count > 0 && call->args[0].type == OSF_LIST ? call->args[0].as.list : NULL;

    if (call->count > 0 && !given && call->args[0].type != OSF_INT)
        return osf_run_throw(call->run, "IllegalArgumentException", "cannot make a list of %s",
                             osf_simple_class_name(call->args[0]));
    return osf_list_of(call->run->arena, given ? given->items : NULL, osf_list_count(given), &call->result);
}

static const osf_method list_members[] = {{"new", "|v", new_list, 0}};
const osf_object_class osf_list_statics = {"java.util.ArrayList", OSF_METHODS(list_members)};

static osf_status list_of_arguments(osf_invocation *call)
{
    if (call->variant && call->count == 1 && call->args[0].type == OSF_LIST)
        return osf_return(call, call->args[0]);
    return osf_list_of(call->run->arena, call->args, call->count, &call->result);
}

static int order_items(const void *a, const void *b)
{
    int order;

    return osf_value_compare(*(const osf_value *)a, *(const osf_value *)b, &order) ? order : 0;
}

static osf_status sort(osf_invocation *call)
{
    enum { COMPARISONS_PER_ITEM = 16 };
    osf_list *list = call->args[0].as.list;

    OSF_TRY(osf_check_writable(call->run, list->arena));
    for (uint32_t i = 0; i < list->count; i++) {
        osf_value item = list->items[i];
        size_t steps = 1 + (item.type == OSF_TEXT ? osf_text_steps(item.as.text.size) : 0);
        int order;
        OSF_TRY(osf_run_charge(call->run, COMPARISONS_PER_ITEM * steps));
        if (!osf_value_compare(list->items[0], item, &order))
            return osf_run_throw(call->run, "ClassCastException", "cannot sort %s with %s",
                                 osf_simple_class_name(list->items[0]), osf_simple_class_name(item));
    }
    if (list->count > 1)
        qsort(list->items, list->count, sizeof *list->items, order_items);
    return OSF_OK;
}

static const osf_method arrays_members[] = {
    {"asList", "*", list_of_arguments, true},
    {"toString", "l", osf_method_to_string, 0},
    {"sort", "l", sort, 0},
};
const osf_object_class osf_arrays_statics = {"java.util.Arrays", OSF_METHODS(arrays_members)};

static const osf_method collections_members[] = {
    {"emptyList", "", list_of_arguments, false},
    {"EMPTY_LIST", "", list_of_arguments, false},
    {"singletonList", "o", list_of_arguments, false},
    {"sort", "l", sort, 0},
};
const osf_object_class osf_collections_statics = {"java.util.Collections", OSF_METHODS(collections_members)};
