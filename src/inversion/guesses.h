/* The first answer that the inverter tries for a draw. It is what has served at that place in the
 * generator when the file went on in the same way, so a long file takes few runs for each line. */
#ifndef BEDIV_INVERSION_GUESSES_H
#define BEDIV_INVERSION_GUESSES_H

#include "generators/grammar/table.h"
#include "inversion/decision.h"

/* For a decision that has its site and its offset. With no table, nothing has served. */
struct answer guesses_make(struct table *learnt, const struct domain *domain, struct view file,
                           const struct decision *decision);

void guesses_learn(struct table *learnt, struct view file, const struct decision *decision);

#endif
