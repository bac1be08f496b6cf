/* For each branch, the cheapest archived case that hits it: its champion, like AFL's top_rated. To
 * explore, `hill` mutates the champions of rare branches. New code is likeliest to lie behind a
 * branch that few traces reach, and the cheapest case there gives the most attempts for the cost.
 *
 * All workers share the champions, with no locks. At worst, a race leaves a branch with a costlier
 * champion than it could have. */
#ifndef BEDIV_STRATEGY_HILL_CHAMPIONS_H
#define BEDIV_STRATEGY_HILL_CHAMPIONS_H

#include "base/rng.h"
#include "coverage/trace.h"
#include "shm/mapping.h"

/* Champions, weights and pools are each kept twice: over all runs, and over valid runs only. */
enum { SCOPE_ALL, SCOPE_VALID, SCOPE_COUNT };

/* The champions of one scope. */
struct champions {
    uint16_t *cheapness; /* of each branch's champion: higher is cheaper, and 0 means none */
    struct champion {
        uint32_t number, picks; /* its number in the archive; how often the branch was picked */
        float log_count;        /* ln(c(b) + 1) */
    } * of_branch;
    uint32_t *branches; /* those that have a champion */
    _Atomic size_t count;
};

/* The struct itself must be in shared memory, and zeroed. */
void champions_init(struct champions *self, struct shared *shared);

/* Whether a case is the first to hit one of its branches, or much cheaper than that champion. */
bool champions_would_improve(const struct champions *self, const struct trace *trace, float cost);

/* Makes an archived case the champion of each of its branches for which it is the cheapest. */
void champions_update(struct champions *self, const struct trace *trace, float cost,
                      uint32_t number);

/* Records c(b), the number of unique traces that hit a branch, and returns ln(c(b) + 1). */
float champions_set_count(struct champions *self, uint32_t branch, float count);

/* The champion of a branch that is rare and has seldom been picked. There must be a champion. */
uint32_t champions_pick_rare(struct champions *self, struct rng *rng);

#endif
