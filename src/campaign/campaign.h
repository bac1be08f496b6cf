/* The supervisor. It runs no user code: it owns the folder, the clock and the limits, and keeps a
 * worker running. Use it inside host_borrow:
 *
 *     if (campaign_open(...)) {
 *         while (campaign_step(...))
 *             show the stats and any new findings;
 *         campaign_finish(...);
 *     }
 *     campaign_close(...);
 */
#ifndef BEDIV_CAMPAIGN_H
#define BEDIV_CAMPAIGN_H

#include "campaign/folder.h"
#include "campaign/kept.h"
#include "campaign/pace.h"
#include "campaign/stats.h"

struct campaign {
    const struct settings *settings;
    struct settings fitted; /* those, with a budget that fits the seeds */
    struct stats stats;     /* refreshed a few times a second, and by campaign_finish */
    struct stats before;    /* of the earlier starts, which `stats` includes */
    struct findings findings;
    struct kept kept;
    struct pace pace;
    struct seeds seeds;
    struct folder folder;
    uint64_t engine_deaths; /* workers that died between cases */
    uint64_t cut;           /* runs that were ended early */
    bool broken;            /* then `error` says why */
    struct error error;

    struct shared shared;
    struct search search;
    struct searcher searcher;
    uint64_t build;
    bool over;      /* the search is; findings may still be pending */
    enum stop stop; /* why the search was told to */
    uint64_t discoveries_seen;
    double discovered_at;      /* on the pace's clock */
    unsigned fruitless_starts; /* in a row */
    double started, cpu_at_start;
    double search_started, interrupted_at;   /* in seconds from the start */
    double stats_due, files_due, census_due; /* likewise */
};

/* The campaign must stay where it is from here on. */
bool campaign_open(struct campaign *campaign, const struct settings *given);

/* Supervises for a moment. Returns false once the campaign is over or broken. */
bool campaign_step(struct campaign *campaign);

/* For how long this start has searched, which is what --time limits. */
double campaign_search_seconds(const struct campaign *campaign);

/* Brings the stats and the folder up to date, but for branches.csv, and returns the exit status. */
enum status campaign_finish(struct campaign *campaign);

void campaign_close(struct campaign *campaign);

#endif
