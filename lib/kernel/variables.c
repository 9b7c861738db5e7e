#include "lib/kernel/variables.h"

#include "lib/basics/text.h"
#include "lib/kernel/hooks.h"
#include "lib/kernel/journal.h"
#include "lib/kernel/tokens.h"

static osf_variable *find(const osf_array *scope, const char *name, size_t *index)
{
    return name ? osf_array_search(scope, offsetof(osf_variable, name), name, index) : NULL;
}

bool osf_variables_have(const osf_array *scope, const char *name)
{
    size_t index;

    return scope->count > 0 && find(scope, name, &index);
}

static OSF_OUT_OF_LINE osf_array *search_scopes(const osf_context *context, const char *name)
{
    if (context->task && osf_variables_have(&context->task->variables, name))
        return &context->task->variables;
    for (osf_token *token = context->token; token; token = osf_token_parent(context, token))
        if (osf_variables_have(&token->variables, name))
            return &token->variables;
    return &context->process->instance.variables;
}

/* The innermost scope in hand that has `name`, or else the instance's. */
static osf_array *scope_of(const osf_context *context, const char *name)
{
    const osf_token *token = context->token;

    return OSF_RARELY(context->task || (token && (token->parent || token->variables.count > 0)))
               ? search_scopes(context, name)
               : &context->process->instance.variables;
}

/* The place of `key` among the values that this command has written, or their count. */
static uint32_t written_index(const osf_change *change, int64_t key)
{
    uint32_t index = 0;

    while (index < change->written.count && ((osf_apart_value *)change->written.items[index])->key != key)
        index++;
    return index;
}

/* A key never gets another value, so a command asks the store for each only once. */
static osf_status load_apart(osf_context *context, int64_t key, osf_value *value)
{
    osf_process *process = context->process;
    size_t index;
    osf_apart_value *loaded = osf_array_find_id(&process->loaded, key, &index);

    if (!loaded) {
        if (!(loaded = OSF_NEW(context->arena, osf_apart_value)))
            return OSF_ENOMEM;
        loaded->key = key;

        osf_status status = context->store->type->load_value(context->store, process->instance.entry.id, key,
                                                             context->arena, &loaded->value, &context->error);
        /* A later command has replaced the value since the instance was loaded. */
        OSF_TRY(status == OSF_ENOTFOUND ? osf_context_lose_race(context) : status);
        OSF_TRY(osf_array_insert(&process->loaded, context->arena, index, loaded));
    }
    *value = loaded->value;
    return OSF_OK;
}

osf_status osf_apart_read(osf_context *context, int64_t key, osf_value *value)
{
    osf_process *process = context->process;
    uint32_t index = written_index(&process->change, key);

    if (index < process->change.written.count) {
        *value = ((osf_apart_value *)process->change.written.items[index])->value;
        return OSF_OK;
    }
    OSF_TRY(context->status);
    return load_apart(context, key, value);
}

static osf_status borrow(osf_context *context, const osf_variable *variable, osf_value *value)
{
    *value = variable->value;
    return OSF_RARELY(variable->apart) ? osf_apart_read(context, variable->apart, value) : OSF_OK;
}

static osf_status read_variable(osf_context *context, const osf_variable *variable, osf_value *value)
{
    OSF_TRY(borrow(context, variable, value));
    return osf_value_make_own(context->arena, value);
}

static osf_status note_read(osf_context *context, const osf_array *scope, const char *name)
{
    return osf_is_traced(context) && name && scope == &context->process->instance.variables
               ? context->engine->hooks->read_variable(context, name)
               : OSF_OK;
}

osf_status osf_variables_get(osf_context *context, const osf_array *scope, const char *name, osf_value *value)
{
    size_t index;
    const osf_variable *variable = find(scope, name, &index);

    *value = osf_null();
    OSF_TRY(note_read(context, scope, name));
    return variable ? read_variable(context, variable, value) : OSF_OK;
}

osf_value osf_context_variable(osf_context *context, const char *name)
{
    osf_value value;
    osf_status status = osf_variables_get(context, scope_of(context, name), name, &value);

    return osf_context_note(context, status) == OSF_OK ? value : osf_null();
}

osf_status osf_variable_borrow(osf_context *context, const char *name, osf_value *value)
{
    size_t index;

    return osf_context_note(context, borrow(context, find(scope_of(context, name), name, &index), value));
}

bool osf_context_has_variable(osf_context *context, const char *name)
{
    const osf_array *scope = scope_of(context, name);

    osf_context_note(context, note_read(context, scope, name));
    return osf_variables_have(scope, name);
}

const char *osf_context_variable_name(const osf_context *context, size_t index)
{
    const osf_array *variables = &context->process->instance.variables;

    return index < variables->count ? ((const osf_variable *)variables->items[index])->name : NULL;
}

static osf_status add_apart(osf_context *context, osf_array *values, int64_t key, osf_value value)
{
    osf_apart_value *apart = osf_arena_take(context->arena, sizeof *apart);

    if (!apart)
        return OSF_ENOMEM;
    *apart = (osf_apart_value){key, value};
    return osf_array_add(values, context->arena, apart);
}

osf_status osf_apart_write(osf_context *context, int64_t key, osf_value value)
{
    return add_apart(context, &context->process->change.written, key, value);
}

