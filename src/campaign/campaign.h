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

/* ---- Taking turns with other campaigns ---- */

/* Begins the first turn, or the next after a pause. It ends once the session has so many runs. */
void campaign_begin_turn(struct campaign *self, uint64_t runs);

/* Has the workers end after their cases, though not before they have got anywhere in this turn. */
void campaign_end_turn(struct campaign *self);

/* For when campaign_step has returned false. Fails if the campaign is over, and not only its turn.
 * Otherwise its clock stands still until the next turn or its end. */
bool campaign_pause(struct campaign *self);

/* In a turn or a pause. Its steps then go on to the end. */
void campaign_end(struct campaign *self, enum stop reason);

/* ---- The end ---- */

/* Stops the workers, brings the stats and the folder up to date but for branches.csv, and returns
 * the exit status. With STATUS_ERROR comes an error. */
enum status campaign_finish(struct campaign *self, struct error *error);

/* This waits for the symbolizer, so it is best done after the summary has been shown. */
bool campaign_write_branches(const struct campaign *self, struct error *error);

void campaign_close(struct campaign *self);

#endif
