/* Picks stretches of raw bytes. Text has a structure that no span marks, which the coarser grains
 * guess at. */
#ifndef BEDIV_STRATEGY_HILL_BYTE_RANGES_H
#define BEDIV_STRATEGY_HILL_BYTE_RANGES_H

#include "base/rng.h"
#include "base/view.h"

enum grain {
    GRAIN_BYTES,
    GRAIN_WORDS,   /* whole runs of letters and digits, and the single bytes between them */
    GRAIN_PHRASES, /* from a mark to its partner, or up to the next of its kind */
    GRAIN_COUNT
};

struct stretch {
    size_t at, size;
};

/* One that starts near `at`, which is at most the text's size. */
struct stretch stretch_near(struct view text, size_t at, enum grain grain, struct rng *rng);

/* One from anywhere. If it can, it starts with the same kind of byte as `like`. */
struct stretch stretch_like(struct view text, struct view like, enum grain grain, struct rng *rng);

#endif
