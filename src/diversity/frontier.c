#include "diversity/frontier.h"

enum { ALL = 0x00ff, VALID = 0xff00 };

struct frontier *frontier_create(struct shared *shared)
{
    return shared_alloc(shared, sizeof(struct frontier));
}

/* Each count's bucket, in both bytes. A table is several times as fast as counting zeros. */
#define BUCKET(bit) [1 << (bit)...(2 << (bit)) - 1] = 0x0101 << (bit)
static const uint16_t bucket_of[256] = {BUCKET(0), BUCKET(1), BUCKET(2), BUCKET(3),
                                        BUCKET(4), BUCKET(5), BUCKET(6), BUCKET(7)};

bool frontier_would_advance(const struct frontier *frontier, const struct trace *trace, bool valid)
{
    const uint32_t *hits = trace->hits;
    unsigned missing = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < trace->quiet; i++)
        missing |=
            bucket_of[hit_count(hits[i])] & ~(unsigned)frontier->buckets[hit_branch(hits[i])];
    return missing & (valid ? ALL | VALID : ALL);
}

struct advance frontier_add(struct frontier *frontier, const struct trace *trace, bool valid)
{
    struct advance advance = {0};
    for (size_t i = 0; i < trace->quiet; i++) {
        uint16_t *buckets = &frontier->buckets[hit_branch(trace->hits[i])];
        unsigned bits = bucket_of[hit_count(trace->hits[i])] & (valid ? ALL | VALID : ALL);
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
