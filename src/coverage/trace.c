#include "coverage/trace.h"

#include "base/wide.h"

ALWAYS_INLINE struct hit_totals add_up(const struct trace *trace)
{
    struct hit_totals totals = {0};
    for (size_t i = 0; i < trace->count; i++) {
        totals.hits += trace->hits[i] & UINT8_MAX;
        totals.high_counts += trace->hits[i] >> 7 & 1;
    }
    return totals;
}

WIDE(struct hit_totals, trace_totals, add_up, (const struct trace *trace), (trace))
