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

/* Fed cases have champions of their own. They cost less than generated ones, whose place they would
 * otherwise take whatever their yield. */
enum { CHAMPIONS_FED = SCOPE_COUNT, CHAMPIONS_COUNT };

/* The number of the champion of a branch that is vacant: its champion has left the archive. The
 * next archived case that hits the branch wins it. */
#define NO_CHAMPION UINT32_MAX

/* The champions of one scope. It is a handle, whose arrays are in shared memory. */
struct champions {
    uint16_t *cheapness; /* of each branch's champion: higher is cheaper, and 0 means none yet */
    struct champion {
        uint32_t number, picks; /* its number in the archive; how often the branch was picked */
        float log_count;        /* ln(c(b) + 1) */
    } * of_branch;
    uint32_t *branches; /* those that have had a champion */
    _Atomic size_t *count;
};

void champions_init(struct champions *self, struct shared *shared);

static inline size_t champions_count(const struct champions *self)
{
    size_t count = *self->count;
    return MIN(count, BRANCH_LIMIT);
}

static inline bool champions_have(const struct champions *self, uint32_t branch)
{
    return self->cheapness[branch];
}

/* Whether a case is the first to hit one of its branches, or much cheaper than that champion. */
bool champions_would_improve(const struct champions *self, const struct trace *trace, float cost);

bool champions_would_fill_vacancy(const struct champions *self, const struct trace *trace);

/* Makes an archived case the champion of each of its branches for which it is the cheapest. */
void champions_update(struct champions *self, const struct trace *trace, float cost,
                      uint32_t number);

/* Records c(b), the number of unique traces that hit a branch, and returns ln(c(b) + 1). */
float champions_set_count(struct champions *self, uint32_t branch, float count);

/* The champion of a branch that is rare and has seldom been picked. There must have been one. It is
 * NO_CHAMPION if only vacant branches came up. */
uint32_t champions_pick_rare(struct champions *self, struct rng *rng);

/* Gives each champion the number that `numbers` has at its old one, which may be NO_CHAMPION.
 * Returns whether any branch is vacant. */
bool champions_renumber(const struct champions *self, const uint32_t *numbers, size_t count);

#endif
