#include "diversity/trace_counts.h"

#include <math.h>
#include <unistd.h>

/* A trace's mark in the set: whether a valid run had it, and the worker that counted it last. */
enum { MARK_VALID = 1, MARK_OF_WORKER_0 = 2 };
_Static_assert((MAX_JOBS * MARK_OF_WORKER_0) < HASHSET_MARK_MASK, "each worker has a mark");

enum { RECENT_TRACES = 1 << 22, HOLD_MICROSECONDS = 100, HOLD_TRIES = 200 };

struct tally_state {
    struct step {
        _Atomic bool is_active;
        unsigned mark;
        unsigned new_to; /* 0 once the counts are estimated */
        uint64_t hash, hit_count;
        uint64_t all_before, valid_before; /* the additions so far */
    } step;
    struct totals all, valid;
    struct abundance estimated[COLUMN_LIMIT]; /* since the set was full */
};

struct trace_counts trace_counts_create(struct shared *shared, size_t capacity)
{
    struct trace_counts counts = {.traces = hashset_create(shared, STORE_OTHER, capacity)};
    counts.recent = shared_alloc(shared, RECENT_TRACES * sizeof *counts.recent);
    counts.columns = columns_create(shared, TRACE_SPECIES);
    counts.sketches = sketches_create(shared);
    counts.state = shared_alloc(shared, sizeof *counts.state);
    return counts;
}

bool trace_counts_is_exact(const struct trace_counts *counts)
{
    return !counts->state->has_lost_traces && !hashset_is_full(&counts->traces);
}

struct tally trace_counts_new_tally(struct shared *shared, struct trace_counts *counts,
                                    const uint32_t *hits)
{
    struct tally tally = {counts, counts->tally_count, hits,
                          columns_new_marks(shared, &counts->columns)};
    tally.state = counts->tallies[counts->tally_count++] =
        shared_alloc(shared, sizeof *tally.state);
    return tally;
}

/* ---- What is new ---- */

static unsigned novelty_of(unsigned mark, bool valid)
{
    return (mark ? 0 : NEW_TO_ALL) | (valid && !(mark & MARK_VALID) ? NEW_TO_VALID : 0);
}

/* The table has one slot for a trace, and a newer trace evicts it. */
static _Atomic uint64_t *recent_slot(const struct trace_counts *counts, uint64_t hash)
{
    return &counts->recent[(hash >> HASHSET_MARK_BITS) % RECENT_TRACES];
}

void trace_counts_prefetch(const struct tally *tally, uint64_t hash, bool valid)
{
    const struct trace_counts *counts = tally->counts;
    hashset_prefetch(&counts->traces, hash);
    if (!trace_counts_is_exact(counts))
        __builtin_prefetch(recent_slot(counts, hash));
    struct sketch_update update = sketches_update_for(&counts->sketches, hash, valid);
    sketches_prefetch(&update, columns_end(&counts->columns));
}

unsigned trace_counts_peek(const struct tally *tally, uint64_t hash, bool valid)
{
    const struct trace_counts *counts = tally->counts;
    uint64_t word = trace_counts_is_exact(counts) ? 0 : *recent_slot(counts, hash);
    unsigned recent = (word ^ hash) >> HASHSET_MARK_BITS ? 0 : word & HASHSET_MARK_MASK;
    return novelty_of(hashset_get(&counts->traces, hash) | recent, valid);
}

/* This uses other bits of the hash than the sketches do, so the two are independent. */
static size_t stratum_of(uint64_t hash)
{
    return BRANCH_LIMIT + (hash >> 47) % TRACE_STRATA;
}

/* ---- Counting exactly ---- */

