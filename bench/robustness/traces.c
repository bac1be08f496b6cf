/* A subject with 2^28 traces, which keeps its own exact count of them. It is built by a plain
 * compiler and writes its counters itself, so that it knows which branch is which. */
#include "../lib/shared.h"

#include <bediv.h>

#include <math.h>
#include <signal.h>

enum { DIGITS = 4, DIGIT_BITS = 7, BRANCHES = 5000, PATHS = 12, MAX_RESTARTS = 100 };

void __sanitizer_cov_8bit_counters_init(uint8_t *start, uint8_t *end);

static uint8_t counters[BRANCHES];

/* The file that $RESULTS names. memory.py and recovery.py read it by these offsets. */
static struct results {
    uint64_t all[BRANCHES], valid[BRANCHES];
    double restarts[MAX_RESTARTS]; /* from a crash to the next worker's first case */
    uint64_t restart_count, cases, first_number;
    double crashed_at;
    uint8_t seen[(1 << DIGITS * DIGIT_BITS) / 8];
} * results;

static uint16_t path_starts[1 << 16];

__attribute__((constructor)) static void prepare(void)
{
    __sanitizer_cov_8bit_counters_init(counters, counters + BRANCHES);
    results = map_file_in("RESULTS", sizeof *results);
    /* Abundance falls off with the square of rank: a few branches are common, and most are rare. */
    for (size_t i = 0; i < 1 << 16; i++)
        path_starts[i] =
            (uint16_t)(DIGITS + fmin(BRANCHES - 20, 50 * 65536.0 / (double)(i + 1) - 50));
}

static void hit(size_t branch, uint8_t times, bool is_new, bool is_valid)
{
    bool is_first = is_new && !counters[branch];
    counters[branch] = times;
    results->all[branch] += is_first;
    results->valid[branch] += is_first && is_valid;
}

static uint64_t draw_number(bd_case *c)
{
    uint64_t number = 0;
    for (size_t i = 0; i < DIGITS; i++)
        number = number << DIGIT_BITS | (uint64_t)bd_int(c, 0, (1 << DIGIT_BITS) - 1);
    return number;
}

/* The first branches spell the number in their counts, and the number picks the paths. */
static bool run(uint64_t number, bool is_new)
{
    bool is_valid = number % 3;
    for (size_t i = 0; i < DIGITS; i++)
        hit(i, (uint8_t)(1 + (number >> i * DIGIT_BITS) % (1 << DIGIT_BITS)), is_new, is_valid);
    for (size_t path = 0; path < PATHS; path++) {
        number = (number ^ number >> 29) * 0xd1342543de82ef95 + 1;
        for (size_t step = 0; step < 4; step++)
            hit(path_starts[number >> 48] + step, 1, is_new, is_valid);
    }
    return is_valid;
}

BD_PROPERTY(traces, c)
{
    uint64_t number = draw_number(c);
    bool is_new = !(results->seen[number / 8] >> number % 8 & 1);
    results->seen[number / 8] |= (uint8_t)(1 << number % 8);
    BD_ASSUME(c, run(number, is_new));
}

/* The very first case crashes too, so the finding is an old one by the time that it is measured. */
static void crash_now_and_then(bd_case *c, uint64_t first, uint64_t period)
{
    if (results->crashed_at > 0 && results->restart_count < MAX_RESTARTS)
        results->restarts[results->restart_count++] = seconds_now() - results->crashed_at;
    results->crashed_at = 0;
    uint64_t number = draw_number(c);
    uint64_t cases = results->cases++;
    run(number, false);
    if (!cases)
        results->first_number = number;
    if (cases >= first && cases % period == 0)
        results->crashed_at = seconds_now();
    if (number == results->first_number || results->crashed_at > 0)
        raise(SIGSEGV);
}

BD_PROPERTY(young, c)
{
    crash_now_and_then(c, 1000, 1000);
}

BD_PROPERTY(full, c)
{
    crash_now_and_then(c, 15000000, 100000);
}
