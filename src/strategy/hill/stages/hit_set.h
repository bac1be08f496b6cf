/* Some hits of one run, to be looked for in others. */
#ifndef BEDIV_STRATEGY_HILL_STAGES_HIT_SET_H
#define BEDIV_STRATEGY_HILL_STAGES_HIT_SET_H

#include "coverage/trace.h"
#include "shm/mapping.h"

/* It is in private memory. */
struct hit_set {
    uint32_t *hits;
    size_t count;
    uint8_t *buckets; /* of each branch, or 0 */
};

static inline struct hit_set hit_set_create(struct shared *shared)
{
    struct hit_set self = {private_alloc(shared, BRANCH_LIMIT * sizeof *self.hits)};
    self.buckets = private_alloc(shared, BRANCH_LIMIT);
    return self;
}

static inline void hit_set_assign(struct hit_set *self, const uint32_t *hits, size_t count)
{
    while (self->count)
        self->buckets[hit_branch(self->hits[--self->count])] = 0;
    for (; self->count < MIN(count, BRANCH_LIMIT); self->count++) {
        uint32_t hit = self->hits[self->count] = hits[self->count];
        self->buckets[hit_branch(hit)] = hit_bucket(hit);
    }
}

/* Whether a trace has them all, in the same buckets. */
static inline bool hit_set_is_within(const struct hit_set *self, const struct trace *trace)
{
    size_t found = 0;
    for (size_t i = 0; trace && i < trace->stable + trace->extra; i++) {
        uint32_t hit = trace_steering_hit(trace, i);
        found += self->buckets[hit_branch(hit)] == hit_bucket(hit);
    }
    return found == self->count;
}

/* For how many buckets a trace has got as far, summed over the branches. */
static inline size_t hit_set_overlap(const struct hit_set *self, const struct trace *trace)
{
    size_t sum = 0;
    for (size_t i = 0; trace && i < trace->stable; i++) {
        unsigned lower = MIN(self->buckets[hit_branch(trace->hits[i])], hit_bucket(trace->hits[i]));
        sum += (size_t)__builtin_ffs((int)lower);
    }
    return sum;
}

#endif
