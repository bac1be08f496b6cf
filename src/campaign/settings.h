/* What the user asked of one campaign. The lower layers each get only their own part. */
#ifndef BEDIV_CAMPAIGN_SETTINGS_H
#define BEDIV_CAMPAIGN_SETTINGS_H

#include "change/diff.h"
#include "search/search.h"

enum mode {
    MODE_FUZZ,      /* keeps a corpus, figures and findings in its folder, and resumes from them */
    MODE_TEST,      /* keeps only findings, and replays all saved cases whatever the time limit */
    MODE_LIBFUZZER, /* has no folder: nothing is saved or shrunk, and the seeds count as runs */
};

/* Besides these, a search ends when it has made the runs of its settings. */
struct stop_rules {
    double time;                      /* in seconds; infinite for no limit */
    double until_risk, until_plateau; /* 0 for no limit; the second is in seconds */
    const char *file;                 /* optional: the search ends once it has anything in it */
    bool on_failure;
};

struct settings {
    enum mode mode;
    struct exec_settings exec;
    struct search_settings search;
    struct stop_rules stop;
    double shrink_time; /* for each new finding, in seconds */

    struct strings known;    /* the IDs of findings that set no status; they are borrowed */
    const struct diff *diff; /* to aim at, or NULL */

    struct strings seed_paths;
    const char *cases;         /* a test's folder of cases to replay, or NULL for the default */
    struct strings more_cases; /* further such folders; they are borrowed */

    const char *out;          /* the campaign's folder */
    const char *shard;        /* its name, if that folder is one among other shards' */
    struct strings arguments; /* the harness's, for stats.json; they are borrowed */
};

#endif
