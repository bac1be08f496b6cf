#include "diversity/census.h"

#include <stdlib.h>

/* Counts come in pairs in one word, so that one addition serves both: all traces in the low half,
 * valid ones in the high. The set's capacity keeps each below 2^32. */
#define ONE_OF_ALL UINT64_C(1)
#define ONE_OF_VALID (UINT64_C(1) << 32)

/* A trace's mark in the set: whether a valid run had it, and the worker that counted it last. */
enum { MARK_VALID = 1 };

struct tally_state {
    uint64_t traces;
    uint64_t checksum; /* of `branches`, when no step is under way */
    struct step {
        _Atomic bool under_way;
        unsigned mark;
        uint64_t hash, amount, hit_count;
        uint64_t traces_before, checksum_before;
    } step;
    uint64_t branches[BRANCH_LIMIT];
};

struct tally census_new_tally(struct shared *shared, const struct hashset *traces, unsigned worker,
                              const uint32_t *hits)
{
    return (struct tally){traces, worker, hits, shared_alloc(shared, sizeof(struct tally_state))};
}

static unsigned novelty_of(unsigned mark, bool valid)
{
    return (mark ? 0 : NEW_TO_ALL) | (valid && !(mark & MARK_VALID) ? NEW_TO_VALID : 0);
}

unsigned census_peek(const struct tally *tally, uint64_t hash, bool valid)
{
    return novelty_of(hashset_get(tally->traces, hash), valid);
}

/* The additions are made one at a time and in order, so the sum of the counts tells how many were
 * made. */
static void finish_step(const struct tally *tally, size_t done)
{
    struct tally_state *state = tally->state;
    struct step *step = &state->step;
    volatile uint64_t *branches = state->branches;
    const uint32_t *hits = tally->hits;
    const uint64_t amount = step->amount;
    const size_t count = MIN(step->hit_count, BRANCH_LIMIT);
#pragma GCC unroll 4
    for (size_t i = done; i < count; i++)
        branches[hit_branch(hits[i])] += amount;
    state->traces = step->traces_before + amount;
    state->checksum = step->checksum_before + amount * count;
    atomic_store_explicit(&step->under_way, false, memory_order_release);
}

unsigned census_add(const struct tally *tally, const struct trace *trace, bool valid)
{
    struct tally_state *state = tally->state;
    struct step *step = &state->step;
    for (;;) {
        unsigned old = hashset_get(tally->traces, trace->hash);
        unsigned novelty = novelty_of(old, valid);
        if (!novelty || hashset_is_full(tally->traces))
            return novelty;
        step->mark = (tally->worker + 1) << 1 | valid;
        step->hash = trace->hash;
        step->amount = (novelty & NEW_TO_ALL ? ONE_OF_ALL : 0) + (valid ? ONE_OF_VALID : 0);
        step->hit_count = trace->count;
        step->traces_before = state->traces;
        step->checksum_before = state->checksum;
        atomic_store_explicit(&step->under_way, true, memory_order_release);
        if (hashset_put(tally->traces, trace->hash, old, step->mark)) {
            finish_step(tally, 0);
            return novelty;
        }
        step->under_way = false; /* another worker was first */
    }
}

void census_recover(const struct tally *tally, size_t end)
{
    struct step *step = &tally->state->step;
    if (step->under_way && step->amount && hashset_get(tally->traces, step->hash) == step->mark) {
        uint64_t checksum = 0;
        for (size_t branch = 0; branch < end; branch++)
            checksum += tally->state->branches[branch];
        finish_step(tally, (checksum - step->checksum_before) / step->amount);
    }
    step->under_way = false;
}

struct abundances census_sum(const struct tally *tallies, size_t count, size_t end)
{
    struct abundances sum = {.end = end};
    sum.all = memory_zeroed(end, sizeof *sum.all);
    sum.valid = memory_zeroed(end, sizeof *sum.valid);
    for (size_t i = 0; i < count; i++) {
        const struct tally_state *state = tallies[i].state;
        for (size_t branch = 0; branch < end; branch++) {
            uint64_t pair = state->branches[branch];
            sum.all[branch] += (uint32_t)pair;
            sum.valid[branch] += (uint32_t)(pair >> 32);
        }
        uint64_t traces = state->traces;
        sum.traces += (uint32_t)traces;
        sum.valid_traces += traces >> 32;
    }
    return sum;
}

void abundances_free(struct abundances *abundances)
{
    free(abundances->all);
    free(abundances->valid);
    *abundances = (struct abundances){0};
}
