/* Finds the operands of logged comparisons in a case, as RedQueen and AFL++'s CmpLog do.
 *
 * Values often reach a comparison unchanged, or nearly so. So if one operand is found in the case,
 * putting the other operand there is likely to take the other branch. That passes magic numbers and
 * keywords without a dictionary or taint tracking. Each match gives a substitution, which is tried
 * as one child. A false match only wastes a run.
 *
 * There may be a *twin*: a copy of the case that takes the same path with other values. A match
 * then has to explain the operands of both. That leaves few false ones, and shows a value that has
 * had a constant added on its way. */
#ifndef BEDIV_STRATEGY_HILL_STAGES_OPERANDS_OPERANDS_H
#define BEDIV_STRATEGY_HILL_STAGES_OPERANDS_OPERANDS_H

#include "strategy/hill/stages/operands/substitution.h"

struct logged_case {
    const struct flat_case *flat;
    const struct cmp_log *log;
};

/* Fills in the substitutions. Without a twin, give the case again. Returns the cost, in hits. */
size_t operands_find(struct operands *self, struct logged_case own, struct logged_case twin,
                     struct rng *rng);

#endif
