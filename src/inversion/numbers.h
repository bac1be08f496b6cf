/* The answers that the inverter tries for a draw of a flag, an index or a number. */
#ifndef BEDIV_INVERSION_NUMBERS_H
#define BEDIV_INVERSION_NUMBERS_H

#include "inversion/decision.h"

/* The first to try, when the file has `ahead` still to be written. */
uint64_t numbers_guess(const struct domain *domain, struct view ahead);

/* The options are all the values of a narrow domain, and the simplest of a wide one. Some may lie
 * outside it. */
uint16_t numbers_count_options(const struct domain *domain);
uint64_t numbers_option(const struct domain *domain, size_t rank);

bool numbers_have_repairs(const struct domain *domain);
void numbers_list_repairs(const struct domain *domain, struct view file,
                          const struct mismatch *mismatch, struct repairs *repairs);

#endif
