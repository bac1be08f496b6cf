/* Makes room in a full archive. Most of it is then former champions, and cases whose coverage has
 * long been common. Up to half is kept: a few of the newest cases that had new coverage, then the
 * champions, from those of the rarest branches on, and then more of the newest. */
#ifndef BEDIV_STRATEGY_HILL_EVICTION_H
#define BEDIV_STRATEGY_HILL_EVICTION_H

#include "strategy/hill/archive.h"

/* In the supervisor, while no worker uses the archive. The cases that stay are moved. */
void eviction_run(const struct archive *archive);

#endif
