/* Finished campaigns, sorted into subjects and strategies. */
#ifndef BEDIV_TOOL_COMPARE_STUDY_H
#define BEDIV_TOOL_COMPARE_STUDY_H

#include "compare/arm.h"

/* One property of one harness. */
struct subject {
    char *name;
    const struct result *first;
    struct arm *arms; /* one for each of the study's strategies; some may be empty */
    size_t baseline;  /* the study's, or else the first arm with trials */
    struct strings finding_ids;
};

struct study {
    struct result *results;
    size_t result_count;
    struct subject *subjects;
    size_t subject_count;
    struct strings strategies;
    size_t baseline;
    struct strings cautions; /* sentences */
};

/* Each folder counts once. `baseline` may be NULL. Free the study whatever the result. */
bool study_load(struct study *study, const struct strings *folders, const char *baseline,
                struct error *error);
void study_free(struct study *study);

#endif
