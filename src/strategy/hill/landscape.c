#include "strategy/hill/landscape.h"

#include <math.h>

#define BELOW_ONE 0.4F /* the order that is climbed is 1 less this */
/* A rise in the number of valid traces counts this much beside one in diversity, both as ratios.
 * Without it the climb drifts to a few large inputs. */
#define WORTH_OF_NUMBER 0.23

enum {
    RARE_RIVALS = 12,
    UNITS_PER_NAT = 256,
    WEAR_OF_DOUBLING = 177, /* of the tries: ln 2 in those units */
    THRIFT_MARGIN = 64,     /* a new champion costs about a fifth less */
    COMMON_TRACES = 1000,   /* a branch with this many needs no cheaper champion */
};

void landscape_init(struct landscape *landscape, struct shared *shared, const struct tally *tally)
{
    *landscape =
        (struct landscape){tally, shared_alloc(shared, BRANCH_LIMIT * sizeof *landscape->ground)};
    landscape->titles = shared_alloc(shared, BRANCH_LIMIT * sizeof *landscape->titles);
    for (size_t i = 0; i < SIDE_COUNT; i++)
        landscape->sides[i].branches = shared_alloc(shared, BRANCH_LIMIT * sizeof(uint32_t));
}

struct sums {
    double mass, logs, crowding, most;
};

static void refresh_ground(struct ground *ground, size_t side, float typical, float ceiling,
                           float count, struct sums *sums)
{
    float logarithm = logf(count + 1);
    float crowding = (ceiling - expf(BELOW_ONE * (typical - logarithm))) / BELOW_ONE;
    crowding = MIN(MAX(crowding, 0), (float)UINT16_MAX / UNITS_PER_NAT);
    ground->crowding[side] = (uint16_t)(crowding * UNITS_PER_NAT);
    if (count >= COMMON_TRACES && ground->thrift[side])
        ground->thrift[side] = UINT16_MAX - THRIFT_MARGIN;
    *sums = (struct sums){sums->mass + count, sums->logs + count * logarithm,
                          sums->crowding + count * crowding, MAX(sums->most, count)};
}

void landscape_refresh(struct landscape *landscape)
{
    struct side *sides = landscape->sides;
    struct sums sums[SIDE_COUNT] = {{0}};
    const float ceilings[SIDE_COUNT] = {expf(BELOW_ONE * sides[SIDE_ALL].typical),
                                        expf(BELOW_ONE * sides[SIDE_VALID].typical)};
    for (size_t i = 0; i < sides[SIDE_ALL].count; i++) {
        uint32_t branch = sides[SIDE_ALL].branches[i];
        struct abundance abundance = census_abundance(landscape->tally, branch);
        for (size_t side = 0; side < SIDE_COUNT; side++)
            refresh_ground(&landscape->ground[branch], side, sides[side].typical, ceilings[side],
                           (float)(side == SIDE_ALL ? abundance.all : abundance.valid),
                           &sums[side]);
    }
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        sides[side].typical = (float)(sums[side].logs / MAX(sums[side].mass, 1));
        sides[side].level = (float)(sums[side].crowding / MAX(sums[side].mass, 1));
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
        appraisal.gains[side] = (float)count * landscape->sides[side].level -
                                (float)crowding[side] / UNITS_PER_NAT +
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
            if (!*held && own->count < BRANCH_LIMIT)
                own->branches[own->count++] = branch;
            *held = (uint16_t)thrift;
        }
    }
}

uint32_t landscape_pick_rare(struct landscape *landscape, size_t side, struct rng *rng)
{
    const struct side *own = &landscape->sides[side];
    struct title *best = NULL;
    unsigned lowest = 0;
    for (size_t i = 0; !best || i < MIN(RARE_RIVALS, own->count); i++) {
        uint32_t branch = own->branches[rng_below(rng, (uint32_t)own->count)];
        struct title *title = &landscape->titles[branch][side];
        unsigned wear = landscape->ground[branch].crowding[side] +
                        WEAR_OF_DOUBLING * (32 - (unsigned)__builtin_clz(title->tries | 1));
        if (!best || wear < lowest) {
            lowest = wear;
            best = title;
        }
    }
    best->tries++;
    return best->champion;
}
