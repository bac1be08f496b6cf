/* The census: the unique traces, and for each branch b the number c(b) of them that hit it, over
 * all runs and over valid ones.
 *
 * It is exact while the set of traces has room. After that the counts go on by the sketches, which
 * have been fed from the first trace, and a table of recent traces judges which ones are new.
 *
 * The set and the sketches are common to all workers. The counts are kept apart for each, in its
 * tally, so they need no atomic instructions. A worker writes down what it is about to add before
 * it adds it; if it dies halfway, census_recover finishes the step. */
#ifndef BEDIV_CENSUS_H
#define BEDIV_CENSUS_H

#include "base/hashset.h"
#include "diversity/sketch.h"
#include "diversity/totals.h"

enum {
    CENSUS_CAPACITY = 12 * 1000 * 1000, /* the set rounds it up to 13,977,600, in 171 MiB */
    /* Each trace also counts for one of these many species that follow the branches. Their sum is
     * the number of traces, with an eighth of one sketch's error. */
    CENSUS_STRATA = 64,
    CENSUS_SPECIES = BRANCH_LIMIT + CENSUS_STRATA,
    CENSUS_MOST_TALLIES = 256,
};

struct census {
    struct hashset traces;
    _Atomic uint64_t *recent;
    struct columns columns;
    struct sketches sketches;
    struct census_state {
        _Atomic bool is_held;
        bool has_lost_traces; /* it was restored from estimates */
    } * state;
    struct tally_state *tallies[CENSUS_MOST_TALLIES];
    unsigned tally_count;
};

struct census census_create(struct shared *shared, size_t capacity);
bool census_is_exact(const struct census *census);

struct tally {
    const struct census *census;
    unsigned worker;
    const uint32_t *hits; /* where that worker's counted trace always is */
    struct spread spread;
    struct tally_state *state;
};

/* Make them all before any worker starts. */
struct tally census_new_tally(struct shared *shared, struct census *census, const uint32_t *hits);

/* Starts to fetch what counting a trace needs. */
void census_prefetch(const struct tally *tally, uint64_t hash, bool valid);

/* What a trace is new to. */
enum { NEW_TO_ALL = 1, NEW_TO_VALID = 2 };
unsigned census_peek(const struct tally *tally, uint64_t hash, bool valid);

/* Counts a trace unless it is known, and returns what it was new to. Its hits must be marked in the
 * tally's spread, which is the caller's to clear. */
unsigned census_add(const struct tally *tally, const struct trace *trace, bool valid);

/* Call after the tally's worker has died. */
void census_recover(const struct tally *tally);

/* Has the workers wait before they count another trace, so that a copy is of one moment. Fails if
 * one does not soon finish the trace that it is counting. Release the census either way. */
bool census_hold(const struct census *census);
void census_release(const struct census *census);

/* One species' counts, over all the tallies. */
struct abundance census_abundance(const struct census *census, size_t species);

/* For a new census to go on from a saved one. A trace is as census_next_trace gave it. */
void census_restore_species(const struct tally *tally, size_t species, uint32_t column,
                            struct abundance counts);
void census_restore_trace(const struct census *census, uint64_t trace);

/* Steps through the set from a cursor of 0, and returns 0 at its end. */
uint64_t census_next_trace(const struct census *census, size_t *cursor);

/* Adds the traces in the set to their strata, of which there are CENSUS_STRATA. */
void census_count_strata(const struct census *census, struct abundance *strata);

/* The counts of the branches below `end`. */
struct abundances {
    uint64_t traces, valid_traces;
    double *all, *valid;
    size_t end;
};

struct abundances census_sum(const struct census *census, size_t end);
void abundances_free(struct abundances *abundances);

#endif
