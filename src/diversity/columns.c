#include "diversity/columns.h"

#include "base/wide.h"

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

struct column_marks columns_new_marks(struct shared *shared, const struct columns *columns)
{
    struct column_marks marks = {columns, private_alloc(shared, COLUMN_LIMIT)};
    for (size_t i = 0; i < LENGTH(marks.seen_buckets); i++)
        marks.seen_buckets[i] = private_alloc(shared, COLUMN_LIMIT);
    return marks;
}

/* A branch that has no column yet marks column 0, so the first pass needs no test. */
size_t columns_mark(const struct column_marks *marks, const uint32_t *hits, size_t count)
{
    const struct columns columns = *marks->columns;
    uint8_t *buckets = marks->buckets;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        buckets[columns_find(&columns, hit_branch(hits[i]))] = hit_bucket(hits[i]);
    size_t fresh = 0;
    for (size_t i = 0; buckets[0] && i < count; i++) {
        fresh += !columns_find(&columns, hit_branch(hits[i]));
        buckets[columns_get(marks->columns, hit_branch(hits[i]))] = hit_bucket(hits[i]);
    }
    buckets[0] = 0;
    return fresh;
}

void columns_clear_marks(const struct column_marks *marks)
{
    memset(marks->buckets, 0, columns_end(marks->columns));
}

void columns_reset_marks(const struct column_marks *marks)
{
    columns_clear_marks(marks);
    for (size_t i = 0; i < LENGTH(marks->seen_buckets); i++)
        memset(marks->seen_buckets[i], 0, columns_end(marks->columns));
}

ALWAYS_INLINE bool check_buckets(const struct column_marks *marks, bool valid)
{
    const uint8_t *buckets = marks->buckets;
    uint8_t *seen_buckets = marks->seen_buckets[valid];
    size_t end = (columns_end(marks->columns) + COLUMN_CHUNK - 1) / COLUMN_CHUNK * COLUMN_CHUNK;
    uint8_t unseen = 0;
    for (size_t i = 0; i < end; i++)
        unseen |= buckets[i] & (uint8_t)~seen_buckets[i];
    for (size_t i = 0; unseen && i < end; i++)
        seen_buckets[i] |= buckets[i];
    return unseen;
}

WIDE(bool, columns_have_new_bucket, check_buckets, (const struct column_marks *marks, bool valid),
     (marks, valid))
