#include "strategy/hill/weights.h"

#include <math.h>

#define EXPONENT 0.4F /* 1 minus the order of the Hill number that is climbed */
/* A relative rise in the number of valid traces is worth this much of an equal one in diversity.
 * Without it the climb drifts to a few large inputs. */
#define VALID_TRACE_WEIGHT 0.23

void weights_init(struct weights *self, struct shared *shared, const struct trace_counts *counts,
                  const struct abundance *peer_abundance)
{
    *self = (struct weights){counts, peer_abundance,
                             shared_alloc(shared, BRANCH_LIMIT * sizeof *self->commonness)};
}

/* Over the branches: the sum of c(b), two sums that are weighted by it, and its maximum. */
struct sums {
    double total, logs, commonness, highest;
};

static uint16_t add_branch(struct sums *sums, float count, float log_count)
{
    uint16_t commonness = (uint16_t)(UINT16_MAX * (1 - expf(-EXPONENT * log_count)));
    *sums = (struct sums){sums->total + count, sums->logs + count * log_count,
                          sums->commonness + (double)count * commonness, MAX(sums->highest, count)};
    return commonness;
}

static float mean_log_count(const struct sums *sums)
{
    return (float)(sums->logs / MAX(sums->total, 1));
}

static void refresh_branch(struct weights *self, struct champions champions[CHAMPIONS_COUNT],
                           uint32_t branch, struct sums sums[SCOPE_COUNT])
{
    struct abundance abundance = trace_counts_abundance(self->counts, branch);
    if (self->peer_abundance) {
        abundance.all += self->peer_abundance[branch].all;
        abundance.valid += self->peer_abundance[branch].valid;
    }
    for (size_t scope = 0; scope < SCOPE_COUNT; scope++) {
        float count = (float)(scope == SCOPE_ALL ? abundance.all : abundance.valid);
        float log_count = champions_set_count(&champions[scope], branch, count);
        self->commonness[branch][scope] = add_branch(&sums[scope], count, log_count);
    }
    if (champions_have(&champions[CHAMPIONS_FED], branch))
        champions_set_count(&champions[CHAMPIONS_FED], branch, (float)abundance.all);
}

void weights_refresh(struct weights *self, struct champions champions[CHAMPIONS_COUNT])
{
    const struct champions *generated = &champions[SCOPE_ALL];
    const struct champions *fed = &champions[CHAMPIONS_FED];
    struct sums sums[SCOPE_COUNT] = {{0}};
    size_t covered = champions_count(generated);
    for (size_t i = 0; i < covered; i++)
        refresh_branch(self, champions, generated->branches[i], sums);
    for (size_t i = 0; i < champions_count(fed); i++) {
        if (!champions_have(generated, fed->branches[i])) {
            refresh_branch(self, champions, fed->branches[i], sums);
            covered++;
        }
    }
    for (size_t scope = 0; scope < SCOPE_COUNT; scope++) {
        self->mean[scope] = sums[scope].commonness / MAX(sums[scope].total, 1);
        /* A typical branch's weight then falls by 1 as its count grows by e, as for B(1). */
        self->scale[scope] =
            expf(EXPONENT * mean_log_count(&sums[scope])) / (EXPONENT * UINT16_MAX);
    }
    /* Nearly every trace hits the commonest branch, so total / highest is a trace's mean size. */
    const struct sums *all = &sums[SCOPE_ALL];
    self->valid_bonus = (float)(VALID_TRACE_WEIGHT * all->total / MAX(all->highest, 1));
    self->unevenness =
        all->total > 0 ? (float)log((double)covered / all->total) + mean_log_count(all) : 0;
    self->refreshes++;
}

void weights_gains(const struct weights *self, const uint32_t *hits, size_t count, bool is_valid,
                   float gains[SCOPE_COUNT])
{
    uint64_t sums[SCOPE_COUNT] = {0};
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        const uint16_t *commonness = self->commonness[hit_branch(hits[i])];
        sums[SCOPE_ALL] += commonness[SCOPE_ALL];
        sums[SCOPE_VALID] += commonness[SCOPE_VALID];
    }
    for (size_t scope = 0; scope < SCOPE_COUNT; scope++) {
        float sum = (float)((double)count * self->mean[scope] - (double)sums[scope]);
        gains[scope] = sum * self->scale[scope] + (is_valid ? self->valid_bonus : 0);
    }
}
