/* Times the scan of the counters. It prints a line for each variant and each size of map: the
 * variant, the counters, the hits, and the scan's time over that of one memchr. */
#include "coverage/scan.h"
#include "../lib/shared.h"
#include "base/rng.h"

#include <stdio.h>
#include <string.h>

enum { LARGEST = 1 << 20, ONE_HIT_IN = 1024, PATTERNS = 256, BYTES_PER_TIMING = 1 << 30 };

static _Alignas(SCAN_BLOCK) uint8_t counters[LARGEST];
static uint64_t noise[LARGEST / SCAN_BLOCK + 1];
static uint32_t stable[LARGEST], noisy[LARGEST];

/* There are too many patterns for the processor to learn where the hits are. */
static uint32_t patterns[PATTERNS][LARGEST / ONE_HIT_IN];

static void set_hits(size_t size, size_t round, uint8_t count)
{
    for (size_t i = 0; i < size / ONE_HIT_IN; i++)
        counters[patterns[round % PATTERNS][i] & (size - 1)] = count;
}

/* Only the pass itself is timed, clock included. memchr follows the same stores, of zeros. */
static double time_of(scan_function *scan, size_t size)
{
    double total = 0;
    for (size_t round = 0; round < BYTES_PER_TIMING / size; round++) {
        struct scan_output output = {stable, noisy};
        set_hits(size, round, scan != NULL);
        double start = seconds_now();
        if (scan)
            scan(counters, size, noise, &output);
        else if (memchr(counters, 1, size))
            abort();
        total += seconds_now() - start;
    }
    return total;
}

int main(void)
{
    struct rng rng = rng_seeded(1);
    for (size_t pattern = 0; pattern < PATTERNS; pattern++)
        for (size_t i = 0; i < LENGTH(*patterns); i++)
            patterns[pattern][i] = rng_below(&rng, LARGEST);
    struct scan_variant variants[SCAN_MAX_VARIANTS];
    size_t count = scan_variants(variants);
    for (size_t size = 1 << 16; size <= LARGEST; size *= 16) {
        double reference = time_of(NULL, size);
        for (size_t i = 0; i < count; i++)
            printf("%s %zu %zu %f\n", variants[i].name, size, size / ONE_HIT_IN,
                   time_of(variants[i].scan, size) / reference);
    }
    return 0;
}
