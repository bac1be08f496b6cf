/* For each objective (feedback/objectives.h), the archived case that holds its record. All workers
 * share the holders, with no locks. At worst, a race leaves an objective with its former one. */
#ifndef BEDIV_STRATEGY_HILL_HOLDERS_H
#define BEDIV_STRATEGY_HILL_HOLDERS_H

#include "base/rng.h"
#include "feedback/aim.h"
#include "feedback/feedback.h"

struct holders {
    struct holder {
        uint32_t number; /* in the archive, plus 1; or 0 if its case has been evicted */
        uint16_t picks;
        bool is_listed;
    } of_objective[OBJECTIVE_LIMIT];
    struct holder_list {
        _Atomic uint32_t count;
        uint32_t objectives[OBJECTIVE_LIMIT];
    } of_kind[OBJECTIVE_KIND_COUNT];
};

/* Makes a case the holder of the objectives among some features. */
void holders_update(struct holders *self, const struct objectives *objectives,
                    struct features features, uint32_t number);

/* Returns an objective that has a holder, is not done and has seldom been picked, or NULL. */
const struct objective *holders_pick(struct holders *self, const struct objectives *objectives,
                                     enum objective_kind kind, struct rng *rng);

/* The same among the comparisons that are near the aim's targets. */
const struct objective *holders_pick_near(struct holders *self, const struct objectives *objectives,
                                          const struct aim *aim, struct rng *rng);

/* As champions_renumber. */
void holders_renumber(struct holders *self, const uint32_t *numbers, size_t count);

#endif
