#include "campaign/measure.h"

#include <math.h>

const struct measure measures[MEASURE_COUNT] = {
    {"diverse_valid_share", "Diverse valid, share", "Share", LOOK_SHARE, FIELD_DIVERSE, PER_RUN},
    {"diverse_valid", "Diverse valid inputs", "Diverse", LOOK_COUNT, FIELD_DIVERSE},
    {"b0", "B(0), covered", "B(0)", LOOK_COUNT, FIELD_B0},
    {"b1", "B(1), typical", "B(1)", LOOK_COUNT, FIELD_B1},
    {"b2", "B(2), common", "B(2)", LOOK_COUNT, FIELD_B2},
    {"valid_b0", "B(0) of valid runs", "Valid B(0)", LOOK_COUNT, FIELD_VALID_B0},
    {"valid_b1", "B(1) of valid runs", "Valid B(1)", LOOK_COUNT, FIELD_VALID_B1},
    {"valid_b2", "B(2) of valid runs", "Valid B(2)", LOOK_COUNT, FIELD_VALID_B2},
    {"runs", "Runs", "Runs", LOOK_COUNT, FIELD_RUNS},
    {"valid_share", "Valid runs", "Valid", LOOK_SHARE, FIELD_VALID, PER_RUN},
    {"mean_input_bytes", "Mean input, bytes", "Bytes", LOOK_COUNT, FIELD_INPUT_BYTES,
     PER_FINISHED_RUN},
    {"mean_choices", "Mean choices", "Choices", LOOK_COUNT, FIELD_CHOICES, PER_FINISHED_RUN},
    {"well_tested", "Well-tested branches", "Well tested", LOOK_COUNT, FIELD_WELL_TESTED},
    {"stability", "Stability", "Stable", LOOK_SHARE, FIELD_STABILITY},
};

double measure_at(const struct measure *measure, const struct point *point)
{
    const double *of = point->of;
    double runs = measure->per == PER_RUN ? of[FIELD_RUNS] : of[FIELD_VALID] + of[FIELD_INVALID];
    if (measure->per == AS_IT_IS)
        return of[measure->field];
    return runs > 0 ? of[measure->field] / runs : NAN;
}

struct figure measure_show(double value, enum look look)
{
    struct figure figure = {"-"};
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
        figure = units_count((uint64_t)(value + 0.5));
    return figure;
}
