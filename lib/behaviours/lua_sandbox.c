/* What a Lua script may use, and how much. Library functions run out of the count hook's sight, so they pay first. */
#include "lib/behaviours/lua_session.h"

#include <locale.h>
#include <lualib.h>
#include <stdlib.h>
#include <time.h>

enum { HOOK_PERIOD = 200, BYTES_PER_STEP = 64, SECONDS_MAX = 2 };

static int present_line(lua_State *lua)
{
    lua_Debug frame;

    for (int level = 0; lua_getstack(lua, level, &frame); level++)
        if (lua_getinfo(lua, "l", &frame) && frame.currentline > 0)
            return frame.currentline;
    return 0;
}

void osf_lua_check(lua_State *lua, osf_status status)
{
    osf_lua_session *session = osf_lua_session_of(lua);

    if (status == OSF_OK)
        return;
    if (session->status == OSF_OK) {
        session->status = status;
        session->run->line = present_line(lua);
    }
    lua_pushnil(lua);
    lua_error(lua);
}

static void *allocate(void *data, void *block, size_t old_size, size_t size)
{
    osf_lua_session *session = data;
    size_t held = block ? old_size : 0;

    if (size == 0) {
        osf_heap_free(block);
        session->memory -= held;
        return NULL;
    }

    size_t growth = size > held ? size - held : 0;
    bool is_capped = growth > OSF_SCRIPT_MEMORY_MAX - session->memory || (growth > 0 && session->run->steps_left < 0);
    if (is_capped || !(block = osf_heap_resize(block, size))) {
        session->is_capped = is_capped;
        return NULL;
    }
    session->run->steps_left -= (int64_t)(growth / BYTES_PER_STEP);
    session->memory = session->memory - held + size;
    return block;
}

static osf_status memory_failure(osf_lua_session *session)
{
    return session->is_capped ? osf_run_exhausted(session->run) : OSF_ENOMEM;
}

static void charge(lua_State *lua, double steps)
{
    double bounded = steps < 0 ? 0 : steps > OSF_SCRIPT_STEPS_MAX ? OSF_SCRIPT_STEPS_MAX + 1 : steps;

    osf_lua_check(lua, osf_run_charge(osf_lua_session_of(lua)->run, (size_t)bounded));
}

/* One instruction can compare megabytes of text, which no count sees: hence the clock. */
static void count(lua_State *lua, lua_Debug *frame)
{
    osf_lua_session *session = osf_lua_session_of(lua);
    struct timespec used;

    charge(lua, HOOK_PERIOD);
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);

    int64_t now = (int64_t)used.tv_sec * 1000 + used.tv_nsec / 1000000;
    if (!session->deadline)
        session->deadline = now + (int64_t)SECONDS_MAX * 1000;
    if (now > session->deadline)
        osf_lua_check(
            lua, osf_run_fail(session->run, OSF_ELIMIT, "it took more than %d seconds of processor time", SECONDS_MAX));
}

static int guarded_pcall(lua_State *lua)
{
    osf_lua_session *session = osf_lua_session_of(lua);

    luaL_checkany(lua, 1);

    int outcome = lua_pcall(lua, lua_gettop(lua) - 1, LUA_MULTRET, 0);
    osf_lua_check(lua, session->status);
    if (outcome == LUA_ERRMEM)
        osf_lua_check(lua, memory_failure(session));
    luaL_checkstack(lua, 1, NULL);
    lua_pushboolean(lua, outcome == LUA_OK);
    lua_insert(lua, 1);
    return lua_gettop(lua);
}

