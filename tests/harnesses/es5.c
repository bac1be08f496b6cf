/* The ES5 profile against Duktape, which knows no later syntax. */
#include <bediv.h>

#include <duktape.h>

static duk_context *context;

BD_SETUP
{
    context = duk_create_heap_default();
}

BD_PROPERTY(always_compiles, c)
{
    bd_slice script = bd_js(c, &(bd_js_options){.es5 = true});
    bd_input(c, script.data, script.size);
    if (duk_pcompile_lstring(context, 0, script.data, script.size) != 0)
        bd_fail(c, "%s", duk_safe_to_string(context, -1));
    duk_pop(context);
}
