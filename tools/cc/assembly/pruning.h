/* Finds those of gcc's counters that tell nothing of their own.
 *
 * A counter goes if a run reaches it exactly when it reaches one of the nearest counters that stay.
 * That is so if it post-dominates all of those before it, or dominates all of those after it, and
 * control cannot leave the function in between. A function's first counter always stays, and so
 * does one in each loop. */
#ifndef BEDIV_CC_ASSEMBLY_PRUNING_H
#define BEDIV_CC_ASSEMBLY_PRUNING_H

#include "blocks.h"

/* An array on the heap: for each statement, whether it is a counter that stays. */
bool *pruning_find_counters(const struct blocks *blocks);

#endif
