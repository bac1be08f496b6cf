/* MuJS. A script is valid if it compiles. It then runs, and may throw whatever it likes. MuJS
 * bounds its own recursion, and mujs.sed makes it count its steps.
 *
 * Each input gets a fresh engine, as a script's globals, its garbage and the strings that it
 * interned would change the next one's path. */
#include "quota.h"
#include "subject.h"
#include "zone.h"

#include <mujs.h>

static void *resize(void *context, void *block, int size)
{
    (void)context;
    return quota_resize(block, (size_t)size);
}

static void ignore_warning(js_State *engine, const char *message)
{
    (void)engine, (void)message;
}

static void *open_engine(void)
{
    quota_renew();
    js_State *engine = js_newstate(resize, NULL, 0);
    if (engine)
        js_setreport(engine, ignore_warning);
    return engine;
}

static bool run_script(void *engine, const char *text, size_t size)
{
    (void)size;
    if (js_ploadstring(engine, "input", text) != 0)
        return false;
    js_pushundefined(engine);
    js_pcall(engine, 0);
    return true;
}

static void close_engine(void *engine)
{
    js_freestate(engine);
}

const struct subject subject = {
    .language = {.syntax = LANGUAGE_JAVASCRIPT, .es5 = true},
    .set_up = zone_use_utc,
    .open = open_engine,
    .run = run_script,
    .close = close_engine,
};
