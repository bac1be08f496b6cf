#include "strategy/hill/pool.h"

#include <math.h>

enum { SLOT_SIZE = 1 << 20, FINALISTS = 2, RIVALS_FOR_BEST = 6, RIVALS_FOR_WORST = 4 };

void pool_init(struct pool *pool, struct shared *shared, size_t side)
{
    pool->side = side;
    pool->slots = shared_alloc(shared, (size_t)POOL_LIMIT * SLOT_SIZE);
}

/* A slot holds the hits, and then the specimen. */
static uint32_t *hits_of(const struct pool *pool, size_t number)
{
    return (uint32_t *)(pool->slots + number * SLOT_SIZE);
}

static struct specimen *specimen_of(const struct pool *pool, size_t number)
{
    return (struct specimen *)(hits_of(pool, number) +
                               ((pool->members[number].hit_count + 3) & ~3U));
}

struct specimen *pool_get(const struct pool *pool, size_t number)
{
    return pool->members[number].is_whole ? specimen_of(pool, number) : NULL;
}

static size_t hold_contest(const struct pool *pool, struct rng *rng, int rivals, bool wants_best)
{
    size_t winner = rng_below(rng, (uint32_t)pool->count);
    while (--rivals) {
        size_t rival = rng_below(rng, (uint32_t)pool->count);
        if ((pool->members[rival].score > pool->members[winner].score) == wants_best)
            winner = rival;
    }
    return winner;
}

static float score_again(struct pool *pool, size_t number, const struct landscape *landscape)
{
    struct member *member = &pool->members[number];
    const struct specimen *specimen = pool_get(pool, number);
    if (!specimen || specimen->failures)
        return member->score = -INFINITY;
    struct appraisal appraisal = landscape_appraise(
        landscape, hits_of(pool, number), member->hit_count, specimen->cost, specimen->is_valid);
    return member->score = pool_score(appraisal.gains[pool->side], specimen->cost);
}

size_t pool_pick(struct pool *pool, const struct landscape *landscape, struct rng *rng)
{
    size_t best = 0;
    float highest = -INFINITY;
    for (int i = 0; i < FINALISTS; i++) {
        size_t rival = hold_contest(pool, rng, RIVALS_FOR_BEST, true);
        float score = score_again(pool, rival, landscape);
        if (score >= highest) {
            highest = score;
            best = rival;
        }
    }
    return best;
}

size_t pool_find_place(const struct pool *pool, float score, size_t parent, struct rng *rng)
{
    if (pool->count < POOL_LIMIT)
        return pool->count;
    if (parent < pool->count && score > pool->members[parent].score)
        return parent;
    size_t poor = hold_contest(pool, rng, RIVALS_FOR_WORST, false);
    return score > pool->members[poor].score ? poor : POOL_LIMIT;
}

struct specimen *pool_clear_place(struct pool *pool, size_t number, size_t size,
                                  const struct trace *trace)
{
    if (size + (trace->quiet + 3) * sizeof *trace->hits > SLOT_SIZE)
        return NULL;
    struct member *member = &pool->members[number];
    atomic_store_explicit(&member->is_whole, false, memory_order_relaxed);
    atomic_signal_fence(memory_order_seq_cst);
    member->hit_count = (uint32_t)trace->quiet;
    memcpy(hits_of(pool, number), trace->hits, trace->quiet * sizeof *trace->hits);
    return specimen_of(pool, number);
}

void pool_publish(struct pool *pool, size_t number, float score)
{
    pool->members[number].score = score;
    atomic_store_explicit(&pool->members[number].is_whole, true, memory_order_release);
    pool->count = MAX(pool->count, number + 1);
}
