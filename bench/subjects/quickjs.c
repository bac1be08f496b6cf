/* QuickJS, without its library for files and processes. A script is valid if it compiles. It then
 * runs, as do the jobs of its promises, and may throw whatever it likes.
 *
 * Each input gets a fresh runtime and context, as a script's globals, atoms, shapes and garbage
 * would change the next one's path. */
#include "quota.h"
#include "subject.h"
#include "zone.h"

#include <quickjs.h>

enum { MAX_STACK_BYTES = 256 << 10 };

/* The collector starts by the size that this keeps. */
static void *resize(JSMallocState *heap, void *block, size_t size)
{
    size_t old_size = quota_size_of(block);
    void *resized = quota_resize(block, size);
    if (resized || size == 0)
        heap->malloc_size += size - old_size;
    return resized;
}

/* QuickJS takes NULL for a lack of memory, even where it asked for none. */
static void *allocate(JSMallocState *heap, size_t size)
{
    return resize(heap, NULL, size ? size : 1);
}

static void release(JSMallocState *heap, void *block)
{
    resize(heap, block, 0);
}

static int is_out_of_steps(JSRuntime *runtime, void *unused)
{
    (void)runtime, (void)unused;
    return !quota_allows(QUOTA_STEP);
}

static void *open_engine(void)
{
    static const JSMallocFunctions heap = {allocate, release, resize, quota_size_of};
    quota_renew();
    JSRuntime *runtime = JS_NewRuntime2(&heap, NULL);
    if (!runtime)
        return NULL;
    JS_SetMaxStackSize(runtime, MAX_STACK_BYTES);
    JS_SetInterruptHandler(runtime, is_out_of_steps, NULL);
    JSContext *context = JS_NewContext(runtime);
    if (!context)
        JS_FreeRuntime(runtime);
    return context;
}

static void run_jobs(JSRuntime *runtime)
{
    JSContext *context;
    while (quota_allows(QUOTA_STEP) && JS_ExecutePendingJob(runtime, &context) != 0)
        continue;
}

static bool run_script(void *context, const char *text, size_t size)
{
    JSValue script =
        JS_Eval(context, text, size, "input", JS_EVAL_TYPE_GLOBAL | JS_EVAL_FLAG_COMPILE_ONLY);
    if (JS_IsException(script))
        return false;
    JS_FreeValue(context, JS_EvalFunction(context, script));
    run_jobs(JS_GetRuntime(context));
    return true;
}

static void close_engine(void *context)
{
    JSRuntime *runtime = JS_GetRuntime(context);
    JS_FreeContext(context);
    JS_FreeRuntime(runtime);
}

const struct subject subject = {
    .language = {.syntax = LANGUAGE_JAVASCRIPT},
    .set_up = zone_use_utc,
    .open = open_engine,
    .run = run_script,
    .close = close_engine,
};
