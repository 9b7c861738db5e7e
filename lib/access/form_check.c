#include "lib/access/form_check.h"

#include "lib/access/access.h"
#include "lib/access/applicant.h"
#include "lib/basics/names.h"
#include "lib/basics/timestamp.h"
#include "lib/basics/value.h"
#include "lib/expressions/convert.h"
#include "lib/records/directory.h"

#include <math.h>

/* What a person may send where the form states no bound. */
enum { TEXT_MAX = 1000, LONG_TEXT_MAX = 65535, USERS_MAX = 1000 };

enum { DATE_SIZE = sizeof "2027-01-04" - 1, STRAYS_SHOWN = 20 };

static bool is_blank(osf_value value)
{
    return value.type == OSF_NULL || (value.type == OSF_LIST && value.as.list->count == 0) ||
           (value.type == OSF_TEXT && osf_text_trim(value.as.text.data).size == 0);
}

static bool is_name(osf_value value)
{
    osf_status ignored;

    return osf_value_is_string(value) && !osf_name_flaw(value.as.text.data, &ignored);
}

static osf_status trim(osf_arena *arena, osf_value *value)
{
    if (!osf_value_is_string(*value) || osf_text_trim(value->as.text.data).size == value->as.text.size)
        return OSF_OK;
    *value = osf_text(osf_text_trimmed(arena, value->as.text.data));
    return value->type == OSF_TEXT ? OSF_OK : OSF_ENOMEM;
}

static void make_number(osf_value *value)
{
    int64_t integer;
    double real;

    if (osf_value_is_string(*value) && osf_text_to_int(value->as.text.data, &integer))
        *value = osf_int(integer);
    else if (osf_value_is_string(*value) && osf_parse_double(value->as.text, &real))
        *value = osf_double(real);
}

static osf_status split_names(osf_arena *arena, osf_value *value)
{
    char *rest = osf_arena_copy(arena, value->as.text.data, value->as.text.size);
    osf_list *names = osf_list_new(arena);

    if (!rest || !names)
        return OSF_ENOMEM;
    while (rest) {
        osf_value name = osf_text(osf_next_name(&rest, true));
        if (!is_blank(name))
            OSF_TRY(osf_list_push(names, name));
    }
    *value = osf_list_value(names);
    return OSF_OK;
}

/* A web form gives everything as text, and a command line takes 123 for a number. */
static osf_status convert(osf_arena *arena, osf_input_type type, osf_value *value)
{
    bool is_prose = type == OSF_INPUT_TEXT || type == OSF_INPUT_LONG_TEXT;

    if (!is_prose && type != OSF_INPUT_ANY)
        OSF_TRY(trim(arena, value));
    if (type == OSF_INPUT_INTEGER || type == OSF_INPUT_NUMBER)
        make_number(value);
    else if (type == OSF_INPUT_BOOLEAN && osf_value_is_string(*value) &&
             (osf_text_is_word(value->as.text.data, "true") || osf_text_is_word(value->as.text.data, "false")))
        *value = osf_bool(osf_text_is_word(value->as.text.data, "true"));
    else if (type == OSF_INPUT_USERS && osf_value_is_string(*value))
        return split_names(arena, value);
    else if ((is_prose || type == OSF_INPUT_CHOICE || type == OSF_INPUT_USER) &&
             (osf_is_number(*value) || value->type == OSF_BOOL))
        return osf_value_to_text(arena, *value, value);
    return OSF_OK;
}

static bool is_choice(const osf_input *input, osf_value value)
{
    OSF_EACH (const osf_choice, choice, input->choices)
        if (osf_value_is_string(value) && osf_text_equal(choice->value, value.as.text.data))
            return true;
    return false;
}

static bool are_names(osf_value value)
{
    for (size_t i = 0; value.type == OSF_LIST && i < value.as.list->count; i++)
        if (!is_name(value.as.list->items[i]))
            return false;
    return value.type == OSF_LIST;
}

static int64_t count_characters(osf_span text)
{
    int64_t count = 0;

    for (size_t i = 0; i < text.size; i++)
        count += ((unsigned char)text.data[i] & 0xc0) != 0x80;
    return count;
}

