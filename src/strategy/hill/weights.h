/* A weight for each branch, which says how much a trace would add to the campaign's diversity.
 *
 * Let c(b) be the number of unique traces that hit branch b, and p(b) its share of the sum of all
 * c(b). The entropy of p is ln B(1). A new trace adds 1 to c(b) for each of its branches, and to
 * first order that changes the entropy in proportion to the sum over them of -ln p(b) - ln B(1). So
 * each branch has a weight, positive if the branch is rarer than is typical and negative if it is
 * commoner. The sum of a trace's weights is its gain, and to prefer parents with a high gain is to
 * climb the gradient of the Hill number. The weights here are those of the order 0.6 rather than 1,
 * which favours rare branches more: they follow c(b)^-0.4 in place of -ln c(b).
 *
 * The weights change slowly, so they are refreshed only now and then, and a gain is a sum of small
 * integers from a table. All workers share them with no locks; a race can only leave one stale. */
#ifndef BEDIV_STRATEGY_HILL_WEIGHTS_H
#define BEDIV_STRATEGY_HILL_WEIGHTS_H

#include "diversity/trace_counts.h"
#include "strategy/hill/champions.h"

/* In each scope, a branch's weight is (mean - commonness) * scale. */
struct weights {
    const struct trace_counts *counts;
    const struct abundance *peer_abundance; /* what other shards add to each c(b), or NULL */
    uint16_t (*commonness)[SCOPE_COUNT];    /* 1 - (c(b) + 1)^-0.4, as a part of UINT16_MAX */
    double mean[SCOPE_COUNT];               /* of the commonness, under p */
    float scale[SCOPE_COUNT];
    float valid_bonus; /* added to the gain of a valid trace */
    uint64_t refreshes;
    float unevenness; /* ln B(0) - ln B(1), over all runs */
};

/* The struct itself must be in shared memory. */
void weights_init(struct weights *self, struct shared *shared, const struct trace_counts *counts,
                  const struct abundance *peer_abundance);

/* Reads the current c(b) of each branch that has a champion, and passes it on to the champions of
 * each scope. The time is linear in the number of those branches. */
void weights_refresh(struct weights *self, struct champions champions[CHAMPIONS_COUNT]);

/* Works out a trace's gain in each scope. */
void weights_gains(const struct weights *self, const uint32_t *hits, size_t count, bool is_valid,
                   float gains[SCOPE_COUNT]);

#endif
