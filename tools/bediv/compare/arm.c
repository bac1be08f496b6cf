#include "compare/arm.h"

#include <math.h>

static struct sample sample_at(const struct arm *arm, const struct measure *measure, double seconds)
{
    double *values = memory_zeroed(arm->count, sizeof *values);
    for (size_t i = 0; i < arm->count; i++) {
        struct stats point = result_at(arm->trials[i], seconds);
        values[i] = measure_at(measure, &point);
    }
    return sample_of(values, arm->count);
}

struct middle arm_middle(const struct arm *arm, const struct measure *measure, double seconds)
{
    struct sample sample = sample_at(arm, measure, seconds);
    struct middle middle = sample_middle(&sample);
    free(sample.values);
    return middle;
}

struct pairing arm_against(const struct arm *arm, const struct arm *other,
                           const struct measure *measure)
{
    struct sample first = sample_at(arm, measure, INFINITY);
    struct sample second = sample_at(other, measure, INFINITY);
    struct pairing pairing = {NAN, {NAN, NAN, NAN}};
    if (first.count && second.count)
        pairing = (struct pairing){sample_middle(&first).median / sample_middle(&second).median,
                                   sample_contrast(&first, &second),
                                   statistics_suffice(first.count, second.count)};
    free(first.values);
    free(second.values);
    return pairing;
}

struct detection arm_detection(const struct arm *arm, const char *id)
{
    struct detection detection = {0};
    for (size_t i = 0; i < arm->count; i++) {
        const struct finding *finding = findings_get(&arm->trials[i]->file.findings, id);
        if (finding)
            detection = (struct detection){
                detection.trials + 1, detection.mean_seconds + finding->first.seconds,
                detection.mean_run + (double)finding->first.run, &finding->failure};
    }
    detection.mean_seconds /= detection.trials ? (double)detection.trials : NAN;
    detection.mean_run /= detection.trials ? (double)detection.trials : NAN;
    return detection;
}
