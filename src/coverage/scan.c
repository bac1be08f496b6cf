#include "coverage/scan.h"

#include <string.h>

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

static inline void scan_portable(uint8_t *counters, size_t size, const uint64_t *noise,
                                 struct scan_output *output)
{
    for (size_t i = 0; i < size; i++) {
        if (!counters[i])
            continue;
        bool noisy = noise[i / SCAN_BLOCK] >> i % SCAN_BLOCK & 1;
        *(noisy ? output->noisy++ : output->stable++) = (uint32_t)i << 8 | counters[i];
        counters[i] = 0;
    }
}

#if defined(__x86_64__) || defined(__aarch64__)

/* A group is as many blocks as one word has bits. A chunk is small enough to stay in the
 * first-level cache between the two steps, and for a byte to number its blocks. */
enum { GROUP_BLOCKS = 64, CHUNK_BLOCKS = 256, SIXTEEN_BLOCKS = 16 * SCAN_BLOCK };

/* What differs between the vector variants. The last two turn set bits into the numbers of blocks,
 * and into hits. */
typedef uint64_t nonzero_function(const uint8_t *block); /* a bit for each counter above zero */
typedef uint64_t
filter_function(const uint8_t *blocks); /* a bit for each of 16 blocks with a hit */
typedef uint8_t *number_function(uint8_t *out, unsigned first, uint64_t bits);
typedef uint32_t *list_function(uint32_t *out, const uint8_t *block, uint32_t first, uint64_t bits);

ALWAYS_INLINE uint8_t *number_one_by_one(uint8_t *out, unsigned first, uint64_t bits)
{
    for (; bits; bits &= bits - 1)
        *out++ = (uint8_t)(first + (unsigned)__builtin_ctzll(bits));
    return out;
}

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
    output->stable = list(output->stable, block, (uint32_t)first, bits & ~noisy);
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

ALWAYS_INLINE uint64_t filter_group(const uint8_t *blocks, size_t count, nonzero_function *nonzero,
                                    filter_function *filter)
{
    uint64_t found = 0;
    size_t at = 0;
    for (; at + 16 <= count; at += 16)
        found |= filter(blocks + at * SCAN_BLOCK) << at;
    for (; at < count; at++)
        found |= (uint64_t)(nonzero(blocks + at * SCAN_BLOCK) != 0) << at;
    return found;
}

/* Which blocks have hits cannot be predicted, so they are first found without a branch. */
ALWAYS_INLINE void scan_with(uint8_t *counters, size_t size, const uint64_t *noise,
                             struct scan_output *result, nonzero_function *nonzero,
                             filter_function *filter, number_function *number, list_function *list)
{
    /* A harness beside its subject's shared object may have only a few counters. */
    if (size <= SCAN_BLOCK / 4) {
        scan_portable(counters, size, noise, result);
        return;
    }
    struct scan_output output = *result;
    size_t head = size < SCAN_BLOCK ? size : (0 - (uintptr_t)counters) % SCAN_BLOCK;
    size_t end = size - (size - head) % SCAN_BLOCK;
    take_part(counters, 0, head, noise, &output, nonzero, list);
    for (size_t start = head; start < end; start += (size_t)CHUNK_BLOCKS * SCAN_BLOCK) {
        size_t blocks = MIN((end - start) / SCAN_BLOCK, CHUNK_BLOCKS);
        uint8_t numbers[CHUNK_BLOCKS];
        uint8_t *last = numbers;
        for (unsigned at = 0; at < blocks; at += GROUP_BLOCKS)
            last = number(last, at,
                          filter_group(counters + start + (size_t)at * SCAN_BLOCK,
                                       MIN(blocks - at, GROUP_BLOCKS), nonzero, filter));
        for (const uint8_t *each = numbers; each < last; each++) {
            size_t first = start + (size_t)*each * SCAN_BLOCK;
            take_block(counters + first, first, noise, &output, nonzero, list);
        }
    }
    take_part(counters, end, size - end, noise, &output, nonzero, list);
    *result = output;
}

/* Halves 16 vectors four times over. `pack` joins two, and keeps a pair of bytes that is not zero
 * as a byte that is not. In each 16 bytes of the result, byte i then stands for vector i. */
#define PACK_2(pack, load, at) pack(load(at), load((at) + SCAN_BLOCK))
#define PACK_4(pack, load, at) \
    pack(PACK_2(pack, load, at), PACK_2(pack, load, (at) + SIXTEEN_BLOCKS / 8))
#define PACK_8(pack, load, at) \
    pack(PACK_4(pack, load, at), PACK_4(pack, load, (at) + SIXTEEN_BLOCKS / 4))
