#include "strategy/hill/bandit.h"

#include "strategy/hill/ablation.h"

#define PRIOR 2.0F          /* rewards at the mean yield that each option starts with */
#define FLOOR 0.1F          /* of a share, so that a poor option is measured again */
#define FADING 0.9F         /* at a review that finds too much remembered: */
#define MOST_REWARDS 200.0F /* this many, */
#define MOST_OF_PAST 0.4    /* or this part of all the cost so far, */
#define MOST_PULLS 1e6F     /* or so many that a float would lose the next */

void bandit_review(struct bandit *bandit)
{
    struct lever all = {0, 1, 1};
    for (const struct lever *lever = bandit->levers; lever < bandit->levers + bandit->count;
         lever++)
        all = (struct lever){all.reward + lever->reward, all.cost + lever->cost,
                             all.pulls + lever->pulls};
    float odds[BANDIT_LIMIT] = {0};
    float total = 0;
    for (unsigned i = 0; i < bandit->count; i++) {
        const struct lever *lever = &bandit->levers[i];
        float yield = (lever->reward + PRIOR) / (lever->cost * all.reward / all.cost + PRIOR);
        float share = bandit->favours[i] * (WITHOUT(yields) ? 1 : yield * yield + FLOOR);
        odds[i] = total += share * (lever->pulls + 1) / (lever->cost + all.cost / all.pulls);
    }
    bandit->spent += all.cost - bandit->remembered;
    bool fades = all.reward > MOST_REWARDS || all.cost > MOST_OF_PAST * bandit->spent ||
                 all.pulls > MOST_PULLS;
    float kept = fades ? FADING : 1;
    bandit->remembered = all.cost * kept;
    for (unsigned i = 0; i < bandit->count; i++) {
        struct lever *lever = &bandit->levers[i];
        *lever = (struct lever){lever->reward * kept, lever->cost * kept, lever->pulls * kept};
        bandit->thresholds[i] = (uint32_t)(odds[i] / total * 0x1p31);
    }
}

void bandit_init(struct bandit *bandit, const float *favours, unsigned count)
{
    *bandit = (struct bandit){.count = count};
    for (unsigned i = 0; i < count; i++)
        bandit->favours[i] = favours ? favours[i] : 1;
    bandit_review(bandit);
}

void bandit_forbid(struct bandit *bandit, unsigned option)
{
    bandit->favours[option] = 0;
    bandit_review(bandit);
}
