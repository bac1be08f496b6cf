/* The scan's vector variants against the portable one, and the tracer's hash. */
#include "coverage/tracer.h"
#include "unit.h"

#include <stdlib.h>

enum { LARGEST = 40000, FENCE = 0x5a };

struct result {
    uint32_t stable[LARGEST + SCAN_BLOCK], noisy[LARGEST + SCAN_BLOCK];
    size_t stable_count, noisy_count;
};

/* The map lies between two fences, at any alignment. */
static void scan_copy(scan_function *scan, const uint8_t *map, size_t size, size_t shift,
                      const uint64_t *noise, struct result *result)
{
    uint8_t *room = memory_zeroed(shift + size + 2, 1);
    uint8_t *counters = room + shift + 1;
    memcpy(counters, map, size);
    counters[-1] = counters[size] = FENCE;
    struct scan_output output = {result->stable, result->noisy};
    scan(counters, size, noise, &output);
    result->stable_count = (size_t)(output.stable - result->stable);
    result->noisy_count = (size_t)(output.noisy - result->noisy);
    for (size_t i = 0; i < size; i++)
        assert_int_equal(counters[i], 0);
    assert_int_equal(counters[-1], FENCE);
    assert_int_equal(counters[size], FENCE);
    free(room);
}

static void the_reference_lists_each_counter_above_zero(void **state)
{
    (void)state;
    static struct result result;
    struct scan_variant variants[SCAN_MAX_VARIANTS];
    const struct scan_variant *reference = &variants[scan_variants(variants) - 1];
    const uint8_t map[70] = {[0] = 1, [5] = 255, [63] = 2, [64] = 3, [69] = 128};
    assert_string_equal(reference->name, "portable");
    scan_copy(reference->scan, map, sizeof map, 0, (const uint64_t[]){1 << 5, 1, 0}, &result);
    assert_int_equal(result.stable_count, 3);
    assert_memory_equal(result.stable, ((uint32_t[]){0x0001, 0x3f02, 0x4580}), 12);
    assert_int_equal(result.noisy_count, 2);
    assert_memory_equal(result.noisy, ((uint32_t[]){0x05ff, 0x4003}), 8);
}

static void all_variants_agree(void **state)
{
    (void)state;
    static struct result expected;
    static struct result actual;
    static uint8_t map[LARGEST];
    static uint64_t noise[LARGEST / SCAN_BLOCK + 2];
    struct scan_variant variants[SCAN_MAX_VARIANTS];
    size_t count = scan_variants(variants);
    struct rng rng = rng_seeded(1);
    for (uint32_t round = 0; round < 600; round++) {
        size_t size = round < 300 ? round : rng_below(&rng, LARGEST);
        uint32_t one_in = 1U << rng_below(&rng, 12);
        for (size_t i = 0; i < size; i++)
            map[i] = rng_below(&rng, one_in) ? 0 : (uint8_t)(1 + rng_below(&rng, 255));
        for (size_t i = 0; i < LENGTH(noise); i++)
            noise[i] = round % 2 && rng_below(&rng, 2) ? rng_next(&rng) : 0;
        scan_copy(variants[count - 1].scan, map, size, 0, noise, &expected);
        for (size_t i = 0; i + 1 < count; i++) {
            scan_copy(variants[i].scan, map, size, rng_below(&rng, SCAN_BLOCK), noise, &actual);
            assert_int_equal(actual.stable_count, expected.stable_count);
            assert_int_equal(actual.noisy_count, expected.noisy_count);
            assert_memory_equal(actual.stable, expected.stable, 4 * expected.stable_count);
            assert_memory_equal(actual.noisy, expected.noisy, 4 * expected.noisy_count);
        }
    }
    for (size_t i = 0; i < count; i++)
        print_message("checked %s\n", variants[i].name);
}

void __sanitizer_cov_8bit_counters_init(uint8_t *start, uint8_t *end);

static void all_variants_give_one_hash_that_ignores_noise(void **state)
{
    (void)state;
    static uint8_t counters[1000];
    __sanitizer_cov_8bit_counters_init(counters, counters + sizeof counters);
    struct scan_variant variants[SCAN_MAX_VARIANTS];
    uint64_t hashes[SCAN_MAX_VARIANTS][2];
    for (size_t i = 0, count = scan_variants(variants); i < count; i++) {
        struct shared shared = {0};
        struct branches branches = branches_create(&shared);
        struct tracer tracer = tracer_create(&shared, &branches, variants[i].scan);
        struct trace traces[] = {tracer_new_trace(&shared), tracer_new_trace(&shared)};
        for (size_t run = 0; run < 2; run++) {
            tracer_start(&tracer, &traces[run]);
            counters[3] = 1;
            counters[500] = (uint8_t)(7 + run);
            counters[999] = 9;
            tracer_finish(&tracer);
        }
        assert_int_not_equal(traces[0].hash, traces[1].hash);
        hashes[i][0] = traces[0].hash;
        tracer_mask_differences(&tracer, &traces[0], &traces[1]);
        hashes[i][1] = traces[0].hash;
        assert_int_equal(traces[0].stable, 2);
        assert_int_equal(traces[0].count, 3);
        tracer_start(&tracer, &traces[1]);
        counters[3] = 1;
        counters[999] = 9;
        tracer_finish(&tracer);
        assert_int_equal(traces[1].hash, traces[0].hash);
        assert_memory_equal(hashes[i], hashes[0], sizeof hashes[0]);
        shared_free(&shared);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reference_lists_each_counter_above_zero),
        cmocka_unit_test(all_variants_agree),
        cmocka_unit_test(all_variants_give_one_hash_that_ignores_noise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
