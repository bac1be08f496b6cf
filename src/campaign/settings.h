/* What the user asked of one campaign. */
#ifndef BEDIV_SETTINGS_H
#define BEDIV_SETTINGS_H

#include "bediv.h"
#include "case/dictionary.h"
#include "strategy/strategy.h"

struct settings {
    const bd_impl_property *property;
    const struct strategy_type *strategy;
    const struct dictionary *words;
    uint64_t seed;
    double epsilon;

    double time; /* in seconds; infinite for no limit */
    uint64_t runs;
    double until_risk, until_plateau; /* 0 for no limit; the second is in seconds */
    bool stop_on_failure;

    double shrink_time; /* for each new finding, in seconds */
    double timeout;     /* of one case, in seconds */
    uint64_t memory;
    uint64_t max_choices;

    const char *out;   /* the campaign's folder */
    const char *cases; /* a test's folder of cases to replay */
    bool is_test;      /* keeps only failures, and replays all saved ones whatever the time limit */

    /* The harness's command line, or none if it was entered through bd_test. */
    int argc;
    char **argv;
};

#endif
