/* A multi-armed bandit, which shares cost among a few arms by their recent reward per unit of cost.
 *
 * An arm's yield is its reward over the reward that its cost would have earned at the mean rate, so
 * 1 is average. Its share of the cost follows the square of its yield, which favours good arms
 * strongly, plus a small constant, so that a poor arm is still measured. The chance of picking an
 * arm is that share divided by the arm's mean cost, so an expensive arm is pulled less often but
 * gets no less time. What pays changes as a campaign goes on, so old results decay. */
#ifndef BEDIV_STRATEGY_HILL_BANDIT_H
#define BEDIV_STRATEGY_HILL_BANDIT_H

#include "base/rng.h"

enum { BANDIT_MAX_ARMS = 16 };

struct bandit {
    float base_shares[BANDIT_MAX_ARMS]; /* the arms' shares of the cost at equal yields */
    unsigned count;
    uint32_t thresholds[BANDIT_MAX_ARMS]; /* the cumulative chances of the arms, out of 2^31 */
    struct arm {
        float reward, cost, pulls; /* decayed sums */
    } arms[BANDIT_MAX_ARMS];
    uint64_t pulls;
    double total_cost; /* not decayed, and as of the last update */
    float cost_after_update;
};

/* With NULL for `base_shares`, all are equal. An arm whose base share is 0 is never picked. */
void bandit_init(struct bandit *bandit, const float *base_shares, unsigned count);
void bandit_disable(struct bandit *bandit, unsigned arm);
/* Works out the chances again from the sums. */
void bandit_update(struct bandit *bandit);

static inline unsigned bandit_pick(const struct bandit *bandit, struct rng *rng)
{
    uint32_t ticket = (uint32_t)(rng_next(rng) >> 33);
    unsigned arm = 0;
    for (unsigned i = 0; i + 1 < bandit->count; i++)
        arm += ticket >= bandit->thresholds[i];
    return arm;
}

/* Records one pull. Updates are frequent at first, and later so rare that they take almost no
 * time. */
static inline void bandit_reward(struct bandit *bandit, unsigned arm, float reward, float cost)
{
    struct arm *sums = &bandit->arms[arm];
    *sums = (struct arm){sums->reward + reward, sums->cost + cost, sums->pulls + 1};
    uint64_t pulls = ++bandit->pulls;
    if (UNLIKELY(!(pulls & (pulls < 64 ? 3 : pulls < 16384 ? 31 : 255))))
        bandit_update(bandit);
}

#endif
