/* A variation is a case in which some regions of choices are drawn anew, and all else is kept. A
 * variator is the source that runs one. */
#ifndef BEDIV_SHRINK_VARIATION_H
#define BEDIV_SHRINK_VARIATION_H

#include "case/case.h"
#include "case/replay.h"
#include "case/stream.h"

enum { MOST_REGIONS = 64, MOST_STEPS = 96 };

/* A region's new draws may be more or fewer than its old ones. Its kind says when they are over. */
enum region_kind {
    REGION_CHOICE, /* after one */
    REGION_SPAN,   /* when that closes */
    REGION_VALUE,  /* with the whole value (drawlist.h) */
    REGION_ROUNDS  /* it was the end of a loop, and lasts to the new end */
};

struct region {
    enum region_kind kind;
    uint32_t first, end;
    uint32_t depth; /* of its span, from 1 */
};

/* The bounds are for a number. The copy is of the choices from `donor_first` to `donor_end`. */
enum variation_way {
    VARY_AT_RANDOM,
    VARY_TO_SIMPLEST,
    VARY_TO_LOWEST,
    VARY_TO_HIGHEST,
    VARY_TO_COPY
};

/* What a region gets at random depends only on its place and the round. So it gets the same with
 * other regions as alone. In this many rounds, an integer with no more values takes each. */
enum { VARIATION_ROUNDS = 256 };

/* What would have to be added to an operand to turn one of the failing run's comparisons. A wider
 * integer takes these steps from its own value in every other round. */
struct steps {
    size_t count;
    uint64_t items[MOST_STEPS];
};

struct variation {
    enum variation_way way;
    uint32_t round, donor_first, donor_end;
    size_t count;
    struct region regions[MOST_REGIONS]; /* in order, and apart */
    struct steps steps;
};

struct variator {
    struct source source;
    struct replay replay, donor;
    const struct variation *variation;
    struct stream stream;
    struct rng rng;
    size_t begun;                /* how many regions have been */
    const struct region *region; /* that is being drawn, or NULL */
    uint32_t span, first;        /* its span and its first choice, in this run */
};

/* The stream is only for its room. */
struct variator variator_of(struct choices choices, const struct variation *variation,
                            struct stream stream);

uint32_t variation_depth_of(const struct span *spans, uint32_t number);

#endif
