/* Trace counts past their exact budget, saved and restored, and merged with others. */
#include "diversity/hill_numbers.h"
#include "diversity/merge.h"
#include "unit.h"

#include <stdlib.h>

enum { BRANCHES = 400, BUILD = 77, SMALL_CAPACITY = 20000 };

struct fixture {
    struct shared shared;
    struct branches branches;
    struct trace_counts counts;
    struct tally tally;
    uint32_t hits[BRANCHES];
};

static struct fixture *fixture_open(void)
{
    struct fixture *fixture = memory_zeroed(1, sizeof *fixture);
    fixture->branches = branches_create(&fixture->shared);
    fixture->counts = trace_counts_create(&fixture->shared, SMALL_CAPACITY);
    fixture->tally = trace_counts_new_tally(&fixture->shared, &fixture->counts, fixture->hits);
    return fixture;
}

static void fixture_close(struct fixture *fixture)
{
    shared_free(&fixture->shared);
    free(fixture);
}

/* Later traces reach further, as in a campaign, so the counts at the budget are no guide. */
static struct trace trace_numbered(struct fixture *fixture, uint64_t number)
{
    struct trace trace = {fixture->hits, .hash = rng_mix(number + 1)};
    struct rng rng = rng_seeded(number);
    uint32_t longest_step = 4 + (uint32_t)MIN(number / 8000, 35);
    for (uint32_t branch = 0; trace.count < 10; branch += 1 + rng_below(&rng, longest_step))
        trace.hits[trace.count++] = branch << 8 | 1;
    return trace;
}

static bool is_valid(uint64_t number)
{
    return number % 4 == 0;
}

static void add_range(struct fixture *fixture, uint64_t from, uint64_t to)
{
    for (uint64_t number = from; number < to; number++) {
        struct trace trace = trace_numbered(fixture, number);
        count_trace(&fixture->tally, &trace, is_valid(number));
    }
}

static void assert_same_counts(const struct fixture *one, const struct fixture *other)
{
    struct abundances a = trace_counts_sum(&one->counts, BRANCHES);
    struct abundances b = trace_counts_sum(&other->counts, BRANCHES);
    assert_int_equal(a.traces, b.traces);
    assert_int_equal(a.valid_traces, b.valid_traces);
    assert_memory_equal(a.all, b.all, BRANCHES * sizeof *a.all);
    assert_memory_equal(a.valid, b.valid, BRANCHES * sizeof *a.valid);
    abundances_free(&a);
    abundances_free(&b);
}

static void count_directly(uint64_t traces, double *all, double *valid)
{
    static struct fixture room;
    for (uint64_t number = 0; number < traces; number++) {
        struct trace trace = trace_numbered(&room, number);
        for (size_t i = 0; i < trace.count; i++) {
            all[hit_branch(trace.hits[i])]++;
            valid[hit_branch(trace.hits[i])] += is_valid(number);
        }
    }
}

static void estimates_are_near_the_truth(void **state)
{
    (void)state;
    enum { TRACES = 600000 };
    struct fixture *fixture = fixture_open();
    double all[BRANCHES] = {0};
    double valid[BRANCHES] = {0};
    count_directly(TRACES, all, valid);
    add_range(fixture, 0, TRACES);
    assert_false(trace_counts_is_exact(&fixture->counts));
    struct abundances sum = trace_counts_sum(&fixture->counts, BRANCHES);
    assert_near((double)sum.traces / TRACES, 1, 0.015);
    assert_near(4.0 * (double)sum.valid_traces / TRACES, 1, 0.015);
    for (int q = 0; q < 3; q++) {
        double margin = (const double[]){0, 0.015, 0.05}[q]; /* 2.5 standard errors here */
        assert_near(hill_number(sum.all, BRANCHES, q) / hill_number(all, BRANCHES, q), 1, margin);
        assert_near(hill_number(sum.valid, BRANCHES, q) / hill_number(valid, BRANCHES, q), 1,
                    margin);
    }
    abundances_free(&sum);
    fixture_close(fixture);
}

