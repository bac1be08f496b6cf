#include "diversity/sketch.h"

#include "base/wide.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

enum { HIGHEST_RANK = 47, ALL = 0, VALID = 1, CACHE_LINE = 64 };

#define TABLE_SIZE ((size_t)SKETCH_LIMIT * SKETCH_ROWS)

struct sketches sketches_create(struct shared *shared)
{
    struct sketches sketches = {.table = shared_alloc(shared, TABLE_SIZE)};
    sketches.chances = shared_alloc(shared, SKETCH_LIMIT * sizeof *sketches.chances);
    return sketches;
}

size_t sketches_tiles_for(size_t columns)
{
    return (MIN(columns, SKETCH_LIMIT) + SKETCH_TILE_COLUMNS - 1) / SKETCH_TILE_COLUMNS;
}

struct sketch_update sketches_update_for(const struct sketches *sketches, uint64_t hash, bool valid)
{
    unsigned zeros = (unsigned)__builtin_ctzll(hash | UINT64_C(1) << (HIGHEST_RANK - 1));
    uint8_t *rows = sketches->table + (hash >> (64 - SKETCH_BITS)) * 2 * SKETCH_TILE_COLUMNS;
    return (struct sketch_update){rows + (valid ? SKETCH_TILE_COLUMNS : 0),
                                  rows + (valid ? 0 : SKETCH_TILE_COLUMNS), (uint8_t)(zeros + 1),
                                  valid};
}

/* The lowest columns belong to the branches that were hit first, which are the commonest. */
void sketches_prefetch(const struct sketch_update *update, size_t columns)
{
    enum { MAX_PREFETCHED = 4096 };
    for (size_t column = 0; column < MIN(columns, MAX_PREFETCHED); column += CACHE_LINE)
        __builtin_prefetch(update->row + sketches_offset_of(column), 1);
}

ALWAYS_INLINE void feed_line(uint8_t *restrict line, const uint8_t *restrict marks, uint8_t rank)
{
    uint64_t words[CACHE_LINE / sizeof(uint64_t)];
    uint64_t any = 0;
    memcpy(words, marks, sizeof words);
#pragma GCC unroll 8
    for (size_t i = 0; i < LENGTH(words); i++)
        any |= words[i];
    if (!any)
        return;
    for (size_t i = 0; i < CACHE_LINE; i++) {
        uint8_t candidate = (uint8_t) - (marks[i] != 0) & rank;
        line[i] = MAX(line[i], candidate);
    }
}

ALWAYS_INLINE void feed(const struct sketch_update *update, const uint8_t *marks, size_t end)
{
    for (size_t column = 0; column < MIN(end, SKETCH_LIMIT); column += CACHE_LINE)
        feed_line(update->row + sketches_offset_of(column), marks + column, update->rank);
}

WIDE(void, sketches_feed, feed,
     (const struct sketch_update *update, const uint8_t *marks, size_t end), (update, marks, end))

/* The chance that a new trace raises one register, as a part of CERTAIN for all of them. */
#define CERTAIN (UINT64_C(1) << (HIGHEST_RANK + SKETCH_BITS))

static uint64_t chance_above(unsigned rank)
{
    return UINT64_C(1) << HIGHEST_RANK >> MIN(rank, HIGHEST_RANK);
}

/* A column's chances are added up when they are first needed, and kept current from then on. */
static void add_up_chances(const struct sketches *sketches, size_t column)
{
    size_t offset = sketches_offset_of(column);
    uint64_t sums[2] = {0};
    for (size_t row = 0; row < SKETCH_ROWS; row += 2) {
        const uint8_t *invalid = sketches->table + row * SKETCH_TILE_COLUMNS + offset;
        sums[ALL] += chance_above(MAX(*invalid, invalid[SKETCH_TILE_COLUMNS]));
        sums[VALID] += chance_above(invalid[SKETCH_TILE_COLUMNS]);
    }
    sketches->chances[column][VALID] = sums[VALID];
    sketches->chances[column][ALL] = sums[ALL];
}

