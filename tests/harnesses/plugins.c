/* Calls one shared object that it is linked with, and two that it loads in the order of $PLUGINS.
 */
#include <bediv.h>

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

void linked(int flag);

static void call(bd_case *c, char letter, int flag)
{
    char path[32];
    snprintf(path, sizeof path, "./lib%c.so", letter);
    void *library = dlopen(path, RTLD_NOW);
    BD_CHECK(c, library != NULL);
    void (*plugin)(int) = NULL;
    *(void **)&plugin = dlsym(library, "plugin");
    plugin(flag);
    dlclose(library);
}

BD_PROPERTY(plugins, c)
{
    const char *order = getenv("PLUGINS");
    BD_CHECK(c, order != NULL);
    int flags[2];
    flags[0] = bd_maybe(c);
    flags[1] = bd_maybe(c);
    linked(bd_maybe(c));
    call(c, order[0], flags[order[0] - 'a']);
    call(c, order[1], flags[order[1] - 'a']);
}