osf_status osf_apart_drop(osf_context *context, int64_t key)
{
    osf_change *change = &context->process->change;
    uint32_t index = written_index(change, key);

    if (index == change->written.count)
        return add_apart(context, &change->dropped, key, osf_null());
    osf_array_remove(&change->written, index);
    return OSF_OK;
}

static osf_status drop_apart(osf_context *context, osf_variable *variable)
{
    int64_t key = variable->apart;

    variable->apart = 0;
    return OSF_RARELY(key) ? osf_apart_drop(context, key) : OSF_OK;
}

/* For a value that is not plain, or too large to be kept with the instance. */
static OSF_OUT_OF_LINE osf_status assign_any(osf_context *context, osf_variable *variable, const osf_value *value)
{
    osf_variable_change *made = &variable->change->made;
    osf_span image = {0};

    OSF_TRY(osf_value_copy(context->arena, *value, &variable->value));
    if (value->type == OSF_TEXT || value->type == OSF_BYTES)
        image = value->as.bytes;
    else if (value->type == OSF_LIST || value->type == OSF_MAP)
        OSF_TRY(osf_value_pack(context->arena, *value, &image));
    if (image.size <= OSF_INLINE_VALUE_MAX) {
        made->value = variable->value;
        return OSF_OK;
    }

    made->value = osf_null();
    made->size = (int64_t)image.size;
    variable->apart = ++context->process->instance.last_key;
    OSF_TRY(osf_apart_write(context, variable->apart, variable->value));
    variable->value = osf_null();
    return OSF_OK;
}

static osf_status assign(osf_context *context, osf_variable *variable, const osf_value *value, bool is_plain)
{
    OSF_TRY(drop_apart(context, variable));
    variable->change->made.size = 0;
    if (OSF_RARELY(!is_plain))
        return assign_any(context, variable, value);
    OSF_TRY(osf_value_keep_plain(context->arena, value, &variable->value));
    osf_value_assign(&variable->change->made.value, &variable->value);
    return OSF_OK;
}

static OSF_OUT_OF_LINE osf_status check_any(osf_context *context, const char *name, const osf_value *value)
{
    osf_status status;
    const char *flaw;

    if ((flaw = osf_name_flaw(name, &status)))
        return osf_context_fail(context, status, "the name of a variable %s", flaw);
    if ((flaw = osf_value_flaw(*value, &status)))
        return osf_context_fail(context, status, "the variable \"%s\" %s", name, flaw);
    return OSF_OK;
}

static osf_status set(osf_context *context, osf_array *scope, const char *name, const osf_value *value)
{
    size_t name_size = osf_plain_name_size(name);
    bool is_plain = osf_value_is_plain(value, OSF_INLINE_VALUE_MAX);
    size_t index = 0;

    if (OSF_RARELY(name_size == 0 || !is_plain)) {
        OSF_TRY(check_any(context, name, value));
        name_size = strlen(name);
    }

    osf_variable *variable = find(scope, name, &index);
    bool is_new = !variable;
    if (is_new) {
        if (!(variable = osf_arena_take(context->arena, sizeof *variable)))
            return OSF_ENOMEM;
        *variable = (osf_variable){.name = osf_arena_text(context->arena, name, name_size)};
        OSF_TRY(variable->name ? osf_array_insert(scope, context->arena, index, variable) : OSF_ENOMEM);
    }
    OSF_TRY(osf_journal_track(context, scope, variable, is_new));
    return assign(context, variable, value, is_plain);
}

osf_status osf_variables_set(osf_context *context, osf_array *scope, const char *name, osf_value value)
{
    return set(context, scope, name, &value);
}

osf_status osf_context_set_variable(osf_context *context, const char *name, osf_value value)
{
    return osf_context_note(context, set(context, scope_of(context, name), name, &value));
}

osf_status osf_variables_remove(osf_context *context, osf_array *scope, const char *name)
{
    size_t index;
    osf_variable *variable = find(scope, name, &index);

    if (!variable)
        return OSF_OK;
    OSF_TRY(osf_journal_track(context, scope, variable, false));
    variable->change->made =
        (osf_variable_change){.name = variable->name, .is_gone = 1, .is_local = variable->change->made.is_local};
    osf_array_remove(scope, index);
    return drop_apart(context, variable);
}

osf_status osf_context_remove_variable(osf_context *context, const char *name)
{
    return osf_context_note(context, osf_variables_remove(context, scope_of(context, name), name));
}

osf_status osf_variables_close(osf_context *context, osf_array *scope)
{
    OSF_EACH (osf_variable, variable, *scope)
        OSF_TRY(drop_apart(context, variable));
    return OSF_OK;
}

osf_status osf_variables_read(osf_context *context, const osf_array *scope, const osf_map **variables)
{
    osf_map *map = osf_map_new(context->arena);

    if (!map)
        return OSF_ENOMEM;
    OSF_EACH (const osf_variable, variable, *scope) {
        osf_value value;
        OSF_TRY(note_read(context, scope, variable->name));
        OSF_TRY(read_variable(context, variable, &value));
        OSF_TRY(osf_map_put(map, variable->name, value));
    }
    *variables = map;
    return OSF_OK;
}

osf_status osf_variables_write(osf_context *context, const osf_map *values)
{
    for (size_t i = 0; i < osf_map_count(values); i++)
        OSF_TRY(osf_context_set_variable(context, values->entries[i].key, values->entries[i].value));
    return OSF_OK;
}
