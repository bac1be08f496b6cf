/* The figures that campaigns are judged by. One table gives each its names, its value and its look.
 */
#ifndef BEDIV_TOOL_CAMPAIGN_MEASURE_H
#define BEDIV_TOOL_CAMPAIGN_MEASURE_H

#include "base/units.h"
#include "campaign/result.h"

enum look { LOOK_COUNT, LOOK_SHARE, LOOK_SECONDS, LOOK_CHANCE };

enum measure_id {
    MEASURE_DIVERSE_SHARE,
    MEASURE_DIVERSE, /* the paper's Figure 3 */
    MEASURE_B0,
    MEASURE_B1,
    MEASURE_B2, /* its Figure 4 */
    MEASURE_VALID_B0,
    MEASURE_VALID_B1,
    MEASURE_VALID_B2,
    MEASURE_RUNS,
    MEASURE_VALID_SHARE,
    MEASURE_INPUT_BYTES,
    MEASURE_CHOICES,
    MEASURE_WELL_TESTED,
    MEASURE_STABILITY, /* what stands beside them */
    MEASURE_COUNT
};

struct measure {
    const char *key, *title, *brief;
    enum look look;
    enum stat_index field;
    enum { AS_IT_IS, PER_RUN, PER_FINISHED_RUN } per;
};

extern const struct measure measures[MEASURE_COUNT];

double measure_at(const struct measure *measure, const struct stats *point);

/* For people. NaN is a dash. */
struct label measure_show(double value, enum look look);

#endif
