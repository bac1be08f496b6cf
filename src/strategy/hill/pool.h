/* The parents for climbing: a small population with tournament selection, in which a case's score
 * is its gain (weights.h) for its cost. Each worker has a pool for each scope.
 *
 * A member's children make its branches more common, which lowers its gain. So a member is scored
 * again when it is picked, and the pool moves on by itself to whatever is rare now.
 *
 * A child adds nothing unless its trace is new. The smallest cases are the cheapest, but have few
 * traces within reach. So a score is also multiplied by the share of the case's children, and of
 * its ancestors', that had a new one. */
#ifndef BEDIV_STRATEGY_HILL_POOL_H
#define BEDIV_STRATEGY_HILL_POOL_H

#include "strategy/hill/case_tree.h"
#include "strategy/hill/weights.h"

enum { POOL_SIZE = 24 };

struct pool {
    size_t scope, count;
    char *slots;
    struct member {
        float score, new_trace_rate;
        uint64_t scored_at; /* the weights' count of refreshes */
        uint32_t hit_count;
        _Atomic bool is_complete; /* a worker may die while it writes one */
    } members[POOL_SIZE];
};

/* The pool itself must be in shared memory. */
void pool_init(struct pool *pool, struct shared *shared, size_t scope);

/* A negative gain is not divided, or a higher cost would improve it. */
static inline float pool_score(float gain, float cost, float new_trace_rate)
{
    return gain > 0 ? gain * new_trace_rate / cost : gain;
}

/* Returns the number of a member with a high score. The pool must not be empty. */
size_t pool_pick(struct pool *pool, const struct weights *weights, struct rng *rng);

/* Returns NULL if the member is not complete. */
struct case_tree *pool_get(const struct pool *pool, size_t number);

/* Returns the place for a case of this score: a free one, its parent's, or a weak member's.
 * POOL_SIZE stands for none, both as `parent` and as the result. */
size_t pool_find_place(const struct pool *pool, float score, size_t parent, struct rng *rng);

/* Empties that place and returns room for a case, or NULL if the case is too large. Fill it in, and
 * then publish it. */
struct case_tree *pool_reserve(struct pool *pool, size_t number, size_t size,
                               const struct trace *trace);
void pool_publish(struct pool *pool, size_t number, float score, float new_trace_rate,
                  uint64_t refreshes);

#endif
