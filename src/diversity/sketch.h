/* HyperLogLog sketches, one for each covered branch. A trace's hash picks a register and a rank,
 * and the register keeps the highest rank that it is offered. So a sketch has a fixed size, takes
 * no notice of repeats, and needs no lock.
 *
 * A trace offers the same register to all its branches. So the sketches are columns of a table, and
 * one trace touches one row: a few cache lines, where sketches side by side would each cost a miss.
 * Valid and invalid traces have rows of their own, and the higher of the two is the register of all
 * traces. The table grows by tiles of columns, so only what is covered takes memory.
 */
#ifndef BEDIV_DIVERSITY_SKETCH_H
#define BEDIV_DIVERSITY_SKETCH_H

#include "shm/mapping.h"

enum {
    SKETCH_BITS = 11,
    SKETCH_ROWS = 2 << SKETCH_BITS,
    SKETCH_TILE_COLUMNS = 256,
    SKETCH_TILE_SIZE = SKETCH_ROWS * SKETCH_TILE_COLUMNS,
    SKETCH_LIMIT = 1 << 19, /* of columns; any later one has no sketch */
};

struct sketches {
    uint8_t *table;
    _Atomic uint64_t (*chances)[2];
};

struct sketches sketches_create(struct shared *shared);

/* How many tiles hold some number of columns. */
size_t sketches_tiles_for(size_t columns);

struct offer {
    uint8_t *row, *other_row; /* for this verdict, and for the other */
    uint8_t rank;             /* from 1; each is half as likely as the one before */
    bool valid;
};

/* It uses the hash's bits from 53 up, and those below 47. */
struct offer sketches_offer_of(const struct sketches *sketches, uint64_t hash, bool valid);

/* Starts to fetch that row's first columns. */
void sketches_prefetch(const struct offer *offer, size_t columns);

/* Where a column is in each row. */
static inline size_t sketches_offset_of(size_t column)
{
    return column + column / SKETCH_TILE_COLUMNS * (SKETCH_TILE_SIZE - SKETCH_TILE_COLUMNS);
}

/* Offers to each column below `end` whose mark is not 0. Marks are read 64 at a time. */
void sketches_feed(const struct offer *offer, const uint8_t *marks, size_t end);

static inline bool sketches_would_change(size_t column, const struct offer *offer)
{
    return column >= SKETCH_LIMIT || offer->row[sketches_offset_of(column)] < offer->rank;
}

struct abundance {
    double all, valid;
};

/* Makes that change, and returns what it adds to the counts: 1 / the chance that a new trace would
 * change the sketch. This is the historic inverse probability estimator. It can go on from an exact
 * count, and what it adds has a standard error of 1.8%. Once it has been used, sketches_feed may
 * not be. */
struct abundance sketches_count(const struct sketches *sketches, size_t column,
                                const struct offer *offer);

/* What the sketch of each column below `end` says by itself, with a standard error of 2.3%. The
 * array is on the heap. */
struct abundance *sketches_estimate(const struct sketches *sketches, size_t end);

/* Each column below `end` in `from` joins the one that `partners` names, unless that is 0. */
void sketches_unite(const struct sketches *into, const struct sketches *from,
                    const uint32_t *partners, size_t end);

#endif
