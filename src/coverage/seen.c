#include "coverage/seen.h"

struct seen_coverage *seen_create(struct shared *shared)
{
    return shared_alloc(shared, sizeof(struct seen_coverage));
}

/* The valid buckets are a subset of all buckets, so only one of the two maps needs checking. */
bool seen_would_grow(const struct seen_coverage *seen, const struct trace *trace, bool valid)
{
    const uint8_t *buckets = valid ? seen->valid_buckets : seen->buckets;
    const uint32_t *hits = trace->hits;
    unsigned missing = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < trace->stable; i++)
        missing |= hit_bucket(hits[i]) & ~(unsigned)buckets[hit_branch(hits[i])];
    return missing;
}

bool seen_would_grow_by_extra(const struct seen_coverage *seen, const struct trace *trace,
                              bool valid)
{
    struct trace extra = trace_of_extra_counters(trace);
    return seen_would_grow(seen, &extra, valid);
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

struct new_coverage seen_add(struct seen_coverage *seen, const struct trace *trace, bool valid,
                             uint32_t *features)
{
    struct new_coverage novelty = {0};
    size_t reached = 0;
    _Atomic size_t uncounted = 0;
    for (size_t i = 0; i < trace->stable + trace->extra; i++) {
        bool is_branch = i < trace->stable;
        uint32_t hit = trace_steering_hit(trace, i);
        bool is_new =
            reach(seen->buckets, hit, is_branch ? &seen->covered : &uncounted, &novelty.branch);
        bool is_new_to_valid =
            valid && reach(seen->valid_buckets, hit,
                           is_branch ? &seen->covered_by_valid : &uncounted, &novelty.valid_branch);
        reached += is_new;
        novelty.valid_bucket |= is_new_to_valid;
        if (features && (is_new || is_new_to_valid))
            features[novelty.features++] = hit;
    }
    novelty.bucket = reached;
    seen->buckets_reached += reached;
    return novelty;
}
