/* The branches that saved cases have reached: seeds, a resumed corpus and other shards' cases.
 *
 * Those cases are no runs, so the trace counts and B(q) know nothing of them. This is what lets a
 * report show a branch as covered though its c(b) is 0. Only the supervisor uses it. */
#ifndef BEDIV_DIVERSITY_SAVED_COVERAGE_H
#define BEDIV_DIVERSITY_SAVED_COVERAGE_H

#include "coverage/branches.h"
#include "coverage/seen.h"
#include "diversity/trace_counts.h"

struct saved_coverage {
    bool *is_reached; /* for each branch; it means nothing once a run has reached that too */
};

struct saved_coverage saved_coverage_create(struct shared *shared);

/* Takes in all that this session has seen. Whatever of it no run has counted, a saved case reached.
 */
void saved_coverage_update(const struct saved_coverage *saved, const struct seen_coverage *seen,
                           const struct branches *branches);

/* Whether saved cases have reached a branch, and no run has. */
bool saved_coverage_is_only(const struct saved_coverage *saved, const struct trace_counts *counts,
                            size_t branch);

/* How many such branches there are. */
size_t saved_coverage_count_only(const struct saved_coverage *saved,
                                 const struct trace_counts *counts,
                                 const struct branches *branches);

#endif
