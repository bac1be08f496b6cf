/* A trace: the counters that one run left above zero. */
#ifndef BEDIV_COVERAGE_TRACE_H
#define BEDIV_COVERAGE_TRACE_H

#include "shm/capacity.h"

/* A hit is one word: the branch's number, then its count modulo 256 in the low byte. */
static inline uint32_t hit_branch(uint32_t hit)
{
    return hit >> 8;
}

static inline uint8_t hit_count(uint32_t hit)
{
    return (uint8_t)hit;
}

/* A count's highest set bit. A table is several times as fast as counting zeros. */
static inline uint8_t hit_bucket(uint32_t hit)
{
#define BUCKET(bit) [1 << (bit)...(2 << (bit)) - 1] = 1 << (bit)
    static const uint8_t buckets[256] = {BUCKET(0), BUCKET(1), BUCKET(2), BUCKET(3),
                                         BUCKET(4), BUCKET(5), BUCKET(6), BUCKET(7)};
#undef BUCKET
    return buckets[hit_count(hit)];
}

struct trace {
    uint32_t *hits;
    size_t count;
    size_t stable; /* this many come first; the rest are of noisy counters */
    uint64_t hash; /* of the stable hits */
    size_t extra;  /* how many hits of extra counters follow the `count` of branches */
};

struct hit_totals {
    uint32_t hits;
    uint32_t high_counts; /* how many counters reached 128 */
};

struct hit_totals trace_totals(const struct trace *trace);

/* A harness may keep *extra counters* for states of its own. They steer the search as branches do,
 * but are in no figure. Their numbers are the highest that there are. */
static inline struct trace trace_of_extra_counters(const struct trace *trace)
{
    return (struct trace){trace->hits + trace->count, trace->extra, trace->extra};
}

/* The hits that steer the search are the stable ones, and then those of the extra counters. */
static inline uint32_t trace_steering_hit(const struct trace *trace, size_t index)
{
    return trace->hits[index < trace->stable ? index : index - trace->stable + trace->count];
}

#endif
