/* All that the command line knows of a campaign, at one moment. What it points to lasts until the
 * campaign's next step. */
#ifndef BEDIV_CAMPAIGN_SNAPSHOT_H
#define BEDIV_CAMPAIGN_SNAPSHOT_H

#include "campaign/settings.h"
#include "change/tested_lines.h"
#include "store/builds.h"
#include "triage/regressions.h"

struct snapshot {
    const struct settings *settings; /* as the campaign has fitted them to its seeds */
    struct stats stats;       /* refreshed a few times a second under MODE_FUZZ, and at the end */
    struct stats before;      /* of the earlier sessions, which `stats` includes */
    struct progress progress; /* of this session, and always current */
    double search_seconds;    /* what --time limits */
    enum stop stopped_by;     /* once it is finished */

    const struct findings *findings;
    const struct findings *histories; /* as in property_run.h, and as current as stats.json */
    const struct builds *builds;
    const struct tested_lines *changed_lines; /* once it is finished */
    const struct aim *aim;                    /* or NULL */
    size_t corpus_skipped;
    const struct worker *last_failed_worker; /* as it ended in the newest finding */
    const struct regressions *regressions;
    const struct seeds *seeds;
    const struct seed_result *seed_results;
    size_t seeds_begun;
    bool are_seeds_over;            /* each has been run, and no worker is still in one */
    const struct strings *unjudged; /* once it is finished, as unjudged.h has them */
    size_t peers, imported;         /* other shards, and the cases taken from them */
    const struct new_inputs *new_inputs;
    const struct branches *branches;
    const struct feedback *feedback;
    const struct trace_counts *counts;
    const _Atomic uint64_t *drops; /* by enum store */

    /* Of the workers. */
    uint64_t unexplained_cuts; /* slow runs that are not like any finding */
    uint64_t largest_memory;
    double longest_case; /* of those that are running, in seconds */
    int exit_status;     /* the first that is not 0, from worker_exit_status */
    bool cannot_check_leaks;
    bool has_crashed_between_cases;
    const struct record *record; /* the first one's, which holds any warning of a generator's */
};

#endif
