/* What the draws promise: their bounds, their distributions, their simplest values, their spans. */
#include "case/replay.h"
#include "unit.h"

#include <float.h>
#include <limits.h>

enum { SAMPLES = 40000, BINS = 2001 };

static unsigned bins[BINS];

static void sample(void **state, bd_impl_body *body)
{
    memset(bins, 0, sizeof bins);
    for (int i = 0; i < SAMPLES; i++)
        assert_int_equal(rig_run(*state, body), VERDICT_VALID);
}

static double share(size_t from, size_t to)
{
    double sum = 0;
    for (size_t i = from; i <= to; i++)
        sum += bins[i];
    return sum / SAMPLES;
}

static size_t count_of(bd_case *c, size_t min, size_t max)
{
    size_t count = 0;
    BD_REPEAT(c, min, max)
        count++;
    return count;
}

static void narrow_counts(bd_case *c)
{
    bins[count_of(c, 2, 10)]++;
    bins[100 + bd_bytes(c, 2, 10).size]++;
    bins[200 + bd_string(c, "ab", 2, 10).size]++;
}

static void narrow_counts_are_uniform(void **state)
{
    sample(state, narrow_counts);
    for (size_t base = 0; base <= 200; base += 100)
        for (size_t count = 0; count < 20; count++)
            assert_near(share(base + count, base + count), count >= 2 && count <= 10 ? 1 / 9.0 : 0,
                        count >= 2 && count <= 10 ? 0.008 : 0);
}

static void wide_counts(bd_case *c)
{
    bins[count_of(c, 0, 999)]++;
    bins[1000 + bd_bytes(c, 0, 999).size]++;
}

static void wide_counts_are_mostly_small_and_reach_the_end(void **state)
{
    sample(state, wide_counts);
    for (size_t base = 0; base <= 1000; base += 1000) {
        assert_near(share(base, base + 3), 0.5, 0.015);
        assert_near(share(base + 100, base + 999), 0.037, 0.005);
        assert_true(share(base + 500, base + 998) > 0.002 && bins[base + 999] > 20);
    }
}

static void weights_and_chances(bd_case *c)
{
    bins[bd_weighted(c, (const unsigned[]){0, 3, 0, 1, 0}, 5)]++;
    bins[10] += bd_chance(c, 0.1);
    bins[11] += bd_chance(c, 0);
    bins[12] += bd_chance(c, 1);
    bins[13] += bd_maybe(c);
    bins[20 + bd_weighted(c, (const unsigned[]){UINT_MAX, UINT_MAX}, 2)]++;
}

static void weights_and_chances_hold(void **state)
{
    sample(state, weights_and_chances);
    assert_int_equal(bins[0] + bins[2] + bins[4] + bins[11], 0);
    assert_int_equal(bins[12], SAMPLES);
    assert_near(share(1, 1), 0.75, 0.01);
    assert_near(share(10, 10), 0.1, 0.01);
    assert_near(share(13, 13), 0.5, 0.01);
    assert_near(share(20, 20), 0.5, 0.01);
}

static void wide_numbers(bd_case *c)
{
    int64_t n = bd_int64(c, INT64_MIN, INT64_MAX);
    bins[n == INT64_MIN ? 0 : n == INT64_MAX ? 1 : n == 0 ? 2 : n > -256 && n < 256 ? 3 : 4]++;
    bins[5] += n > INT64_MAX / 4 && n < INT64_MAX / 2;
    bins[6] += n == INT32_MAX;
    double x = bd_double(c, -2.5, 1e9);
    bins[x == -2.5 ? 10 : x == 1e9 ? 11 : x == 0 ? 12 : x > -2.5 && x < 1e9 ? 13 : 14]++;
    x = bd_any_double(c);
    bins[isnan(x) ? 20 : isinf(x) ? 21 : x != 0 && fabs(x) < DBL_MIN ? 22 : 23]++;
    bins[30] += isnan(bd_double(c, -INFINITY, INFINITY)) != 0;
}

static void wide_numbers_favour_small_and_boundary_values(void **state)
{
    sample(state, wide_numbers);
    for (size_t i = 0; i <= 2; i++)
        assert_true(share(i, i) > 0.02 && share(10 + i, 10 + i) > 0.005 && bins[20 + i] > 50);
    assert_true(share(3, 3) > 0.25 && share(5, 5) > 0.02 && bins[6] > 0);
    assert_int_equal(bins[14] + bins[30], 0);
}

static void greek(bd_case *c)
{
    bd_slice text = bd_string(c, "aαβ😀", 1, 1);
    bins[text.size]++;
    assert_non_null(strstr("a α β 😀", text.data));
}

static void an_alphabet_is_of_whole_characters(void **state)
{
    sample(state, greek);
    assert_near(share(2, 2), 0.5, 0.01);
    assert_near(share(4, 4), 0.25, 0.01);
}

