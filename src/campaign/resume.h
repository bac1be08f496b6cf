/* Takes up where the last start in a folder left off. */
#ifndef BEDIV_CAMPAIGN_RESUME_H
#define BEDIV_CAMPAIGN_RESUME_H

#include "campaign/campaign.h"

/* Refuses another property's folder. */
bool resume_check_owner(const struct workdir *folder, const char *property, struct error *error);

/* Restores the totals, the list of findings and the census. Figures that are of another build, or
 * that cannot be read, are set aside with a warning. */
bool resume(struct campaign *campaign);

#endif
