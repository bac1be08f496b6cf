/* Helpers abort or allocate on behalf of their callers, each of which is another bug. */
#ifndef BEDIV_TRIAGE_HELPER_FRAMES_H
#define BEDIV_TRIAGE_HELPER_FRAMES_H

#include "executor/stack.h"

/* The subject's innermost frame that is no helper such as `die` or `panic`, or NULL if it has no
 * frame. One that aborts, exits or throws is known by its name, or by its source: the statement
 * that ends it is unconditional, and no `return` comes before that. */
const struct stack_frame *abort_helper_skip(const struct stack *stack);

/* A view of the stack without helpers such as `xmalloc` or `xstrdup`, known by their names. */
struct stack allocation_helper_skip(const struct stack *stack);

#endif