static void simplest(bd_case *c)
{
    assert_false(bd_maybe(c));
    assert_false(bd_chance(c, 0.99));
    assert_int_equal(bd_choose(c, 9), 0);
    assert_int_equal(bd_weighted(c, (const unsigned[]){0, 0, 1, 9}, 4), 2);
    assert_int_equal(count_of(c, 3, 90), 3);
    assert_int_equal(bd_int(c, -5, 5), 0);
    assert_int_equal(bd_int(c, -9, -3), -3);
    assert_int_equal(bd_uint64(c, 7, UINT64_MAX), 7);
    assert_near(bd_double(c, -8, -0.25), -0.25, 0);
    assert_near(bd_any_double(c), 0, 0);
    assert_memory_equal(bd_bytes(c, 2, 9).data, "\0\0", 2);
    assert_string_equal(bd_string(c, "éx", 2, 9).data, "éé");
    assert_string_equal(bd_word(c).data, "a");
    bins[0]++;
}

static void an_empty_choice_sequence_gives_the_simplest_values(void **state)
{
    struct replay replay = replay_of((struct choices){0});
    bins[0] = 0;
    assert_int_equal(rig_run_on(*state, simplest, &replay.source), VERDICT_VALID);
    assert_int_equal(bins[0], 1);
}

static void over_budget(bd_case *c)
{
    bd_bytes(c, BUDGET - 1, BUDGET - 1);
    simplest(c);
    BD_CHECK(c, false);
}

static void endless(bd_case *c)
{
    for (bins[0] = 0;; bins[0]++)
        bd_maybe(c);
}

static void past_the_budget_a_case_is_invalid_and_simplest(void **state)
{
    bins[0] = 0;
    assert_int_equal(rig_run(*state, over_budget), VERDICT_OVER_BUDGET);
    assert_int_equal(bins[0], 1);
    assert_int_equal(rig_run(*state, endless), VERDICT_OVER_BUDGET);
    assert_in_range(bins[0], 4 * BUDGET, 5 * BUDGET);
}

static int leave_early(bd_case *c)
{
    BD_SPAN_AS(c, 7);
    BD_REPEAT(c, 3, 3) {
        BD_REPEAT(c, 2, 2) {
            bd_int(c, 0, 1);
            break;
        }
        if (bins[0]++)
            return 0;
    }
    return 1;
}

static void nested(bd_case *c)
{
    bins[0] = 0;
    {
        BD_SPAN(c); /* it has no choices */
    }
    leave_early(c);
    BD_SPAN_AS(c, 8);
    bd_maybe(c);
    BD_ASSUME(c, false);
}

static void spans_close_however_they_are_left(void **state)
{
    static const uint32_t expected[][3] = {{0, 6, 0}, {0, 3, 1}, {1, 3, 2},
                                           {3, 6, 1}, {4, 6, 4}, {6, 7, 0}};
    struct rig *rig = *state;
    const struct span *spans = rig->c.record.spans + 1;
    assert_int_equal(rig_run(rig, nested), VERDICT_INVALID);
    assert_int_equal(rig->c.record.state->span_count, LENGTH(expected));
    for (size_t i = 0; i < LENGTH(expected); i++) {
        uint32_t actual[] = {spans[i].first, spans[i].end, spans[i].parent};
        assert_memory_equal(actual, expected[i], sizeof actual);
    }
    assert_int_equal(spans[0].origin, 7);
    assert_int_equal(spans[1].origin, spans[3].origin);
    assert_int_not_equal(spans[1].origin, spans[2].origin);
}

static void geometric_counts_have_their_means(void **state)
{
    struct rig *rig = *state;
    for (unsigned bits = 2; bits <= 3; bits++) {
        double sum = 0;
        double ones = 0;
        for (int i = 0; i < 10 * SAMPLES; i++) {
            unsigned count = rng_geometric(&rig->rng, bits);
            sum += count;
            ones += count == 1;
        }
        assert_near(sum / (10 * SAMPLES), 1 << bits, 0.05);
        assert_near(ones / (10 * SAMPLES), 1.0 / (1 << bits), 0.003);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIGGED(narrow_counts_are_uniform),
        RIGGED(wide_counts_are_mostly_small_and_reach_the_end),
        RIGGED(weights_and_chances_hold),
        RIGGED(wide_numbers_favour_small_and_boundary_values),
        RIGGED(an_alphabet_is_of_whole_characters),
        RIGGED(an_empty_choice_sequence_gives_the_simplest_values),
        RIGGED(past_the_budget_a_case_is_invalid_and_simplest),
        RIGGED(spans_close_however_they_are_left),
        RIGGED(geometric_counts_have_their_means),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
