/* Hill numbers, the measure of diversity that bediv reports as B(q). */
#ifndef BEDIV_DIVERSITY_HILL_NUMBERS_H
#define BEDIV_DIVERSITY_HILL_NUMBERS_H

#include "base/base.h"

/* The Hill number of order q: the effective number of species, given their abundances. Zeros are no
 * species, and with none at all it is 0. q is at least 0, and may be infinite. */
double hill_number(const double *abundances, size_t count, double q);

/* The same, where each abundance is that of so many species. */
double hill_number_of_groups(const double *abundances, const double *species, size_t count,
                             double q);

#endif
