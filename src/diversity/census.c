#include "diversity/census.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

/* A trace's mark in the set: whether a valid run had it, and the worker that counted it last. */
enum { MARK_VALID = 1, MARK_OF_WORKER_0 = 2 };
_Static_assert((CENSUS_MOST_TALLIES * MARK_OF_WORKER_0) < HASHSET_MARK_MASK,
               "each worker has a mark");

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

struct tally census_new_tally(struct shared *shared, struct census *census, const uint32_t *hits)
{
    struct tally tally = {census, census->tally_count, hits,
                          spread_create(shared, &census->columns)};
    tally.state = census->tallies[census->tally_count++] =
        shared_alloc(shared, sizeof *tally.state);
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

bool census_hold(const struct census *census)
{
    census->state->is_held = true;
    int tries = 0;
    for (size_t i = 0; i < census->tally_count; i++)
        for (; census->tallies[i]->step.under_way; usleep(HOLD_MICROSECONDS))
            if (++tries > HOLD_TRIES)
                return false;
    return true;
}

void census_release(const struct census *census)
{
    census->state->is_held = false;
}

/* ---- Reading and restoring ---- */

struct abundance census_abundance(const struct census *census, size_t species)
{
    size_t column = columns_find(&census->columns, species);
    struct abundance sum = {0};
    for (size_t i = 0; column && i < census->tally_count; i++) {
        const struct tally_state *state = census->tallies[i];
        sum.valid += totals_get(&state->valid, column);
        sum.all += totals_get(&state->all, column);
        if (!census_is_exact(census)) {
            sum.all += state->estimated[column].all;
            sum.valid += state->estimated[column].valid;
        }
    }
    return sum;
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
    unsigned mark = MARK_OF_WORKER_0 | (trace & MARK_VALID);
    if (!hashset_put(&census->traces, trace, 0, mark) && mark & MARK_VALID)
        hashset_put(&census->traces, trace, MARK_OF_WORKER_0, mark);
}

uint64_t census_next_trace(const struct census *census, size_t *cursor)
{
    uint64_t word = hashset_next(&census->traces, cursor);
    return word ? (word & ~(uint64_t)HASHSET_MARK_MASK) | MARK_OF_WORKER_0 | (word & MARK_VALID)
                : 0;
}

void census_count_strata(const struct census *census, struct abundance *strata)
{
    uint64_t trace = 0;
    for (size_t cursor = 0; (trace = census_next_trace(census, &cursor));) {
        struct abundance *stratum = &strata[stratum_of(trace) - BRANCH_LIMIT];
        stratum->all++;
        stratum->valid += (double)(trace & MARK_VALID);
    }
}

/* Two estimates can cross, though valid traces are a part of all. */
static struct abundance whole_counts(const struct census *census, size_t species)
{
    struct abundance counts = census_abundance(census, species);
    return counts.all > 0
               ? (struct abundance){round(counts.all), round(MIN(counts.all, counts.valid))}
               : (struct abundance){0};
}

struct abundances census_sum(const struct census *census, size_t end)
{
    struct abundances sum = {.end = end};
    sum.all = memory_zeroed(end, sizeof *sum.all);
    sum.valid = memory_zeroed(end, sizeof *sum.valid);
    for (size_t branch = 0; branch < end; branch++) {
        struct abundance counts = whole_counts(census, branch);
        sum.all[branch] = counts.all;
        sum.valid[branch] = counts.valid;
    }
    for (size_t stratum = BRANCH_LIMIT; stratum < CENSUS_SPECIES; stratum++) {
        struct abundance counts = whole_counts(census, stratum);
        sum.traces += (uint64_t)counts.all;
        sum.valid_traces += (uint64_t)counts.valid;
    }
    return sum;
}

void abundances_free(struct abundances *abundances)
{
    free(abundances->all);
    free(abundances->valid);
    *abundances = (struct abundances){0};
}
