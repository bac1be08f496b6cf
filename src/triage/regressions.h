/* The failures that the folder has from earlier starts. Each runs again before the search, to learn
 * whether it still fails. */
#ifndef BEDIV_TRIAGE_REGRESSIONS_H
#define BEDIV_TRIAGE_REGRESSIONS_H

#include "case/casefile.h"
#include "triage/findings.h"

struct kept_failure {
    char *id;
    struct casefile cases[2]; /* shrunk and original; one that is missing has no property */
    enum { KEPT_FAILS, KEPT_FIXED, KEPT_ELUSIVE } outcome; /* once it is reviewed */
};

struct kept {
    struct kept_failure *items;
    size_t count, reviewed, fixed;
    size_t largest_cost;
};

/* A file that does not load is named in a warning and left in place. */
bool kept_load(struct kept *kept, const struct settings *settings, struct error *error);
void kept_free(struct kept *kept);

/* Runs the next one. If it passes now, it is fixed; but if the build is the same or the failure was
 * never confirmed, passing shows only that it is elusive. */
bool kept_review(struct kept *kept, struct findings *findings, struct error *error);

#endif