static double count_rise(_Atomic uint64_t *chance, unsigned from, unsigned to)
{
    if (from >= to)
        return 0;
    uint64_t before = atomic_fetch_sub(chance, chance_above(from) - chance_above(to));
    return (double)CERTAIN / (double)MAX(before, chance_above(from));
}

struct abundance sketches_count(const struct sketches *sketches, size_t column,
                                const struct sketch_update *update)
{
    if (column >= SKETCH_LIMIT)
        return (struct abundance){1, update->valid};
    size_t offset = sketches_offset_of(column);
    _Atomic uint64_t *chances = sketches->chances[column];
    if (!chances[ALL])
        add_up_chances(sketches, column);
    unsigned old = update->row[offset];
    update->row[offset] = update->rank;
    return (struct abundance){
        count_rise(&chances[ALL], MAX(old, update->other_row[offset]), update->rank),
        update->valid ? count_rise(&chances[VALID], old, update->rank) : 0};
}

struct register_sums {
    uint64_t empty, chances; /* the second is of the other registers */
};

static inline void read_register(struct register_sums *sums, unsigned rank)
{
    sums->empty += !rank;
    sums->chances += rank ? chance_above(rank) : 0;
}

/* Ertl's estimator (2017), which needs no correction for small counts. */
static double estimate_from(struct register_sums sums)
{
    const double registers = 1 << SKETCH_BITS;
    if (sums.empty == 1 << SKETCH_BITS)
        return 0;
    double power = (double)sums.empty / registers;
    double sigma = power;
    for (int k = 0; power > 0; k++) {
        power *= power;
        sigma += ldexp(power, k);
    }
    return registers * registers / (2 * M_LN2) /
           (registers * sigma + (double)sums.chances / (double)chance_above(0));
}

struct abundance *sketches_estimate(const struct sketches *sketches, size_t end)
{
    struct abundance *estimates = memory_zeroed(end, sizeof *estimates);
    for (size_t first = 0; first < MIN(end, SKETCH_LIMIT); first += SKETCH_TILE_COLUMNS) {
        struct register_sums sums[SKETCH_TILE_COLUMNS][2] = {{{0}}};
        size_t width = MIN(end - first, SKETCH_TILE_COLUMNS);
        for (size_t row = 0; row < SKETCH_ROWS; row += 2) {
            const uint8_t *invalid =
                sketches->table + row * SKETCH_TILE_COLUMNS + sketches_offset_of(first);
            const uint8_t *valid = invalid + SKETCH_TILE_COLUMNS;
            for (size_t i = 0; i < width; i++) {
                read_register(&sums[i][ALL], MAX(invalid[i], valid[i]));
                read_register(&sums[i][VALID], valid[i]);
            }
        }
        for (size_t i = 0; i < width; i++)
            estimates[first + i] =
                (struct abundance){estimate_from(sums[i][ALL]), estimate_from(sums[i][VALID])};
    }
    return estimates;
}

void sketches_merge(const struct sketches *into, const struct sketches *from,
                    const uint32_t *merged_columns, size_t end)
{
    for (size_t first = 0; first < MIN(end, SKETCH_LIMIT); first += SKETCH_TILE_COLUMNS) {
        size_t width = MIN(end - first, SKETCH_TILE_COLUMNS);
        for (size_t row = 0; row < SKETCH_ROWS; row++) {
            const uint8_t *ranks =
                from->table + row * SKETCH_TILE_COLUMNS + sketches_offset_of(first);
            for (size_t i = 0; i < width; i++) {
                size_t merged = merged_columns[first + i];
                if (!ranks[i] || !merged || merged >= SKETCH_LIMIT)
                    continue;
                uint8_t *target =
                    into->table + row * SKETCH_TILE_COLUMNS + sketches_offset_of(merged);
                *target = MAX(*target, ranks[i]);
            }
        }
    }
}
