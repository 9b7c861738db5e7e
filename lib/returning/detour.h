/* Coming straight back: the moves that a return takes back are parked, and stand again if they still hold. */
#ifndef OSF_RETURNING_DETOUR_H
#define OSF_RETURNING_DETOUR_H

#include "lib/kernel/context.h"

/* A stay has ended during a detour: come straight back, give that up, or go on waiting. */
osf_status osf_detour_advance(osf_context *context);

#endif
