#include "engine.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_THOUSANDS_OF_STEPS = 10, MAX_BLOCK = 256 << 10 };

static void *reallocate(void *steps, void *block, duk_size_t size)
{
    (void)steps;
    return size > MAX_BLOCK ? NULL : realloc(block, size);
}

static void *allocate(void *steps, duk_size_t size)
{
    (void)steps;
    return size > MAX_BLOCK ? NULL : malloc(size);
}

static void release(void *steps, void *block)
{
    (void)steps;
    free(block);
}

static void on_fatal_error(void *steps, const char *message)
{
    (void)steps;
    fprintf(stderr, "Duktape: %s\n", message);
    abort();
}

duk_context *engine_create(unsigned *steps)
{
    return duk_create_heap(allocate, reallocate, release, steps, on_fatal_error);
}

bool engine_is_out_of_steps(void *steps)
{
    return ++*(unsigned *)steps > MAX_THOUSANDS_OF_STEPS;
}

bool engine_compile(duk_context *context, const char *script, size_t size)
{
    return duk_pcompile_lstring(context, 0, script, size) == 0;
}
