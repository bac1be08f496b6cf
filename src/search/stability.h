/* Finds noise: counters that differ between two runs of one case, as those of a cache or a clock
 * do. Each would make a trace look new, so they are masked before a trace is counted.
 *
 * A case with new coverage is repeated, as that is where fresh noise first shows. So is one run in
 * every STABILITY_PERIOD, which keeps the estimate of stability current under any strategy. */
#ifndef BEDIV_SEARCH_STABILITY_H
#define BEDIV_SEARCH_STABILITY_H

#include "search/search.h"

enum { STABILITY_PERIOD = 1024 };

/* Runs the current case again after another, and masks the counters that then differ. The record is
 * written over, so the observation is given a copy of its case. */
void stability_repeat(struct searcher *searcher, struct observation *seen);

/* Whether a case with new coverage may go without its repeat, as so many in a row have been stable.
 */
bool stability_skips_repeat(struct progress *progress);

#endif
