/* Residual risk: how likely the next run is to hit a new branch, and how many are still unseen.
 *
 * Good and Turing estimate the first from the species that were seen once. Under feedback that runs
 * low, as a case with a new branch soon has children that hit it too. So this looks at the
 * discoveries themselves. They slow down about as 1 / n in the number of runs, and for such a pace
 * the sum of (n_i / n)^2 over the discoveries so far is expected to be n / 2 times the present
 * rate. */
#ifndef BEDIV_DIVERSITY_RISK_H
#define BEDIV_DIVERSITY_RISK_H

#include "base/base.h"

/* A discovery is a run that hit a branch first. */
struct discoveries {
    uint64_t count;
    double run_weight, branch_weight; /* the sums of n_i^2, and of that for each new branch */
};

/* `run` counts from 1. */
void discoveries_add(struct discoveries *discoveries, uint64_t run, size_t branches);

struct risk {
    double chance;           /* of a discovery in the next run; never below 1 / runs */
    double branches_per_run; /* new ones */
};

struct risk risk_after(const struct discoveries *discoveries, uint64_t runs);

/* The inverse of risk_after, for a campaign that resumes. */
struct discoveries risk_recall(struct risk risk, uint64_t count, uint64_t runs);

/* Chao's lower bound on the number of species with no abundance yet. */
double risk_chao1(const double *abundances, size_t count);

#endif
