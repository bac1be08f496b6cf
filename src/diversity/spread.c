#include "diversity/spread.h"

#include "base/wide.h"

#include <stdatomic.h>
#include <string.h>

struct columns columns_create(struct shared *shared, size_t species)
{
    struct columns columns = {shared_alloc(shared, species * sizeof *columns.of_species)};
    columns.last = shared_alloc(shared, sizeof *columns.last);
    return columns;
}

size_t columns_get(const struct columns *columns, size_t species)
{
    if (!columns_find(columns, species))
        atomic_compare_exchange_strong(&columns->of_species[species], &(uint32_t){0},
                                       ++*columns->last);
    return columns_find(columns, species);
}

void columns_restore(const struct columns *columns, size_t species, uint32_t column)
{
    columns->of_species[species] = column;
    if (column > *columns->last)
        *columns->last = column;
}

struct spread spread_create(struct shared *shared, const struct columns *columns)
{
    struct spread spread = {columns, shared_scratch(shared, COLUMN_LIMIT)};
    for (size_t i = 0; i < LENGTH(spread.sieve); i++)
        spread.sieve[i] = shared_scratch(shared, COLUMN_LIMIT);
    return spread;
}

/* A branch that has no column yet marks column 0, so the first pass needs no test. */
size_t spread_mark(const struct spread *spread, const uint32_t *hits, size_t count)
{
    const struct columns columns = *spread->columns;
    uint8_t *marks = spread->marks;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        marks[columns_find(&columns, hit_branch(hits[i]))] = hit_bucket(hits[i]);
    size_t fresh = 0;
    for (size_t i = 0; marks[0] && i < count; i++) {
        fresh += !columns_find(&columns, hit_branch(hits[i]));
        marks[columns_get(spread->columns, hit_branch(hits[i]))] = hit_bucket(hits[i]);
    }
    marks[0] = 0;
    return fresh;
}

void spread_clear(const struct spread *spread)
{
    memset(spread->marks, 0, columns_end(spread->columns));
}

ALWAYS_INLINE bool sift(const struct spread *spread, bool valid)
{
    const uint8_t *marks = spread->marks;
    uint8_t *sieve = spread->sieve[valid];
    size_t end = (columns_end(spread->columns) + COLUMN_CHUNK - 1) / COLUMN_CHUNK * COLUMN_CHUNK;
    uint8_t unseen = 0;
    for (size_t i = 0; i < end; i++)
        unseen |= marks[i] & (uint8_t)~sieve[i];
    for (size_t i = 0; unseen && i < end; i++)
        sieve[i] |= marks[i];
    return unseen;
}

WIDE(bool, spread_sift, sift, (const struct spread *spread, bool valid), (spread, valid))
