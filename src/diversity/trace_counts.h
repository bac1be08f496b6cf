/* The data behind the Hill numbers: the set of unique traces, and for each branch b the number c(b)
 * of them that hit it, over all runs and over valid ones.
 *
 * The counts are exact while the set has room. After that they go on by the sketches, which have
 * been fed from the first trace, and a table of recent traces decides which ones are new.
 *
 * All workers share the set and the sketches. Each has its own part of the counts, its tally, so
 * counting needs no atomic instructions. A worker writes down what it is about to add before it
 * adds it; if it dies halfway, trace_counts_recover finishes the step. */
#ifndef BEDIV_DIVERSITY_TRACE_COUNTS_H
#define BEDIV_DIVERSITY_TRACE_COUNTS_H

#include "diversity/sketch.h"
#include "diversity/totals.h"
#include "shm/hashset.h"

enum {
    /* By its hash, each trace also counts for one of this many strata, which are numbered after the
     * branches. Their sum is the number of traces, with an eighth of one sketch's error. */
    TRACE_STRATA = 64,
    TRACE_SPECIES = BRANCH_LIMIT + TRACE_STRATA,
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

/* One worker's handle on the counts. */
struct tally {
    const struct trace_counts *counts;
    unsigned worker;
    const uint32_t *hits; /* the worker's buffer of hits, for trace_counts_recover */
    struct column_marks marks;
    struct tally_state *state;
};

/* All tallies must be made before any worker starts. */
struct tally trace_counts_new_tally(struct shared *shared, struct trace_counts *counts,
                                    const uint32_t *hits);

/* Starts to fetch what counting a trace needs. */
void trace_counts_prefetch(const struct tally *tally, uint64_t hash, bool valid);

/* Returns what a trace is new to, without counting it. */
enum { NEW_TO_ALL = 1, NEW_TO_VALID = 2 };
unsigned trace_counts_peek(const struct tally *tally, uint64_t hash, bool valid);

/* Counts a trace unless it is known, and returns what it was new to. The caller must mark its hits
 * in the tally's `marks` beforehand, and clear them afterwards. */
unsigned trace_counts_add(const struct tally *tally, const struct trace *trace, bool valid);

/* Call after the tally's worker has died. */
void trace_counts_recover(const struct tally *tally);

/* Makes the workers wait before they count another trace, so that a copy is consistent. Fails if
 * one does not soon finish the trace that it is counting. Call trace_counts_release either way. */
bool trace_counts_hold(const struct trace_counts *counts);
void trace_counts_release(const struct trace_counts *counts);

/* One species' counts, over all the tallies. */
struct abundance trace_counts_abundance(const struct trace_counts *counts, size_t species);

/* These put saved counts into newly created ones. A trace is as trace_counts_next_trace gave it. */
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
