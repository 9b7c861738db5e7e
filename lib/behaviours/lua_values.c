/* Values into Lua and back. Lists and maps are copied to tables; times, bytes and objects are boxed. */
#include "lib/basics/text.h"
#include "lib/behaviours/lua_session.h"
#include "lib/expressions/convert.h"
#include "lib/expressions/tree.h"

#include <stdlib.h>

static const char box_name[] = "osflow.value";

/* The key of a table from each copy to its list or map, which knows what a table cannot: nulls, order, and its kind. */
static const char origins = 0;

static osf_run *run_of(lua_State *lua)
{
    return osf_lua_session_of(lua)->run;
}

static void *need(lua_State *lua, void *memory)
{
    osf_lua_check(lua, memory ? osf_run_charge(run_of(lua), 1) : OSF_ENOMEM);
    return memory;
}

static void check_depth(lua_State *lua, int depth)
{
    if (depth > OSF_DEPTH_MAX)
        osf_lua_check(lua, osf_run_fail(run_of(lua), OSF_ELIMIT, "a table holds itself, or is nested more than %d deep",
                                        OSF_DEPTH_MAX));
    luaL_checkstack(lua, 8, NULL);
}

static void push_box(lua_State *lua, osf_value value);
static void push_value(lua_State *lua, osf_value value, int depth);

static void push_table(lua_State *lua, osf_value value, int depth)
{
    check_depth(lua, depth);
    lua_newtable(lua);
    for (uint32_t i = 0; value.type == OSF_LIST && i < value.as.list->count; i++) {
        push_value(lua, value.as.list->items[i], depth + 1);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    for (uint32_t i = 0; value.type == OSF_MAP && i < value.as.map->count; i++) {
        push_value(lua, value.as.map->entries[i].value, depth + 1);
        lua_setfield(lua, -2, value.as.map->entries[i].key);
    }
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &origins);
    lua_pushvalue(lua, -2);
    *(osf_value *)lua_newuserdatauv(lua, sizeof value, 0) = value;
    lua_rawset(lua, -3);
    lua_pop(lua, 1);
}

static void push_value(lua_State *lua, osf_value value, int depth)
{
    if (value.type == OSF_NULL)
        lua_pushnil(lua);
    else if (value.type == OSF_BOOL)
        lua_pushboolean(lua, value.as.boolean);
    else if (value.type == OSF_INT)
        lua_pushinteger(lua, value.as.integer);
    else if (value.type == OSF_DOUBLE)
        lua_pushnumber(lua, value.as.real);
    else if (value.type == OSF_TEXT)
        lua_pushlstring(lua, value.as.text.data, value.as.text.size);
    else if (value.type == OSF_LIST || value.type == OSF_MAP)
        push_table(lua, value, depth);
    else
        push_box(lua, value);
}

void osf_lua_push(lua_State *lua, osf_value value)
{
    push_value(lua, value, 1);
}

static osf_value to_value(lua_State *lua, int index, int depth);

static osf_value pop_value(lua_State *lua, int depth)
{
    osf_value value = to_value(lua, lua_gettop(lua), depth);

    lua_pop(lua, 1);
    return value;
}

static osf_value to_list(lua_State *lua, int index, int depth, lua_Integer count, const osf_list *origin)
{
    osf_list *list = need(lua, osf_list_new(run_of(lua)->arena));

    while ((lua_Unsigned)count < osf_list_count(origin) && osf_list_get(origin, (size_t)count).type == OSF_NULL)
        count++;
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(lua, index, i);
        osf_lua_check(lua, osf_list_push(list, pop_value(lua, depth + 1)));
    }
    return osf_list_value(list);
}

/* The keys that it came with stay in their order, and new ones follow sorted: Lua's own order differs each time. */
static osf_value to_map(lua_State *lua, int index, int depth, osf_array keys, const osf_map *origin)
{
    osf_map *map = need(lua, osf_map_new(run_of(lua)->arena));

    for (uint32_t i = 0; origin && i < origin->count; i++) {
        if (lua_getfield(lua, index, origin->entries[i].key) != LUA_TNIL || origin->entries[i].value.type == OSF_NULL)
            osf_lua_check(lua, osf_map_put(map, origin->entries[i].key, osf_null()));
        lua_pop(lua, 1);
    }
    osf_array_sort_text(&keys);
    OSF_EACH (const char, key, keys) {
        lua_getfield(lua, index, key);
        osf_lua_check(lua, osf_map_put(map, key, pop_value(lua, depth + 1)));
    }
    return osf_map_value(map);
}

static osf_value origin_of(lua_State *lua, int index)
{
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &origins);
    lua_pushvalue(lua, index);

    osf_value origin = lua_rawget(lua, -2) == LUA_TUSERDATA ? *(osf_value *)lua_touserdata(lua, -1) : osf_null();
    lua_pop(lua, 2);
    return origin;
}