/* This is idempotent, so it can be repeated after a worker died at any point in it. */
static void finish_step(const struct tally *tally)
{
    struct tally_state *state = tally->state;
    const struct step *step = &state->step;
    struct sketch_update update =
        sketches_update_for(&tally->counts->sketches, step->hash, step->mark & MARK_VALID);
    uint8_t *marks = tally->marks.buckets;
    marks[columns_get(&tally->counts->columns, stratum_of(step->hash))] = 1;
    size_t end = columns_end(&tally->counts->columns);
    if (step->new_to & NEW_TO_ALL && state->all.additions == step->all_before)
        totals_add(&state->all, marks, end);
    if (step->new_to & NEW_TO_VALID && state->valid.additions == step->valid_before)
        totals_add(&state->valid, marks, end);
    sketches_feed(&update, marks, end);
}

static unsigned add_exactly(const struct tally *tally, const struct trace *trace, bool valid)
{
    struct tally_state *state = tally->state;
    struct step *step = &state->step;
    const struct hashset *traces = &tally->counts->traces;
    for (;;) {
        unsigned old = hashset_get(traces, trace->hash);
        unsigned new_to = novelty_of(old, valid);
        if (!new_to || hashset_is_full(traces))
            return new_to;
        step->mark = (tally->worker + 1) * MARK_OF_WORKER_0 | valid;
        step->hash = trace->hash;
        step->hit_count = trace->count;
        step->all_before = state->all.additions;
        step->valid_before = state->valid.additions;
        atomic_signal_fence(memory_order_seq_cst);
        step->new_to = new_to;
        if (hashset_put(traces, trace->hash, old, step->mark)) {
            finish_step(tally);
            return new_to;
        }
        step->new_to = 0; /* another worker was first */
    }
}

void trace_counts_recover(const struct tally *tally)
{
    struct step *step = &tally->state->step;
    if (step->is_active && step->new_to &&
        hashset_get(&tally->counts->traces, step->hash) == step->mark) {
        columns_mark(&tally->marks, tally->hits, MIN(step->hit_count, BRANCH_LIMIT));
        finish_step(tally);
        columns_clear_marks(&tally->marks);
    }
    step->is_active = false;
}

/* ---- Estimating ---- */

static inline void estimate(const struct tally *tally, size_t species,
                            const struct sketch_update *update)
{
    size_t column = columns_find(&tally->counts->columns, species);
    column = LIKELY(column) ? column : columns_get(&tally->counts->columns, species);
    if (UNLIKELY(sketches_would_change(column, update))) {
        struct abundance added = sketches_count(&tally->counts->sketches, column, update);
        tally->state->estimated[column].all += added.all;
        tally->state->estimated[column].valid += added.valid;
    }
}

/* Giving the sketches a trace twice does no harm, but missing one would. So the trace enters the
 * table of recent ones last. */
static unsigned add_by_estimate(const struct tally *tally, const struct trace *trace, bool valid)
{
    unsigned new_to = trace_counts_peek(tally, trace->hash, valid);
    if (!new_to)
        return 0;
    const struct sketch_update update =
        sketches_update_for(&tally->counts->sketches, trace->hash, valid);
    for (size_t i = 0; i < trace->count; i++)
        estimate(tally, hit_branch(trace->hits[i]), &update);
    estimate(tally, stratum_of(trace->hash), &update);
    atomic_store_explicit(recent_slot(tally->counts, trace->hash),
                          (trace->hash & ~(uint64_t)HASHSET_MARK_MASK) | MARK_OF_WORKER_0 | valid,
                          memory_order_relaxed);
    return new_to;
}

/* ---- Adding and holding. Each side sets its own flag before it reads the other's ---- */

unsigned trace_counts_add(const struct tally *tally, const struct trace *trace, bool valid)
{
    struct step *step = &tally->state->step;
    step->new_to = 0;
    for (step->is_active = true; UNLIKELY(tally->counts->state->is_held); step->is_active = true) {
        step->is_active = false;
        usleep(HOLD_MICROSECONDS);
    }
    unsigned new_to = trace_counts_is_exact(tally->counts) ? add_exactly(tally, trace, valid)
                                                           : add_by_estimate(tally, trace, valid);
    atomic_store_explicit(&step->is_active, false, memory_order_release);
    return new_to;
}

