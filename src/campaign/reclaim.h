/* Makes room in the stores that have filled, while the workers wait at a safepoint
 * (shm/safepoint.h). With one job that is always at the same run, so a seed still gives one
 * campaign.
 *
 *     the corpus        is saved, and keeps a few small cases for search/stability.c
 *     the new inputs    go once the command line has taken them
 *     imported cases    go once they have been run
 *     the strategy      keeps what it chooses */
#ifndef BEDIV_CAMPAIGN_RECLAIM_H
#define BEDIV_CAMPAIGN_RECLAIM_H

#include "campaign/property_run.h"

/* Does that if it is asked for, and all the workers have stopped; it never waits for them. Fails if
 * the corpus cannot be saved, and may then be called again. */
bool reclaim_tick(struct property_run *run, struct error *error);

#endif
