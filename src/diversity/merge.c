#include "diversity/merge.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* What the campaigns have counted of one species, and what their sketches say of it. */
struct evidence {
    double counted, sketched;           /* by all of them */
    double most_counted, most_sketched; /* by the one that has counted the most */
};

void counts_merge_init(struct counts_merge *merge)
{
    *merge = (struct counts_merge){.has_all_traces = true};
    struct shared *shared = &merge->shared;
    merge->branches = branches_create(shared);
    merge->counts = trace_counts_create(shared, TRACE_CAPACITY);
    merge->tally = trace_counts_new_tally(shared, &merge->counts, NULL);
    merge->of_all = private_alloc(shared, COLUMN_LIMIT * sizeof *merge->of_all);
    merge->of_valid = private_alloc(shared, COLUMN_LIMIT * sizeof *merge->of_valid);
}

void counts_merge_free(struct counts_merge *merge)
{
    shared_free(&merge->shared);
}

/* One campaign's census. */
struct addition {
    struct branches branches;
    struct trace_counts counts;
    struct abundance *estimates; /* for each of its columns, as is the next */
    uint32_t *partners;
};

static void note(struct evidence *evidence, double counted, double sketched)
{
    evidence->counted += counted;
    evidence->sketched += sketched;
    if (counted > evidence->most_counted) {
        evidence->most_counted = counted;
        evidence->most_sketched = sketched;
    }
}

static void add_species(struct counts_merge *merge, struct addition *addition, size_t theirs,
                        size_t ours)
{
    struct abundance abundance = trace_counts_abundance(&addition->counts, theirs);
    if (abundance.all == 0)
        return;
    size_t column = columns_find(&addition->counts.columns, theirs);
    size_t partner = columns_get(&merge->counts.columns, ours);
    addition->partners[column] = (uint32_t)partner;
    note(&merge->of_all[partner], abundance.all, addition->estimates[column].all);
    note(&merge->of_valid[partner], abundance.valid, addition->estimates[column].valid);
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

static bool add_module(struct counts_merge *merge, struct addition *addition,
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
        if (branches_is_noisy(&addition->branches, theirs->first + i))
            branches_mark_noisy(&merge->branches, ours->first + i);
        add_species(merge, addition, theirs->first + i, ours->first + i);
    }
    return true;
}

static bool add_counts(struct counts_merge *merge, struct addition *addition, struct error *error)
{
    size_t end = columns_end(&addition->counts.columns);
    addition->estimates = sketches_estimate(&addition->counts.sketches, end);
    addition->partners = memory_zeroed(end, sizeof *addition->partners);
    for (size_t stratum = BRANCH_LIMIT; stratum < TRACE_SPECIES; stratum++)
        add_species(merge, addition, stratum, stratum);
    bool done = true;
    const struct branch_range *range = NULL;
    for (size_t cursor = 0; done && (range = branches_next(&addition->branches, &cursor));)
        done = add_module(merge, addition, range, error);
    sketches_unite(&merge->counts.sketches, &addition->counts.sketches, addition->partners, end);
    merge->has_all_traces &= trace_counts_is_exact(&addition->counts);
    free(addition->partners);
    free(addition->estimates);
    return done;
}

/* The file's traces go straight into the common set. */
bool counts_merge_add(struct counts_merge *merge, struct view file, uint64_t build,
                      struct error *error)
{
    struct shared shared = {0};
    struct addition addition = {branches_create(&shared), trace_counts_create(&shared, 1)};
    addition.counts.traces = merge->counts.traces;
    struct tally tally = trace_counts_new_tally(&shared, &addition.counts, NULL);
    bool done = counts_file_restore(file, build, &tally, &addition.branches, error) &&
                add_counts(merge, &addition, error);
    shared_free(&shared);
    return done;
}

/* The campaigns' own counts show how far their sketches are off, and the united one is off alike.
 */
static double count_from(const struct evidence *evidence, double sketched)
{
    if (evidence->sketched == 0)
        return evidence->counted;
    double more =
        MAX(sketched - evidence->most_sketched, 0) * evidence->counted / evidence->sketched;
    return round(MIN(evidence->most_counted + more, evidence->counted));
}

static void settle(struct counts_merge *merge, size_t species, const struct abundance *estimates,
                   const struct abundance *known)
{
    size_t column = columns_find(&merge->counts.columns, species);
    struct abundance abundance = {count_from(&merge->of_all[column], estimates[column].all),
                                  count_from(&merge->of_valid[column], estimates[column].valid)};
    if (column)
        trace_counts_restore_species(&merge->tally, species, (uint32_t)column,
                                     known ? *known : abundance);
}

void counts_merge_finish(struct counts_merge *merge)
{
    const struct trace_counts *counts = &merge->counts;
    struct abundance *estimates =
        sketches_estimate(&counts->sketches, columns_end(&counts->columns));
    struct abundance strata[TRACE_STRATA] = {{0}};
    trace_counts_count_strata(counts, strata);
    counts->state->has_lost_traces = true;
    for (size_t i = 0; i < TRACE_STRATA; i++)
        settle(merge, BRANCH_LIMIT + i, estimates, merge->has_all_traces ? &strata[i] : NULL);
    for (size_t branch = 0; branch < branches_end(&merge->branches); branch++)
        settle(merge, branch, estimates, NULL);
    free(estimates);
}
