/* Finding and calling methods, and properties as their shorthand. */
#include "lib/basics/text.h"
#include "lib/expressions/tree.h"

#include <limits.h>

/* OSF_NULL for a letter that names no single type. */
static osf_type parameter_type(char letter)
{
    static const osf_type types[UCHAR_MAX + 1] = {
        ['s'] = OSF_TEXT, ['S'] = OSF_TEXT, ['i'] = OSF_INT,  ['d'] = OSF_DOUBLE,
        ['b'] = OSF_BOOL, ['t'] = OSF_TIME, ['l'] = OSF_LIST, ['m'] = OSF_MAP};

    return types[(unsigned char)letter];
}

static osf_status adapt_argument(osf_run *run, const osf_method *method, char letter, osf_value *argument)
{
    osf_type wanted = parameter_type(letter);

    OSF_TRY(osf_value_make_plain(run->arena, argument));
    if (letter == 'v' || argument->type == wanted || (letter == 'S' && argument->type == OSF_NULL))
        return OSF_OK;
    if (run->juel ? wanted <= OSF_TEXT : wanted == OSF_DOUBLE && argument->type == OSF_INT)
        return osf_coerce(run, wanted, argument);
    return osf_run_throw(run, argument->type == OSF_NULL ? "NullPointerException" : "IllegalArgumentException",
                         "%s() wants %s, but was given %s", method->name, osf_type_name(wanted),
                         osf_simple_class_name(*argument));
}

static OSF_OUT_OF_LINE osf_status adapt_arguments(osf_run *run, const osf_method *method, const osf_value *self,
                                                  osf_value *args, size_t count)
{
    const char *letter = method->parameters;
    bool optional = false;
    size_t i = 0;

    for (; i < count && *letter; i++) {
        if (*letter == '|') {
            optional = true;
            letter++;
        }
        if (*letter != '*' && *letter != 'o' && args[i].type != parameter_type(*letter))
            OSF_TRY(adapt_argument(run, method, *letter, &args[i]));
        letter += *letter != '*';
    }
    if (i < count || (*letter && !optional && *letter != '|' && *letter != '*'))
        return osf_run_fail(run, OSF_EHANDLER, "%s has no method %s() that takes %zu argument%s",
                            osf_simple_class_name(*self), method->name, count, count == 1 ? "" : "s");
    return OSF_OK;
}

/* Most calls have just the types that the letters name. */
static bool fit_as_they_are(const char *letters, const osf_value *args, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (args[i].type != parameter_type(letters[i]) || args[i].type == OSF_NULL)
            return false;
    return letters[count] == '\0';
}

OSF_SPECIALISED osf_status invoke(osf_run *run, const osf_method *method, osf_value *self, osf_value *args,
                                  size_t count)
{
    osf_invocation call = {.run = run, .args = args, .count = count, .variant = method->variant};
    size_t bytes = self->type == OSF_TEXT ? self->as.text.size : 0;

    if (OSF_RARELY(!fit_as_they_are(method->parameters, args, count)))
        OSF_TRY(adapt_arguments(run, method, self, args, count));
    for (size_t i = 0; i < count; i++)
        bytes += args[i].type == OSF_TEXT ? args[i].as.text.size : 0;
    osf_value_assign(&call.self, self);
    OSF_TRY(method->call(&call));
    osf_value_assign(self, &call.result);
    return osf_run_charge(run, osf_text_steps(bytes));
}

/* The result replaces *self. */
OSF_OUT_OF_LINE osf_status osf_invoke(osf_run *run, const osf_method *method, osf_value *self, osf_value *args,
                                      size_t count)
{
    return invoke(run, method, self, args, count);
}

static const osf_method *recall(osf_method_cache *cache, const osf_object_class *type)
{
    const osf_method *method = cache ? atomic_load_explicit(cache, memory_order_relaxed) : NULL;

    return (uintptr_t)method - (uintptr_t)type->methods < type->method_count * sizeof *method ? method : NULL;
}

