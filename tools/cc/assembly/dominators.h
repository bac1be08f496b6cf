/* Which blocks lie on every path from the outside to another, by Cooper, Harvey and Kennedy's
 * iteration. Backward, these are the post-dominators. */
#ifndef BEDIV_CC_ASSEMBLY_DOMINATORS_H
#define BEDIV_CC_ASSEMBLY_DOMINATORS_H

#include "blocks.h"

/* A block dominates those whose numbers in the dominator tree's preorder are within its range. One
 * that is not reached has an empty range. */
struct dominance {
    uint32_t first, end;
};

/* An array on the heap, with an item for each block. */
struct dominance *dominators_of(const struct blocks *blocks, enum direction direction);

static inline bool dominates(struct dominance one, struct dominance other)
{
    return one.first <= other.first && other.first < one.end;
}

#endif
