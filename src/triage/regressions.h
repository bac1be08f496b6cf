/* The failures that the folder has kept from earlier sessions. Each runs again before the search,
 * to learn whether it still fails. */
#ifndef BEDIV_TRIAGE_REGRESSIONS_H
#define BEDIV_TRIAGE_REGRESSIONS_H

#include "triage/triage.h"

enum regression_outcome {
    REGRESSION_FAILS,
    REGRESSION_FIXED,
    REGRESSION_FLAKY,
    REGRESSION_UNCHECKED, /* it passes, but without the sanitizer or the limit that found it */
    REGRESSION_HIDDEN,    /* its case now meets another bug */
    REGRESSION_STALE,     /* it passes, but is no longer the case that failed */
};

struct regression {
    char *id, *folder;
    struct casefile *cases; /* shrunk, original and the former; a missing one has no property */
    size_t case_count;

    /* Once it is checked. */
    enum regression_outcome outcome;
    enum fit fit;
    bool is_rejected; /* by the subject once it is fixed, or by the property before that runs */
    char other_id[FAILURE_ID_SIZE]; /* of the bug that hides it */
};

struct regressions {
    struct regression *items;
    size_t count, checked, fixed;
    size_t largest_cost;     /* of their cases */
    struct strings unloaded; /* why, for each case file that did not load */
};

/* Adds each finding's folder in `parent`, unless its ID is there already. */
bool regressions_load(struct regressions *regressions, const char *parent,
                      const struct exec_settings *settings, struct error *error);
void regressions_free(struct regressions *regressions);

/* Runs the next one. If it passes now and still fits its generator, it is fixed. But if the build
 * is the same, or the failure was never confirmed, passing shows only that it is flaky. */
bool regressions_check_next(struct regressions *regressions, struct triage *triage,
                            struct error *error);

/* The case that it is judged by, and that case's file name. */
const struct casefile *regression_case(const struct regression *regression, const char **name);

#endif
