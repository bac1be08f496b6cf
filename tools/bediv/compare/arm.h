/* One strategy's trials on one subject, and what they add up to. */
#ifndef BEDIV_TOOL_COMPARE_ARM_H
#define BEDIV_TOOL_COMPARE_ARM_H

#include "campaign/measure.h"
#include "statistics.h"

struct arm {
    const char *strategy;
    const struct result **trials;
    size_t count;
};

/* Of a measure at some time or, with infinity, at the end. */
struct middle arm_middle(const struct arm *arm, const struct measure *measure, double seconds);

/* All NaN where a side has no value. The ratio is of the medians. */
struct pairing {
    double ratio;
    struct contrast contrast;
    bool suffices;
};

struct pairing arm_against(const struct arm *arm, const struct arm *other,
                           const struct measure *measure);

/* The paper's Table 1. The means are over the trials that have the finding. */
struct detection {
    size_t trials;
    double mean_seconds, mean_run;
    const struct failure *failure; /* as one of them saw it */
};

struct detection arm_detection(const struct arm *arm, const char *id);

#endif
