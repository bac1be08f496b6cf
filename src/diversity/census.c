#include "diversity/census.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

/* A trace's mark in the set: whether a valid run had it, and the worker that counted it last. */
enum { MARK_VALID = 1, MARK_OF_WORKER_0 = 2 };

enum { RECENT_TRACES = 1 << 22, HOLD_MICROSECONDS = 100, HOLD_TRIES = 200 };

struct tally_state {
    struct step {
        _Atomic bool under_way;
        unsigned mark;
        unsigned novelty; /* none in a step of estimates */
        uint64_t hash, hit_count;
        uint64_t all_before, valid_before; /* the additions so far */
    } step;
    struct totals all, valid;
    struct abundance estimated[COLUMN_LIMIT]; /* since the set was full */
};

struct census census_create(struct shared *shared, size_t capacity)
{
    struct census census = {.traces = hashset_create(shared, capacity)};
    census.recent = shared_alloc(shared, RECENT_TRACES * sizeof *census.recent);
    census.columns = columns_create(shared, CENSUS_SPECIES);
    census.sketches = sketches_create(shared);
    census.state = shared_alloc(shared, sizeof *census.state);
    return census;
}

bool census_is_exact(const struct census *census)
{
    return !census->state->has_lost_traces && !hashset_is_full(&census->traces);
}

struct tally census_new_tally(struct shared *shared, const struct census *census, unsigned worker,
                              const uint32_t *hits)
{
    struct tally tally = {census, worker, hits, spread_create(shared, &census->columns)};
    tally.state = shared_alloc(shared, sizeof *tally.state);
    return tally;
}

/* ---- What is new ---- */

static unsigned novelty_of(unsigned mark, bool valid)
{
    return (mark ? 0 : NEW_TO_ALL) | (valid && !(mark & MARK_VALID) ? NEW_TO_VALID : 0);
}

/* The table has one slot for a trace, and a newer trace evicts it. */
static _Atomic uint64_t *recent_slot(const struct census *census, uint64_t hash)
{
    return &census->recent[(hash >> HASHSET_MARK_BITS) % RECENT_TRACES];
}

void census_prefetch(const struct tally *tally, uint64_t hash, bool valid)
{
    const struct census *census = tally->census;
    hashset_prefetch(&census->traces, hash);
    if (!census_is_exact(census))
        __builtin_prefetch(recent_slot(census, hash));
    struct offer offer = sketches_offer_of(&census->sketches, hash, valid);
    sketches_prefetch(&offer, columns_end(&census->columns));
}

unsigned census_peek(const struct tally *tally, uint64_t hash, bool valid)
{
    const struct census *census = tally->census;
    uint64_t word = census_is_exact(census) ? 0 : *recent_slot(census, hash);
    unsigned recent = (word ^ hash) >> HASHSET_MARK_BITS ? 0 : word & HASHSET_MARK_MASK;
    return novelty_of(hashset_get(&census->traces, hash) | recent, valid);
}

/* Its bits are apart from those that pick a register and a rank. */
static size_t stratum_of(uint64_t hash)
{
    return BRANCH_LIMIT + (hash >> 47) % CENSUS_STRATA;
}

/* ---- Counting exactly ---- */

/* It may be done again, whatever part of it has been. */
static void finish_step(const struct tally *tally)
{
    struct tally_state *state = tally->state;
    const struct step *step = &state->step;
    struct offer offer =
        sketches_offer_of(&tally->census->sketches, step->hash, step->mark & MARK_VALID);
    uint8_t *marks = tally->spread.marks;
    marks[columns_get(&tally->census->columns, stratum_of(step->hash))] = 1;
    size_t end = columns_end(&tally->census->columns);
    if (step->novelty & NEW_TO_ALL && state->all.additions == step->all_before)
        totals_add(&state->all, marks, end);
    if (step->novelty & NEW_TO_VALID && state->valid.additions == step->valid_before)
        totals_add(&state->valid, marks, end);
    sketches_feed(&offer, marks, end);
}

static unsigned add_exactly(const struct tally *tally, const struct trace *trace, bool valid)
{
    struct tally_state *state = tally->state;
    struct step *step = &state->step;
    const struct hashset *traces = &tally->census->traces;
    for (;;) {
        unsigned old = hashset_get(traces, trace->hash);
        unsigned novelty = novelty_of(old, valid);
        if (!novelty || hashset_is_full(traces))
            return novelty;
        step->mark = (tally->worker + 1) * MARK_OF_WORKER_0 | valid;
        step->hash = trace->hash;
        step->hit_count = trace->count;
        step->all_before = state->all.additions;
        step->valid_before = state->valid.additions;
        atomic_signal_fence(memory_order_seq_cst);
        step->novelty = novelty;
        if (hashset_put(traces, trace->hash, old, step->mark)) {
            finish_step(tally);
            return novelty;
        }
        step->novelty = 0; /* another worker was first */
    }
}

void census_recover(const struct tally *tally)
{
    struct step *step = &tally->state->step;
    if (step->under_way && step->novelty &&
        hashset_get(&tally->census->traces, step->hash) == step->mark) {
        spread_mark(&tally->spread, tally->hits, MIN(step->hit_count, BRANCH_LIMIT));
        finish_step(tally);
        spread_clear(&tally->spread);
    }
    step->under_way = false;
}

/* ---- Estimating ---- */

