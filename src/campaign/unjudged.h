/* The cases that the user gave or kept, and that a campaign could not run as they were meant. A
 * pass would say that they passed, so any of them makes the status an error. */
#ifndef BEDIV_CAMPAIGN_UNJUDGED_H
#define BEDIV_CAMPAIGN_UNJUDGED_H

#include "campaign/property_run.h"

/* Once the workers have stopped: adds a message for each, with what to do about it. */
void unjudged_list(const struct property_run *run, struct strings *messages);

/* Fails if allocations were meant to fail in those runs, but none was seen. */
bool unjudged_check_allocations(struct allocation_runs runs, struct error *error);

#endif
