/* The part of Java's class library that scripts have. A class of static members calls its constructor "new". */
#ifndef OSF_EXPRESSIONS_LIBRARY_H
#define OSF_EXPRESSIONS_LIBRARY_H

#include "lib/expressions/convert.h"
#include "lib/expressions/object.h"

/* classes.c */

/* A type as a script names it. */
typedef struct osf_java_type {
    const char *name;
    unsigned holds; /* a bit for each osf_type; 0 for a class that we do not know */
    int bits;       /* the width of a primitive type, which cannot be null; otherwise 0 */
    const osf_object_class *statics;
} osf_java_type;

/* The type with this simple name, or NULL. */
const osf_java_type *osf_java_type_find(const char *name);

bool osf_is_instance(osf_value value, const osf_java_type *type);

/* What a variable of `type` starts with. */
osf_value osf_default_value(const osf_java_type *type);

/* Make *value fit `type`. Only a cast may `narrow` a number. */
osf_status osf_cast(osf_run *run, const osf_java_type *type, bool narrow, osf_value *value);

const osf_object_class *osf_class_of(osf_value value);

/* The name of a value's class without its package, or "null"; for messages. */
const char *osf_simple_class_name(osf_value value);

const osf_method *osf_class_method(const osf_object_class *type, const char *name);

/* Whether any of our classes, or of `more`, has such a method. */
bool osf_method_exists(const char *name, const osf_object_class *const *more);

/* system.c */

extern const osf_object_class osf_any_class, osf_void_class, osf_class_class, osf_system_statics, osf_stream_class,
    osf_logger_class;

osf_status osf_method_equals(osf_invocation *call);
osf_status osf_method_to_string(osf_invocation *call);

/* exceptions.c */

/* Construct the exception whose type is the text in call->self. */
extern const osf_method osf_exception_constructor;

osf_status osf_exception_throw(osf_run *run, const osf_exception *exception);

/* strings.c and formatting.c */

extern const osf_object_class osf_string_class, osf_string_statics, osf_builder_class, osf_builder_statics,
    osf_character_statics;

osf_status osf_method_format(osf_invocation *call);

/* The bytes `from` to `to` of a text, as a text. */
osf_status osf_text_part(osf_arena *arena, osf_span text, size_t from, size_t to, osf_value *part);

/* matching.c */

enum { OSF_MATCH_WHOLE, OSF_SPLIT, OSF_REPLACE_FIRST, OSF_REPLACE_ALL };

/* The variant is one of those. */
osf_status osf_method_match(osf_invocation *call);

/* numbers.c */

extern const osf_object_class osf_integer_class, osf_long_class, osf_double_class, osf_boolean_class,
    osf_integer_statics, osf_long_statics, osf_double_statics, osf_boolean_statics, osf_math_statics;

/* dates.c */

extern const osf_object_class osf_date_class, osf_date_statics, osf_date_format_class, osf_date_format_statics;

/* Append `time` in UTC by a SimpleDateFormat pattern. @return the first letter of it that we lack, or 0 */
char osf_date_append(osf_buffer *buffer, osf_time time, const char *pattern);

/* lists.c and maps.c */

extern const osf_object_class osf_list_class, osf_list_statics, osf_iterator_class, osf_arrays_statics,
    osf_collections_statics, osf_map_class, osf_map_statics, osf_entry_class, osf_set_class, osf_set_statics;

/* Fail unless a list or map in `owner` may be changed: any other is the host's, and threads may share it. */
osf_status osf_check_writable(osf_run *run, const osf_arena *owner);

osf_status osf_check_index(osf_run *run, int64_t index, size_t count);

/* A new list of `count` items. */
osf_status osf_list_of(osf_arena *arena, const osf_value *items, size_t count, osf_value *list);

/* The text under which a map keeps `key`. */
osf_status osf_map_key(osf_run *run, osf_value key, const char **text);

/* convert.c */

enum { OSF_DIGITS_SIZE = 18 };

/* The fewest digits that tell a finite number from all others. @return the power of ten of the first */
int osf_shortest_digits(double real, char digits[OSF_DIGITS_SIZE]);

/* Finish `buffer` as a text value. @return OSF_OK, OSF_ENOMEM or OSF_ELIMIT */
osf_status osf_buffer_value(osf_buffer *buffer, osf_value *text);

/* What a pass over `size` bytes costs. */
static inline size_t osf_text_steps(size_t size)
{
    return size / 32;
}

#endif
