/* Lists of names as people type them, on any keyboard. */
#ifndef OSF_BASICS_NAMES_H
#define OSF_BASICS_NAMES_H

#include <stdbool.h>

/*
 * As strsep(rest, ","), but the Chinese comma separates too, and the name comes without the spaces around it, no-break
 * and wide ones included. The enumeration comma separates only users, since the name of a department may hold one.
 */
char *osf_next_name(char **rest, bool are_users);

#endif