#define PACK_16(pack, load, at) \
    pack(PACK_8(pack, load, at), PACK_8(pack, load, (at) + SIXTEEN_BLOCKS / 2))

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

ALWAYS_INLINE __m128i fold_sse2(const uint8_t *block)
{
    const __m128i *parts = (const void *)block;
    return _mm_or_si128(_mm_or_si128(parts[0], parts[1]), _mm_or_si128(parts[2], parts[3]));
}

ALWAYS_INLINE uint64_t filter_sse2(const uint8_t *blocks)
{
    __m128i packed = PACK_16(_mm_packs_epi16, fold_sse2, blocks);
    return (uint16_t)~_mm_movemask_epi8(_mm_cmpeq_epi8(packed, _mm_setzero_si128()));
}

AVX2 ALWAYS_INLINE __m256i fold_avx2(const uint8_t *block)
{
    const __m256i *parts = (const void *)block;
    return _mm256_or_si256(parts[0], parts[1]);
}

AVX2 ALWAYS_INLINE uint64_t filter_avx2(const uint8_t *blocks)
{
    __m256i packed = PACK_16(_mm256_packs_epi16, fold_avx2, blocks);
    uint32_t bits =
        ~(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(packed, _mm256_setzero_si256()));
    return (uint16_t)(bits | bits >> 16);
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

AVX512 ALWAYS_INLINE uint64_t filter_avx512(const uint8_t *blocks)
{
    __m512i packed = PACK_16(_mm512_packs_epi16, _mm512_load_si512, blocks);
    uint64_t bits = _mm512_test_epi8_mask(packed, packed);
    bits |= bits >> 32;
    return (uint16_t)(bits | bits >> 16);
}

AVX512 ALWAYS_INLINE __m512i ascending_bytes(void)
{
    return _mm512_set_epi64(0x3f3e3d3c3b3a3938, 0x3736353433323130, 0x2f2e2d2c2b2a2928,
                            0x2726252423222120, 0x1f1e1d1c1b1a1918, 0x1716151413121110,
                            0x0f0e0d0c0b0a0908, 0x0706050403020100);
}

/* It stores a whole group's numbers, for which there is always room. */
AVX512 ALWAYS_INLINE uint8_t *number_avx512(uint8_t *out, unsigned first, uint64_t bits)
{
    __m512i numbers = _mm512_add_epi8(ascending_bytes(), _mm512_set1_epi8((char)first));
    _mm512_storeu_si512(out, _mm512_mask_compress_epi8(numbers, bits, numbers));
    return out + __builtin_popcountll(bits);
}

/* Packs the wanted counters and their positions, and widens the pairs into hits, 16 at a time. The
 * processors that lack VBMI2 also slow down under 512-bit vectors, and do better with AVX2. */
AVX512 ALWAYS_INLINE uint32_t *list_avx512(uint32_t *out, const uint8_t *block, uint32_t first,
                                           uint64_t bits)
{
    __m512i all = _mm512_loadu_si512(block);
    __m512i counts = _mm512_mask_compress_epi8(all, bits, all);
    __m512i positions = _mm512_mask_compress_epi8(all, bits, ascending_bytes());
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
    scan_with(counters, size, noise, output, nonzero_sse2, filter_sse2, number_one_by_one,
              list_one_by_one);
}

AVX2 static void scan_avx2(uint8_t *counters, size_t size, const uint64_t *noise,
                           struct scan_output *output)
{
    scan_with(counters, size, noise, output, nonzero_avx2, filter_avx2, number_one_by_one,
              list_one_by_one);
}

AVX512 static void scan_avx512(uint8_t *counters, size_t size, const uint64_t *noise,
                               struct scan_output *output)
{
    scan_with(counters, size, noise, output, nonzero_avx512, filter_avx512, number_avx512,
              list_avx512);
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

ALWAYS_INLINE uint64_t filter_neon(const uint8_t *blocks)
{
    uint64_t found = 0;
    for (size_t i = 0; i < 16; i++) {
        const uint8_t *at = blocks + i * SCAN_BLOCK;
        uint8x16_t folded = vorrq_u8(vorrq_u8(vld1q_u8(at), vld1q_u8(at + 16)),
                                     vorrq_u8(vld1q_u8(at + 32), vld1q_u8(at + 48)));
        found |= (uint64_t)(vmaxvq_u8(folded) != 0) << i;
    }
    return found;
}

static void scan_neon(uint8_t *counters, size_t size, const uint64_t *noise,
                      struct scan_output *output)
{
    scan_with(counters, size, noise, output, nonzero_neon, filter_neon, number_one_by_one,
              list_one_by_one);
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
