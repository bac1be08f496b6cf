/* Tells the subject's own branches from the counters that UndefinedBehaviorSanitizer's checks add.
 *
 * The compilers insert those checks before they insert counters, so each has a counter where it
 * fails, and most have one where it passes. Neither compiler can be told otherwise, and so they are
 * found in the machine code. That is done on x86-64 only.
 *
 * A counter of a failing side always goes. One of a passing side may be the only witness of a real
 * branch, since clang gives no counter to a block that dominates its successors. So it goes only if
 * others that stay imply it, by the rules with which clang prunes its own. */
#ifndef BEDIV_COVERAGE_CHECKS_CHECKS_H
#define BEDIV_COVERAGE_CHECKS_CHECKS_H

#include "coverage/checks/flow_graph.h"

struct branch_numbers {
    size_t count;
    uint32_t *of_counter; /* the branch that each counter adds to, or `count` for none */
    uint32_t *counter_of; /* the counter that gives each branch its place */
};

/* Returns false if each counter is a branch, as in code with no checks. */
bool checks_number_branches(struct shared *memory, const struct counted_code *counted,
                            struct branch_numbers *numbers);

#endif
