/* Random numbers, by SplitMix64. The state is one word, so a worker that dies never leaves it half
 * updated. */
#ifndef BEDIV_BASE_RNG_H
#define BEDIV_BASE_RNG_H

#include "base/base.h"

struct rng {
    uint64_t state;
};

/* A bijection in which each bit of x moves about half of the result's bits. */
static inline uint64_t rng_mix(uint64_t x)
{
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
    x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
    return x ^ (x >> 31);
}

static inline struct rng rng_seeded(uint64_t seed)
{
    return (struct rng){rng_mix(seed)};
}

static inline uint64_t rng_next(struct rng *rng)
{
    return rng_mix(rng->state += 0x9e3779b97f4a7c15);
}

/* Uniform below n, with a bias of at most n / 2^32. */
static inline uint32_t rng_below(struct rng *rng, uint32_t n)
{
    return (uint32_t)((rng_next(rng) >> 32) * n >> 32);
}

/* Uniform in [0, 1). */
static inline double rng_unit(struct rng *rng)
{
    return (double)(rng_next(rng) >> 11) * 0x1p-53;
}

/* The number of trials up to the first success, where each succeeds once in 2^bits: geometric, with
 * a mean of 2^bits. A trial is a group of bits, so no logarithm is needed. */
ALWAYS_INLINE unsigned rng_geometric(struct rng *rng, unsigned bits)
{
    const unsigned groups = 63 / bits;
    const uint64_t firsts = ((UINT64_C(1) << groups * bits) - 1) / ((1U << bits) - 1);
    for (unsigned trials = 1;; trials += groups) {
        uint64_t word = rng_next(rng);
        uint64_t successes = firsts;
        for (unsigned bit = 0; bit < bits; bit++)
            successes &= word >> bit;
        if (successes)
            return trials + (unsigned)__builtin_ctzll(successes) / bits;
    }
}

#endif
