/* The campaign's findings: one for each bug, saved under failures/, confirmed and shrunk. */
#ifndef BEDIV_FINDINGS_H
#define BEDIV_FINDINGS_H

#include "campaign/lab.h"

struct finding {
    struct failure failure; /* as the report has it */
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
    struct lab lab;
};

void findings_init(struct findings *findings, struct shared *shared,
                   const struct settings *settings, size_t capacity);
void findings_free(struct findings *findings);

/* Takes in the failure that `worker` has just ended in, and any other that shows while it is
 * shrunk. A case that the folder already has is never replaced. If a write fails, the whole case is
 * printed, so that it is not lost. */
bool findings_add(struct findings *findings, const struct worker *worker, double seconds,
                  uint64_t run, struct error *error);

#endif
