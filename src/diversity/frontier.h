/* The frontier: for each branch, the buckets of hit counts that any run has reached, and those that
 * a valid run has. A count's bucket is its highest set bit. Noisy counters take no part. */
#ifndef BEDIV_FRONTIER_H
#define BEDIV_FRONTIER_H

#include "base/memory.h"
#include "coverage/trace.h"

struct frontier {
    _Atomic size_t covered, covered_by_valid; /* branches */
    _Atomic size_t buckets_reached;
    uint8_t buckets[BRANCH_LIMIT], valid_buckets[BRANCH_LIMIT];
};

/* What one run added. */
struct advance {
    bool bucket, branch;
    bool valid_bucket, valid_branch;
    uint32_t claims; /* its hits that added something */
};

struct frontier *frontier_create(struct shared *shared);

/* Whether frontier_add would change anything. */
bool frontier_would_advance(const struct frontier *frontier, const struct trace *trace, bool valid);

/* Lists the claims in `claims`, unless that is NULL. */
struct advance frontier_add(struct frontier *frontier, const struct trace *trace, bool valid,
                            uint32_t *claims);

#endif
