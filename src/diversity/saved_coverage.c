#include "diversity/saved_coverage.h"

struct saved_coverage saved_coverage_create(struct shared *shared)
{
    return (struct saved_coverage){private_alloc(shared, BRANCH_LIMIT * sizeof(bool))};
}

/* The seen coverage leaves out noisy branches, but a branch is found noisy only by being hit. */
void saved_coverage_update(const struct saved_coverage *saved, const struct seen_coverage *seen,
                           const struct branches *branches)
{
    for (uint32_t branch = 0, end = (uint32_t)branches_end(branches); branch < end; branch++)
        if (seen->buckets[branch] || branches_is_noisy(branches, branch))
            saved->is_reached[branch] = true;
}

bool saved_coverage_is_only(const struct saved_coverage *saved, const struct trace_counts *counts,
                            size_t branch)
{
    return saved->is_reached[branch] && trace_counts_abundance(counts, branch).all == 0;
}

size_t saved_coverage_count_only(const struct saved_coverage *saved,
                                 const struct trace_counts *counts, const struct branches *branches)
{
    size_t count = 0;
    for (size_t branch = 0, end = branches_end(branches); branch < end; branch++)
        count += saved_coverage_is_only(saved, counts, branch);
    return count;
}
