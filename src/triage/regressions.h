/* The failures that the folder has kept from earlier sessions. Each runs again before the search,
 * to learn whether it still fails. */
#ifndef BEDIV_TRIAGE_REGRESSIONS_H
#define BEDIV_TRIAGE_REGRESSIONS_H

#include "case/casefile.h"
#include "triage/triage.h"

struct regression {
    char *id;
    struct casefile cases[2]; /* shrunk and original; one that is missing has no property */
    enum { REGRESSION_FAILS, REGRESSION_FIXED, REGRESSION_FLAKY } outcome; /* once it is checked */
};

struct regressions {
    struct regression *items;
    size_t count, checked, fixed;
    size_t largest_cost; /* of their cases */
};

/* Reads each finding's folder in `parent`. A file that does not load is named in a warning and left
 * in place. */
bool regressions_load(struct regressions *regressions, const char *parent,
                      const struct exec_settings *settings, struct error *error);
void regressions_free(struct regressions *regressions);

/* Runs the next one. If it passes now, it is fixed. But if the build is the same, or the failure
 * was never confirmed, passing shows only that it is flaky. */
bool regressions_check_next(struct regressions *regressions, struct triage *triage,
                            struct error *error);

#endif
