#include "lib/expressions/lexer.h"

#include "lib/expressions/utf8.h"

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* The size of the white space at `at`, which counts what word processors and input methods put in; or 0. */
static size_t space_size(const char *at)
{
    if (*at && strchr(" \t\r\n\f", *at))
        return 1;
    if (strncmp(at, "\xC2\xA0", 2) == 0)
        return 2;
    return strncmp(at, "\xE3\x80\x80", 3) == 0 || strncmp(at, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}

static bool is_in_word(const char *at)
{
    return osf_is_word_character((unsigned char)*at) || *at == '$' ||
           ((unsigned char)*at >= 0x80 && space_size(at) == 0);
}

static const char *skip_space(const char *at, bool comments)
{
    for (;;) {
        const char *end;
        if (space_size(at) > 0)
            at += space_size(at);
        else if (comments && at[0] == '/' && at[1] == '/')
            at += strcspn(at, "\r\n");
        else if (comments && at[0] == '/' && at[1] == '*' && (end = strstr(at + 2, "*/")))
            at = end + 2;
        else
            return at;
    }
}

static const char *skip_digits(const char *at)
{
    return at + strspn(at, "0123456789");
}

static const char *number_end(const char *at, bool juel)
{
    at = skip_digits(at);
    if (*at == '.')
        at = skip_digits(at + 1);
    if ((*at | ' ') == 'e' && is_digit(at[1 + (at[1] == '+' || at[1] == '-')]))
        at = skip_digits(at + 2);
    while (!juel && is_in_word(at))
        at++;
    return at;
}

/* NULL if the string is not closed. */
static const char *string_end(const char *start)
{
    for (const char *at = start + 1; *at; at++) {
        if (*at == *start)
            return at + 1;
        if (*at == '\\' && at[1])
            at++;
    }
    return NULL;
}

static size_t symbol_size(const char *at, bool juel)
{
    static const char *const symbols[] = {"==",  "!=",  "<=", ">=", "&&", "||", /* the rest are Java's */ "<<=",
                                          ">>=", ">>>", "<<", ">>", "++", "--", "+=",
                                          "-=",  "*=",  "/=", "%=", "&=", "|=", "^=",
                                          "->"};

    for (size_t i = 0; i < (juel ? 6 : OSF_COUNT(symbols)); i++)
        if (strncmp(at, symbols[i], strlen(symbols[i])) == 0)
            return strlen(symbols[i]);
    return 1;
}

static osf_lexeme scan(const char *at, bool juel, const char **end)
{
    *end = at;
    if (*at == '\0')
        return LEX_END;
    if (is_digit(*at) || (*at == '.' && is_digit(at[1]))) {
        *end = number_end(at, juel);
        return LEX_NUMBER;
    }
    if (!juel && at[0] == '$' && at[1] == '{' && strchr(at, '}')) {
        *end = strchr(at, '}') + 1;
        return LEX_PLACEHOLDER;
    }
    if (is_in_word(at) || (*at == '@' && is_in_word(at + 1))) {
        while (is_in_word(++*end)) {
        }
        return LEX_WORD;
    }
    if ((*at == '"' || *at == '\'') && string_end(at)) {
        *end = string_end(at);
        return LEX_STRING;
    }
    if (*at == '"' || *at == '\'' || (!juel && at[0] == '/' && at[1] == '*')) {
        *end = at + strlen(at);
        return LEX_UNCLOSED;
    }
    *end = at + symbol_size(at, juel);
    return LEX_SYMBOL;
}

void osf_lexer_skip_to(osf_lexer *lexer, const char *at)
{
    for (const char *passed = lexer->text.data; passed < at; passed++)
        lexer->line += *passed == '\n';
    lexer->text = (osf_span){at, 0};
}

void osf_lexer_next(osf_lexer *lexer)
{
    const char *end;

    osf_lexer_skip_to(lexer, skip_space(lexer->text.data + lexer->text.size, !lexer->juel));
    lexer->kind = scan(lexer->text.data, lexer->juel, &end);
    lexer->text.size = (size_t)(end - lexer->text.data);
}

bool osf_lexer_is_any(const osf_lexer *lexer, const char *const *spellings, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (osf_lexer_is(lexer, spellings[i]))
            return true;
    return false;
}
