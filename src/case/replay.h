/* The source that plays back a choice sequence. Where the sequence has run out or no longer fits
 * the generator, it gives the simplest value, so any sequence makes some case. */
#ifndef BEDIV_CASE_REPLAY_H
#define BEDIV_CASE_REPLAY_H

#include "case/domain.h"

struct replay {
    struct source source;
    struct choices choices;
    size_t next;
    size_t unanswered; /* draws that the sequence could not answer */
};

struct replay replay_of(struct choices choices);

/* Answers a draw with one choice, as a source does. Fails if the choice does not fit it. */
bool replay_answer(const struct choices *choices, size_t index, const struct domain *domain,
                   uint64_t *answer);

#endif
