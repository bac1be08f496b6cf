#include "diversity/pooling.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* What the campaigns have counted of one species, and what their sketches say of it. */
struct evidence {
    double counted, sketched;           /* by all of them */
    double most_counted, most_sketched; /* by the one that has counted the most */
};

void pooling_init(struct pooling *pooling)
{
    *pooling = (struct pooling){.has_all_traces = true};
    struct shared *shared = &pooling->shared;
    pooling->branches = branches_create(shared);
    pooling->census = census_create(shared, CENSUS_CAPACITY);
    pooling->tally = census_new_tally(shared, &pooling->census, NULL);
    pooling->of_all = shared_scratch(shared, COLUMN_LIMIT * sizeof *pooling->of_all);
    pooling->of_valid = shared_scratch(shared, COLUMN_LIMIT * sizeof *pooling->of_valid);
}

void pooling_free(struct pooling *pooling)
{
    shared_free(&pooling->shared);
}

/* One campaign's census. */
struct addition {
    struct branches branches;
    struct census census;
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

static void add_species(struct pooling *pooling, struct addition *addition, size_t theirs,
                        size_t ours)
{
    struct abundance counts = census_abundance(&addition->census, theirs);
    if (counts.all == 0)
        return;
    size_t column = columns_find(&addition->census.columns, theirs);
    size_t partner = columns_get(&pooling->census.columns, ours);
    addition->partners[column] = (uint32_t)partner;
    note(&pooling->of_all[partner], counts.all, addition->estimates[column].all);
    note(&pooling->of_valid[partner], counts.valid, addition->estimates[column].valid);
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

static bool add_module(struct pooling *pooling, struct addition *addition,
                       const struct branch_range *theirs, struct error *error)
{
    if (has_other_build(&pooling->branches, theirs))
        return error_set(error, "counts another build of %s", theirs->path);
    struct branch_range *ours =
        branches_reserve(&pooling->branches, theirs->key, theirs->count, theirs->path);
    if (!ours)
        return error_set(error, "has counters that do not fit beside the others'");
    ours->identity = theirs->identity;
    memcpy(ours->places, theirs->places, theirs->count * sizeof *theirs->places);
    for (uint32_t i = 0; i < theirs->count; i++) {
        if (branches_is_noisy(&addition->branches, theirs->first + i))
            branches_mark_noisy(&pooling->branches, ours->first + i);
        add_species(pooling, addition, theirs->first + i, ours->first + i);
    }
    return true;
}

static bool add_counts(struct pooling *pooling, struct addition *addition, struct error *error)
{
    size_t end = columns_end(&addition->census.columns);
    addition->estimates = sketches_estimate(&addition->census.sketches, end);
    addition->partners = memory_zeroed(end, sizeof *addition->partners);
    for (size_t stratum = BRANCH_LIMIT; stratum < CENSUS_SPECIES; stratum++)
        add_species(pooling, addition, stratum, stratum);
    bool done = true;
    const struct branch_range *range = NULL;
    for (size_t cursor = 0; done && (range = branches_next(&addition->branches, &cursor));)
        done = add_module(pooling, addition, range, error);
    sketches_unite(&pooling->census.sketches, &addition->census.sketches, addition->partners, end);
    pooling->has_all_traces &= census_is_exact(&addition->census);
    free(addition->partners);
    free(addition->estimates);
    return done;
}

/* The file's traces go straight into the common set. */
bool pooling_add(struct pooling *pooling, struct view file, uint64_t build, struct error *error)
{
    struct shared shared = {0};
    struct addition addition = {branches_create(&shared), census_create(&shared, 1)};
    addition.census.traces = pooling->census.traces;
    struct tally tally = census_new_tally(&shared, &addition.census, NULL);
    bool done = archive_restore(file, build, &tally, &addition.branches, error) &&
                add_counts(pooling, &addition, error);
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

static void settle(struct pooling *pooling, size_t species, const struct abundance *estimates,
                   const struct abundance *known)
{
    size_t column = columns_find(&pooling->census.columns, species);
    struct abundance counts = {count_from(&pooling->of_all[column], estimates[column].all),
                               count_from(&pooling->of_valid[column], estimates[column].valid)};
    if (column)
        census_restore_species(&pooling->tally, species, (uint32_t)column, known ? *known : counts);
}

void pooling_finish(struct pooling *pooling)
{
    const struct census *census = &pooling->census;
    struct abundance *estimates =
        sketches_estimate(&census->sketches, columns_end(&census->columns));
    struct abundance strata[CENSUS_STRATA] = {{0}};
    census_count_strata(census, strata);
    census->state->has_lost_traces = true;
    for (size_t i = 0; i < CENSUS_STRATA; i++)
        settle(pooling, BRANCH_LIMIT + i, estimates, pooling->has_all_traces ? &strata[i] : NULL);
    for (size_t branch = 0; branch < branches_end(&pooling->branches); branch++)
        settle(pooling, branch, estimates, NULL);
    free(estimates);
}
