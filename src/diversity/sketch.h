/* HyperLogLog sketches, one for each covered branch. A trace's hash picks a register and a rank,
 * and the register keeps the highest rank that it is offered. So a sketch has a fixed size, takes
 * no notice of repeats, and needs no lock. */
#ifndef BEDIV_SKETCH_H
#define BEDIV_SKETCH_H

#include "base/memory.h"

enum { SKETCH_BITS = 11, SKETCH_REGISTERS = 1 << SKETCH_BITS, SKETCH_LIMIT = 1 << 19 };

/* Of all traces and of valid ones. Their registers alternate, so one cache line serves both. */
enum population { ALL_TRACES, VALID_TRACES, POPULATIONS };

struct sketch {
    uint8_t registers[SKETCH_REGISTERS][POPULATIONS];
};

/* They are handed out in order of need, so they take memory only for what is covered. */
struct sketches {
    _Atomic uint32_t *used, *numbers;
    struct sketch *items;
};

struct sketches sketches_create(struct shared *shared, size_t owners);

/* An owner's sketch, which is made if it is new. NULL once SKETCH_LIMIT have been. */
struct sketch *sketches_make(const struct sketches *sketches, size_t owner);

static inline struct sketch *sketches_get(const struct sketches *sketches, size_t owner)
{
    uint32_t number = sketches->numbers[owner];
    return LIKELY(number - 1 < SKETCH_LIMIT) ? &sketches->items[number - 1]
                                             : sketches_make(sketches, owner);
}

struct offer {
    unsigned index;
    uint8_t rank; /* from 1; each is half as likely as the one before */
    /* A sketch of this many traces has reached the rank in 98% of its registers. It
     * is spared the offer, so a common branch seldom costs a cache miss. */
    uint64_t spared_from;
};

struct offer sketch_offer_of(uint64_t hash);

/* Offers to a sketch that has about `count` traces, and returns how much that raises the estimate:
 * nothing if no register changes, and otherwise 1 / the chance that a new trace would change one.
 * This is the historic inverse probability estimator. It can go on from an exact count, and the
 * part that it adds has a standard error of 1.8%. */
double sketch_count(struct sketch *sketch, enum population population, const struct offer *offer,
                    double count);

#endif