static void past_the_budget_a_recent_trace_is_known(void **state)
{
    (void)state;
    struct fixture *fixture = fixture_open();
    add_range(fixture, 0, 100000);
    struct trace trace = trace_numbered(fixture, 100001);
    assert_int_equal(count_trace(&fixture->tally, &trace, false), NEW_TO_ALL);
    assert_int_equal(count_trace(&fixture->tally, &trace, true), NEW_TO_VALID);
    assert_int_equal(count_trace(&fixture->tally, &trace, true), 0);
    fixture_close(fixture);
}

static struct view file_of(const struct fixture *fixture)
{
    struct view file = {0};
    FILE *stream = open_memstream((char **)&file.data, &file.size);
    CLEANUP(shared_free) struct shared shared = {0};
    struct saved_coverage saved = saved_coverage_create(&shared);
    counts_file_write(&fixture->counts, &fixture->branches, &saved, BUILD, stream);
    fclose(stream);
    return file;
}

/* The second counts are restored from the first at the halfway point, and then see the first half
 * again. */
static void check_resuming_at(uint64_t half, bool is_exact)
{
    struct fixture *whole = fixture_open();
    struct fixture *first = fixture_open();
    struct fixture *second = fixture_open();
    branches_reserve(&first->branches, 1, BRANCHES, "absent.so");
    branches_mark_noisy(&first->branches, 399);
    add_range(first, 0, half);
    struct view file = file_of(first);
    assert_false(counts_file_check(file, BUILD + 1, &(struct error){0}));
    assert_true(counts_file_check(file, BUILD, &(struct error){0}));
    assert_true(
        counts_file_restore(file, BUILD, &second->tally, &second->branches, &(struct error){0}));
    assert_int_equal(trace_counts_is_exact(&second->counts), is_exact);
    assert_true(branches_is_noisy(&second->branches, 399));
    add_range(second, 0, half);
    assert_same_counts(first, second);
    add_range(second, half, 2 * half);
    add_range(whole, 0, 2 * half);
    assert_same_counts(whole, second);
    free((void *)file.data);
    fixture_close(whole);
    fixture_close(first);
    fixture_close(second);
}

static void restored_counts_go_on_as_if_they_had_never_stopped(void **state)
{
    (void)state;
    check_resuming_at(5000, true);
    check_resuming_at(40000, true);
    check_resuming_at(100000, false);
}

/* Each of four campaigns shares half of its traces with the next. */
static void check_merging(uint64_t step, bool are_exact)
{
    struct counts_merge merge;
    counts_merge_init(&merge);
    for (uint64_t part = 0; part < 4; part++) {
        struct fixture *fixture = fixture_open();
        branches_reserve(&fixture->branches, 1, BRANCHES, "absent.so");
        add_range(fixture, part * step, (part + 2) * step);
        struct view file = file_of(fixture);
        assert_true(counts_merge_add(&merge, file, BUILD, &(struct error){0}));
        free((void *)file.data);
        fixture_close(fixture);
    }
    counts_merge_finish(&merge);
    double all[BRANCHES] = {0};
    double valid[BRANCHES] = {0};
    count_directly(5 * step, all, valid);
    struct abundances sum = trace_counts_sum(&merge.counts, BRANCHES);
    assert_near((double)sum.traces / (double)(5 * step), 1, are_exact ? 1e-9 : 0.015);
    for (size_t i = 0; i < BRANCHES; i++) {
        assert_near(sum.all[i], all[i], 0.1 * all[i] + (all[i] > 5));
        assert_near(sum.valid[i], valid[i], 0.1 * valid[i] + (valid[i] > 5));
    }
    assert_near(hill_number(sum.all, BRANCHES, 1) / hill_number(all, BRANCHES, 1), 1, 0.02);
    abundances_free(&sum);
    counts_merge_free(&merge);
}

static void merged_counts_are_those_of_the_union(void **state)
{
    (void)state;
    check_merging(3, true);
    check_merging(4000, true);
    check_merging(40000, false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(estimates_are_near_the_truth),
        cmocka_unit_test(merged_counts_are_those_of_the_union),
        cmocka_unit_test(past_the_budget_a_recent_trace_is_known),
        cmocka_unit_test(restored_counts_go_on_as_if_they_had_never_stopped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
