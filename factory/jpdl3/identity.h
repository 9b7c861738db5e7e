/* Assignment expressions, such as "previous --> group(unit) --> member(boss)". */
#ifndef OSF_JPDL3_IDENTITY_H
#define OSF_JPDL3_IDENTITY_H

#include "factory/jpdl3/reader.h"
#include "lib/expressions/object.h"

osf_status jp3_read_identity(jp3_reader *reader, const char *text, int line, osf_assignment *assignment);

/* The methods that the terms after an arrow become: of a user and a type, and of a group and a role. */
osf_status jp3_find_group(osf_invocation *call);
osf_status jp3_find_member(osf_invocation *call);

#endif