static osf_value to_container(lua_State *lua, int index, int depth)
{
    osf_array keys = {0};
    lua_Integer last = 0;

    check_depth(lua, depth);
    for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 1)) {
        if (lua_isinteger(lua, -2) && lua_tointeger(lua, -2) > 0)
            last = lua_tointeger(lua, -2) > last ? lua_tointeger(lua, -2) : last;
        else if (lua_type(lua, -2) == LUA_TSTRING && strlen(lua_tostring(lua, -2)) == lua_rawlen(lua, -2))
            osf_lua_check(
                lua, osf_array_add(&keys, run_of(lua)->arena, to_value(lua, lua_gettop(lua) - 1, depth).as.text.data));
        else
            luaL_error(lua, "the keys of a table must be text, or count from 1");
    }
    if (keys.count > 0 && last > 0)
        luaL_error(lua, "a table cannot be both a list and a map");

    osf_value origin = origin_of(lua, index);
    if (keys.count > 0 || (last == 0 && origin.type == OSF_MAP))
        return to_map(lua, index, depth, keys, origin.type == OSF_MAP ? origin.as.map : NULL);
    return to_list(lua, index, depth, last, origin.type == OSF_LIST ? origin.as.list : NULL);
}

static osf_value to_text(lua_State *lua, int index)
{
    size_t size;
    const char *text = lua_tolstring(lua, index, &size);

    if (!osf_text_is_utf8(text, size))
        luaL_error(lua, "a string is not UTF-8; sub() and reverse() work on bytes");
    return osf_sized_text(need(lua, osf_arena_copy(run_of(lua)->arena, text, size)), size);
}

static osf_value to_value(lua_State *lua, int index, int depth)
{
    osf_lua_check(lua, osf_run_charge(run_of(lua), 1));
    switch (lua_type(lua, index)) {
    case LUA_TBOOLEAN:
        return osf_bool(lua_toboolean(lua, index));
    case LUA_TNUMBER:
        return lua_isinteger(lua, index) ? osf_int(lua_tointeger(lua, index)) : osf_double(lua_tonumber(lua, index));
    case LUA_TSTRING:
        return to_text(lua, index);
    case LUA_TTABLE:
        return to_container(lua, index, depth);
    case LUA_TUSERDATA:
        return *(osf_value *)luaL_checkudata(lua, index, box_name);
    case LUA_TFUNCTION:
        luaL_error(lua, "a function cannot leave the script");
        return osf_null();
    default:
        return osf_null();
    }
}

osf_value osf_lua_to_value(lua_State *lua, int index)
{
    return to_value(lua, lua_absindex(lua, index), 1);
}

/* Its upvalues are the box and the method's name, so both box:name() and box.name() work. */
static int call_method(lua_State *lua)
{
    osf_value self = *(osf_value *)lua_touserdata(lua, lua_upvalueindex(1));
    int first = lua_rawequal(lua, 1, lua_upvalueindex(1)) ? 2 : 1;
    size_t count = (size_t)lua_gettop(lua) + 1 - (size_t)first;
    osf_value *args = need(lua, OSF_NEW_ARRAY(run_of(lua)->arena, osf_value, count + 1));

    for (size_t i = 0; i < count; i++)
        args[i] = osf_lua_to_value(lua, first + (int)i);
    osf_lua_check(lua, osf_member_call(run_of(lua), lua_tostring(lua, lua_upvalueindex(2)), NULL, &self, args, count));
    osf_lua_push(lua, self);
    return 1;
}

static int get_member(lua_State *lua)
{
    osf_value self = osf_lua_to_value(lua, 1);
    const osf_object_class *type = osf_class_of(self);

    if (lua_type(lua, 2) == LUA_TSTRING && (type->call_by_name || osf_class_method(type, lua_tostring(lua, 2)))) {
        lua_pushcclosure(lua, call_method, 2);
        return 1;
    }
    osf_lua_check(lua, osf_property_get(run_of(lua), self, osf_lua_to_value(lua, 2), &self));
    osf_lua_push(lua, self);
    return 1;
}

static int set_member(lua_State *lua)
{
    osf_value self = osf_lua_to_value(lua, 1);
    osf_value key = osf_lua_to_value(lua, 2);

    osf_lua_check(lua, osf_member_set(run_of(lua), self, key, osf_lua_to_value(lua, 3)));
    return 0;
}

static int order_of(lua_State *lua)
{
    int order = 0;

    if (!osf_value_compare(osf_lua_to_value(lua, 1), osf_lua_to_value(lua, 2), &order))
        luaL_error(lua, "these two values have no order");
    return order;
}

static int is_less(lua_State *lua)
{
    lua_pushboolean(lua, order_of(lua) < 0);
    return 1;
}

static int is_at_most(lua_State *lua)
{
    lua_pushboolean(lua, order_of(lua) <= 0);
    return 1;
}

static int is_equal(lua_State *lua)
{
    lua_pushboolean(lua, osf_value_equal(osf_lua_to_value(lua, 1), osf_lua_to_value(lua, 2), &run_of(lua)->steps_left));
    return 1;
}

static int show(lua_State *lua)
{
    osf_value text;

    osf_lua_check(lua, osf_value_to_text(run_of(lua)->arena, osf_lua_to_value(lua, 1), &text));
    osf_lua_push(lua, text);
    return 1;
}

static void push_box(lua_State *lua, osf_value value)
{
    static const luaL_Reg events[] = {
        {"__index", get_member}, {"__newindex", set_member}, {"__lt", is_less}, {"__le", is_at_most},
        {"__eq", is_equal},      {"__tostring", show},       {NULL, NULL}};

    *(osf_value *)lua_newuserdatauv(lua, sizeof value, 0) = value;
    if (luaL_newmetatable(lua, box_name))
        luaL_setfuncs(lua, events, 0);
    lua_setmetatable(lua, -2);
}

void osf_lua_open_values(lua_State *lua)
{
    lua_newtable(lua);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &origins);
}
