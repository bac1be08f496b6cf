#include "coverage/scan.h"

#include <string.h>

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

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

ALWAYS_INLINE uint32_t *list_one_by_one(uint32_t *out, const uint8_t *block, uint32_t first,
                                        uint64_t bits)
{
    for (; bits; bits &= bits - 1) {
        unsigned at = (unsigned)__builtin_ctzll(bits);
        *out++ = (first + at) << 8 | block[at];
    }
    return out;
}

/* `first` is the index of the block's first counter. */
ALWAYS_INLINE void take_block(uint8_t *block, size_t first, const uint64_t *noise,
                              struct scan_output *output, nonzero_function *nonzero,
                              list_function *list)
{
    const uint64_t *words = noise + first / SCAN_BLOCK;
    uint64_t noisy = words[0] >> first % SCAN_BLOCK | words[1] << 1 << (63 - first % SCAN_BLOCK);
    uint64_t bits = nonzero(block);
    output->quiet = list(output->quiet, block, (uint32_t)first, bits & ~noisy);
    if (bits & noisy)
        output->noisy = list(output->noisy, block, (uint32_t)first, bits & noisy);
    memset(block, 0, SCAN_BLOCK);
}

/* The few counters before the first whole cache line, or after the last. */
ALWAYS_INLINE void take_part(uint8_t *counters, size_t first, size_t size, const uint64_t *noise,
                             struct scan_output *output, nonzero_function *nonzero,
                             list_function *list)
{
    if (size) {
        uint8_t block[SCAN_BLOCK] = {0};
        memcpy(block, counters + first, size);
        memset(counters + first, 0, size);
        take_block(block, first, noise, output, nonzero, list);
    }
}

/* Which blocks have hits cannot be predicted, so a stretch of blocks is first tested without a
 * branch, while it stays in the first-level cache. */
ALWAYS_INLINE void scan_with(uint8_t *counters, size_t size, const uint64_t *noise,
                             struct scan_output *result, nonzero_function *nonzero,
                             list_function *list)
{
    enum { STRETCH = 64 * SCAN_BLOCK };
    struct scan_output output = *result;
    size_t head = size < SCAN_BLOCK ? size : (0 - (uintptr_t)counters) % SCAN_BLOCK;
    size_t end = size - (size - head) % SCAN_BLOCK;
    take_part(counters, 0, head, noise, &output, nonzero, list);
    for (size_t start = head; start < end; start += STRETCH) {
        uint64_t found = 0;
#pragma GCC unroll 4
        for (size_t at = MIN(end, start + STRETCH); at > start; at -= SCAN_BLOCK)
            found = 2 * found + (nonzero(counters + at - SCAN_BLOCK) != 0);
        for (; found; found &= found - 1) {
            size_t first = start + (size_t)__builtin_ctzll(found) * SCAN_BLOCK;
            take_block(counters + first, first, noise, &output, nonzero, list);
        }
    }
    take_part(counters, end, size - end, noise, &output, nonzero, list);
    *result = output;
}

#endif

#if defined(__x86_64__)

#define AVX2 __attribute__((target("avx2,bmi")))
#define AVX512 __attribute__((target("avx512f,avx512bw,avx512vbmi2,bmi,bmi2,popcnt")))

ALWAYS_INLINE uint64_t nonzero_sse2(const uint8_t *block)
{
    uint64_t zeros = 0;
    for (unsigned at = 0; at < SCAN_BLOCK; at += 16) {
        __m128i part = _mm_loadu_si128((const void *)(block + at));
        zeros |= (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(part, _mm_setzero_si128())) << at;
    }
    return ~zeros;
}

AVX2 ALWAYS_INLINE uint64_t nonzero_avx2(const uint8_t *block)
{
    uint64_t zeros = 0;
    for (unsigned at = 0; at < SCAN_BLOCK; at += 32) {
        __m256i part = _mm256_loadu_si256((const void *)(block + at));
        int bits = _mm256_movemask_epi8(_mm256_cmpeq_epi8(part, _mm256_setzero_si256()));
        zeros |= (uint64_t)(uint32_t)bits << at;
    }
    return ~zeros;
}

AVX512 ALWAYS_INLINE uint64_t nonzero_avx512(const uint8_t *block)
{
    __m512i all = _mm512_loadu_si512(block);
    return _mm512_test_epi8_mask(all, all);
}

/* Packs the wanted counters and their positions, and widens the pairs into hits, 16 at a time. The
 * processors that lack VBMI2 also slow down under 512-bit vectors, and do better with AVX2. */
AVX512 ALWAYS_INLINE uint32_t *list_avx512(uint32_t *out, const uint8_t *block, uint32_t first,
                                           uint64_t bits)
{
    const __m512i ascending = _mm512_set_epi64(
        0x3f3e3d3c3b3a3938, 0x3736353433323130, 0x2f2e2d2c2b2a2928, 0x2726252423222120,
        0x1f1e1d1c1b1a1918, 0x1716151413121110, 0x0f0e0d0c0b0a0908, 0x0706050403020100);
    __m512i all = _mm512_loadu_si512(block);
    __m512i counts = _mm512_mask_compress_epi8(all, bits, all);
    __m512i positions = _mm512_mask_compress_epi8(all, bits, ascending);
    uint32_t *end = out + __builtin_popcountll(bits);
    do {
        __m512i branches = _mm512_add_epi32(_mm512_cvtepu8_epi32(_mm512_castsi512_si128(positions)),
                                            _mm512_set1_epi32((int)first));
        _mm512_storeu_si512(out,
                            _mm512_or_si512(_mm512_slli_epi32(branches, 8),
                                            _mm512_cvtepu8_epi32(_mm512_castsi512_si128(counts))));
        counts = _mm512_alignr_epi32(counts, counts, 4);
        positions = _mm512_alignr_epi32(positions, positions, 4);
        out += 16;
    } while (out < end);
    return end;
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
ALWAYS_INLINE uint64_t nonzero_neon(const uint8_t *block)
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
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vbmi2"))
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
