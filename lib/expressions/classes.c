/* The classes that scripts can name, and the class of each value. */
#include "lib/basics/text.h"
#include "lib/expressions/library.h"

enum {
    BOOLEAN = 1 << OSF_BOOL,
    INTEGER = 1 << OSF_INT,
    REAL = 1 << OSF_DOUBLE,
    TEXT = 1 << OSF_TEXT,
    TIME = 1 << OSF_TIME,
    BYTES = 1 << OSF_BYTES,
    LIST = 1 << OSF_LIST,
    MAP = 1 << OSF_MAP,
    OBJECT = 1 << OSF_OBJECT,
    ANY = 2 * OBJECT - 1
};

static const osf_java_type types[] = {
    {"boolean", BOOLEAN, 1, NULL},
    {"byte", INTEGER, 8, NULL},
    {"short", INTEGER, 16, NULL},
    {"int", INTEGER, 32, NULL},
    {"long", INTEGER, 64, NULL},
    {"float", REAL, 64, NULL},
    {"double", REAL, 64, NULL},
    {"char", TEXT, 16, NULL},
    {"an array", LIST | BYTES, 0, NULL},
    {"Object", ANY, 0, NULL},
    {"Boolean", BOOLEAN, 0, &osf_boolean_statics},
    {"Short", INTEGER, 0, &osf_integer_statics},
    {"Integer", INTEGER, 0, &osf_integer_statics},
    {"Long", INTEGER, 0, &osf_long_statics},
    {"Float", REAL, 0, &osf_double_statics},
    {"Double", REAL, 0, &osf_double_statics},
    {"Number", INTEGER | REAL, 0, NULL},
    {"Math", OBJECT, 0, &osf_math_statics},
    {"System", OBJECT, 0, &osf_system_statics},
    {"Character", TEXT, 0, &osf_character_statics},
    {"String", TEXT, 0, &osf_string_statics},
    {"CharSequence", TEXT | OBJECT, 0, NULL},
    {"StringBuffer", OBJECT, 0, &osf_builder_statics},
    {"StringBuilder", OBJECT, 0, &osf_builder_statics},
    {"Date", TIME, 0, &osf_date_statics},
    {"Timestamp", TIME, 0, &osf_date_statics},
    {"SimpleDateFormat", OBJECT, 0, &osf_date_format_statics},
    {"Collection", LIST | OBJECT, 0, NULL},
    {"List", LIST, 0, NULL},
    {"ArrayList", LIST, 0, &osf_list_statics},
    {"LinkedList", LIST, 0, &osf_list_statics},
    {"Vector", LIST, 0, &osf_list_statics},
    {"Arrays", OBJECT, 0, &osf_arrays_statics},
    {"Collections", OBJECT, 0, &osf_collections_statics},
    {"Set", LIST | OBJECT, 0, NULL},
    {"HashSet", OBJECT, 0, &osf_set_statics},
    {"LinkedHashSet", OBJECT, 0, &osf_set_statics},
    {"Map", MAP | OBJECT, 0, NULL},
    {"HashMap", MAP | OBJECT, 0, &osf_map_statics},
    {"LinkedHashMap", MAP, 0, &osf_map_statics},
    {"Hashtable", MAP, 0, &osf_map_statics},
};

const osf_java_type *osf_java_type_find(const char *name)
{
    for (size_t i = 0; i < OSF_COUNT(types); i++)
        if (osf_text_equal(types[i].name, name))
            return &types[i];
    return NULL;
}

const osf_object_class *osf_class_of(osf_value value)
{
    static const osf_object_class null_class = {.name = "null"}, bytes_class = {.name = "byte[]"};
    static const osf_object_class *const classes[] = {
        [OSF_NULL] = &null_class,         [OSF_BOOL] = &osf_boolean_class, [OSF_INT] = &osf_integer_class,
        [OSF_DOUBLE] = &osf_double_class, [OSF_TEXT] = &osf_string_class,  [OSF_TIME] = &osf_date_class,
        [OSF_BYTES] = &bytes_class,       [OSF_LIST] = &osf_list_class,    [OSF_MAP] = &osf_map_class,
        [OSF_OBJECT] = &osf_any_class};

    if (value.type == OSF_OBJECT && value.as.object.type)
        return value.as.object.type;
    if (value.type == OSF_INT && (value.as.integer < INT32_MIN || value.as.integer > INT32_MAX))
        return &osf_long_class;
    return classes[value.type];
}

