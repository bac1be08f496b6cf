#include "strategy/hill/cost.h"

#include "strategy/hill/ablation.h"

#include <math.h>

#define SMOOTHING 64 /* the mean cost is over about this many runs */
#define PARENT_SMOOTHING 32
#define MEDIAN_STEP 1.005F /* the factor by which each run moves the median */
#define TRUST_IN_TIME 0.7F /* a run counts by its time only if that is well above the usual */
#define DOUBT_OF_LOG 2     /* a log may take this many times its own estimate */
#define OUTLIER 16         /* times the mean */
#define SLOW_PARENT 4      /* times the usual one */

enum { MOST_TIMED = 1 << 18, COST_OF_NEW_WORKER = 8000000, RUNS_LOST_TO_FAILURE = 100 };

static float estimate(const struct observation *run, bool is_unspanned)
{
    struct hit_totals totals = run->trace ? trace_totals(run->trace) : (struct hit_totals){0};
    /* hits_outside was rounded down to a power of two, so it is scaled up a little. */
    uint64_t fixed =
        (is_unspanned ? COST_OF_UNSPANNED_RUN : COST_OF_RUN) + run->hits_outside * 5 / 4;
    return (float)(int64_t)(fixed + COST_OF_CHOICE * choices_cost(&run->choices) + totals.hits +
                            (uint64_t)COST_OF_HIGH_COUNT * totals.high_counts);
}

static void learn_speed(struct cost_meter *self, float cost, float seconds)
{
    float rate = self->hits_per_second > 0 ? self->hits_per_second : cost / seconds;
    self->hits_per_second = rate * seconds < cost ? rate * MEDIAN_STEP : rate / MEDIAN_STEP;
    self->timed += self->timed < MOST_TIMED;
    self->mean_seconds += (seconds - self->mean_seconds) / (float)self->timed;
}

/* The cost of a log is left out, as the case's children will have none. */
float cost_meter_take(struct cost_meter *self, const struct observation *run, bool is_unspanned)
{
    float cost = estimate(run, is_unspanned);
    if (run->seconds > 0 && !WITHOUT(timing)) {
        if (!run->cmp_log)
            learn_speed(self, cost, run->seconds);
        float logging = run->cmp_log ? DOUBT_OF_LOG * (float)run->cmp_log->cost : 0;
        cost = MAX(cost, TRUST_IN_TIME * self->hits_per_second * run->seconds - logging);
    }
    self->mean += (MIN(cost, OUTLIER * self->mean) - self->mean) / SMOOTHING;
    return cost;
}

float cost_meter_of_failure(const struct cost_meter *self)
{
    return MAX(RUNS_LOST_TO_FAILURE * self->mean, (float)COST_OF_NEW_WORKER);
}

bool cost_meter_accepts_parent(struct cost_meter *self, float cost, struct rng *rng)
{
    if (WITHOUT(cost_limits))
        return true;
    float usual = self->usual_parent > 0 ? self->usual_parent : cost;
    self->usual_parent = usual * powf(cost / usual, 1.0F / PARENT_SMOOTHING);
    return cost <= SLOW_PARENT * usual || rng_unit(rng) * cost < SLOW_PARENT * usual;
}
