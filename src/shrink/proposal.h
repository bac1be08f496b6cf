/* A case for the shrinker to try, and the source that plays it. */
#ifndef BEDIV_PROPOSAL_H
#define BEDIV_PROPOSAL_H

#include "case/case.h"
#include "case/replay.h"

/* An edit inside a span can make the generator draw more or less there. So the span that was edited
 * is named: it gets the simplest values once its own choices run out, and whatever follows it
 * starts from `resume`, however many it took. */
struct proposal {
    struct script script;
    uint32_t span; /* or 0 */
    size_t resume;
};

/* What a choice could have been. For text, the bounds are of its length, and `simplest` is the
 * first byte of its alphabet. */
struct bounds {
    uint64_t lo, hi, simplest;
};

struct proposer {
    struct source source;
    struct replay replay;
    uint32_t span;
    size_t resume;
    struct bounds *bounds; /* one is written for each choice that the case records */
};

struct proposer proposer_of(const struct proposal *proposal, struct bounds *bounds);

#endif
