#include "diversity/totals.h"

#include "base/wide.h"

enum { CARRY_PERIOD = 250 };

/* The low byte is read last, so that it is never the older of the two. */
uint32_t totals_get(const struct totals *totals, size_t column)
{
    uint32_t carried = atomic_load_explicit(&totals->carried[column], memory_order_acquire);
    uint64_t additions = atomic_load_explicit(&totals->additions, memory_order_acquire);
    return carried + (uint8_t)(totals->low[additions & 1][column] - carried);
}

void totals_set(struct totals *totals, size_t column, uint32_t count)
{
    totals->low[totals->additions & 1][column] = (uint8_t)count;
    totals->carried[column] = count;
}

ALWAYS_INLINE void add_chunk(uint8_t *restrict to, const uint8_t *restrict from,
                             const uint8_t *restrict marks)
{
    for (size_t i = 0; i < COLUMN_CHUNK; i++)
        to[i] = (uint8_t)(from[i] + (marks[i] != 0));
}

ALWAYS_INLINE void add(struct totals *totals, const uint8_t *marks, size_t end)
{
    uint64_t additions = totals->additions;
    if (additions - totals->carried_at >= CARRY_PERIOD) {
        for (size_t column = 0; column < end; column++)
            atomic_store_explicit(&totals->carried[column], totals_get(totals, column),
                                  memory_order_release);
        totals->carried_at = additions;
    }
    for (size_t at = 0; at < end; at += COLUMN_CHUNK)
        add_chunk(totals->low[~additions & 1] + at, totals->low[additions & 1] + at, marks + at);
    atomic_store_explicit(&totals->additions, additions + 1, memory_order_release);
}

WIDE(void, totals_add, add, (struct totals * totals, const uint8_t *marks, size_t end),
     (totals, marks, end))
