#include "strategy/hill/weights.h"

#include <math.h>

#define BELOW_ONE 0.4F /* the order that is climbed is 1 less this */
/* A rise in the number of valid traces counts this much beside one in diversity, both as ratios.
 * Without it the climb drifts to a few large inputs. */
#define WORTH_OF_NUMBER 0.23
#define WEAR_OF_DOUBLING 0.7F /* of a champion's tries, beside the logarithm of c(b) */

enum {
    RARE_RIVALS = 12,
    UNITS_PER_NAT = 256,
    THRIFT_MARGIN = 64,   /* a new champion costs about a fifth less */
    COMMON_TRACES = 1000, /* a branch with this many needs no cheaper champion */
};

void landscape_init(struct landscape *landscape, struct shared *shared,
                    const struct trace_counts *counts, const struct abundance *peer_abundance)
{
    *landscape = (struct landscape){counts, peer_abundance,
                                    shared_alloc(shared, BRANCH_LIMIT * sizeof *landscape->ground)};
    landscape->titles = shared_alloc(shared, BRANCH_LIMIT * sizeof *landscape->titles);
    for (size_t i = 0; i < SIDE_COUNT; i++)
        landscape->sides[i].branches = shared_alloc(shared, BRANCH_LIMIT * sizeof(uint32_t));
}

struct sums {
    double mass, logs, crowding, most;
};

static void refresh_branch(struct landscape *landscape, uint32_t branch, size_t side, float count,
                           struct sums *sums)
{
    struct ground *ground = &landscape->ground[branch];
    float logarithm = logf(count + 1);
    landscape->titles[branch][side].logarithm = logarithm;
    ground->crowding[side] = (uint16_t)(UINT16_MAX * (1 - expf(-BELOW_ONE * logarithm)));
    if (count >= COMMON_TRACES && ground->thrift[side])
        ground->thrift[side] = UINT16_MAX - THRIFT_MARGIN;
    *sums = (struct sums){sums->mass + count, sums->logs + count * logarithm,
                          sums->crowding + (double)count * ground->crowding[side],
                          MAX(sums->most, count)};
}

void landscape_refresh(struct landscape *landscape)
{
    struct side *sides = landscape->sides;
    struct sums sums[SIDE_COUNT] = {{0}};
    for (size_t i = 0; i < sides[SIDE_ALL].count; i++) {
        uint32_t branch = sides[SIDE_ALL].branches[i];
        struct abundance abundance = trace_counts_abundance(landscape->counts, branch);
        if (landscape->peer_abundance) {
            abundance.all += landscape->peer_abundance[branch].all;
            abundance.valid += landscape->peer_abundance[branch].valid;
        }
        for (size_t side = 0; side < SIDE_COUNT; side++)
            refresh_branch(landscape, branch, side,
                           (float)(side == SIDE_ALL ? abundance.all : abundance.valid),
                           &sums[side]);
    }
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        sides[side].typical = (float)(sums[side].logs / MAX(sums[side].mass, 1));
        sides[side].level = sums[side].crowding / MAX(sums[side].mass, 1);
        /* So a typical branch's gain falls by 1 as its count grows by e, as it does for B(1). */
        sides[side].step = expf(BELOW_ONE * sides[side].typical) / (BELOW_ONE * UINT16_MAX);
    }
    /* The commonest branch is hit by about every trace, which gives their mean size. */
    const struct sums *all = &sums[SIDE_ALL];
    landscape->bounty = (float)(WORTH_OF_NUMBER * all->mass / MAX(all->most, 1));
    landscape->unevenness = all->mass > 0 ? (float)log((double)sides[SIDE_ALL].count / all->mass) +
                                                sides[SIDE_ALL].typical
                                          : 0;
}

static unsigned thrift_of(float cost)
{
    return UINT16_MAX / 2 - (unsigned)(logf(cost) * UNITS_PER_NAT);
}

struct appraisal landscape_appraise(const struct landscape *landscape, const uint32_t *hits,
                                    size_t count, float cost, bool is_valid)
{
    uint64_t crowding[SIDE_COUNT] = {0};
    unsigned dearest = UINT16_MAX;
    /* No valid champion is cheaper than the champion of all. */
    size_t side = is_valid ? SIDE_VALID : SIDE_ALL;
    for (size_t i = 0; i < count; i++) {
        const struct ground *ground = &landscape->ground[hit_branch(hits[i])];
        crowding[SIDE_ALL] += ground->crowding[SIDE_ALL];
        crowding[SIDE_VALID] += ground->crowding[SIDE_VALID];
        dearest = MIN(dearest, ground->thrift[side]);
    }
    struct appraisal appraisal = {.is_champion = dearest + THRIFT_MARGIN < thrift_of(cost)};
    for (side = 0; side < SIDE_COUNT; side++)
        appraisal.gains[side] =
            (float)((double)count * landscape->sides[side].level - (double)crowding[side]) *
                landscape->sides[side].step +
            (is_valid ? landscape->bounty : 0);
    return appraisal;
}

void landscape_crown(struct landscape *landscape, const uint32_t *hits, size_t count, float cost,
                     bool is_valid, uint32_t champion)
{
    unsigned thrift = thrift_of(cost);
    for (size_t side = 0; side <= is_valid; side++) {
        struct side *own = &landscape->sides[side];
        for (size_t i = 0; i < count; i++) {
            uint32_t branch = hit_branch(hits[i]);
            uint16_t *held = &landscape->ground[branch].thrift[side];
            if (*held >= thrift)
                continue;
            landscape->titles[branch][side].champion = champion;
            if (!__atomic_exchange_n(held, (uint16_t)thrift, __ATOMIC_RELEASE))
                own->branches[own->count++ % BRANCH_LIMIT] = branch;
        }
    }
}

uint32_t landscape_pick_rare(struct landscape *landscape, size_t side, struct rng *rng)
{
    const struct side *own = &landscape->sides[side];
    struct title *best = NULL;
    float lowest = 0;
    for (size_t i = 0; !best || i < MIN(RARE_RIVALS, own->count); i++) {
        uint32_t branch = own->branches[rng_below(rng, (uint32_t)own->count)];
        struct title *title = &landscape->titles[branch][side];
        float wear =
            title->logarithm + WEAR_OF_DOUBLING * (float)(32 - __builtin_clz(title->tries | 1));
        if (!best || wear < lowest) {
            lowest = wear;
            best = title;
        }
    }
    best->tries++;
    return best->champion;
}