static inline void estimate(const struct tally *tally, size_t species, const struct offer *offer)
{
    size_t column = columns_find(&tally->census->columns, species);
    column = LIKELY(column) ? column : columns_get(&tally->census->columns, species);
    if (UNLIKELY(sketches_would_change(column, offer))) {
        struct abundance added = sketches_count(&tally->census->sketches, column, offer);
        tally->state->estimated[column].all += added.all;
        tally->state->estimated[column].valid += added.valid;
    }
}

/* To offer a trace twice does no harm, so it enters the table last. */
static unsigned add_by_estimate(const struct tally *tally, const struct trace *trace, bool valid)
{
    unsigned novelty = census_peek(tally, trace->hash, valid);
    if (!novelty)
        return 0;
    const struct offer offer = sketches_offer_of(&tally->census->sketches, trace->hash, valid);
    for (size_t i = 0; i < trace->count; i++)
        estimate(tally, hit_branch(trace->hits[i]), &offer);
    estimate(tally, stratum_of(trace->hash), &offer);
    atomic_store_explicit(recent_slot(tally->census, trace->hash),
                          (trace->hash & ~(uint64_t)HASHSET_MARK_MASK) | MARK_OF_WORKER_0 | valid,
                          memory_order_relaxed);
    return novelty;
}

/* ---- Steps, and holding them up. Each side raises its flag before it looks at the other's ---- */

unsigned census_add(const struct tally *tally, const struct trace *trace, bool valid)
{
    struct step *step = &tally->state->step;
    step->novelty = 0;
    for (step->under_way = true; UNLIKELY(tally->census->state->is_held); step->under_way = true) {
        step->under_way = false;
        usleep(HOLD_MICROSECONDS);
    }
    unsigned novelty = census_is_exact(tally->census) ? add_exactly(tally, trace, valid)
                                                      : add_by_estimate(tally, trace, valid);
    atomic_store_explicit(&step->under_way, false, memory_order_release);
    return novelty;
}

bool census_hold(const struct tally *tally)
{
    tally->census->state->is_held = true;
    for (int tries = 0; tries < HOLD_TRIES; tries++) {
        if (!tally->state->step.under_way)
            return true;
        usleep(HOLD_MICROSECONDS);
    }
    return false;
}

void census_release(const struct tally *tally)
{
    tally->census->state->is_held = false;
}

/* ---- Reading and restoring ---- */

static struct abundance abundance_of(const struct tally *tally, size_t species, bool is_exact)
{
    size_t column = columns_find(&tally->census->columns, species);
    if (!column)
        return (struct abundance){0};
    struct abundance counts;
    counts.valid = totals_get(&tally->state->valid, column);
    counts.all = totals_get(&tally->state->all, column);
    if (!is_exact) {
        counts.all += tally->state->estimated[column].all;
        counts.valid += tally->state->estimated[column].valid;
    }
    return counts;
}

struct abundance census_abundance(const struct tally *tally, size_t species)
{
    return abundance_of(tally, species, census_is_exact(tally->census));
}

void census_restore_species(const struct tally *tally, size_t species, uint32_t column,
                            struct abundance counts)
{
    const struct census *census = tally->census;
    columns_restore(&census->columns, species, column);
    if (census_is_exact(census)) {
        totals_set(&tally->state->all, column, (uint32_t)counts.all);
        totals_set(&tally->state->valid, column, (uint32_t)counts.valid);
    } else {
        tally->state->estimated[column] = counts;
    }
}

void census_restore_trace(const struct census *census, uint64_t trace)
{
    hashset_put(&census->traces, trace, 0, MARK_OF_WORKER_0 | (trace & MARK_VALID));
}

uint64_t census_next_trace(const struct census *census, size_t *cursor)
{
    uint64_t word = hashset_next(&census->traces, cursor);
    return word ? (word & ~(uint64_t)HASHSET_MARK_MASK) | MARK_OF_WORKER_0 | (word & MARK_VALID)
                : 0;
}

/* Two estimates can cross, though valid traces are a part of all. */
static struct abundance sum_of(const struct tally *tallies, size_t count, size_t species,
                               bool is_exact)
{
    struct abundance sum = {0};
    for (size_t i = 0; i < count; i++) {
        struct abundance counts = abundance_of(&tallies[i], species, is_exact);
        sum.all += counts.all;
        sum.valid += counts.valid;
    }
    return (struct abundance){sum.all, MIN(sum.all, sum.valid)};
}

struct abundances census_sum(const struct tally *tallies, size_t count, size_t end)
{
    bool is_exact = census_is_exact(tallies->census);
    struct abundances sum = {.end = end};
    sum.all = memory_zeroed(end, sizeof *sum.all);
    sum.valid = memory_zeroed(end, sizeof *sum.valid);
    for (size_t branch = 0; branch < end; branch++) {
        struct abundance counts = sum_of(tallies, count, branch, is_exact);
        sum.all[branch] = is_exact ? counts.all : round(counts.all);
        sum.valid[branch] = is_exact ? counts.valid : round(counts.valid);
    }
    for (size_t stratum = BRANCH_LIMIT; stratum < CENSUS_SPECIES; stratum++) {
        struct abundance counts = sum_of(tallies, count, stratum, is_exact);
        sum.traces += (uint64_t)round(counts.all);
        sum.valid_traces += (uint64_t)round(counts.valid);
    }
    return sum;
}

void abundances_free(struct abundances *abundances)
{
    free(abundances->all);
    free(abundances->valid);
    *abundances = (struct abundances){0};
}
