/* A small language: a parser, a constant folder, a compiler with a peephole pass, and a stack VM.
 *
 *     a = 3;
 *     repeat (a + 1) {
 *         while (b < 9) { b = b * 2 + 1; if (b % 5 == 0) { continue 2; } else { print b; } }
 *     }
 *
 * The variables are `a` to `f`. `break N` and `continue N` act on the Nth loop around them.
 * Expressions have C's operators and precedence, on 32-bit integers that wrap. A shift takes its
 * count modulo 32, x / 0 is 0, and x % 0 is x. */
#ifndef LANG_H
#define LANG_H

#include "planted.h"

#include <stdbool.h>
#include <stdint.h>

// clang-format off
#define LANG_FAULTS(X)                                                                             \
    X(strength_reduction) /* shallow: a remainder becomes a mask though it may be negative */      \
    X(peephole)           /* medium: two products are merged across a jump's target */             \
    X(unwinding)          /* medium: `break` leaves the counters of the loops in between */        \
    X(reassociation)      /* deep: the product of two divisors overflows unnoticed */              \
    X(simplification)     /* deep: conditionals that differ in their last operand count as equal */
// clang-format on

enum { FAULT_sound, LANG_FAULTS(PLANTED_ENUMERATOR) };

/* Each `print` and each round of a loop is a step, and a program stops when it has none left. */
enum { LANG_VARIABLES = 6, LANG_MAX_STEPS = 100 };

struct lang_state {
    int32_t variables[LANG_VARIABLES];
    int32_t output[LANG_MAX_STEPS];
    int printed, steps;
};

/* Returns false, having run nothing, if the source is malformed or too large. */
bool lang_run(const char *source, struct lang_state *state);

#endif
