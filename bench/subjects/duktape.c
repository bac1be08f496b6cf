/* Duktape, with the example's limits and those of duktape.sed. A script is valid if it compiles. It
 * then runs, and may throw whatever it likes.
 *
 * Each input gets a fresh heap. That costs more than most scripts do, but a script's globals and
 * its garbage would change the next one's path. */
#include "../../examples/duktape/engine.h"
#include "quota.h"
#include "subject.h"
#include "zone.h"

static void *open_engine(void)
{
    static unsigned steps;
    steps = 0;
    quota_renew();
    return engine_create(&steps);
}

static bool run_script(void *context, const char *text, size_t size)
{
    if (!engine_compile(context, text, size))
        return false;
    duk_pcall(context, 0);
    return true;
}

static void close_engine(void *context)
{
    duk_destroy_heap(context);
}

const struct subject subject = {
    .language = {.syntax = LANGUAGE_JAVASCRIPT, .es5 = true},
    .set_up = zone_use_utc,
    .open = open_engine,
    .run = run_script,
    .close = close_engine,
};
