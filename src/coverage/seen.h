/* The coverage seen so far, like AFL's virgin map: for each branch, the buckets of hit counts that
 * any run has reached, and those that a valid run has. A count's bucket is its highest set bit.
 * Noisy counters take no part. */
#ifndef BEDIV_COVERAGE_SEEN_H
#define BEDIV_COVERAGE_SEEN_H

#include "coverage/trace.h"
#include "shm/mapping.h"

struct seen_coverage {
    _Atomic size_t covered, covered_by_valid; /* branches */
    _Atomic size_t buckets_reached;
    uint8_t buckets[BRANCH_LIMIT], valid_buckets[BRANCH_LIMIT];
};

/* What one run added. */
struct new_coverage {
    bool bucket, branch;
    bool valid_bucket, valid_branch;
    uint32_t features; /* how many of its hits added something */
};

struct seen_coverage *seen_create(struct shared *shared);

/* Whether seen_add would change anything, for the branches and for the extra counters. */
bool seen_would_grow(const struct seen_coverage *seen, const struct trace *trace, bool valid);
bool seen_would_grow_by_extra(const struct seen_coverage *seen, const struct trace *trace,
                              bool valid);

/* Adds a trace. The hits that added something are listed in `features`, unless that is NULL. */
struct new_coverage seen_add(struct seen_coverage *seen, const struct trace *trace, bool valid,
                             uint32_t *features);

#endif