/* A guard's upvalue is Lua's own function. */
static int proceed(lua_State *lua)
{
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

static int guarded_find(lua_State *lua)
{
    size_t size;
    size_t wanted_size;

    luaL_checklstring(lua, 1, &size);

    const char *wanted = luaL_checklstring(lua, 2, &wanted_size);
    for (size_t i = 0; !lua_toboolean(lua, 4) && i < wanted_size; i++)
        if (wanted[i] && strchr("^$*+?.([%-", wanted[i]))
            return luaL_error(lua, "scripts have no patterns; for plain text write find(s, text, 1, true)");
    charge(lua, (double)size * (double)wanted_size / BYTES_PER_STEP);
    return proceed(lua);
}

static int guarded_rep(lua_State *lua)
{
    charge(lua, (double)luaL_checkinteger(lua, 2) / 8);
    return proceed(lua);
}

static int guarded_move(lua_State *lua)
{
    charge(lua, (double)((long double)luaL_checkinteger(lua, 3) - (long double)luaL_checkinteger(lua, 2)));
    return proceed(lua);
}

/* With a position, insert and remove shift the rest; and a table with holes can have any length. */
static int shift(lua_State *lua, int arguments)
{
    if (lua_gettop(lua) >= arguments && lua_isnumber(lua, 2))
        charge(lua, (double)((long double)luaL_len(lua, 1) - (long double)lua_tointeger(lua, 2)));
    return proceed(lua);
}

static int guarded_insert(lua_State *lua)
{
    return shift(lua, 3);
}

static int guarded_remove(lua_State *lua)
{
    return shift(lua, 2);
}

static int compare(lua_State *lua)
{
    charge(lua, 1 + (lua_type(lua, 1) == LUA_TSTRING ? (double)lua_rawlen(lua, 1) / BYTES_PER_STEP : 0));
    if (lua_isnil(lua, lua_upvalueindex(1))) {
        lua_pushboolean(lua, lua_compare(lua, 1, 2, LUA_OPLT));
        return 1;
    }
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_insert(lua, 1);
    lua_call(lua, 2, 1);
    return 1;
}

static int guarded_sort(lua_State *lua)
{
    lua_settop(lua, 2);
    lua_pushcclosure(lua, compare, 1);
    return proceed(lua);
}

/* What is not listed is not there. A NULL function is Lua's own as it is. */
static const luaL_Reg base_allowed[] = {
    {"assert", NULL}, {"error", NULL},    {"ipairs", NULL},   {"next", NULL}, {"pairs", NULL}, {"pcall", guarded_pcall},
    {"select", NULL}, {"tonumber", NULL}, {"tostring", NULL}, {"type", NULL}, {NULL, NULL}};
static const luaL_Reg string_allowed[] = {
    {"byte", NULL},       {"char", NULL},    {"find", guarded_find}, {"format", NULL}, {"len", NULL}, {"lower", NULL},
    {"rep", guarded_rep}, {"reverse", NULL}, {"sub", NULL},          {"upper", NULL},  {NULL, NULL}};
static const luaL_Reg table_allowed[] = {
    {"concat", NULL},           {"insert", guarded_insert}, {"move", guarded_move}, {"pack", NULL},
    {"remove", guarded_remove}, {"sort", guarded_sort},     {"unpack", NULL},       {NULL, NULL}};
static const luaL_Reg math_allowed[] = {
    {"abs", NULL}, {"ceil", NULL}, {"exp", NULL},        {"floor", NULL}, {"fmod", NULL},       {"huge", NULL},
    {"log", NULL}, {"max", NULL},  {"maxinteger", NULL}, {"min", NULL},   {"mininteger", NULL}, {"modf", NULL},
    {"pi", NULL},  {"sqrt", NULL}, {"tointeger", NULL},  {"type", NULL},  {NULL, NULL}};
static const luaL_Reg utf8_allowed[] = {{"char", NULL}, {"codepoint", NULL}, {"codes", NULL},
                                        {"len", NULL},  {"offset", NULL},    {NULL, NULL}};

typedef struct library {
    const char *name;
    lua_CFunction open;
    const luaL_Reg *allowed;
} library;

static const library base = {NULL, luaopen_base, base_allowed};
static const library libraries[] = {{"string", luaopen_string, string_allowed},
                                    {"table", luaopen_table, table_allowed},
                                    {"math", luaopen_math, math_allowed},
                                    {"utf8", luaopen_utf8, utf8_allowed}};

/* Push the allowed part of a library, which is opened on first use. Scripts never see the state's own globals. */
static void push_allowed(lua_State *lua, const library *opened)
{
    if (lua_rawgetp(lua, LUA_REGISTRYINDEX, opened) == LUA_TTABLE)
        return;
    lua_pop(lua, 1);
    lua_createtable(lua, 0, 16);
    lua_pushcfunction(lua, opened->open);
    lua_call(lua, 0, 1);
    for (const luaL_Reg *entry = opened->allowed; entry->name; entry++) {
        lua_getfield(lua, -1, entry->name);
        if (entry->func)
            lua_pushcclosure(lua, entry->func, 1);
        lua_setfield(lua, -3, entry->name);
    }
    lua_pop(lua, 1);
    lua_pushvalue(lua, -1);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, opened);
}

