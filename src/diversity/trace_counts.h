/* The census: the unique traces, and for each branch b the number c(b) of them that hit it, over
 * all runs and over valid ones.
 *
 * It is exact while the set of traces has room. After that the counts go on by the sketches, which
 * have been fed from the first trace, and a table of recent traces judges which ones are new.
 *
 * The set and the sketches are common to all workers. The counts are kept apart for each, in its
 * tally, so they need no atomic instructions. A worker writes down what it is about to add before
 * it adds it; if it dies halfway, trace_counts_recover finishes the step. */
#ifndef BEDIV_DIVERSITY_TRACE_COUNTS_H
#define BEDIV_DIVERSITY_TRACE_COUNTS_H

#include "diversity/sketch.h"
#include "diversity/totals.h"
#include "shm/hashset.h"

enum {
    TRACE_CAPACITY = 12 * 1000 * 1000, /* the set rounds it up to 13,977,600, in 171 MiB */
    /* Each trace also counts for one of these many species that follow the branches. Their sum is
     * the number of traces, with an eighth of one sketch's error. */
    TRACE_STRATA = 64,
    TRACE_SPECIES = BRANCH_LIMIT + TRACE_STRATA,
    MAX_JOBS = 256,
};

struct trace_counts {
    struct hashset traces;
    _Atomic uint64_t *recent;
    struct columns columns;
    struct sketches sketches;
    struct trace_counts_state {
        _Atomic bool is_held;
        bool has_lost_traces; /* it was restored from estimates */
    } * state;
    struct tally_state *tallies[MAX_JOBS];
    unsigned tally_count;
};

struct trace_counts trace_counts_create(struct shared *shared, size_t capacity);
bool trace_counts_is_exact(const struct trace_counts *counts);

struct tally {
    const struct trace_counts *counts;
    unsigned worker;
    const uint32_t *hits; /* where that worker's counted trace always is */
    struct column_marks marks;
    struct tally_state *state;
};

/* Make them all before any worker starts. */
struct tally trace_counts_new_tally(struct shared *shared, struct trace_counts *counts,
                                    const uint32_t *hits);

/* Starts to fetch what counting a trace needs. */
void trace_counts_prefetch(const struct tally *tally, uint64_t hash, bool valid);

/* What a trace is new to. */
enum { NEW_TO_ALL = 1, NEW_TO_VALID = 2 };
unsigned trace_counts_peek(const struct tally *tally, uint64_t hash, bool valid);

/* Counts a trace unless it is known, and returns what it was new to. Its hits must be marked in the
 * tally's spread, which is the caller's to clear. */
unsigned trace_counts_add(const struct tally *tally, const struct trace *trace, bool valid);

/* Call after the tally's worker has died. */
void trace_counts_recover(const struct tally *tally);

/* Has the workers wait before they count another trace, so that a copy is of one moment. Fails if
 * one does not soon finish the trace that it is counting. Release the census either way. */
bool trace_counts_hold(const struct trace_counts *counts);
void trace_counts_release(const struct trace_counts *counts);

/* One species' counts, over all the tallies. */
struct abundance trace_counts_abundance(const struct trace_counts *counts, size_t species);

/* For a new census to go on from a saved one. A trace is as trace_counts_next_trace gave it. */
void trace_counts_restore_species(const struct tally *tally, size_t species, uint32_t column,
                                  struct abundance abundance);
void trace_counts_restore_trace(const struct trace_counts *counts, uint64_t trace);

/* Steps through the set from a cursor of 0, and returns 0 at its end. */
uint64_t trace_counts_next_trace(const struct trace_counts *counts, size_t *cursor);

/* Adds the traces in the set to their strata, of which there are TRACE_STRATA. */
void trace_counts_count_strata(const struct trace_counts *counts, struct abundance *strata);

/* The counts of the branches below `end`. */
struct abundances {
    uint64_t traces, valid_traces;
    double *all, *valid;
    size_t end;
};

struct abundances trace_counts_sum(const struct trace_counts *counts, size_t end);
void abundances_free(struct abundances *abundances);

#endif
