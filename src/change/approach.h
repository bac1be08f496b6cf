/* Lists the branches that lead to a block, as a target of the aim (feedback/aim.h). */
#ifndef BEDIV_CHANGE_APPROACH_H
#define BEDIV_CHANGE_APPROACH_H

#include "feedback/aim.h"
#include "flow/blocks.h"

/* In a module with no blocks, `block` is a branch. */
void approach_add_target(struct aim *aim, const struct branch_range *range,
                         const struct blocks *blocks, uint32_t block);

#endif
