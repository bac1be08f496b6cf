#include "strategy/hill/climber.h"

#include "strategy/hill/ablation.h"

#include <math.h>

/* The reward is how far a child's score is above its parent's, in mean scores. */
#define REWARD_FOR_TIE 0.1F
#define MAX_REWARD 2.0F
#define REWARD_FOR_BRANCH 3.0F /* a new one; climbing has most of the runs, and so finds many */

#define POOL_DONOR_SHARE 0.15 /* how often a parent from a pool gets its donor from a pool */
#define SMOOTHING 64          /* the mean score is over about this many runs */
#define RATE_SMOOTHING 20     /* and a member's rate of new traces over this many */
#define MEAN_RATE_SMOOTHING 256
#define LOWEST_RATE 0.01F

enum {
    COST_BETWEEN_REFRESHES = 400, /* at first, for each covered branch and worker */
    REFRESHES_PER_AGE = 400,
    MAX_AGE = 4,
};

void climber_init(struct climber *self, struct shared *shared, struct weights *weights,
                  struct champions *champions, struct rng *rng)
{
    *self = (struct climber){weights, champions, rng, .new_trace_rate = 1};
    for (size_t scope = 0; scope < SCOPE_COUNT; scope++)
        pool_init(&self->pools[scope], shared, scope);
}

struct case_tree *climber_pick_parent(struct climber *self, size_t scope)
{
    struct pool *pool = &self->pools[self->pools[scope].count ? scope : SCOPE_ALL];
    if (!pool->count)
        return NULL;
    self->pool = pool;
    self->member = pool_pick(pool, self->weights, self->rng);
    return pool_get(pool, self->member);
}

const struct case_tree *climber_pick_donor(const struct climber *self, size_t scope)
{
    const struct pool *pool = &self->pools[scope];
    return self->pool && pool->count && rng_unit(self->rng) < POOL_DONOR_SHARE
               ? pool_get(pool, rng_below(self->rng, (uint32_t)pool->count))
               : NULL;
}

void climber_note_child(struct climber *self, const struct observation *run)
{
    struct member *parent = &self->pool->members[self->member];
    bool is_new = self->pool->scope == SCOPE_VALID ? run->new_valid_trace : run->new_trace;
    float before = parent->new_trace_rate;
    parent->new_trace_rate +=
        ((is_new || WITHOUT(new_traces) ? 1 : LOWEST_RATE) - before) / RATE_SMOOTHING;
    if (parent->score > 0)
        parent->score *= parent->new_trace_rate / before;
    self->new_trace_rate += (parent->new_trace_rate - self->new_trace_rate) / MEAN_RATE_SMOOTHING;
}

static float reward_for(struct climber *self, float score)
{
    float before = self->pool->members[self->member].score;
    if (!isfinite(before))
        return 0;
    self->mean_score += (fabsf(before) - self->mean_score) / SMOOTHING;
    float reward = (score - before) / (self->mean_score + 1e-9F) + REWARD_FOR_TIE;
    return MIN(MAX(reward, 0), MAX_REWARD);
}

/* A refresh reads each worker's count of each branch, so it waits until the runs have cost far more
 * than that. The counts change more slowly as a campaign ages, and then it waits longer. */
static bool refresh_if_stale(struct climber *self, float cost)
{
    self->staleness += cost;
    size_t counts = MAX(champions_count(&self->champions[SCOPE_ALL]),
                        champions_count(&self->champions[CHAMPIONS_FED])) *
                    self->weights->counts->tally_count;
    size_t age = MIN(1 + self->weights->refreshes / REFRESHES_PER_AGE, MAX_AGE);
    if (self->staleness < (float)(COST_BETWEEN_REFRESHES * age * counts))
        return false;
    self->staleness = 0;
    weights_refresh(self->weights, self->champions);
    return true;
}

/* A case earns nothing unless its parent is of a pool that it is offered to. */
struct climb climber_offer(struct climber *self, const struct child *child,
                           const struct observation *run, float cost)
{
    struct climb climb = {0};
    float gains[SCOPE_COUNT];
    weights_gains(self->weights, run->trace->hits, run->trace->stable, run->valid, gains);
    float rate =
        self->pool ? self->pool->members[self->member].new_trace_rate : self->new_trace_rate;
    for (size_t scope = 0; scope <= run->valid; scope++) {
        struct pool *pool = &self->pools[scope];
        float score = pool_score(gains[scope], cost, rate);
        size_t parent = self->pool == pool ? self->member : POOL_SIZE;
        if (parent < POOL_SIZE)
            climb.reward =
                reward_for(self, score) + (run->novelty.coverage.branch ? REWARD_FOR_BRANCH : 0);
        size_t place = pool_find_place(pool, score, parent, self->rng);
        struct case_tree *tree =
            place < POOL_SIZE
                ? pool_reserve(pool, place, case_tree_size(&run->choices, run->spans), run->trace)
                : NULL;
        if (!tree)
            continue;
        child_fill(child, run, cost, tree);
        pool_publish(pool, place, score, rate, self->weights->refreshes);
        climb.has_joined = true;
        climb.parent = place == parent ? tree : climb.parent;
    }
    climb.has_new_weights = refresh_if_stale(self, cost);
    return climb;
}
