/* What a run costs, in *hits*: the time that one increment of a counter stands for.
 *
 * It is estimated from the run's counters and choices, so that a campaign can be repeated. But
 * counters wrap round, and much code has none, so the estimate misses the very slowest runs. Where
 * a campaign need not be repeatable, a run is therefore timed too, and costs more if it was slow
 * for its estimate.
 *
 * One changed byte can make a decoder ten thousand times slower, and then a single batch would take
 * seconds. So exploring's parents and batches have limits, relative to its usual parent. */
#ifndef BEDIV_STRATEGY_HILL_COST_H
#define BEDIV_STRATEGY_HILL_COST_H

#include "strategy/strategy.h"

/* A counter with a high count has probably wrapped round, so it is charged extra. */
enum {
    COST_OF_RUN = 2000,
    COST_OF_UNSPANNED_RUN = 500,
    COST_OF_CHOICE = 8,
    COST_OF_HIGH_COUNT = 500
};

struct cost_meter {
    float mean;            /* of recent costs, with little weight on an outlier */
    float usual_parent;    /* the geometric mean of those that were lately offered, or 0 */
    float hits_per_second; /* the median, over the timed runs */
    float mean_seconds;    /* over very many of them, so that a rare slow one shows */
    unsigned timed;        /* how many that is */
    unsigned untimed;      /* runs in a row */
};

static inline struct cost_meter cost_meter_start(void)
{
    return (struct cost_meter){COST_OF_RUN};
}

/* Whether the next run should be timed. Few are while they are so short that the clock would show.
 */
static inline bool cost_meter_wants_seconds(struct cost_meter *self)
{
    enum { UNTIMED_RUNS = 127 };
    self->untimed =
        self->mean_seconds > 1.5e-6F || self->untimed == UNTIMED_RUNS ? 0 : self->untimed + 1;
    return !self->untimed;
}

float cost_meter_take(struct cost_meter *self, const struct observation *run, bool is_unspanned);

/* Of a run that failed or was cut, and so needs a new worker. */
float cost_meter_of_failure(const struct cost_meter *self);

/* Whether to take a parent of this cost. A slow one is taken seldom enough to get no more time than
 * a few usual ones. */
bool cost_meter_accepts_parent(struct cost_meter *self, float cost, struct rng *rng);

static inline bool cost_meter_is_batch_spent(const struct cost_meter *self, float batch_cost)
{
    enum { USUAL_RUNS_PER_BATCH = 4096 };
    return batch_cost > USUAL_RUNS_PER_BATCH * self->usual_parent && self->usual_parent > 0;
}

#endif
