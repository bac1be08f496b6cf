#include "strategy/hill/pool.h"

#include <math.h>

enum { SLOT_SIZE = 1 << 20, FINALISTS = 2, TOURNAMENT_FOR_BEST = 6, TOURNAMENT_FOR_WORST = 4 };

void pool_init(struct pool *pool, struct shared *shared, size_t scope)
{
    pool->scope = scope;
    pool->slots = shared_alloc(shared, (size_t)POOL_SIZE * SLOT_SIZE);
}

/* A slot holds the hits of a case's trace, and then its tree. */
static uint32_t *hits_of(const struct pool *pool, size_t number)
{
    return (uint32_t *)(pool->slots + number * SLOT_SIZE);
}

static struct case_tree *tree_of(const struct pool *pool, size_t number)
{
    return (struct case_tree *)(hits_of(pool, number) +
                                ((pool->members[number].hit_count + 3) & ~3U));
}

struct case_tree *pool_get(const struct pool *pool, size_t number)
{
    return pool->members[number].is_complete ? tree_of(pool, number) : NULL;
}

static size_t tournament(const struct pool *pool, struct rng *rng, int size, bool wants_best)
{
    size_t winner = rng_below(rng, (uint32_t)pool->count);
    while (--size) {
        size_t candidate = rng_below(rng, (uint32_t)pool->count);
        bool wins = (pool->members[candidate].score > pool->members[winner].score) == wants_best;
        winner ^= (winner ^ candidate) & -(size_t)wins;
    }
    return winner;
}

static float rescore(struct pool *pool, size_t number, const struct weights *weights)
{
    struct member *member = &pool->members[number];
    const struct case_tree *tree = pool_get(pool, number);
    if (!tree || tree->failures)
        return member->score = -INFINITY;
    if (member->scored_at == weights->refreshes)
        return member->score;
    member->scored_at = weights->refreshes;
    float gains[SCOPE_COUNT];
    weights_gains(weights, hits_of(pool, number), member->hit_count, tree->is_valid, gains);
    return member->score = pool_score(gains[pool->scope], tree->cost, member->new_trace_rate);
}

size_t pool_pick(struct pool *pool, const struct weights *weights, struct rng *rng)
{
    size_t best = 0;
    float highest = -INFINITY;
    for (int i = 0; i < FINALISTS; i++) {
        size_t candidate = tournament(pool, rng, TOURNAMENT_FOR_BEST, true);
        float score = rescore(pool, candidate, weights);
        if (score >= highest) {
            highest = score;
            best = candidate;
        }
    }
    return best;
}

size_t pool_find_place(const struct pool *pool, float score, size_t parent, struct rng *rng)
{
    if (pool->count < POOL_SIZE)
        return pool->count;
    if (parent < pool->count && score > pool->members[parent].score)
        return parent;
    size_t weak = tournament(pool, rng, TOURNAMENT_FOR_WORST, false);
    return score > pool->members[weak].score ? weak : POOL_SIZE;
}

struct case_tree *pool_reserve(struct pool *pool, size_t number, size_t size,
                               const struct trace *trace)
{
    if (size + (trace->stable + 3) * sizeof *trace->hits > SLOT_SIZE)
        return NULL;
    struct member *member = &pool->members[number];
    atomic_store_explicit(&member->is_complete, false, memory_order_relaxed);
    atomic_signal_fence(memory_order_seq_cst);
    member->hit_count = (uint32_t)trace->stable;
    memcpy(hits_of(pool, number), trace->hits, trace->stable * sizeof *trace->hits);
    return tree_of(pool, number);
}

void pool_publish(struct pool *pool, size_t number, float score, float new_trace_rate,
                  uint64_t refreshes)
{
    pool->members[number].scored_at = refreshes;
    pool->members[number].score = score;
    pool->members[number].new_trace_rate = new_trace_rate;
    atomic_store_explicit(&pool->members[number].is_complete, true, memory_order_release);
    pool->count = MAX(pool->count, number + 1);
}
