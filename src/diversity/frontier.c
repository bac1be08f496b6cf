#include "diversity/frontier.h"

struct frontier *frontier_create(struct shared *shared)
{
    return shared_alloc(shared, sizeof(struct frontier));
}

/* What a valid run has reached, some run has, so one of the two needs a look. */
bool frontier_would_advance(const struct frontier *frontier, const struct trace *trace, bool valid)
{
    const uint8_t *buckets = valid ? frontier->valid_buckets : frontier->buckets;
    const uint32_t *hits = trace->hits;
    unsigned missing = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < trace->quiet; i++)
        missing |= hit_bucket(hits[i]) & ~(unsigned)buckets[hit_branch(hits[i])];
    return missing;
}

/* Returns whether the bucket was new. */
static bool reach(uint8_t *buckets, uint32_t hit, _Atomic size_t *covered, bool *is_new_branch)
{
    uint8_t bucket = hit_bucket(hit);
    if (buckets[hit_branch(hit)] & bucket)
        return false;
    uint8_t old = __atomic_fetch_or(&buckets[hit_branch(hit)], bucket, __ATOMIC_RELAXED);
    *is_new_branch |= !old;
    *covered += !old;
    return !(old & bucket);
}

struct advance frontier_add(struct frontier *frontier, const struct trace *trace, bool valid,
                            uint32_t *claims)
{
    struct advance advance = {0};
    size_t reached = 0;
    for (size_t i = 0; i < trace->quiet; i++) {
        uint32_t hit = trace->hits[i];
        bool is_new = reach(frontier->buckets, hit, &frontier->covered, &advance.branch);
        bool is_new_to_valid = valid && reach(frontier->valid_buckets, hit,
                                              &frontier->covered_by_valid, &advance.valid_branch);
        reached += is_new;
        advance.valid_bucket |= is_new_to_valid;
        if (claims && (is_new || is_new_to_valid))
            claims[advance.claims++] = hit;
    }
    advance.bucket = reached;
    frontier->buckets_reached += reached;
    return advance;
}
