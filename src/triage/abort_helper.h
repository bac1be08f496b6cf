/* A helper such as `die` or `panic` aborts, exits or throws on behalf of its callers, each of which
 * is another bug. It is known by its name, or by its source: the statement that ends it is
 * unconditional, and no `return` comes before that. */
#ifndef BEDIV_TRIAGE_ABORT_HELPER_H
#define BEDIV_TRIAGE_ABORT_HELPER_H

#include "executor/stack.h"

/* The subject's innermost frame that is no such helper, or NULL if it has no frame. */
const struct stack_frame *abort_helper_skip(const struct stack *stack);

#endif
