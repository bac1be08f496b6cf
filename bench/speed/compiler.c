/* Duktape's compiler under the JavaScript generator. It has no arrow functions, hence `es5`. */
#include "../lib/shared.h"

#include <bediv.h>

#include <duktape.h>

static struct stopwatch *stopwatch;
static duk_context *heap; /* one for all cases, as making one costs far more than a compilation */

BD_SETUP
{
    stopwatch = stopwatch_open();
    heap = duk_create_heap_default();
}

BD_PROPERTY(compile, c)
{
    bd_slice script = bd_js(c, &(bd_js_options){.es5 = true});
    bd_input(c, script.data, script.size);
    double start = stopwatch_start(stopwatch);
    bool compiles = duk_pcompile_lstring(heap, 0, script.data, script.size) == 0;
    duk_pop(heap);
    stopwatch_stop(stopwatch, start);
    BD_ASSUME(c, compiles);
}
