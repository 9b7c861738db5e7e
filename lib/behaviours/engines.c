#include "lib/behaviours/engines.h"

const osf_script_engine *const osf_script_engines[] = {
    &osf_xpath_engine,
#ifdef HAVE_LUA
    &osf_lua_engine,
#endif
    NULL,
};

osf_symbol osf_scope_symbol(const osf_scope *scope, const char *name)
{
    for (int i = 0; scope->names && scope->names[i]; i++)
        if (strcmp(scope->names[i], name) == 0)
            return (osf_symbol){name, i};
    return (osf_symbol){name, -1};
}