static const osf_method *remember(osf_method_cache *cache, const osf_method *method)
{
    if (cache && method)
        atomic_store_explicit(cache, method, memory_order_relaxed);
    return method;
}

/* Whether `method` is `prefix` followed by `property` with a capital. */
static bool is_accessor(const char *method, const char *prefix, const char *property)
{
    size_t size = strlen(prefix);

    return strncmp(method, prefix, size) == 0 && method[size] >= 'A' && method[size] <= 'Z' &&
           (method[size] | ' ') == (property[0] | ' ') && strcmp(method + size + 1, property + 1) == 0;
}

static const osf_method *find_accessor(const osf_object_class *type, const char *prefix, osf_value key)
{
    for (size_t i = 0; key.type == OSF_TEXT && i < type->method_count; i++) {
        const osf_method *method = &type->methods[i];
        bool takes_nothing = method->parameters[0] == '\0' || method->parameters[0] == '|';
        if (is_accessor(method->name, prefix, key.as.text.data) && takes_nothing == (prefix[0] != 's'))
            return method;
    }
    return NULL;
}

/* A map often stands where Java had a bean, so getDays() reads its key "days". */
static const osf_value *bean_value(const osf_map *map, const char *method)
{
    for (size_t i = 0; i < osf_map_count(map); i++)
        if (is_accessor(method, "get", map->entries[i].key) || is_accessor(method, "is", map->entries[i].key))
            return &map->entries[i].value;
    return NULL;
}

static osf_status call_inherited(osf_run *run, const char *name, osf_value *self, osf_value *args, size_t count)
{
    const osf_method *method = osf_class_method(&osf_any_class, name);

    if (self->type == OSF_NULL && run->juel)
        return OSF_OK;
    if (self->type == OSF_NULL)
        return osf_run_throw(run, "NullPointerException", "cannot call %s() on null", name);
    if (method)
        return osf_invoke(run, method, self, args, count);

    const osf_value *field = self->type == OSF_MAP && count == 0 ? bean_value(self->as.map, name) : NULL;
    if (field) {
        size_t searched = self->as.map->count;
        *self = *field;
        return osf_run_charge(run, searched);
    }
    /* An object that stands for a list or a map has the methods of one, which work on a copy that cannot change. */
    osf_value plain = *self;
    if (self->type == OSF_OBJECT)
        OSF_TRY(osf_value_make_plain(run->arena, &plain));
    if (plain.type != self->type && (method = osf_class_method(osf_class_of(plain), name))) {
        if (plain.type == OSF_LIST)
            plain.as.list->arena = NULL;
        else if (plain.type == OSF_MAP)
            plain.as.map->arena = NULL;
        *self = plain;
        return osf_invoke(run, method, self, args, count);
    }
    return osf_run_fail(run, OSF_EHANDLER, "%s has no method %s() that scripts can use", osf_simple_class_name(*self),
                        name);
}

static osf_status call_by_name(osf_run *run, const osf_object_class *type, const char *name, osf_value *self,
                               osf_value *args, size_t count)
{
    osf_invocation call = {.run = run, .self = *self, .args = args, .count = count};

    for (size_t i = 0; i < count; i++) {
        OSF_TRY(osf_value_make_plain(run->arena, &args[i]));
        /* The application's method may change what it is given, however it is named. */
        if (run->borrows)
            OSF_TRY(osf_value_make_own(run->arena, &args[i]));
    }
    OSF_TRY(type->call_by_name(&call, name));
    *self = call.result;
    return osf_run_charge(run, 1);
}

static OSF_OUT_OF_LINE osf_status find_and_call(osf_run *run, const osf_object_class *type, const char *name,
                                                osf_method_cache *cache, osf_value *self, osf_value *args, size_t count)
{
    if (type->call_by_name)
        return call_by_name(run, type, name, self, args, count);

    const osf_method *method = remember(cache, osf_class_method(type, name));
    return method ? osf_invoke(run, method, self, args, count) : call_inherited(run, name, self, args, count);
}

