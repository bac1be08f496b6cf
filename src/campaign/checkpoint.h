/* Keeps a campaign's figures current, in memory and in its folder. */
#ifndef BEDIV_CAMPAIGN_CHECKPOINT_H
#define BEDIV_CAMPAIGN_CHECKPOINT_H

#include "campaign/campaign.h"

/* The time since this start. */
double records_elapsed(const struct campaign *campaign);

bool records_open(struct campaign *campaign);

/* Saves the new cases of the corpus, and whatever else is due. */
bool records_keep(struct campaign *campaign);

/* Saves all but branches.csv, once there is no worker. */
bool records_close(struct campaign *campaign);

/* This waits for the symbolizer, so it is best done after the summary has been shown. */
bool records_write_branches(const struct campaign *campaign, struct error *error);

#endif
