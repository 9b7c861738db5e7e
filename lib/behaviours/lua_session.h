/*
 * One run of a Lua script, in a state of its own. Lua's errors longjmp, so code that it calls holds no lock, and no
 * memory but the run's arena.
 */
#ifndef OSF_BEHAVIOURS_LUA_SESSION_H
#define OSF_BEHAVIOURS_LUA_SESSION_H

#include "lib/expressions/object.h"

#include <lauxlib.h>

typedef struct osf_lua_session {
    osf_run *run;
    osf_status status; /* a failure that the script cannot catch */
    size_t memory;     /* that the state holds */
    bool is_capped;    /* the last allocation that failed was past a budget */
    int64_t deadline;  /* in the thread's processor time; 0 until the script has run for a while */
    osf_map globals;   /* the names that it has used, each true if it assigned to it */
} osf_lua_session;

static inline osf_lua_session *osf_lua_session_of(lua_State *lua)
{
    return *(osf_lua_session **)lua_getextraspace(lua);
}

/* Run `body` in a new state, within the budgets, with `data` as its argument. Failures go into `run`. */
osf_status osf_lua_protect(osf_run *run, lua_CFunction body, void *data);

/* Unless `status` is OSF_OK, end the script with it, whatever pcall() is under way. */
void osf_lua_check(lua_State *lua, osf_status status);

/* Push the function or library of that name that scripts may use, and return true; or push nothing. */
bool osf_lua_push_library(lua_State *lua, const char *name);

/* Prepare a state for the next two. */
void osf_lua_open_values(lua_State *lua);
void osf_lua_push(lua_State *lua, osf_value value);
osf_value osf_lua_to_value(lua_State *lua, int index);

#endif
