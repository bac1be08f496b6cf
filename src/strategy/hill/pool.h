/* The parents that climb: a few cases, ranked by their gain against their cost. A gain falls as the
 * case's branches become common, so a member is scored again whenever it is picked. */
#ifndef BEDIV_STRATEGY_HILL_POOL_H
#define BEDIV_STRATEGY_HILL_POOL_H

#include "strategy/hill/case_tree.h"
#include "strategy/hill/weights.h"

enum { POOL_LIMIT = 24 };

struct pool {
    size_t side, count;
    char *slots;
    struct member {
        float score;
        uint32_t hit_count;
        _Atomic bool is_whole; /* a worker may die while it writes one */
    } members[POOL_LIMIT];
};

/* The pool itself must be in shared memory. */
void pool_init(struct pool *pool, struct shared *shared, size_t side);

static inline float pool_score(float gain, float cost)
{
    return gain > 0 ? gain / cost : gain;
}

/* A good member's number. The pool must not be empty. */
size_t pool_pick(struct pool *pool, const struct landscape *landscape, struct rng *rng);

/* NULL if it is not whole. */
struct specimen *pool_get(const struct pool *pool, size_t number);

/* Finds the member that a case of this score displaces: its parent, or else a poor one.
 * `parent` may be POOL_LIMIT for none. Returns the same if there is none. */
size_t pool_find_place(const struct pool *pool, float score, size_t parent, struct rng *rng);

/* Room for that member's specimen, or NULL if it is too large. Fill it in, and then publish. */
struct specimen *pool_clear_place(struct pool *pool, size_t number, size_t size,
                                  const struct trace *trace);
void pool_publish(struct pool *pool, size_t number, float score);

#endif