bool osf_lua_push_library(lua_State *lua, const char *name)
{
    for (size_t i = 0; i < OSF_COUNT(libraries); i++) {
        if (strcmp(name, libraries[i].name) == 0) {
            push_allowed(lua, &libraries[i]);
            return true;
        }
    }
    for (const luaL_Reg *entry = base_allowed; entry->name; entry++) {
        if (strcmp(name, entry->name) == 0) {
            push_allowed(lua, &base);
            lua_getfield(lua, -1, name);
            lua_remove(lua, -2);
            return true;
        }
    }
    return false;
}

/* Opening `string` makes all of it the methods of strings, so those are replaced too. */
static int restrict_strings(lua_State *lua)
{
    push_allowed(lua, &libraries[0]);
    lua_pushliteral(lua, "");
    lua_getmetatable(lua, -1);
    lua_pushvalue(lua, -3);
    lua_setfield(lua, -2, "__index");
    return 0;
}

static int note_line(lua_State *lua)
{
    osf_lua_session *session = osf_lua_session_of(lua);

    if (session->status == OSF_OK)
        session->run->line = present_line(lua);
    return 1;
}

/* Lua leads a message with "script:LINE: ". */
static osf_status report(lua_State *lua, osf_run *run)
{
    static const char lead[] = "script:";
    const char *message =
        lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : "it raised an error that is no text";

    if (strncmp(message, lead, strlen(lead)) == 0) {
        char *rest;
        long line = strtol(message + strlen(lead), &rest, 10);
        if (line > 0 && line <= OSF_SCRIPT_SOURCE_MAX && strncmp(rest, ": ", 2) == 0) {
            run->line = (int)line;
            message = rest + 2;
        }
    }
    return osf_run_fail(run, OSF_EHANDLER, "%s", message);
}

static osf_status run_in(lua_State *lua, osf_lua_session *session, lua_CFunction body, void *data)
{
    *(osf_lua_session **)lua_getextraspace(lua) = session;
    lua_sethook(lua, count, LUA_MASKCOUNT, HOOK_PERIOD);
    lua_pushcfunction(lua, note_line);
    lua_pushcfunction(lua, restrict_strings);

    int outcome = lua_pcall(lua, 0, 0, 1);
    if (outcome == LUA_OK) {
        lua_pushcfunction(lua, body);
        lua_pushlightuserdata(lua, data);
        outcome = lua_pcall(lua, 1, 0, 1);
    }
    if (outcome == LUA_OK || session->status != OSF_OK)
        return session->status;
    return outcome == LUA_ERRMEM ? memory_failure(session) : report(lua, session->run);
}

osf_status osf_lua_protect(osf_run *run, lua_CFunction body, void *data)
{
    osf_lua_session session = {.run = run, .globals.arena = run->arena};
    /* Lua reads, prints and orders by the locale. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);

    if (!plain)
        return OSF_ENOMEM;

    locale_t hosts = uselocale(plain);
    lua_State *lua = lua_newstate(allocate, &session);
    osf_status status = lua ? run_in(lua, &session, body, data) : OSF_ENOMEM;
    if (lua)
        lua_close(lua);
    uselocale(hosts);
    freelocale(plain);
    return status;
}
