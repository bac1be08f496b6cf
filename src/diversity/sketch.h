/* HyperLogLog sketches, one for each covered branch. A trace's hash picks a register and a rank,
 * and the register keeps the highest rank that it is offered. So a sketch has a fixed size, takes
 * no notice of repeats, and needs no lock.
 *
 * A trace offers the same register to all its branches. So the sketches are columns of a table, and
 * one trace touches one row: a few cache lines, where sketches side by side would each cost a miss.
 * Valid and invalid traces have rows of their own, and the higher of the two is the register of all
 * traces. Columns are handed out in order of need, in tiles, so only what is covered takes memory.
 */
#ifndef BEDIV_SKETCH_H
#define BEDIV_SKETCH_H

#include "base/memory.h"

#include <stdatomic.h>

enum {
    SKETCH_BITS = 11,
    SKETCH_ROWS = 2 << SKETCH_BITS,
    SKETCH_TILE_COLUMNS = 256,
    SKETCH_TILE_SIZE = SKETCH_ROWS * SKETCH_TILE_COLUMNS,
    SKETCH_LIMIT = 1 << 19, /* of columns; column 0 stands for none */
};

struct sketches {
    uint8_t *table;
    _Atomic uint32_t *offsets; /* for each owner: where its column starts, or 0 for none */
    _Atomic uint32_t *columns; /* handed out */
    _Atomic uint64_t (*chances)[2];
};

struct sketches sketches_create(struct shared *shared, size_t owners);

/* The part of the table that is in use. */
size_t sketches_size(const struct sketches *sketches);

/* Gives an owner a column that it had before, as `offsets` named it. */
void sketches_restore(const struct sketches *sketches, size_t owner, uint32_t offset);

struct offer {
    uint8_t *row, *other_row; /* for this verdict, and for the other */
    uint8_t rank;             /* from 1; each is half as likely as the one before */
    bool valid;
};

/* It uses the hash's bits from 53 up, and those below 47. */
struct offer sketches_offer_of(const struct sketches *sketches, uint64_t hash, bool valid);

uint32_t sketches_add_column(const struct sketches *sketches, size_t owner);

/* The owner's register, if the offer would raise it. One that came too late for a column seems new
 * each time. */
static inline uint8_t *sketches_probe(const struct sketches *sketches, size_t owner,
                                      const struct offer *offer)
{
    uint32_t offset = atomic_load_explicit(&sketches->offsets[owner], memory_order_relaxed);
    if (UNLIKELY(!offset) && !(offset = sketches_add_column(sketches, owner)))
        return offer->row;
    return offer->row[offset] < offer->rank ? offer->row + offset : NULL;
}

static inline void sketches_feed(const struct sketches *sketches, size_t owner,
                                 const struct offer *offer)
{
    uint8_t *raised = sketches_probe(sketches, owner, offer);
    if (raised)
        *raised = offer->rank;
}

struct abundance {
    double all, valid;
};

/* Raises a register that sketches_probe gave, and returns what that adds to the counts: 1 / the
 * chance that a new trace would change the sketch. This is the historic inverse probability
 * estimator. It can go on from an exact count, and what it adds has a standard error of 1.8%. Once
 * it has been used, sketches_feed may not be. */
struct abundance sketches_count(const struct sketches *sketches, uint8_t *raised,
                                const struct offer *offer);

#endif
