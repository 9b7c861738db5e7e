/*
 * For the path of every command. It is short enough to be bound by fetching its code, so what few commands need is
 * kept out of its way.
 */
#ifndef OSF_BASICS_HINTS_H
#define OSF_BASICS_HINTS_H

#define OSF_RARELY(condition) __builtin_expect(!!(condition), 0)
#define OSF_USUALLY(condition) __builtin_expect(!!(condition), 1)

/* A function that would bloat its callers. Unlike an OSF_COLD one, it is still compiled for speed. */
#define OSF_OUT_OF_LINE __attribute__((noinline))

/* A function that becomes much simpler for the constants that its callers pass. */
#define OSF_SPECIALISED static inline __attribute__((always_inline))

#endif
