/* The source that plays a script back. Where the script has run out or no longer fits the
 * generator, it gives the simplest value, so any script loads. */
#ifndef BEDIV_CASE_REPLAY_H
#define BEDIV_CASE_REPLAY_H

#include "case/domain.h"

struct replay {
    struct source source;
    struct choices choices;
    size_t next;
    size_t misfits; /* draws that the script could not answer */
};

struct replay replay_of(struct choices choices);

#endif
