/* Counts each branch's unique traces exactly, over all the campaigns that have the same file in
 * $UNION. It is linked beside harness.c with --wrap=bd_end, and needs clang's counters. */
#include "../lib/shared.h"
#include "case/case.h"

#include <stdatomic.h>

#define UNCOUNTED __attribute__((no_sanitize("coverage")))

enum { SLOTS = 1 << 24, MOST_BRANCHES = 1 << 17 };

extern uint8_t counters[] __asm__("__start___sancov_cntrs");
extern uint8_t counters_end[] __asm__("__stop___sancov_cntrs");

void really_end(bd_case *c) __asm__("__real_bd_end");
void count_and_end(bd_case *c) __asm__("__wrap_bd_end");

static struct exact_counts {
    _Atomic uint32_t traces[MOST_BRANCHES];
    _Atomic uint64_t hashes[SLOTS];
} * exact;

UNCOUNTED __attribute__((constructor)) static void open_exact_counts(void)
{
    if (counters_end - counters > MOST_BRANCHES)
        abort();
    exact = getenv("UNION") ? map_file_in("UNION", sizeof *exact) : NULL;
}

UNCOUNTED static bool is_new(uint64_t hash)
{
    for (size_t at = hash >> 40;; at = (at + 1) % SLOTS) {
        uint64_t held = 0;
        if (atomic_compare_exchange_strong(&exact->hashes[at], &held, hash) || held == hash)
            return !held;
    }
}

UNCOUNTED void count_and_end(bd_case *c)
{
    size_t count = (size_t)(counters_end - counters);
    uint64_t hash = 1;
    for (size_t i = 0; i < count; i++)
        if (counters[i])
            hash = ((hash ^ hash >> 29) + (i << 8 | counters[i])) * 0x9e3779b97f4a7c15;
    if (exact && c->record.state->verdict != VERDICT_OVER_BUDGET && is_new(hash | 1))
        for (size_t i = 0; i < count; i++)
            if (counters[i])
                exact->traces[i]++;
    really_end(c);
}
