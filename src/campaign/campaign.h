/* The supervisor. It runs no user code. It keeps the workers of a property's run (property_run.h)
 * going, deals with each one's end, owns the clock, and decides when to stop. Use it inside
 * signals_take_over:
 *
 *     campaign = campaign_open(...);
 *     while (campaign_step(campaign))
 *         show campaign_snapshot(campaign);
 *     status = campaign_finish(...);
 *     campaign_close(campaign);
 */
#ifndef BEDIV_CAMPAIGN_CAMPAIGN_H
#define BEDIV_CAMPAIGN_CAMPAIGN_H

#include "campaign/snapshot.h"

/* NULL after an error. */
struct campaign *campaign_open(const struct settings *settings, struct error *error);

/* Supervises for a moment, which brings at most one new finding from the search. Returns false once
 * the campaign is over or has met an error. */
bool campaign_step(struct campaign *self);

struct snapshot campaign_snapshot(const struct campaign *self);

/* Stops the workers, brings the stats and the folder up to date but for branches.csv, and returns
 * the exit status. With STATUS_ERROR comes an error. */
enum status campaign_finish(struct campaign *self, struct error *error);

/* This waits for the symbolizer, so it is best done after the summary has been shown. */
bool campaign_write_branches(const struct campaign *self, struct error *error);

void campaign_close(struct campaign *self);

#endif