/* What `value` should be instead, or NULL. Then *measure is what the bounds apply to. */
static const char *wanted_type(const osf_input *input, osf_value value, osf_value *measure)
{
    bool is_finite = value.type == OSF_INT || (value.type == OSF_DOUBLE && isfinite(value.as.real));

    *measure = value.type == OSF_TEXT ? osf_int(count_characters(value.as.text)) : value;
    switch (input->type) {
    case OSF_INPUT_TEXT:
        return osf_value_is_string(value) && !strpbrk(value.as.text.data, "\r\n") ? NULL : "one line of text";
    case OSF_INPUT_LONG_TEXT:
        return osf_value_is_string(value) ? NULL : "text";
    case OSF_INPUT_INTEGER:
        return value.type == OSF_INT ? NULL : "a whole number";
    case OSF_INPUT_NUMBER:
        return is_finite ? NULL : "a number";
    case OSF_INPUT_BOOLEAN:
        return value.type == OSF_BOOL ? NULL : "true or false";
    case OSF_INPUT_DATE:
        measure->type = OSF_TIME;
        return value.type == OSF_TIME || (osf_value_is_string(value) && value.as.text.size == DATE_SIZE &&
                                          osf_timestamp_read(value.as.text.data, &measure->as.time))
                   ? NULL
                   : "a date such as 2027-01-04";
    case OSF_INPUT_CHOICE:
        return is_choice(input, value) ? NULL : "one of";
    case OSF_INPUT_USER:
        return is_name(value) ? NULL : "the name of a user";
    case OSF_INPUT_USERS:
        *measure = osf_int(value.type == OSF_LIST ? value.as.list->count : 0);
        return are_names(value) ? NULL : "a list of the names of users";
    case OSF_INPUT_ANY:
        return osf_value_is_string(value) || is_finite || value.type == OSF_BOOL ? NULL
                                                                                 : "text, a number, true or false";
    }
    return NULL;
}

static void reject_type(osf_context *context, const osf_input *input, const char *wanted)
{
    osf_buffer choices = {.arena = context->arena};

    OSF_EACH (const osf_choice, choice, input->choices)
        osf_buffer_format(&choices, "%s %s", choices.size ? "," : "", choice->value);
    if (osf_buffer_finish(&choices))
        osf_context_reject(context, input->name, "must be %s%s", wanted, choices.data);
    else
        osf_context_note(context, OSF_ENOMEM);
}

static osf_value usual_most(osf_input_type type, osf_value value)
{
    if (type == OSF_INPUT_TEXT)
        return osf_int(TEXT_MAX);
    if (type == OSF_INPUT_USERS)
        return osf_int(USERS_MAX);
    return value.type == OSF_TEXT && type != OSF_INPUT_DATE ? osf_int(LONG_TEXT_MAX) : osf_null();
}

static void append_bound(osf_buffer *text, const char *lead, osf_value bound)
{
    char date[OSF_TIMESTAMP_SIZE];

    if (bound.type == OSF_NULL)
        return;
    osf_buffer_text(text, lead);
    if (bound.type == OSF_TIME && osf_timestamp_write(bound.as.time, date))
        osf_buffer_append(text, date, DATE_SIZE);
    else
        text->failed |= osf_value_append(text, bound) != OSF_OK;
}

static void check_bounds(osf_context *context, const osf_input *input, osf_value value, osf_value measure)
{
    osf_value least = input->least;
    osf_value most =
        input->most.type == OSF_NULL && context->caller->is_person ? usual_most(input->type, value) : input->most;
    osf_buffer range = {.arena = context->arena};
    bool is_date = input->type == OSF_INPUT_DATE;
    int order;

    if (!(osf_value_compare(measure, least, &order) && order < 0) &&
        !(osf_value_compare(measure, most, &order) && order > 0))
        return;
    append_bound(&range, most.type != OSF_NULL ? "from " : is_date ? "no earlier than " : "at least ", least);
    append_bound(&range, least.type != OSF_NULL ? " to " : is_date ? "no later than " : "at most ", most);
    if (!osf_buffer_finish(&range))
        osf_context_note(context, OSF_ENOMEM);
    else if (is_date || osf_is_number(value))
        osf_context_reject(context, input->name, "must be %s%s",
                           is_date || least.type == OSF_NULL || most.type == OSF_NULL ? "" : "a number ", range.data);
    else
        osf_context_reject(context, input->name, "must have %s %s", range.data,
                           value.type == OSF_TEXT ? "characters" : "users");
}

