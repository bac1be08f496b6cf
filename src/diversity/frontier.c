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

static void reach(uint8_t *buckets, uint32_t hit, _Atomic size_t *covered, bool *is_new_bucket,
                  bool *is_new_branch)
{
    uint8_t bucket = hit_bucket(hit);
    if (buckets[hit_branch(hit)] & bucket)
        return;
    uint8_t old = __atomic_fetch_or(&buckets[hit_branch(hit)], bucket, __ATOMIC_RELAXED);
    *is_new_bucket |= !(old & bucket);
    *is_new_branch |= !old;
    *covered += !old;
}

struct advance frontier_add(struct frontier *frontier, const struct trace *trace, bool valid)
{
    struct advance advance = {0};
    for (size_t i = 0; i < trace->quiet; i++) {
        reach(frontier->buckets, trace->hits[i], &frontier->covered, &advance.bucket,
              &advance.branch);
        if (valid)
            reach(frontier->valid_buckets, trace->hits[i], &frontier->covered_by_valid,
                  &advance.valid_bucket, &advance.valid_branch);
    }
    return advance;
}