bool trace_counts_hold(const struct trace_counts *counts)
{
    counts->state->is_held = true;
    int tries = 0;
    for (size_t i = 0; i < counts->tally_count; i++)
        for (; counts->tallies[i]->step.is_active; usleep(HOLD_MICROSECONDS))
            if (++tries > HOLD_TRIES)
                return false;
    return true;
}

void trace_counts_release(const struct trace_counts *counts)
{
    counts->state->is_held = false;
}

/* ---- Reading and restoring ---- */

struct abundance trace_counts_abundance(const struct trace_counts *counts, size_t species)
{
    size_t column = columns_find(&counts->columns, species);
    struct abundance sum = {0};
    for (size_t i = 0; column && i < counts->tally_count; i++) {
        const struct tally_state *state = counts->tallies[i];
        sum.valid += totals_get(&state->valid, column);
        sum.all += totals_get(&state->all, column);
        if (!trace_counts_is_exact(counts)) {
            sum.all += state->estimated[column].all;
            sum.valid += state->estimated[column].valid;
        }
    }
    return sum;
}

void trace_counts_restore_species(const struct tally *tally, size_t species, uint32_t column,
                                  struct abundance abundance)
{
    const struct trace_counts *counts = tally->counts;
    columns_restore(&counts->columns, species, column);
    if (trace_counts_is_exact(counts)) {
        totals_set(&tally->state->all, column, (uint32_t)abundance.all);
        totals_set(&tally->state->valid, column, (uint32_t)abundance.valid);
    } else {
        tally->state->estimated[column] = abundance;
    }
}

void trace_counts_restore_trace(const struct trace_counts *counts, uint64_t trace)
{
    unsigned mark = MARK_OF_WORKER_0 | (trace & MARK_VALID);
    if (!hashset_put(&counts->traces, trace, 0, mark) && mark & MARK_VALID)
        hashset_put(&counts->traces, trace, MARK_OF_WORKER_0, mark);
}

uint64_t trace_counts_next_trace(const struct trace_counts *counts, size_t *cursor)
{
    uint64_t word = hashset_next(&counts->traces, cursor);
    return word ? (word & ~(uint64_t)HASHSET_MARK_MASK) | MARK_OF_WORKER_0 | (word & MARK_VALID)
                : 0;
}

void trace_counts_count_strata(const struct trace_counts *counts, struct abundance *strata)
{
    uint64_t trace = 0;
    for (size_t cursor = 0; (trace = trace_counts_next_trace(counts, &cursor));) {
        struct abundance *stratum = &strata[stratum_of(trace) - BRANCH_LIMIT];
        stratum->all++;
        stratum->valid += (double)(trace & MARK_VALID);
    }
}

/* Two estimates can cross, though valid traces are a part of all. */
static struct abundance rounded_counts(const struct trace_counts *counts, size_t species)
{
    struct abundance abundance = trace_counts_abundance(counts, species);
    return abundance.all > 0 ? (struct abundance){round(abundance.all),
                                                  round(MIN(abundance.all, abundance.valid))}
                             : (struct abundance){0};
}

struct abundances trace_counts_sum(const struct trace_counts *counts, size_t end)
{
    struct abundances sum = {.end = end};
    sum.all = memory_zeroed(end, sizeof *sum.all);
    sum.valid = memory_zeroed(end, sizeof *sum.valid);
    for (size_t branch = 0; branch < end; branch++) {
        struct abundance abundance = rounded_counts(counts, branch);
        sum.all[branch] = abundance.all;
        sum.valid[branch] = abundance.valid;
    }
    for (size_t stratum = BRANCH_LIMIT; stratum < TRACE_SPECIES; stratum++) {
        struct abundance abundance = rounded_counts(counts, stratum);
        sum.traces += (uint64_t)abundance.all;
        sum.valid_traces += (uint64_t)abundance.valid;
    }
    return sum;
}

void abundances_free(struct abundances *abundances)
{
    free(abundances->all);
    free(abundances->valid);
    *abundances = (struct abundances){0};
}
