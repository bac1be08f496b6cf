#include "strategy/hill/bandit.h"

#include "strategy/hill/ablation.h"

#define PRIOR_REWARD 2.0F /* each arm starts as if it had earned this much at the mean rate */
#define YIELD_FLOOR 0.1F  /* added to the square of each yield */
/* An update multiplies the sums by DECAY if they hold more than any of the next three: a total
 * reward, a share of all the cost so far, or a number of pulls past which a float loses
 * precision. */
#define DECAY 0.9F
#define MAX_REWARD 200.0F
#define MAX_COST_SHARE 0.4
#define MAX_PULLS 1e6F

void bandit_update(struct bandit *bandit)
{
    struct arm all = {0, 1, 1};
    for (const struct arm *arm = bandit->arms; arm < bandit->arms + bandit->count; arm++)
        all = (struct arm){all.reward + arm->reward, all.cost + arm->cost, all.pulls + arm->pulls};
    float odds[BANDIT_MAX_ARMS] = {0};
    float total = 0;
    for (unsigned i = 0; i < bandit->count; i++) {
        const struct arm *arm = &bandit->arms[i];
        float yield =
            (arm->reward + PRIOR_REWARD) / (arm->cost * all.reward / all.cost + PRIOR_REWARD);
        float share =
            bandit->base_shares[i] * (WITHOUT(adaptation) ? 1 : yield * yield + YIELD_FLOOR);
        odds[i] = total += share * (arm->pulls + 1) / (arm->cost + all.cost / all.pulls);
    }
    bandit->total_cost += all.cost - bandit->cost_after_update;
    bool decays = all.reward > MAX_REWARD || all.cost > MAX_COST_SHARE * bandit->total_cost ||
                  all.pulls > MAX_PULLS;
    float factor = decays ? DECAY : 1;
    bandit->cost_after_update = all.cost * factor;
    for (unsigned i = 0; i < bandit->count; i++) {
        struct arm *arm = &bandit->arms[i];
        *arm = (struct arm){arm->reward * factor, arm->cost * factor, arm->pulls * factor};
        bandit->thresholds[i] = (uint32_t)(odds[i] / total * 0x1p31);
    }
}

void bandit_init(struct bandit *bandit, const float *base_shares, unsigned count)
{
    *bandit = (struct bandit){.count = count};
    for (unsigned i = 0; i < count; i++)
        bandit->base_shares[i] = base_shares ? base_shares[i] : 1;
    bandit_update(bandit);
}

void bandit_disable(struct bandit *bandit, unsigned arm)
{
    bandit->base_shares[arm] = 0;
    bandit_update(bandit);
}
