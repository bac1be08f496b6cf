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

/* The replay of a case that has bytes in place of some of its choices, and so is fed. */
struct fed_replay {
    struct source source;
    struct replay before, after;
    enum choice_kind kind;
    struct view bytes;
    enum { FED_BEFORE, FED_AT_BYTES, FED_AFTER } phase;
};

struct fed_replay fed_replay_of(struct choices choices, struct replaceable replaced,
                                struct view bytes);

/* Answers a draw with one choice, as a source does. Fails if the choice does not fit it. */
bool replay_answer(const struct choices *choices, size_t index, const struct domain *domain,
                   uint64_t *answer);

#endif
