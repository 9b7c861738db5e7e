/* Lua 5.4: a script is compiled to bytecode once, and its globals are the variables in scope. */
#include "lib/behaviours/engines.h"
#include "lib/behaviours/lua_session.h"

/* The key, in the state's registry, of the values of the globals used so far. */
static const char values = 0;

static void note_global(lua_State *lua, const char *name, bool is_assigned)
{
    osf_lua_session *session = osf_lua_session_of(lua);
    osf_value *noted = osf_map_find(&session->globals, name);

    if (noted) {
        noted->as.boolean |= is_assigned;
        return;
    }
    osf_lua_check(lua, osf_arena_keep(session->run->arena, name, &name));
    osf_lua_check(lua, osf_map_put(&session->globals, name, osf_bool(is_assigned)));
    osf_lua_check(lua, osf_run_charge(session->run, 1));
}

static int get_variable(lua_State *lua)
{
    osf_lua_session *session = osf_lua_session_of(lua);
    osf_symbol symbol = osf_scope_symbol(session->run->scope, luaL_checkstring(lua, 2));
    osf_value value;

    lua_rawgetp(lua, LUA_REGISTRYINDEX, &values);
    if (osf_map_has(&session->globals, symbol.name)) {
        lua_getfield(lua, -1, symbol.name);
        return 1;
    }

    osf_status status = session->run->scope->resolve(session->run, &symbol, &value);
    if (status == OSF_ENOTFOUND)
        return 0;
    osf_lua_check(lua, status);
    osf_lua_push(lua, value);
    if (symbol.index < 0) {
        note_global(lua, symbol.name, false);
        lua_pushvalue(lua, -1);
        lua_setfield(lua, -3, symbol.name);
    }
    return 1;
}

static int set_variable(lua_State *lua)
{
    const char *name = luaL_checkstring(lua, 2);

    note_global(lua, name, true);
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &values);
    lua_pushvalue(lua, 3);
    lua_setfield(lua, -2, name);
    return 0;
}

static void push_proxy(lua_State *lua, lua_CFunction get, lua_CFunction set)
{
    lua_newtable(lua);
    lua_createtable(lua, 0, 2);
    lua_pushcfunction(lua, get);
    lua_setfield(lua, -2, "__index");
    lua_pushcfunction(lua, set);
    lua_setfield(lua, -2, "__newindex");
    lua_setmetatable(lua, -2);
}

/* No variable hides these, so one that a caller adds cannot change what a script does. */
static bool push_reserved(lua_State *lua, const char *name)
{
    if (strcmp(name, "variables") != 0)
        return osf_lua_push_library(lua, name);
    push_proxy(lua, get_variable, set_variable);
    return true;
}

static int get_global(lua_State *lua)
{
    return push_reserved(lua, luaL_checkstring(lua, 2)) ? 1 : get_variable(lua);
}

static int set_global(lua_State *lua)
{
    const char *name = luaL_checkstring(lua, 2);

    if (push_reserved(lua, name))
        return luaL_error(lua, "\"%s\" is Lua's own; the variable of that name is variables.%s", name, name);
    return set_variable(lua);
}

/* A table may have been changed without an assignment. Functions are the script's own. */
static void write_back(lua_State *lua, osf_lua_session *session)
{
    osf_run *run = session->run;

    lua_rawgetp(lua, LUA_REGISTRYINDEX, &values);
    for (uint32_t i = 0; i < session->globals.count; i++) {
        const osf_map_entry *global = &session->globals.entries[i];
        osf_symbol symbol = osf_scope_symbol(run->scope, global->key);
        int type = lua_getfield(lua, -1, global->key);
        if (type == LUA_TTABLE || (global->value.as.boolean && type != LUA_TFUNCTION))
            osf_lua_check(lua, run->scope->assign(run, &symbol, osf_lua_to_value(lua, -1)));
        lua_pop(lua, 1);
    }
}

typedef struct evaluation {
    const osf_buffer *bytecode;
    osf_value *result;
} evaluation;

static int evaluate(lua_State *lua)
{
    const evaluation *asked = lua_touserdata(lua, 1);
    osf_lua_session *session = osf_lua_session_of(lua);

    osf_lua_open_values(lua);
    lua_newtable(lua);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &values);
    /* The only bytecode ever loaded is what dump() made. */
    if (luaL_loadbufferx(lua, asked->bytecode->data, asked->bytecode->size, "=script", "b") != LUA_OK)
        return lua_error(lua);
    push_proxy(lua, get_global, set_global);
    lua_setupvalue(lua, -2, 1);
    lua_call(lua, 0, 1);
    *asked->result = osf_lua_to_value(lua, -1);
    if (session->run->scope->assign)
        write_back(lua, session);
    return 0;
}

static osf_status run_script(osf_run *run, const void *compiled, osf_value *result)
{
    return osf_lua_protect(run, evaluate, &(evaluation){compiled, result});
}

typedef struct compilation {
    const char *source;
    osf_buffer *bytecode;
} compilation;

static int append(lua_State *lua, const void *bytes, size_t size, void *bytecode)
{
    if (size > 0)
        osf_buffer_append(bytecode, bytes, size);
    return 0;
}

/* A script that is one expression gives its value, as at Lua's prompt. */
static int dump(lua_State *lua)
{
    const compilation *asked = lua_touserdata(lua, 1);
    const char *expression = lua_pushfstring(lua, "return %s", asked->source);
    int outcome = luaL_loadbufferx(lua, expression, strlen(expression), "=script", "t");

    if (outcome == LUA_ERRSYNTAX)
        outcome = luaL_loadbufferx(lua, asked->source, strlen(asked->source), "=script", "t");
    if (outcome != LUA_OK)
        return lua_error(lua);
    lua_dump(lua, append, asked->bytecode, false);
    return 0;
}

static osf_status compile(osf_arena *arena, const char *source, const void **compiled, osf_script_note *fault)
{
    osf_run run = osf_run_start(NULL, NULL, arena, 0);
    osf_buffer *bytecode = OSF_NEW(arena, osf_buffer);

    if (!bytecode)
        return OSF_ENOMEM;
    bytecode->arena = arena;
    *compiled = bytecode;
    if (osf_lua_protect(&run, dump, &(compilation){source, bytecode}) == OSF_ENOMEM || bytecode->failed)
        return OSF_ENOMEM;
    *fault = (osf_script_note){run.line, run.message};
    return OSF_OK;
}

const osf_script_engine osf_lua_engine = {.name = "lua", .compile = compile, .run = run_script};
