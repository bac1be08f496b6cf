/* Duktape under the paper's JavaScript generator. It has no arrow functions, hence `es5`. */
#include "../../examples/duktape/engine.h"
#include "../lib/shared.h"

#include <bediv.h>

static struct stopwatch *stopwatch;
static unsigned reused_steps;
static duk_context *reused;

BD_SETUP
{
    stopwatch = stopwatch_open();
    reused = engine_create(&reused_steps);
}

static bd_slice script_of(bd_case *c, bd_js_options options)
{
    bd_slice script = bd_js(c, &options);
    bd_input(c, script.data, script.size);
    return script;
}

/* One heap for all cases, as making one costs far more than a compilation. */
static void compile(bd_case *c, bd_js_options options)
{
    bd_slice script = script_of(c, options);
    double start = stopwatch_start(stopwatch);
    bool compiles = engine_compile(reused, script.data, script.size);
    duk_pop(reused);
    stopwatch_stop(stopwatch, start);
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
