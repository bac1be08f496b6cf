/* A proposal is an edited sequence of choices for the shrinker to try. A proposer is the source
 * that replays one, and keeps it aligned with the generator's draws. */
#ifndef BEDIV_SHRINK_PROPOSAL_H
#define BEDIV_SHRINK_PROPOSAL_H

#include "shrink/variation.h"

/* A draw's position in the tree of spans. */
struct position {
    uint32_t depth;
    bool is_first; /* of its span */
};

/* A subtree at the generator's limit on depth was never asked whether to have children. Once it is
 * hoisted it is asked, and has no choices for those draws. A guide tells them from the old draws: a
 * draw takes the next choice only if it has that choice's kind and position. Any other gets the
 * simplest value or, if it is a coin, `coin`. */
struct guide {
    const struct position *positions; /* of each choice of the edited span */
    size_t count;                     /* 0 for no guide */
    bool coin;
};

/* The shrinker has no access to a token's language, which lives in the worker. So it asks for one
 * of the language's own simplifications, and the proposer makes that. */
struct simplification {
    size_t index;   /* of the choice */
    size_t ordinal; /* from 1, or 0 for none */
};

/* An edit inside a span can make the generator draw more or less there. So the span that was edited
 * is named: it gets the simplest values once its own choices run out, and whatever follows it
 * starts from `resume`, however many it took. */
struct proposal {
    struct choices choices;
    uint32_t span; /* or 0 */
    size_t resume;
    struct guide guide;
    uint32_t aimed_site; /* as a source's, or 0 */
    bool logs_comparisons;
    struct simplification simplification;
    const struct variation
        *variation; /* if it has one, only the choices and the logging count besides */
};

/* What a choice could have been. For text, the bounds are of its length, and `simplest` is the
 * first byte of its alphabet. */
struct bounds {
    uint64_t lo, hi, simplest;
    struct position position;
    bool has_simplifications;
    uint32_t simplified_by; /* the ordinal of the one that was made, or 0 */
};

struct proposer {
    struct source source;
    struct replay replay;
    uint32_t span;
    size_t resume;
    struct guide guide;
    struct bounds *bounds; /* one is written for each choice that the case records */
    struct simplification simplification;
    uint32_t open, depth; /* the span of the last draw */
    uint32_t taken; /* how many choices the case had after it last took one of the proposal's */
};

struct proposer proposer_of(const struct proposal *proposal, struct bounds *bounds);

#endif
