/* Fuzzes the Duktape JavaScript engine: compiles a generated script, and runs it. A script may
 * throw whatever it likes; a crash or a hang of the engine is a finding. */
#include "engine.h"

#include <bediv.h>

BD_PROPERTY(duktape, c)
{
    bd_slice script = bd_js(c, &(bd_js_options){.es5 = true});
    bd_input(c, script.data, script.size);

    /* A new heap costs more than the script does. But one that is used again carries state from
     * script to script, so equal scripts would take different paths and a crash might not replay.
     */
    duk_context *context = engine_create(BD_NEW(c, unsigned));
    BD_CHECK(c, context != NULL);
    BD_DEFER(c, duk_destroy_heap, context);

    bd_begin(c); /* making and destroying the heap is the same each time, so it is not measured */
    BD_ASSUME(c, engine_compile(context, script.data, script.size));
    if (duk_pcall(context, 0) != DUK_EXEC_SUCCESS)
        bd_note(c, "it threw %s", duk_safe_to_string(context, -1));
}
