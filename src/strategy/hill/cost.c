#include "strategy/hill/cost.h"

#include "strategy/hill/ablation.h"

#define SMOOTHING 64       /* the means are over about this many runs */
#define MEDIAN_STEP 1.005F /* the factor by which each run moves the median */
#define TRUST_IN_TIME 0.7F /* a run counts by its time only if that is well above the usual */

static float estimate(const struct observation *run, bool is_unspanned)
{
    struct hit_totals totals = run->trace ? trace_totals(run->trace) : (struct hit_totals){0};
    /* hits_outside was rounded down to a power of two, so it is scaled up a little. */
    uint64_t fixed =
        (is_unspanned ? COST_OF_UNSPANNED_RUN : COST_OF_RUN) + run->hits_outside * 5 / 4;
    return (float)(int64_t)(fixed + COST_OF_CHOICE * choices_cost(&run->choices) + totals.hits +
                            (uint64_t)COST_OF_HIGH_COUNT * totals.high_counts);
}

/* The time of a logged run is mostly that of the log. */
float cost_meter_take(struct cost_meter *self, const struct observation *run, bool is_unspanned)
{
    float cost = estimate(run, is_unspanned);
    if (run->seconds > 0 && !run->cmp_log && !WITHOUT(timing)) {
        float rate = self->hits_per_second > 0 ? self->hits_per_second : cost / run->seconds;
        float timed = rate * run->seconds;
        self->hits_per_second = timed < cost ? rate * MEDIAN_STEP : rate / MEDIAN_STEP;
        self->mean_seconds += (run->seconds - self->mean_seconds) / SMOOTHING;
        cost = MAX(cost, TRUST_IN_TIME * timed);
    }
    self->mean += (cost - self->mean) / SMOOTHING;
    return cost;
}