const char *osf_simple_class_name(osf_value value)
{
    const osf_object_class *type = osf_class_of(value);
    const char *dot = strrchr(type->name, '.');

    if (type == &osf_exception_class)
        return ((const osf_exception *)value.as.object.self)->type;
    return dot ? dot + 1 : type->name;
}

/* An object is also of the interface that ends its class's name: a HashSet is a Set, a SimpleStep a Step. */
bool osf_is_instance(osf_value value, const osf_java_type *type)
{
    if (value.type != OSF_OBJECT || type->holds == ANY)
        return value.type != OSF_NULL && (type->holds & 1U << value.type);
    if (value.as.object.type == &osf_exception_class)
        return osf_exception_is(value.as.object.self, type->name);

    const char *name = osf_simple_class_name(value);
    return strlen(name) >= strlen(type->name) && osf_text_equal(name + strlen(name) - strlen(type->name), type->name);
}

osf_value osf_default_value(const osf_java_type *type)
{
    if (type->bits == 0)
        return osf_null();
    return type->holds == BOOLEAN   ? osf_bool(false)
           : type->holds == INTEGER ? osf_int(0)
           : type->holds == REAL    ? osf_double(0)
                                    : osf_sized_text("\0", 1);
}

static int64_t narrowed(osf_value number, int bits)
{
    int64_t integer = number.type == OSF_INT ? number.as.integer : osf_double_to_integer(number.as.real);

    if (number.type == OSF_DOUBLE && bits < 64)
        integer = integer > INT32_MAX ? INT32_MAX : integer < INT32_MIN ? INT32_MIN : integer;
    return (int64_t)((uint64_t)integer << (64 - bits)) >> (64 - bits);
}

osf_status osf_cast(osf_run *run, const osf_java_type *type, bool narrow, osf_value *value)
{
    if (narrow && type->holds == INTEGER && type->bits > 0 && osf_is_number(*value))
        *value = osf_int(narrowed(*value, type->bits));
    else if (type->holds == REAL && value->type == OSF_INT)
        *value = osf_double((double)value->as.integer);
    if (type->holds == 0 || (type->holds & 1U << value->type) || (value->type == OSF_NULL && type->bits == 0))
        return OSF_OK;
    return osf_run_throw(run, value->type == OSF_NULL ? "NullPointerException" : "ClassCastException",
                         "cannot use %s as %s", osf_simple_class_name(*value), type->name);
}

const osf_method *osf_class_method(const osf_object_class *type, const char *name)
{
    for (size_t i = 0; i < type->method_count; i++)
        if (osf_text_equal(type->methods[i].name, name))
            return &type->methods[i];
    return NULL;
}

static bool any_has(const osf_object_class *const *classes, const char *name)
{
    for (; *classes; classes++)
        if (osf_class_method(*classes, name))
            return true;
    return false;
}

bool osf_method_exists(const char *name, const osf_object_class *const *more)
{
    static const osf_object_class *const ours[] = {&osf_any_class,
                                                   &osf_class_class,
                                                   &osf_stream_class,
                                                   &osf_logger_class,
                                                   &osf_exception_class,
                                                   &osf_string_class,
                                                   &osf_builder_class,
                                                   &osf_integer_class,
                                                   &osf_boolean_class,
                                                   &osf_date_class,
                                                   &osf_date_format_class,
                                                   &osf_list_class,
                                                   &osf_iterator_class,
                                                   &osf_map_class,
                                                   &osf_entry_class,
                                                   &osf_set_class,
                                                   NULL};

    return any_has(more, name) || any_has(ours, name);
}
