/* What a trace is worth to diversity, and which kept case is the cheapest way to each branch.
 *
 * One more unique trace changes ln B(1) by the sum over its branches of -ln p(b) - ln B(1), divided
 * by the sum of all c(b). That first sum is its gain. It is taken for the order 0.6,
 * which favours rare branches more. There is one gain for the figure of all runs, and one for that
 * of valid runs.
 *
 * All workers share one landscape, with no locks. A race can leave a branch with a dearer champion
 * or an older count, and no more. */
#ifndef BEDIV_STRATEGY_HILL_WEIGHTS_H
#define BEDIV_STRATEGY_HILL_WEIGHTS_H

#include "base/rng.h"
#include "diversity/trace_counts.h"

enum { SIDE_ALL, SIDE_VALID, SIDE_COUNT };

struct landscape {
    const struct trace_counts *counts;
    const struct abundance *peer_abundance;
    struct ground {
        uint16_t crowding[SIDE_COUNT]; /* it rises with c(b), from 0 toward a ceiling */
        uint16_t thrift[SIDE_COUNT];   /* of its champion: higher is cheaper, and 0 is none */
    } * ground;
    struct title {
        uint32_t champion, tries;
        float logarithm; /* ln(c(b) + 1) */
    } (*titles)[SIDE_COUNT];
    struct side {
        uint32_t *branches; /* those with a champion */
        _Atomic size_t count;
        float typical; /* the mean of ln(c(b) + 1) under p */
        float step;    /* what one unit of crowding takes from a gain */
        double level;  /* the same of the crowding: a branch at this level gains nothing */
    } sides[SIDE_COUNT];
    float bounty;     /* what a valid trace gains by being one more */
    float unevenness; /* ln B(0) - ln B(1), over all runs */
};

/* The landscape itself must be in shared memory. `elsewhere` adds to each branch's counts, or is
 * NULL. */
void landscape_init(struct landscape *landscape, struct shared *shared,
                    const struct trace_counts *counts, const struct abundance *peer_abundance);

/* Takes in the census's present counts, in time linear in the covered branches. */
void landscape_refresh(struct landscape *landscape);

struct appraisal {
    float gains[SIDE_COUNT];
    bool is_champion; /* it is the first to some branch, or far cheaper than the last */
};

struct appraisal landscape_appraise(const struct landscape *landscape, const uint32_t *hits,
                                    size_t count, float cost, bool is_valid);

void landscape_crown(struct landscape *landscape, const uint32_t *hits, size_t count, float cost,
                     bool is_valid, uint32_t champion);

/* The champion of a branch that is rare and has seldom been tried. The side must have a branch. */
uint32_t landscape_pick_rare(struct landscape *landscape, size_t side, struct rng *rng);

#endif
