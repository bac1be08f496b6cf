#include "diversity/sketch.h"

enum { HIGHEST_RANK = 47, ALL = 0, VALID = 1 };

#define TABLE_SIZE ((size_t)SKETCH_LIMIT * SKETCH_ROWS)

struct sketches sketches_create(struct shared *shared, size_t owners)
{
    struct sketches sketches;
    sketches.table = shared_alloc(shared, TABLE_SIZE);
    sketches.offsets = shared_alloc(shared, owners * sizeof *sketches.offsets);
    sketches.columns = shared_alloc(shared, sizeof *sketches.columns);
    sketches.chances = shared_alloc(shared, SKETCH_LIMIT * sizeof *sketches.chances);
    *sketches.columns = 1;
    return sketches;
}

static uint32_t offset_of(uint32_t column)
{
    return column / SKETCH_TILE_COLUMNS * SKETCH_TILE_SIZE + column % SKETCH_TILE_COLUMNS;
}

static uint32_t column_at(uint32_t offset)
{
    return (offset / SKETCH_TILE_SIZE * SKETCH_TILE_COLUMNS + offset % SKETCH_TILE_COLUMNS) %
           SKETCH_LIMIT;
}

size_t sketches_size(const struct sketches *sketches)
{
    uint32_t columns = *sketches->columns;
    size_t tiles = (MIN(columns, SKETCH_LIMIT) + SKETCH_TILE_COLUMNS - 1) / SKETCH_TILE_COLUMNS;
    return tiles * SKETCH_TILE_SIZE;
}

void sketches_restore(const struct sketches *sketches, size_t owner, uint32_t offset)
{
    uint32_t column = column_at(offset);
    sketches->offsets[owner] = offset_of(column);
    if (column >= *sketches->columns)
        *sketches->columns = column + 1;
}

uint32_t sketches_add_column(const struct sketches *sketches, size_t owner)
{
    uint32_t column = *sketches->columns < SKETCH_LIMIT ? (*sketches->columns)++ : 0;
    atomic_compare_exchange_strong(&sketches->offsets[owner], &(uint32_t){0},
                                   offset_of(column % SKETCH_LIMIT));
    return sketches->offsets[owner];
}

struct offer sketches_offer_of(const struct sketches *sketches, uint64_t hash, bool valid)
{
    unsigned zeros = (unsigned)__builtin_ctzll(hash | UINT64_C(1) << (HIGHEST_RANK - 1));
    uint8_t *rows = sketches->table + (hash >> (64 - SKETCH_BITS)) * 2 * SKETCH_TILE_COLUMNS;
    return (struct offer){rows + (valid ? SKETCH_TILE_COLUMNS : 0),
                          rows + (valid ? 0 : SKETCH_TILE_COLUMNS), (uint8_t)(zeros + 1), valid};
}

/* The chance that a new trace raises one register, as a part of CERTAIN for all of them. */
#define CERTAIN (UINT64_C(1) << (HIGHEST_RANK + SKETCH_BITS))

static uint64_t chance_above(unsigned rank)
{
    return UINT64_C(1) << HIGHEST_RANK >> MIN(rank, HIGHEST_RANK);
}

/* A column's chances are added up when they are first needed, and kept current from then on. */
static void add_up_chances(const struct sketches *sketches, uint32_t offset)
{
    uint64_t sums[2] = {0};
    for (size_t row = 0; row < SKETCH_ROWS; row += 2) {
        const uint8_t *invalid = sketches->table + row * SKETCH_TILE_COLUMNS + offset;
        sums[ALL] += chance_above(MAX(*invalid, invalid[SKETCH_TILE_COLUMNS]));
        sums[VALID] += chance_above(invalid[SKETCH_TILE_COLUMNS]);
    }
    sketches->chances[column_at(offset)][VALID] = sums[VALID];
    sketches->chances[column_at(offset)][ALL] = sums[ALL];
}

static double count_rise(_Atomic uint64_t *chance, unsigned from, unsigned to)
{
    if (from >= to)
        return 0;
    uint64_t before = atomic_fetch_sub(chance, chance_above(from) - chance_above(to));
    return (double)CERTAIN / (double)MAX(before, chance_above(from));
}

struct abundance sketches_count(const struct sketches *sketches, uint8_t *raised,
                                const struct offer *offer)
{
    uint32_t offset = (uint32_t)(raised - offer->row);
    if (!offset)
        return (struct abundance){1, offer->valid};
    _Atomic uint64_t *chances = sketches->chances[column_at(offset)];
    if (!chances[ALL])
        add_up_chances(sketches, offset);
    unsigned old = *raised;
    *raised = offer->rank;
    return (struct abundance){
        count_rise(&chances[ALL], MAX(old, offer->other_row[offset]), offer->rank),
        offer->valid ? count_rise(&chances[VALID], old, offer->rank) : 0};
}