/* A declared user is as good as always somebody who is to approve. */
static void check_user(osf_context *context, const osf_input *input, const char *name)
{
    if (osf_access_is_unknown(context, OSF_KIND_USER, name))
        osf_context_reject(context, input->name, "must name a user, and there is no \"%s\"", name);
    else if (context->caller->is_person && osf_is_barred_applicant(context, NULL, name))
        osf_context_reject(context, input->name, "must not name the applicant");
}

static void check_users(osf_context *context, const osf_input *input, osf_value value)
{
    if (input->type == OSF_INPUT_USER)
        check_user(context, input, value.as.text.data);
    for (size_t i = 0; input->type == OSF_INPUT_USERS && i < value.as.list->count && i < USERS_MAX; i++)
        check_user(context, input, value.as.list->items[i].as.text.data);
}

/* Null removes it. The caller's own map, `given`, is never written to. */
static osf_status replace(osf_context *context, const osf_map *given, const char *name, osf_value value)
{
    osf_map *inputs = context->inputs == given ? osf_map_clone(context->arena, given) : (osf_map *)context->inputs;

    if (!inputs)
        return OSF_ENOMEM;
    context->inputs = inputs;
    if (value.type == OSF_NULL) {
        osf_map_remove(inputs, name);
        return osf_context_remove_input(context, name);
    }
    OSF_TRY(osf_map_put(inputs, name, value));
    return osf_context_set_input(context, name, value);
}

static bool declares(const osf_form *form, const char *name)
{
    OSF_EACH (const osf_input, input, form->inputs)
        if (osf_text_equal(input->name, name))
            return true;
    return false;
}

/* The name of a given input that may be `name` misspelt, or NULL. */
static const char *misspelling(const osf_form *form, const osf_map *given, const char *name)
{
    for (size_t i = 0; i < osf_map_count(given); i++) {
        const char *stray = osf_map_key_at(given, i);
        if (osf_text_closest(name, (const char *const[]){stray, NULL}) && !declares(form, stray))
            return stray;
    }
    return NULL;
}

/* A complaint fails the command, but not this, so that the caller hears them all. */
static osf_status check_input(osf_context *context, const osf_form *form, const osf_map *given, const osf_input *input)
{
    const osf_value *sent = osf_map_find(given, input->name);
    osf_value value = sent ? *sent : osf_null();
    osf_value measure;

    OSF_TRY(convert(context->arena, input->type, &value));
    if (is_blank(value) && input->is_required) {
        const char *stray = sent || context->caller->is_person ? NULL : misspelling(form, given, input->name);
        if (stray)
            osf_context_reject(context, input->name, "is required; is \"%s\" a misspelling?", stray);
        else
            osf_context_reject(context, input->name, "is required");
        return OSF_OK;
    }
    if (is_blank(value) && (value.type != OSF_TEXT || input->type > OSF_INPUT_LONG_TEXT))
        return sent && context->status == OSF_OK ? replace(context, given, input->name, osf_null()) : OSF_OK;

    const char *wanted = wanted_type(input, value, &measure);
    if (wanted)
        reject_type(context, input, wanted);
    else if (value.type != OSF_TEXT || value.as.text.size > 0)
        check_bounds(context, input, value, measure);
    if (!wanted)
        check_users(context, input, value);

    bool is_converted =
        sent && (value.type != sent->type || (value.type == OSF_TEXT && value.as.text.size != sent->as.text.size));
    return is_converted && context->status == OSF_OK ? replace(context, given, input->name, value) : OSF_OK;
}

osf_status osf_form_apply(osf_context *context, const osf_form *form)
{
    static const osf_form empty;
    const osf_map *given = context->inputs;
    bool is_person = context->caller->is_person;
    int strays = 0;

    form = form && (is_person || !form->is_derived) ? form : &empty;
    OSF_EACH (const osf_input, input, form->inputs)
        OSF_TRY(check_input(context, form, given, input));
    for (size_t i = 0; is_person && strays < STRAYS_SHOWN && i < osf_map_count(given); i++) {
        if (!declares(form, osf_map_key_at(given, i))) {
            osf_context_reject(context, osf_map_key_at(given, i), "is not an input here");
            strays++;
        }
    }
    return context->status;
}
