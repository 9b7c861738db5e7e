/*
 * The common part of java.util.regex. The C library's regexec() will not do: its syntax differs, it follows the
 * locale, and nothing bounds its time.
 */
#ifndef OSF_EXPRESSIONS_PATTERN_H
#define OSF_EXPRESSIONS_PATTERN_H

#include "lib/expressions/object.h"

enum { OSF_PATTERN_MARKS_MAX = 128 };

typedef enum osf_pattern_code {
    PATTERN_SET,      /* one character that is in `ranges`, or if `negated` is not */
    PATTERN_SPLIT,    /* go on, and if that fails jump by `argument`; or if `negated` the other way round */
    PATTERN_JUMP,     /* by `argument` */
    PATTERN_MARK,     /* note the place in mark `argument` */
    PATTERN_PROGRESS, /* leave the loop that the next jump closes if the place is still mark `argument` */
    PATTERN_START,
    PATTERN_END,
    PATTERN_BOUNDARY /* of a word, or if `negated` not */
} osf_pattern_code;

typedef struct osf_pattern_step {
    osf_pattern_code code;
    bool negated;
    bool any_case;
    int argument;
    osf_span ranges; /* pairs of uint32_t: first and last */
} osf_pattern_step;

/* Group n is noted in marks 2n and 2n + 1. Loops take theirs from the far end. */
typedef struct osf_pattern {
    const osf_pattern_step *steps;
    int count;
    int groups;
} osf_pattern;

osf_status osf_pattern_compile(osf_run *run, osf_arena *arena, osf_span source, osf_pattern *pattern);

#endif
