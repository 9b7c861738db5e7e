/* String.format(), with %s, %d, %f, %n and %%, the flags - + 0 and comma, a width and a precision. */
#include "lib/expressions/library.h"
#include "lib/expressions/utf8.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { WIDEST = 1000, USUAL_PRECISION = 6 };

typedef struct directive {
    osf_span flags;
    long width;
    long precision; /* -1 for none */
    char letter;
} directive;

static bool has_flag(const directive *how, char flag)
{
    return memchr(how->flags.data, flag, how->flags.size);
}

static long read_number(const char **at)
{
    size_t size = strspn(*at, "0123456789");
    long number = size > 0 ? strtol(*at, NULL, 10) : 0;

    *at += size;
    return number;
}

/* Move from a % to the letter that ends it. */
static directive read_directive(const char **at)
{
    directive how = {.flags = {*at + 1, strspn(*at + 1, "-+0,")}, .precision = -1};

    *at += 1 + how.flags.size;
    how.width = read_number(at);
    if (**at == '.') {
        ++*at;
        how.precision = read_number(at);
    }
    how.letter = **at;
    return how;
}

/* The digits of a magnitude, rounded half up as Java does, with no point; NULL when out of memory. */
static char *round_digits(osf_arena *arena, double real, long precision)
{
    char shortest[OSF_DIGITS_SIZE] = "";
    long exponent = osf_shortest_digits(real, shortest), known = (long)strlen(shortest);
    long whole = (exponent > 0 ? exponent : 0) + 2; /* one more, for a carry */
    char *digits = osf_arena_array(arena, (size_t)(whole + precision + 1), 1);
    bool carry = false;

    for (long i = whole + precision; digits && i >= 0; i--) {
        long source = i - whole + exponent + 1;
        int digit = (source >= 0 && source < known ? shortest[source] - '0' : 0) + carry;
        carry = i == whole + precision ? digit >= 5 : digit == 10;
        if (i < whole + precision)
            digits[i] = (char)('0' + digit % 10);
    }
    return digits ? digits + (digits[0] == '0') : NULL;
}

static osf_status write_number(osf_buffer *text, const directive *how, osf_value number)
{
    size_t fraction = number.type == OSF_INT ? 0 : how->precision < 0 ? USUAL_PRECISION : (size_t)how->precision;
    bool negative = signbit(osf_number_real(number));
    const char *digits = number.type == OSF_INT ? osf_arena_format(text->arena, "%" PRIu64,
                                                                   negative ? 0 - (uint64_t)number.as.integer
                                                                            : (uint64_t)number.as.integer)
                                                : round_digits(text->arena, number.as.real, (long)fraction);

    if (!digits)
        return OSF_ENOMEM;

    size_t whole = strlen(digits) - fraction, commas = has_flag(how, ',') ? (whole - 1) / 3 : 0;
    osf_buffer_text(text, negative ? "-" : has_flag(how, '+') ? "+" : "");
    while (has_flag(how, '0') && !text->failed &&
           text->size + whole + commas + fraction + (fraction > 0) < (size_t)how->width)
        osf_buffer_text(text, "0");
    for (size_t i = 0; i < whole; i++) {
        osf_buffer_text(text, commas > 0 && i > 0 && (whole - i) % 3 == 0 ? "," : "");
        osf_buffer_append(text, &digits[i], 1);
    }
    osf_buffer_text(text, fraction > 0 ? "." : "");
    osf_buffer_text(text, digits + whole);
    return OSF_OK;
}

static osf_status write_argument(osf_run *run, osf_buffer *result, const directive *how, osf_value argument)
{
    osf_buffer text = {.arena = run->arena};
    bool numeric = how->letter != 's' && argument.type != OSF_NULL;

    if (numeric && argument.type != (how->letter == 'd' ? OSF_INT : OSF_DOUBLE))
        return osf_run_throw(run, "IllegalArgumentException", "%%%c cannot format %s", how->letter,
                             osf_simple_class_name(argument));
    OSF_TRY(numeric && isfinite(osf_number_real(argument)) ? write_number(&text, how, argument)
                                                           : osf_value_append(&text, argument));
    OSF_TRY(osf_buffer_value(&text, &argument));

    osf_span shown = argument.as.text;
    if (!numeric && how->precision >= 0)
        shown.size = osf_utf16_offset(shown, how->precision);

    long room = how->width - (long)osf_utf16_length(shown);
    int padding = room > 0 ? (int)room : 0;
    osf_buffer_format(result, "%*s", has_flag(how, '-') ? 0 : padding, "");
    osf_buffer_append(result, shown.data, shown.size);
    osf_buffer_format(result, "%*s", has_flag(how, '-') ? padding : 0, "");
    return osf_run_charge(run, 1);
}

osf_status osf_method_format(osf_invocation *call)
{
    osf_span format = call->args[0].as.text;
    osf_buffer result = {.arena = call->run->arena};
    size_t next = 1;

    for (const char *at = format.data; at < format.data + format.size; at++) {
        if (*at != '%') {
            osf_buffer_append(&result, at, 1);
            continue;
        }

        directive how = read_directive(&at);
        if (how.letter == '\0' || !strchr("sdfn%", how.letter) || how.width > WIDEST || how.precision > WIDEST)
            return osf_run_fail(call->run, OSF_EHANDLER, "scripts cannot use the format \"%s\"", format.data);
        if (how.letter == 'n' || how.letter == '%')
            osf_buffer_text(&result, how.letter == 'n' ? "\n" : "%");
        else if (next < call->count)
            OSF_TRY(write_argument(call->run, &result, &how, call->args[next++]));
        else
            return osf_run_throw(call->run, "IllegalArgumentException", "the format \"%s\" wants more arguments",
                                 format.data);
    }
    return osf_buffer_value(&result, &call->result);
}
