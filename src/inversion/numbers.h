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

/* By how much the file's number exceeds the one that was written, for each way in which the
 * mismatch may lie in a number. */
struct difference {
    uint64_t amount;
    size_t end; /* of that number in the file */
};

enum { MOST_DIFFERENCES = 32 };
size_t numbers_list_differences(struct view file, const struct mismatch *mismatch,
                                struct difference *differences);

bool numbers_have_repairs(const struct domain *domain);
void numbers_list_repairs(const struct domain *domain, struct view file,
                          const struct mismatch *mismatch, struct repairs *repairs);

#endif
