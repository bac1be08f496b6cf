/* Shares effort among a few options by what each has lately yielded for its cost. */
#ifndef BEDIV_STRATEGY_HILL_BANDIT_H
#define BEDIV_STRATEGY_HILL_BANDIT_H

#include "base/rng.h"

enum { BANDIT_LIMIT = 12 };

struct bandit {
    float favours[BANDIT_LIMIT]; /* the options' shares of the cost, where their yields are equal */
    unsigned count;
    uint32_t thresholds[BANDIT_LIMIT];
    struct lever {
        float reward, cost, pulls; /* the older, the less they count */
    } levers[BANDIT_LIMIT];
    uint64_t pulls;
    double spent; /* in all, as of the last review */
    float remembered;
};

/* NULL favours all alike. An option with a favour of 0 is never picked. */
void bandit_init(struct bandit *bandit, const float *favours, unsigned count);
void bandit_forbid(struct bandit *bandit, unsigned option);
void bandit_review(struct bandit *bandit);

static inline unsigned bandit_pick(const struct bandit *bandit, struct rng *rng)
{
    uint32_t ticket = (uint32_t)(rng_next(rng) >> 33);
    unsigned option = 0;
    for (unsigned i = 0; i + 1 < bandit->count; i++)
        option += ticket >= bandit->thresholds[i];
    return option;
}

/* Reviews come often at first, and later take next to no time. */
static inline void bandit_reward(struct bandit *bandit, unsigned option, float reward, float cost)
{
    struct lever *lever = &bandit->levers[option];
    *lever = (struct lever){lever->reward + reward, lever->cost + cost, lever->pulls + 1};
    uint64_t pulls = ++bandit->pulls;
    if (UNLIKELY(!(pulls & (pulls < 128 ? 7 : pulls < 65536 ? 127 : 1023))))
        bandit_review(bandit);
}

#endif
