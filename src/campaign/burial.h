/* Deals with a worker of the search that has ended: counts its case, hands any failure to the
 * findings, and says what becomes of its post. */
#ifndef BEDIV_CAMPAIGN_BURIAL_H
#define BEDIV_CAMPAIGN_BURIAL_H

#include "campaign/campaign.h"

/* Fails if the campaign cannot go on. */
bool burial_perform(struct campaign *campaign, struct post *post);

/* Whether that would neither fail, nor use the lab, nor add a finding. */
bool burial_is_routine(const struct campaign *campaign, const struct post *post);

#endif
