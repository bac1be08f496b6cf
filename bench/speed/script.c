/* Runs the script that $SCRIPT names, and prints the seconds that it took. Under bediv-cc it is a
 * property, so that it runs as a worker would have it. */
#include "../lib/shared.h"

#include <stdbool.h>
#include <stdio.h>

#ifdef WITH_LUA
#include <lauxlib.h>
#include <lualib.h>

static bool run(const char *source)
{
    lua_State *state = luaL_newstate();
    luaL_openlibs(state);
    bool has_run = luaL_dostring(state, source) == 0;
    lua_close(state);
    return has_run;
}
#else
#include <duktape.h>

static bool run(const char *source)
{
    duk_context *context = duk_create_heap_default();
    bool has_run = duk_peval_string(context, source) == 0;
    duk_destroy_heap(context);
    return has_run;
}
#endif

static double time_script(void)
{
    static char source[1 << 16];
    const char *path = getenv("SCRIPT");
    FILE *file = path ? fopen(path, "r") : NULL;
    if (!file || !fread(source, 1, sizeof source - 1, file))
        abort();
    fclose(file);
    double start = seconds_now();
    if (!run(source))
        abort();
    return seconds_now() - start;
}

#ifdef AS_PROPERTY
#include <bediv.h>

BD_PROPERTY(script, c)
{
    bd_note(c, "%f", time_script());
}
#else
int main(void)
{
    printf("%f\n", time_script());
    return 0;
}
#endif