osf_status osf_member_call(osf_run *run, const char *name, osf_method_cache *cache, osf_value *self, osf_value *args,
                           size_t count)
{
    const osf_object_class *type =
        self->type == OSF_OBJECT && self->as.object.type ? self->as.object.type : osf_class_of(*self);
    const osf_method *method = recall(cache, type);

    return OSF_USUALLY(method) ? invoke(run, method, self, args, count)
                               : find_and_call(run, type, name, cache, self, args, count);
}

static osf_status list_index(osf_run *run, osf_value *key)
{
    if (key->type == OSF_INT || run->juel)
        return osf_coerce(run, OSF_INT, key);
    return osf_run_throw(run, "IllegalArgumentException", "an index must be an integer, not %s",
                         osf_simple_class_name(*key));
}

static osf_status get_item(osf_run *run, osf_value key, osf_value *self)
{
    const osf_list *list = self->as.list;

    if (!run->juel && key.type == OSF_TEXT && osf_text_equal(key.as.text.data, "length")) {
        *self = osf_int(list->count);
        return OSF_OK;
    }
    OSF_TRY(list_index(run, &key));
    if (!run->juel)
        OSF_TRY(osf_check_index(run, key.as.integer, list->count));
    *self = osf_list_get(list, (size_t)key.as.integer);
    return OSF_OK;
}

static osf_status no_property(osf_run *run, osf_value self, osf_value key, const char *use)
{
    OSF_TRY(osf_value_to_text(run->arena, key, &key));
    if (self.type == OSF_NULL)
        return osf_run_throw(run, "NullPointerException", "cannot %s \"%s\" of null", use, key.as.text.data);
    return osf_run_fail(run, OSF_EHANDLER, "%s has no property \"%s\" to %s", osf_simple_class_name(self),
                        key.as.text.data, use);
}

/* The result replaces *self. */
osf_status osf_member_get(osf_run *run, osf_value key, osf_method_cache *cache, osf_value *self)
{
    if (run->juel && (self->type == OSF_NULL || key.type == OSF_NULL)) {
        *self = osf_null();
        return OSF_OK;
    }
    if (self->type == OSF_LIST)
        return get_item(run, key, self);
    if (self->type == OSF_MAP) {
        const char *name;
        OSF_TRY(osf_map_key(run, key, &name));
        *self = osf_map_get(self->as.map, name);
        return OSF_OK;
    }

    const osf_object_class *type = osf_class_of(*self);
    if (type->call_by_name && key.type == OSF_TEXT)
        return call_by_name(run, type, key.as.text.data, self, NULL, 0);

    const osf_method *getter = recall(cache, type);
    if (!getter && !(getter = remember(cache, find_accessor(type, "get", key))))
        getter = remember(cache, find_accessor(type, "is", key));
    if (getter)
        return osf_invoke(run, getter, self, NULL, 0);
    getter = osf_class_method(type, "get");
    return getter ? osf_invoke(run, getter, self, &key, 1) : no_property(run, *self, key, "read");
}

osf_status osf_property_get(osf_run *run, osf_value target, osf_value key, osf_value *value)
{
    bool juel = run->juel;

    *value = target;
    run->juel = true;
    osf_status status = osf_member_get(run, key, NULL, value);
    run->juel = juel;
    return status;
}

osf_status osf_member_set(osf_run *run, osf_value self, osf_value key, osf_value value)
{
    const osf_object_class *type = osf_class_of(self);
    const osf_method *setter = find_accessor(type, "set", key);
    osf_value args[] = {key, value};

    if (setter)
        return osf_invoke(run, setter, &self, &value, 1);
    setter = osf_class_method(type, self.type == OSF_LIST ? "set" : "put");
    return setter ? osf_invoke(run, setter, &self, args, OSF_COUNT(args)) : no_property(run, self, key, "set");
}
