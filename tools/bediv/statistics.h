/* Compares small samples by their ranks, as Arcuri and Briand advise for randomised algorithms: a
 * median with its confidence interval, the Mann-Whitney U test, and the effect size A12. None of
 * them assumes a distribution, which suits the skewed results of fuzzing. */
#ifndef BEDIV_TOOL_STATISTICS_H
#define BEDIV_TOOL_STATISTICS_H

#include "base/base.h"

#define STATISTICS_ALPHA 0.01
enum { STATISTICS_EXACT_LIMIT = 60 }; /* of both samples together */

/* The values are in order, and none is NaN. */
struct sample {
    double *values;
    size_t count;
};

/* Takes over an array on the heap, drops its NaNs and sorts it. */
struct sample sample_of(double *values, size_t count);

/* The median and its confidence interval: the narrowest symmetric pair of ranks that holds the true
 * median with at least 95% confidence, whatever the distribution. Five values or fewer give their
 * range, and less confidence. */
struct middle {
    double median, low, high, confidence;
};

/* All NaN for an empty sample. */
struct middle sample_middle(const struct sample *sample);

struct contrast {
    double u; /* Mann and Whitney's: the pairs in which the first is greater, with ties as halves */
    double a12; /* Vargha and Delaney's: u as a share of the pairs */
    double p;   /* two-sided */
    bool is_exact;
};

/* Neither sample may be empty. */
struct contrast sample_contrast(const struct sample *first, const struct sample *second);

/* Whether samples of these sizes could give a p below alpha, even if they did not overlap at
 * all. */
bool statistics_suffice(size_t first, size_t second);

#endif
