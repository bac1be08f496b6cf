/* A dead worker's stack, with names and lines. */
#ifndef BEDIV_STACK_H
#define BEDIV_STACK_H

#include "base/text.h"
#include "campaign/death.h"

struct stack_frame {
    char *function; /* empty if unknown */
    char *place;    /* file:line, or else object+address */
    bool has_source;
    bool is_runtime; /* in the C or C++ library, a sanitizer or bediv */
};

/* The innermost frame first, up to the property. */
struct stack {
    struct stack_frame *frames;
    size_t depth;
};

struct stack stack_resolve(const struct death *death);
void stack_free(struct stack *stack);

/* One line for each frame, with recursion folded. */
void stack_format(const struct stack *stack, struct text *out);

/* A hash of the subject's top frames, and one of the functions that recur. Neither depends on
 * addresses where there are symbols. */
uint64_t stack_hash_top(const struct stack *stack);
uint64_t stack_hash_recursion(const struct stack *stack);

/* The subject's innermost frame, or NULL. */
const struct stack_frame *stack_top(const struct stack *stack);

/* "file:line" for an address of this process, on the heap. */
char *stack_place_of(uintptr_t address);

#endif
