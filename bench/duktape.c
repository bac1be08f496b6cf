/* Duktape under the paper's JavaScript generator. It has no arrow functions, hence `es5`. */
#include "../examples/duktape/engine.h"
#include "shared.h"

#include <bediv.h>

/* If $STOPWATCH names a file of this size, the time inside the subject adds up there. */
static struct stopwatch {
    uint64_t nanoseconds, laps;
} * stopwatch;

static unsigned reused_steps;
static duk_context *reused;

BD_SETUP
{
    if (getenv("STOPWATCH"))
        stopwatch = map_file_in("STOPWATCH", sizeof *stopwatch);
    reused = engine_create(&reused_steps);
}

static uint64_t now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

static bd_slice script_of(bd_case *c, bd_js_options options)
{
    bd_slice script = bd_js(c, &options);
    bd_input(c, script.data, script.size);
    return script;
}

/* A fresh heap for each case, as a script's effects would change the next one's trace. */
BD_PROPERTY(run, c)
{
    bd_slice script = script_of(c, (bd_js_options){BD_PROFILE_PAPER, .es5 = true});
    duk_context *context = engine_create(BD_NEW(c, unsigned));
    BD_CHECK(c, context != NULL);
    BD_DEFER(c, duk_destroy_heap, context);
    bd_begin(c);
    BD_ASSUME(c, engine_compile(context, script.data, script.size));
    duk_pcall(context, 0);
}

/* One heap for all cases, as making one costs far more than a compilation. */
static void compile(bd_case *c, bd_js_options options)
{
    bd_slice script = script_of(c, options);
    uint64_t start = stopwatch ? now() : 0;
    bool compiles = engine_compile(reused, script.data, script.size);
    duk_pop(reused);
    if (stopwatch) {
        stopwatch->nanoseconds += now() - start;
        stopwatch->laps++;
    }
    BD_ASSUME(c, compiles);
}

BD_PROPERTY(compile, c)
{
    compile(c, (bd_js_options){BD_PROFILE_PAPER, .es5 = true});
}

BD_PROPERTY(compile_with_arrows, c)
{
    compile(c, (bd_js_options){BD_PROFILE_PAPER, .es5 = false});
}

BD_PROPERTY(compile_default_profile, c)
{
    compile(c, (bd_js_options){BD_PROFILE_DEFAULT, .es5 = true});
}
