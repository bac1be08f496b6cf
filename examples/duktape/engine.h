/* A Duktape heap that cannot run for long or allocate much. */
#ifndef ENGINE_H
#define ENGINE_H

#include <duktape.h>

#include <stdbool.h>

/* `steps` counts thousands of instructions. It starts at 0, and must outlive the heap. */
duk_context *engine_create(unsigned *steps);
bool engine_is_out_of_steps(void *steps);

/* Leaves the compiled script on the stack, or else the error. */
bool engine_compile(duk_context *context, const char *script, size_t size);

#endif
