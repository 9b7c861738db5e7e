/* The tokens of both syntaxes. A lexer is a plain value: copy it to look ahead. */
#ifndef OSF_EXPRESSIONS_LEXER_H
#define OSF_EXPRESSIONS_LEXER_H

#include "lib/expressions/expression.h"

typedef enum osf_lexeme {
    LEX_END,
    LEX_WORD,
    LEX_NUMBER,
    LEX_STRING,      /* with its quotes */
    LEX_PLACEHOLDER, /* ${name} in Java */
    LEX_SYMBOL,
    LEX_UNCLOSED /* a string or a comment */
} osf_lexeme;

typedef struct osf_lexer {
    bool juel;
    osf_lexeme kind; /* of the token in hand */
    osf_span text;
    int line;
} osf_lexer;

void osf_lexer_next(osf_lexer *lexer);

/* Move on to `at`, which may lie anywhere ahead, with an empty token in hand. */
void osf_lexer_skip_to(osf_lexer *lexer, const char *at);

static inline bool osf_lexer_is(const osf_lexer *lexer, const char *spelling)
{
    return lexer->text.size > 0 && lexer->text.data[0] == spelling[0] &&
           strncmp(lexer->text.data, spelling, lexer->text.size) == 0 && spelling[lexer->text.size] == '\0';
}

static inline bool osf_lexer_accept(osf_lexer *lexer, const char *spelling)
{
    bool found = osf_lexer_is(lexer, spelling);

    if (found)
        osf_lexer_next(lexer);
    return found;
}

bool osf_lexer_is_any(const osf_lexer *lexer, const char *const *spellings, size_t count);

#endif
