/* The campaign's findings: one for each bug, saved under failures/ and confirmed in a fresh
 * process. */
#ifndef BEDIV_FINDINGS_H
#define BEDIV_FINDINGS_H

#include "campaign/failure.h"

struct finding {
    struct failure failure;
    uint64_t count;
    double first_seconds;
    uint64_t first_run; /* 0 for a saved case that failed before the search began */
    bool reproducible;
    struct text report;
    char *folder;
};

struct findings {
    struct finding *items;
    size_t count;
    struct sighting *sightings;
    size_t sighting_count;
    struct worker witness; /* runs a new finding's case again */
};

void findings_init(struct findings *findings, struct shared *shared,
                   const struct settings *settings, size_t capacity);
void findings_free(struct findings *findings);

/* Takes in the failure that `worker` has just ended in. A folder that already holds this finding is
 * left as it is. If a write fails, the whole case is printed, so that it is not lost. */
bool findings_add(struct findings *findings, const struct worker *worker, double seconds,
                  uint64_t run, struct error *error);

#endif
