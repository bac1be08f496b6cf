/* Keeps a property's figures current, and under MODE_FUZZ its folder too. Work that grows with the
 * campaign is done less often as it does, so that it stays a small share of the time. */
#ifndef BEDIV_CAMPAIGN_CHECKPOINT_H
#define BEDIV_CAMPAIGN_CHECKPOINT_H

#include "campaign/property_run.h"
#include "campaign/workers.h"

struct checkpoint {
    struct property_run *run;
    const struct workers *workers; /* for their processor time */
    double started, cpu_at_start;
    double stats_due, files_due, counts_due; /* in seconds from the session's start */
};

/* `started` is that start, on the clock. */
bool checkpoint_open(struct checkpoint *self, struct property_run *run,
                     const struct workers *workers, double started, struct error *error);

/* Saves the new cases of the corpus, and whatever else is due. */
bool checkpoint_tick(struct checkpoint *self, struct error *error);

/* Has the next tick write stats.json. */
static inline void checkpoint_hurry(struct checkpoint *self)
{
    self->files_due = 0;
}

/* Saves the corpus and stats.json, as no tick may come for a long time. */
bool checkpoint_pause(struct checkpoint *self, struct error *error);

/* Saves all but branches.csv, once there is no worker. */
bool checkpoint_close(struct checkpoint *self, struct error *error);

#endif
