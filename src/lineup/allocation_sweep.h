/* Has the allocations of one case fail in turn.
 *
 * A saved case names its failing allocation by number, and any edit of the subject may renumber
 * them. So that it passes shows nothing, until those near that number have failed too, and some at
 * each site. In a case that names none, every allocation fails: alone, and then with all later
 * ones.
 *
 * The first run has none fail, to count and list them. */
#ifndef BEDIV_LINEUP_ALLOCATION_SWEEP_H
#define BEDIV_LINEUP_ALLOCATION_SWEEP_H

#include "case/allocations.h"

struct allocation_sweep {
    int64_t saved; /* the case's own choice, or 0 */
    bool has_begun;
    uint32_t count; /* of the case's allocations */
    size_t step;
    struct allocation_list list;
};

void allocation_sweep_start(struct allocation_sweep *self, int64_t saved);

/* Gives the next run's choice, which is 0 for the first. Returns false once there is none. */
bool allocation_sweep_next(struct allocation_sweep *self, int64_t *choice);

#endif
