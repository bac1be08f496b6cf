/* The census: the set of unique traces, and for each branch b the number c(b) of them that hit it,
 * over all runs and over valid ones.
 *
 * The set is common to all workers. The counts are kept apart for each, in its tally, so they need
 * no atomic instructions. A worker writes down what it is about to add before it adds it; if it
 * dies halfway, census_recover finishes the step. */
#ifndef BEDIV_CENSUS_H
#define BEDIV_CENSUS_H

#include "base/hashset.h"
#include "coverage/trace.h"

/* Past about this many unique traces, which take 180 MB, the census counts no more. */
enum { CENSUS_CAPACITY = 12 * 1000 * 1000 };

struct tally {
    const struct hashset *traces;
    unsigned worker;
    const uint32_t *hits; /* where that worker's counted trace always is */
    struct tally_state *state;
};

struct tally census_new_tally(struct shared *shared, const struct hashset *traces, unsigned worker,
                              const uint32_t *hits);

/* What a trace is new to. */
enum { NEW_TO_ALL = 1, NEW_TO_VALID = 2 };
unsigned census_peek(const struct tally *tally, uint64_t hash, bool valid);

/* Counts a trace unless it is known, and returns what it was new to. */
unsigned census_add(const struct tally *tally, const struct trace *trace, bool valid);

/* Call after the tally's worker has died. Every branch is below `end`. */
void census_recover(const struct tally *tally, size_t end);

/* The sum of some tallies, for the branches below `end`. */
struct abundances {
    uint64_t traces, valid_traces;
    double *all, *valid;
    size_t end;
};

struct abundances census_sum(const struct tally *tallies, size_t count, size_t end);
void abundances_free(struct abundances *abundances);

#endif
