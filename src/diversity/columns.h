/* A dense numbering of what has been covered. A species is something that traces are counted for: a
 * branch, or a stratum (trace_counts.h). Each gets the next column when it is first hit, so the
 * columns are dense although the covered branches are sparse. One pass over a trace's hits marks
 * its columns in an array of bytes, and all further work on the trace is done on that array with
 * vector instructions. */
#ifndef BEDIV_DIVERSITY_COLUMNS_H
#define BEDIV_DIVERSITY_COLUMNS_H

#include "coverage/trace.h"
#include "shm/mapping.h"

#include <stdatomic.h>

/* There are more columns than species, as a race or a crash can waste one. Column 0 stands for
 * none. */
enum { COLUMN_LIMIT = 2 * BRANCH_LIMIT, COLUMN_CHUNK = 64 };

/* Common to all workers. */
struct columns {
    _Atomic uint32_t *of_species, *last;
};

struct columns columns_create(struct shared *shared, size_t species);

/* Every column is below this. */
static inline size_t columns_end(const struct columns *columns)
{
    return *columns->last % COLUMN_LIMIT + 1;
}

/* 0 if the species has none yet; columns_get then gives it one. */
static inline size_t columns_find(const struct columns *columns, size_t species)
{
    return atomic_load_explicit(&columns->of_species[species], memory_order_relaxed) % COLUMN_LIMIT;
}

size_t columns_get(const struct columns *columns, size_t species);
void columns_restore(const struct columns *columns, size_t species, uint32_t column);

/* The current trace, by column. Each process has its own. */
struct column_marks {
    const struct columns *columns;
    uint8_t *buckets;         /* for each column: the bucket of the trace's count, or 0 */
    uint8_t *seen_buckets[2]; /* by validity: those that columns_have_new_bucket has seen */
};

struct column_marks columns_new_marks(struct shared *shared, const struct columns *columns);

/* Marks the columns of some hits. Returns how many of their branches had no column yet. */
size_t columns_mark(const struct column_marks *marks, const uint32_t *hits, size_t count);
void columns_clear_marks(const struct column_marks *marks);

/* Whether the marks have a bucket that no earlier call with the same `valid` had. It is a fast
 * filter: if not, and the earlier traces are in the seen coverage, this one adds nothing to it. */
bool columns_have_new_bucket(const struct column_marks *marks, bool valid);

/* Clears the marks, and has that filter forget all that it has seen. */
void columns_reset_marks(const struct column_marks *marks);

#endif
