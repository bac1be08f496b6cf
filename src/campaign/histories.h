/* Brings the histories of a property's findings (triage/history.h) up to date with this session. */
#ifndef BEDIV_CAMPAIGN_HISTORIES_H
#define BEDIV_CAMPAIGN_HISTORIES_H

#include "campaign/property_run.h"

/* Takes in the checks of the kept failures and the sightings so far, and saves what has changed. */
bool histories_update(struct property_run *run, struct error *error);

#endif
