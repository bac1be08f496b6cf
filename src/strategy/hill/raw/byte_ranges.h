/* Picks ranges of raw bytes for havoc to edit. Text has a structure that no span marks. The coarser
 * grains guess at it, so that an edit moves whole words or bracketed phrases and the result is more
 * likely to parse. */
#ifndef BEDIV_STRATEGY_HILL_RAW_BYTE_RANGES_H
#define BEDIV_STRATEGY_HILL_RAW_BYTE_RANGES_H

#include "base/rng.h"
#include "base/view.h"

enum grain {
    GRAIN_BYTES,
    GRAIN_WORDS,   /* whole runs of letters and digits, and the single bytes between them */
    GRAIN_PHRASES, /* from a bracket to its partner, or from a delimiter to the next like it */
    GRAIN_COUNT
};

struct byte_range {
    size_t at, size;
};

/* A range that starts near `at`, which is at most the text's size. */
struct byte_range byte_ranges_near(struct view text, size_t at, enum grain grain, struct rng *rng);

/* A range from anywhere in the text. If possible, it starts with the same kind of byte as
 * `like`. */
struct byte_range byte_ranges_like(struct view text, struct view like, enum grain grain,
                                   struct rng *rng);

#endif
