/* The supervisor. It runs no user code: it owns the folder, the clock and the limits, and keeps
 * the workers running. Use it inside signals_take_over:
 *
 *     if (campaign_open(...)) {
 *         while (campaign_step(...))
 *             show the stats and any new findings;
 *         campaign_finish(...);
 *     }
 *     campaign_close(...);
 */
#ifndef BEDIV_CAMPAIGN_CAMPAIGN_H
#define BEDIV_CAMPAIGN_CAMPAIGN_H

#include "campaign/workers.h"
#include "store/stats.h"
#include "store/workdir.h"
#include "sync/exchange.h"
#include "triage/regressions.h"

struct campaign {
    const struct settings *settings;
    struct settings fitted; /* those, with a budget that fits the seeds */
    struct stats stats;     /* refreshed a few times a second, and by campaign_finish */
    struct stats before;    /* of the earlier starts, which `stats` includes */
    struct findings findings;
    struct kept kept;
    struct exchange exchange; /* with the other shards, if it is one */
    struct seeds seeds;
    struct workdir folder;
    uint64_t engine_crashes; /* workers that died between cases */
    uint64_t cut;            /* runs that were ended early */
    bool broken;             /* then `error` says why */
    struct error error;

    struct shared shared;
    struct search search;
    struct crew crew;
    uint64_t build;
    uint64_t start_id;
    struct text earlier_starts; /* as stats.json lists them */
    enum stop stop;             /* why the search was told to; findings may still be pending */
    bool has_started_runtime;
    uint64_t discoveries_seen;
    double discovered_at; /* on the crew's clock */
    double tending_due;   /* on the clock */
    double started, cpu_at_start;
    double search_started, interrupted_at;   /* in seconds from the start */
    double stats_due, files_due, counts_due; /* likewise */
};

/* The campaign must stay where it is from here on. */
bool campaign_open(struct campaign *campaign, const struct settings *given);

/* Supervises for a moment. Returns false once the campaign is over or broken. */
bool campaign_step(struct campaign *campaign);

/* Has each worker end after its current case, and starts no more. The first reason stands. */
void campaign_halt(struct campaign *campaign, enum stop reason);

/* For how long this start has searched, which is what --time limits. */
double campaign_search_seconds(const struct campaign *campaign);

/* Brings the stats and the folder up to date, but for branches.csv, and returns the exit status. */
enum status campaign_finish(struct campaign *campaign);

void campaign_close(struct campaign *campaign);

#endif
