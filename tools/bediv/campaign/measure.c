#include "campaign/measure.h"

#include <math.h>

const struct measure measures[MEASURE_COUNT] = {
    {"diverse_valid_share", "Diverse valid, share", "Share", LOOK_SHARE, STAT_unique_valid_traces,
     PER_RUN},
    {"diverse_valid", "Diverse valid inputs", "Diverse", LOOK_COUNT, STAT_unique_valid_traces},
    {"b0", "B(0), covered", "B(0)", LOOK_COUNT, STAT_b0},
    {"b1", "B(1), typical", "B(1)", LOOK_COUNT, STAT_b1},
    {"b2", "B(2), common", "B(2)", LOOK_COUNT, STAT_b2},
    {"valid_b0", "B(0) of valid runs", "Valid B(0)", LOOK_COUNT, STAT_valid_b0},
    {"valid_b1", "B(1) of valid runs", "Valid B(1)", LOOK_COUNT, STAT_valid_b1},
    {"valid_b2", "B(2) of valid runs", "Valid B(2)", LOOK_COUNT, STAT_valid_b2},
    {"runs", "Runs", "Runs", LOOK_COUNT, STAT_runs},
    {"valid_share", "Valid runs", "Valid", LOOK_SHARE, STAT_valid, PER_RUN},
    {"mean_input_bytes", "Mean input, bytes", "Bytes", LOOK_COUNT, STAT_input_bytes,
     PER_FINISHED_RUN},
    {"mean_choices", "Mean choices", "Choices", LOOK_COUNT, STAT_choices, PER_FINISHED_RUN},
    {"well_tested", "Well-tested branches", "Well tested", LOOK_COUNT, STAT_well_tested},
    {"stability", "Stability", "Stable", LOOK_SHARE, STAT_stability},
};

double measure_at(const struct measure *measure, const struct stats *point)
{
    double runs = measure->per == PER_RUN ? point->runs : point->valid + point->invalid;
    if (measure->per == AS_IT_IS)
        return point->values[measure->field];
    return runs > 0 ? point->values[measure->field] / runs : NAN;
}

struct label measure_show(double value, enum look look)
{
    struct label figure = {"-"};
    if (!isfinite(value))
        return figure;
    if (look == LOOK_SECONDS)
        return units_duration(value);
    if (look == LOOK_CHANCE)
        return units_chance(value);
    if (look == LOOK_SHARE)
        snprintf(figure.text, sizeof figure.text, value < 0.00995 ? "%.2g%%" : "%.1f%%",
                 100 * value);
    else if (value < 99.95 || value > 1e19)
        snprintf(figure.text, sizeof figure.text, "%.3g", value);
    else
        figure = stats_show(value);
    return figure;
}
