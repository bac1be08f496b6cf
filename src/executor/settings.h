/* What the user asked of one campaign. */
#ifndef BEDIV_EXECUTOR_SETTINGS_H
#define BEDIV_EXECUTOR_SETTINGS_H

#include "bediv.h"
#include "case/dictionary.h"
#include "executor/runtime.h"
#include "strategy/strategy.h"

struct settings {
    const bd_impl_property *property;
    const struct strategy_type *strategy;
    const struct dictionary *words;
    uint64_t seed;
    double epsilon;
    size_t jobs;

    double time; /* in seconds; infinite for no limit */
    uint64_t runs;
    double until_risk, until_plateau; /* 0 for no limit; the second is in seconds */
    bool stop_on_failure;

    double shrink_time; /* for each new finding, in seconds */
    double timeout;     /* of one case, in seconds */
    uint64_t memory;
    uint64_t max_choices;
    bool budget_may_grow; /* to fit the seeds */

    const struct generator_spec *spec; /* for a libFuzzer harness */
    struct strings seed_paths;

    const struct runtime *runtime; /* NULL for native code */
    struct strings subject;        /* its flags */

    /* What libFuzzer's flags ask for. */
    size_t max_input; /* 0 for no limit */
    bool ignores_leaks;
    bool shows_stdout, shows_stderr; /* the subject's */
    bool ends_by_exit;               /* a worker that is done runs the program's exit handlers */

    /* The campaign's folder. With none, nothing is saved or shrunk, and new inputs are listed. */
    const char *out;
    const char *shard; /* its name, if that folder is one among other shards' */
    const char *cases; /* a test's folder of cases to replay */
    bool is_test;      /* keeps only failures, and replays all saved ones whatever the time limit */

    /* The harness's command line, or none if it was entered through bd_test. */
    int argc;
    char **argv;
};

/* Whether there is a corpus and figures on disk, to resume and to keep current. */
static inline bool settings_keep_records(const struct settings *settings)
{
    return settings->out && !settings->is_test;
}

#endif
