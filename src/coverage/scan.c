#include "coverage/scan.h"

#include <string.h>

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#define INLINE static inline __attribute__((always_inline))

static void scan_portable(uint8_t *counters, size_t size, const uint64_t *noise,
                          struct scan_output *output)
{
    for (size_t i = 0; i < size; i++) {
        if (!counters[i])
            continue;
        bool noisy = noise[i / SCAN_BLOCK] >> i % SCAN_BLOCK & 1;
        *(noisy ? output->noisy++ : output->quiet++) = (uint32_t)i << 8 | counters[i];
        counters[i] = 0;
    }
}

#if defined(__x86_64__) || defined(__aarch64__)

/* What differs between the vector variants: one bit for each counter of a block that is above zero,
 * and the listing of the counters that such bits name. */
typedef uint64_t nonzero_function(const uint8_t *block);
typedef uint32_t *list_function(uint32_t *out, const uint8_t *block, uint32_t first, uint64_t bits);

INLINE uint32_t *list_one_by_one(uint32_t *out, const uint8_t *block, uint32_t first, uint64_t bits)
{
    for (; bits; bits &= bits - 1) {
        unsigned at = (unsigned)__builtin_ctzll(bits);
        *out++ = (first + at) << 8 | block[at];
    }
    return out;
}

INLINE void take_block(uint8_t *block, size_t number, uint64_t noise, struct scan_output *output,
                       nonzero_function *nonzero, list_function *list)
{
    uint32_t first = (uint32_t)(number * SCAN_BLOCK);
    uint64_t bits = nonzero(block);
    output->quiet = list(output->quiet, block, first, bits & ~noise);
    if (bits & noise)
        output->noisy = list(output->noisy, block, first, bits & noise);
    memset(block, 0, SCAN_BLOCK);
}

/* Which blocks have hits cannot be predicted, so a stretch of blocks is first tested without a
 * branch, while it stays in the first-level cache. */
INLINE void scan_with(uint8_t *counters, size_t size, const uint64_t *noise,
                      struct scan_output *result, nonzero_function *nonzero, list_function *list)
{
    enum { STRETCH = 128 };
    struct scan_output output = *result;
    size_t blocks = size / SCAN_BLOCK;
    for (size_t start = 0; start < blocks; start += STRETCH) {
        uint32_t found[STRETCH];
        size_t count = 0;
        for (size_t number = start; number < MIN(blocks, start + STRETCH); number++) {
            found[count] = (uint32_t)number;
            count += nonzero(counters + number * SCAN_BLOCK) != 0;
        }
        for (size_t i = 0; i < count; i++)
            take_block(counters + (size_t)found[i] * SCAN_BLOCK, found[i], noise[found[i]], &output,
                       nonzero, list);
    }
    if (size % SCAN_BLOCK) {
        uint8_t tail[SCAN_BLOCK] = {0};
        memcpy(tail, counters + blocks * SCAN_BLOCK, size % SCAN_BLOCK);
        memset(counters + blocks * SCAN_BLOCK, 0, size % SCAN_BLOCK);
        take_block(tail, blocks, noise[blocks], &output, nonzero, list);
    }
    *result = output;
}

#endif

#if defined(__x86_64__)

#define AVX2 __attribute__((target("avx2,bmi")))
#define AVX512 __attribute__((target("avx512f,avx512bw,popcnt")))

INLINE uint64_t nonzero_sse2(const uint8_t *block)
{
    uint64_t zeros = 0;
    for (unsigned at = 0; at < SCAN_BLOCK; at += 16) {
        __m128i part = _mm_loadu_si128((const void *)(block + at));
        zeros |= (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(part, _mm_setzero_si128())) << at;
    }
    return ~zeros;
}

AVX2 INLINE uint64_t nonzero_avx2(const uint8_t *block)
{
    uint64_t zeros = 0;
    for (unsigned at = 0; at < SCAN_BLOCK; at += 32) {
        __m256i part = _mm256_loadu_si256((const void *)(block + at));
        int bits = _mm256_movemask_epi8(_mm256_cmpeq_epi8(part, _mm256_setzero_si256()));
        zeros |= (uint64_t)(uint32_t)bits << at;
    }
    return ~zeros;
}

AVX512 INLINE uint64_t nonzero_avx512(const uint8_t *block)
{
    __m512i all = _mm512_loadu_si512(block);
    return _mm512_test_epi8_mask(all, all);
}

/* Makes the hits of 16 counters at a time and packs the wanted ones, with no branch. */
AVX512 INLINE uint32_t *list_avx512(uint32_t *out, const uint8_t *block, uint32_t first,
                                    uint64_t bits)
{
    __m512i lanes = _mm512_set_epi32(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
    __m512i branches = _mm512_slli_epi32(_mm512_add_epi32(lanes, _mm512_set1_epi32((int)first)), 8);
#pragma GCC unroll 4
    for (unsigned at = 0; at < SCAN_BLOCK; at += 16) {
        __mmask16 wanted = (__mmask16)(bits >> at);
        __m512i counts = _mm512_cvtepu8_epi32(_mm_loadu_si128((const void *)(block + at)));
        __m512i hits = _mm512_or_si512(branches, counts);
        _mm512_storeu_si512(out, _mm512_mask_compress_epi32(hits, wanted, hits));
        out += __builtin_popcount(wanted);
        branches = _mm512_add_epi32(branches, _mm512_set1_epi32(16 << 8));
    }
    return out;
}

static void scan_sse2(uint8_t *counters, size_t size, const uint64_t *noise,
                      struct scan_output *output)
{
    scan_with(counters, size, noise, output, nonzero_sse2, list_one_by_one);
}

AVX2 static void scan_avx2(uint8_t *counters, size_t size, const uint64_t *noise,
                           struct scan_output *output)
{
    scan_with(counters, size, noise, output, nonzero_avx2, list_one_by_one);
}

AVX512 static void scan_avx512(uint8_t *counters, size_t size, const uint64_t *noise,
                               struct scan_output *output)
{
    scan_with(counters, size, noise, output, nonzero_avx512, list_avx512);
}

#elif defined(__aarch64__)

/* NEON cannot move a mask out of a vector, so each lane takes its bit and pairs of lanes add up. */
INLINE uint64_t nonzero_neon(const uint8_t *block)
{
    const uint8x16_t lane_bits = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint8x16_t parts[4];
    for (size_t i = 0; i < 4; i++) {
        uint8x16_t part = vld1q_u8(block + 16 * i);
        parts[i] = vandq_u8(vtstq_u8(part, part), lane_bits);
    }
    uint8x16_t sums = vpaddq_u8(vpaddq_u8(parts[0], parts[1]), vpaddq_u8(parts[2], parts[3]));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
}

static void scan_neon(uint8_t *counters, size_t size, const uint64_t *noise,
                      struct scan_output *output)
{
    scan_with(counters, size, noise, output, nonzero_neon, list_one_by_one);
}

#endif

size_t scan_variants(struct scan_variant variants[SCAN_MAX_VARIANTS])
{
    size_t count = 0;
#if defined(__x86_64__)
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw"))
        variants[count++] = (struct scan_variant){"avx512", scan_avx512};
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi"))
        variants[count++] = (struct scan_variant){"avx2", scan_avx2};
    variants[count++] = (struct scan_variant){"sse2", scan_sse2};
#elif defined(__aarch64__)
    variants[count++] = (struct scan_variant){"neon", scan_neon};
#endif
    variants[count++] = (struct scan_variant){"portable", scan_portable};
    return count;
}
