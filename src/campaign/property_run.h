/* All that belongs to one property in one session: its seeds, its search, its findings, its folder
 * and its figures. It starts no worker and keeps no time; the supervisor (campaign.h) does both.
 */
#ifndef BEDIV_CAMPAIGN_PROPERTY_RUN_H
#define BEDIV_CAMPAIGN_PROPERTY_RUN_H

#include "campaign/settings.h"
#include "change/change.h"
#include "diversity/saved_coverage.h"
#include "store/builds.h"
#include "store/workdir.h"
#include "sync/exchange.h"
#include "triage/regressions.h"

struct property_run {
    struct settings settings; /* a copy, with budgets that fit the seeds */
    struct shared shared;
    struct seeds seeds;
    struct search search;
    struct saved_coverage saved_coverage;
    struct change change;
    struct tested_lines changed_lines; /* as last saved */
    struct regressions regressions;
    struct triage triage;
    struct findings histories; /* of all that the folder has, whatever their builds */
    struct exchange exchange;  /* with the other shards, if it is one */

    struct workdir workdir; /* held only under MODE_FUZZ */
    char *corpus_folder, *failures_folder;
    uint64_t build;
    struct stats stats;       /* as last collected */
    struct stats before;      /* of the earlier sessions, which `stats` includes */
    struct sessions sessions; /* those, and last this one */
    struct builds builds;
    size_t corpus_skipped; /* by a test, whose budget was spent */
    size_t unrun_seeds;    /* those of them that it had loaded */
    bool has_mixed_strategies;
    uint64_t cut; /* runs that were ended early */
    enum stop stopped_by;
};

/* The run must stay where it is from here on. Close it whatever the result. */
bool property_run_open(struct property_run *run, const struct settings *settings,
                       struct error *error);
void property_run_close(struct property_run *run);

/* Brings `stats` up to date, given the times of this session. */
void property_run_collect_stats(struct property_run *run, double seconds, double cpu_seconds);

/* Whether there is a finding that --known does not list. */
bool property_run_has_failed(const struct property_run *run);

/* Once its workers have stopped: whether it passed, failed, or tested nothing, which is an error.
 */
enum status property_run_status(const struct property_run *run, struct error *error);

#endif
