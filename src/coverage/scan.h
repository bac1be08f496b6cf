/* The scan: one pass over a module's counters that lists those above zero and clears them.
 *
 * It follows each run, and in a large subject most counters are zero. So the vector variants work
 * in two steps. The first finds which cache lines have any hit, 16 lines at a time and with no
 * branch to mispredict. The second lists and clears only those lines. All later work is then on the
 * short list of hits, and no longer on the whole map. */
#ifndef BEDIV_COVERAGE_SCAN_H
#define BEDIV_COVERAGE_SCAN_H

#include "coverage/trace.h"

/* Counters go by blocks of one cache line. `noise` has a bit for each, and one word to spare. */
enum { SCAN_BLOCK = 64 };

/* Where the next hits go, in order of their counters: those of stable counters to `stable`, and the
 * others to `noisy`. A scan may write SCAN_BLOCK words past the last one. */
struct scan_output {
    uint32_t *stable, *noisy;
};

typedef void scan_function(uint8_t *counters, size_t size, const uint64_t *noise,
                           struct scan_output *output);

struct scan_variant {
    const char *name;
    scan_function *scan;
};

/* The variants that this processor can run, the widest first and the portable reference last. All
 * give the same hits. Returns how many there are. */
enum { SCAN_MAX_VARIANTS = 4 };
size_t scan_variants(struct scan_variant variants[SCAN_MAX_VARIANTS]);

#endif
