/* HyperLogLog sketches, which estimate the number of unique traces for each covered branch. A
 * trace's hash picks a register and a rank, and the register keeps the highest rank that it has
 * been given. A rank of r comes up once in 2^r traces, so the registers together tell how many
 * there were. A sketch has a fixed size, ignores repeats, and needs no lock.
 *
 * A trace updates the same register of all its branches. So the sketches are the columns of a
 * table, and one trace touches one row: a few cache lines, where separate sketches would each cost
 * a miss. Valid and invalid traces have rows of their own, and the higher of the two is the
 * register for all traces. The table grows by tiles of columns, so only what is covered takes
 * memory. */
#ifndef BEDIV_DIVERSITY_SKETCH_H
#define BEDIV_DIVERSITY_SKETCH_H

#include "shm/mapping.h"

enum {
    SKETCH_BITS = 11,
    SKETCH_ROWS = 2 << SKETCH_BITS,
    SKETCH_TILE_COLUMNS = 256,
    SKETCH_TILE_SIZE = SKETCH_ROWS * SKETCH_TILE_COLUMNS,
};

struct sketches {
    uint8_t *table;
    _Atomic uint64_t (*chances)[2]; /* for sketches_count: by column, all and valid */
};

struct sketches sketches_create(struct shared *shared);

/* How many tiles hold some number of columns. */
size_t sketches_tiles_for(size_t columns);

/* What one trace does to the sketch of each of its branches. */
struct sketch_update {
    uint8_t *row, *other_row; /* for traces of this validity, and for the others */
    uint8_t rank;             /* from 1; each is half as likely as the one before */
    bool valid;
};

/* This uses the hash's bits from 53 up, and those below 47. */
struct sketch_update sketches_update_for(const struct sketches *sketches, uint64_t hash,
                                         bool valid);

/* Starts to fetch that row's first columns. */
void sketches_prefetch(const struct sketch_update *update, size_t columns);

/* Where a column is in each row. */
static inline size_t sketches_offset_of(size_t column)
{
    return column + column / SKETCH_TILE_COLUMNS * (SKETCH_TILE_SIZE - SKETCH_TILE_COLUMNS);
}

/* Updates each column below `end` whose mark is not 0. Marks are read 64 at a time. */
void sketches_feed(const struct sketch_update *update, const uint8_t *marks, size_t end);

static inline bool sketches_would_change(size_t column, const struct sketch_update *update)
{
    return column >= SKETCH_LIMIT || update->row[sketches_offset_of(column)] < update->rank;
}

struct abundance {
    double all, valid;
};

/* Applies an update that would change the column, and returns what to add to its counts: 1 / the
 * chance that a new trace would change the sketch. So each new trace adds 1 on average. This is the
 * historic inverse probability estimator. It can go on from an exact count, and what it adds has a
 * standard error of 1.8%. Once it has been used, sketches_feed must not be. */
struct abundance sketches_count(const struct sketches *sketches, size_t column,
                                const struct sketch_update *update);

/* What the sketch of each column below `end` says by itself, with a standard error of 2.3%. The
 * array is on the heap. */
struct abundance *sketches_estimate(const struct sketches *sketches, size_t end);

/* Merges each column below `end` in `from` into the one that `merged_columns` names, unless that is
 * 0. Each register takes the higher rank, which gives the sketch of the union. */
void sketches_merge(const struct sketches *into, const struct sketches *from,
                    const uint32_t *merged_columns, size_t end);

#endif
