#include "diversity/merge.h"

#include <math.h>
#include <string.h>

/* What the campaigns have counted of one species, and what their sketches say of it. */
struct species_sums {
    double counted, sketched;         /* by all of them */
    double max_counted, max_sketched; /* by the one that has counted the most */
};

void counts_merge_init(struct counts_merge *merge)
{
    *merge = (struct counts_merge){.has_all_traces = true};
    struct shared *shared = &merge->shared;
    merge->branches = branches_create(shared);
    merge->counts = trace_counts_create(shared, TRACE_CAPACITY);
    merge->tally = trace_counts_new_tally(shared, &merge->counts, NULL);
    merge->saved = saved_coverage_create(shared);
    merge->of_all = private_alloc(shared, COLUMN_LIMIT * sizeof *merge->of_all);
    merge->of_valid = private_alloc(shared, COLUMN_LIMIT * sizeof *merge->of_valid);
}

void counts_merge_free(struct counts_merge *merge)
{
    shared_free(&merge->shared);
}

/* One campaign's file, once it has been read. */
struct merge_input {
    struct branches branches;
    struct trace_counts counts;
    struct abundance *estimates; /* for each of its columns, as is the next */
    uint32_t *merged_columns;
};

static void add_to_sums(struct species_sums *sums, double counted, double sketched)
{
    sums->counted += counted;
    sums->sketched += sketched;
    if (counted > sums->max_counted) {
        sums->max_counted = counted;
        sums->max_sketched = sketched;
    }
}

static void add_species(struct counts_merge *merge, struct merge_input *input, size_t theirs,
                        size_t ours)
{
    struct abundance abundance = trace_counts_abundance(&input->counts, theirs);
    if (abundance.all == 0)
        return;
    size_t column = columns_find(&input->counts.columns, theirs);
    size_t merged = columns_get(&merge->counts.columns, ours);
    input->merged_columns[column] = (uint32_t)merged;
    add_to_sums(&merge->of_all[merged], abundance.all, input->estimates[column].all);
    add_to_sums(&merge->of_valid[merged], abundance.valid, input->estimates[column].valid);
}

/* The build covers only the objects that the program starts with. */
static bool has_other_build(const struct branches *branches, const struct branch_range *range)
{
    const struct branch_range *known = NULL;
    for (size_t cursor = 0; (known = branches_next(branches, &cursor));)
        if (known->identity != range->identity && strcmp(known->path, range->path) == 0)
            return true;
    return false;
}

static bool add_module(struct counts_merge *merge, struct merge_input *input,
                       const struct branch_range *theirs, struct error *error)
{
    if (has_other_build(&merge->branches, theirs))
        return error_set(error, "counts another build of %s", theirs->path);
    struct branch_range *ours =
        branches_reserve(&merge->branches, theirs->key, theirs->count, theirs->path);
    if (!ours)
        return error_set(error, "has counters that do not fit beside the others'");
    ours->identity = theirs->identity;
    memcpy(ours->places, theirs->places, theirs->count * sizeof *theirs->places);
    for (uint32_t i = 0; i < theirs->count; i++) {
        if (branches_is_noisy(&input->branches, theirs->first + i))
            branches_mark_noisy(&merge->branches, ours->first + i);
        add_species(merge, input, theirs->first + i, ours->first + i);
    }
    return true;
}

static bool add_counts(struct counts_merge *merge, struct merge_input *input, struct error *error)
{
    size_t end = columns_end(&input->counts.columns);
    input->estimates = sketches_estimate(&input->counts.sketches, end);
    input->merged_columns = memory_zeroed(end, sizeof *input->merged_columns);
    for (size_t stratum = BRANCH_LIMIT; stratum < TRACE_SPECIES; stratum++)
        add_species(merge, input, stratum, stratum);
    bool done = true;
    const struct branch_range *range = NULL;
    for (size_t cursor = 0; done && (range = branches_next(&input->branches, &cursor));)
        done = add_module(merge, input, range, error);
    sketches_merge(&merge->counts.sketches, &input->counts.sketches, input->merged_columns, end);
    merge->has_all_traces &= trace_counts_is_exact(&input->counts);
    free(input->merged_columns);
    free(input->estimates);
    return done;
}

/* The file's traces go straight into the common set. */
bool counts_merge_add(struct counts_merge *merge, struct view file, uint64_t build,
                      struct error *error)
{
    CLEANUP(shared_free) struct shared shared = {0};
    struct merge_input input = {branches_create(&shared), trace_counts_create(&shared, 1)};
    input.counts.traces = merge->counts.traces;
    struct tally tally = trace_counts_new_tally(&shared, &input.counts, NULL);
    bool done = counts_file_restore(file, build, &tally, &input.branches, error) &&
                add_counts(merge, &input, error);
    if (done)
        counts_file_add_saved(file, &merge->branches, &merge->saved);
    return done;
}

/* The campaigns' own counts show how far their sketches are off. The merged sketch holds the same
 * hashes and errs alike, so it is corrected by that ratio. */
static double merged_count(const struct species_sums *sums, double sketched)
{
    if (sums->sketched == 0)
        return sums->counted;
    double more = MAX(sketched - sums->max_sketched, 0) * sums->counted / sums->sketched;
    return round(MIN(sums->max_counted + more, sums->counted));
}

static void set_merged_count(struct counts_merge *merge, size_t species,
                             const struct abundance *estimates, const struct abundance *known)
{
    size_t column = columns_find(&merge->counts.columns, species);
    struct abundance abundance = {merged_count(&merge->of_all[column], estimates[column].all),
                                  merged_count(&merge->of_valid[column], estimates[column].valid)};
    if (column)
        trace_counts_restore_species(&merge->tally, species, (uint32_t)column,
                                     known ? *known : abundance);
}

void counts_merge_finish(struct counts_merge *merge)
{
    const struct trace_counts *counts = &merge->counts;
    AUTO_FREE struct abundance *estimates =
        sketches_estimate(&counts->sketches, columns_end(&counts->columns));
    struct abundance strata[TRACE_STRATA] = {{0}};
    trace_counts_count_strata(counts, strata);
    counts->state->has_lost_traces = true;
    for (size_t i = 0; i < TRACE_STRATA; i++)
        set_merged_count(merge, BRANCH_LIMIT + i, estimates,
                         merge->has_all_traces ? &strata[i] : NULL);
    for (size_t branch = 0; branch < branches_end(&merge->branches); branch++)
        set_merged_count(merge, branch, estimates, NULL);
}
