/* How far a logged comparison is from its other outcome. */
#ifndef BEDIV_FEEDBACK_DISTANCE_H
#define BEDIV_FEEDBACK_DISTANCE_H

#include "coverage/cmp_log.h"

struct distance {
    bool outcome;
    uint64_t steps; /* by which an operand must move, or 0 if that leads nowhere */
};

/* A comparison's objective: one for each site, and for each constant there. */
uint64_t distance_key_of_numbers(const struct number_pair *pair);
uint64_t distance_key_of_texts(const struct text_pair *pair);
uint64_t distance_key_of_depth(uint32_t site);

/* Real numbers are as many steps apart as there are doubles between them. Texts are as far apart as
 * their bytes are in sum. */
struct distance distance_of_numbers(const struct number_pair *pair);
struct distance distance_of_texts(const struct text_pair *pair);

/* What must be added to `b` to make it `a`. */
long double distance_difference(const struct number_pair *pair);

/* The value of an operand of a pair that `is_real`. */
double distance_real(const struct number_pair *pair, uint64_t operand);

#endif
