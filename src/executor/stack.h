/* A dead worker's stack, with names and lines. */
#ifndef BEDIV_EXECUTOR_STACK_H
#define BEDIV_EXECUTOR_STACK_H

#include "base/text.h"
#include "executor/backtrace.h"

#define SYSTEM_HEADERS "/usr/include/"

struct stack_frame {
    char *function; /* empty if unknown */
    char *place;    /* file:line, or else object+address */
    bool has_source;
    bool is_runtime;  /* in the C or C++ library or its headers, a sanitizer, a test framework or
                         bediv */
    uint64_t address; /* in its object's file */
};

/* Whether a source file is one of the runtime's, as above. */
bool stack_is_runtime_source(const char *path);

/* The innermost frame first, up to the property or a whole program's main. */
struct stack {
    struct stack_frame *frames;
    size_t depth;
};

/* Each address costs a run of the symbolizer only the first time that this process meets it. */
struct stack stack_resolve(const struct backtrace *frames);
void stack_free(struct stack *stack);

/* One line for each frame, with recursion folded. */
void stack_format(const struct stack *stack, struct text *out);

/* Hashes of the subject's top functions, of a function that recurs, and of the function that holds
 * a loop. Where there are symbols, none depends on addresses or lines. */
uint64_t stack_hash_top(const struct stack *stack);
uint64_t stack_hash_recursion(const struct stack *stack);
uint64_t stack_hash_loop(const struct stack *stack);

/* The subject's innermost frame, or NULL. */
const struct stack_frame *stack_top(const struct stack *stack);

/* The subject's next frame further out, or NULL. */
const struct stack_frame *stack_caller(const struct stack *stack, const struct stack_frame *frame);

/* The innermost frame at each of some addresses of this process. */
struct stack stack_of_addresses(const uintptr_t *addresses, size_t count);

#endif
