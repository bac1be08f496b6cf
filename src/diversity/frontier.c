#include "diversity/frontier.h"

enum { ALL = 0x00ff, VALID = 0xff00 };

struct frontier *frontier_create(struct shared *shared)
{
    return shared_alloc(shared, sizeof(struct frontier));
}

static inline unsigned bucket_bits(uint32_t hit, bool valid)
{
    return (valid ? 0x0101U : 0x0001U) << (31 ^ (unsigned)__builtin_clz(hit_count(hit) | 1U));
}

bool frontier_would_advance(const struct frontier *frontier, const struct trace *trace, bool valid)
{
    const uint32_t *hits = trace->hits;
    unsigned missing = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < trace->quiet; i++)
        missing |= bucket_bits(hits[i], valid) & ~(unsigned)frontier->buckets[hit_branch(hits[i])];
    return missing;
}

struct advance frontier_add(struct frontier *frontier, const struct trace *trace, bool valid)
{
    struct advance advance = {0};
    for (size_t i = 0; i < trace->quiet; i++) {
        uint16_t *buckets = &frontier->buckets[hit_branch(trace->hits[i])];
        unsigned bits = bucket_bits(trace->hits[i], valid);
        if (!(bits & ~(unsigned)*buckets))
            continue;
        unsigned old = __atomic_fetch_or(buckets, (uint16_t)bits, __ATOMIC_RELAXED);
        advance.bucket |= (bits & ~old & ALL) != 0;
        advance.valid_bucket |= (bits & ~old & VALID) != 0;
        if (!(old & ALL)) {
            advance.branch = true;
            frontier->covered++;
        }
        if (valid && !(old & VALID)) {
            advance.valid_branch = true;
            frontier->covered_by_valid++;
        }
    }
    return advance;
}
