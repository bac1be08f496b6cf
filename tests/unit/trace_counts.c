/* The shared structures, under workers that run at once and die at any instruction. */
#include "diversity/trace_counts.h"
#include "coverage/tracer.h"
#include "shm/append_log.h"
#include "unit.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { BRANCHES = 3000, WORKERS = 2 };

static void counts_a_branch_once_for_each_unique_trace(void **state)
{
    (void)state;
    struct shared shared = {0};
    struct trace_counts counts = trace_counts_create(&shared, 100);
    uint32_t hits[] = {0 << 8 | 200, 2 << 8 | 1};
    struct tally tally = trace_counts_new_tally(&shared, &counts, hits);
    struct trace both = {hits, 2, 2, rng_mix(1)};
    struct trace first = {hits, 1, 1, rng_mix(2)};
    assert_int_equal(count_trace(&tally, &both, false), NEW_TO_ALL);
    assert_int_equal(count_trace(&tally, &both, false), 0);
    assert_int_equal(count_trace(&tally, &first, true), NEW_TO_ALL | NEW_TO_VALID);
    assert_int_equal(count_trace(&tally, &first, false), 0);
    assert_int_equal(count_trace(&tally, &both, true), NEW_TO_VALID);
    assert_int_equal(count_trace(&tally, &both, true), 0);
    struct abundances sum = trace_counts_sum(&counts, 3);
    assert_int_equal(sum.traces, 2);
    assert_int_equal(sum.valid_traces, 2);
    assert_memory_equal(sum.all, ((double[]){2, 0, 1}), 3 * sizeof(double));
    assert_memory_equal(sum.valid, ((double[]){2, 0, 1}), 3 * sizeof(double));
    abundances_free(&sum);
    shared_free(&shared);
}

/* Every trace hits every branch, so each count must equal the number of traces in the set. */
static void stays_exact_when_workers_are_killed(void **state)
{
    (void)state;
    struct shared shared = {0};
    struct trace_counts counts = trace_counts_create(&shared, TRACE_CAPACITY);
    struct trace trace = tracer_new_trace(&shared);
    _Atomic uint64_t *next = shared_alloc(&shared, sizeof *next);
    for (trace.count = 0; trace.count < BRANCHES; trace.count++)
        trace.hits[trace.count] = (uint32_t)trace.count << 8 | 1;
    struct tally tallies[WORKERS];
    for (unsigned i = 0; i < WORKERS; i++)
        tallies[i] = trace_counts_new_tally(&shared, &counts, trace.hits);
    for (int round = 0; round < 60; round++) {
        pid_t pids[WORKERS];
        uint64_t goal = *next + 100;
        for (size_t i = 0; i < WORKERS; i++) {
            if ((pids[i] = fork()) != 0)
                continue;
            for (;;) {
                /* Each trace is offered twice, often by both workers at once. */
                uint64_t number = (*next)++ / 2;
                trace.hash = rng_mix(number + 1);
                count_trace(&tallies[i], &trace, number % 3 == 0);
            }
        }
        while (*next < goal)
            usleep(50);
        for (size_t i = 0; i < WORKERS; i++) {
            kill(pids[i], SIGKILL);
            waitpid(pids[i], NULL, 0);
            trace_counts_recover(&tallies[i]);
        }
    }
    uint64_t in_set = 0;
    uint64_t valid_in_set = 0;
    for (uint64_t number = 0; number <= *next / 2; number++) {
        bool present = !trace_counts_peek(&tallies[0], rng_mix(number + 1), false);
        in_set += present;
        valid_in_set += present && number % 3 == 0;
    }
    struct abundances sum = trace_counts_sum(&counts, BRANCHES);
    assert_true(in_set > 2000);
    assert_int_equal(sum.traces, in_set);
    assert_int_equal(sum.valid_traces, valid_in_set);
    for (size_t branch = 0; branch < BRANCHES; branch++) {
        assert_int_equal((uint64_t)sum.all[branch], in_set);
        assert_int_equal((uint64_t)sum.valid[branch], valid_in_set);
    }
    abundances_free(&sum);
    shared_free(&shared);
}

static void the_set_grows_to_its_capacity_and_keeps_every_key(void **state)
{
    (void)state;
    enum { CAPACITY = 100000 };
    struct shared shared = {0};
    struct hashset set = hashset_create(&shared, STORE_SHAPES, CAPACITY);
    uint64_t count = 0;
    while (hashset_put(&set, rng_mix(count), 0, 1 + (unsigned)(count % HASHSET_MARK_MASK)))
        count++;
    assert_true(count >= CAPACITY && hashset_is_full(&set));
    for (uint64_t i = 0; i < 2 * count; i++)
        assert_int_equal(hashset_get(&set, rng_mix(i)), i < count ? 1 + i % HASHSET_MARK_MASK : 0);
    assert_false(hashset_put(&set, rng_mix(0), 2, 3));
    assert_true(hashset_put(&set, rng_mix(0), 1, 3));
    assert_int_equal(hashset_get(&set, rng_mix(0)), 3);
    assert_int_equal(shared.drops[STORE_SHAPES], 1); /* the put that ended the loop */
    shared_free(&shared);
}

static void the_log_shows_only_published_records(void **state)
{
    (void)state;
    struct shared shared = {0};
    struct append_log log = append_log_create(&shared, STORE_QUEUE, 3, 64);
    size_t size = 0;
    assert_non_null(append_log_reserve(&log, 20)); /* its worker dies */
    assert_int_equal(append_log_count(&log), 0);
    char *record = append_log_reserve(&log, 5);
    append_log_publish(&log, record, 5);
    assert_int_equal(append_log_count(&log), 1);
    assert_ptr_equal(append_log_get(&log, 0, &size), record);
    assert_int_equal(size, 5);
    assert_null(append_log_get(&log, 1, &size));
    assert_int_equal(shared.drops[STORE_QUEUE], 0);
    assert_null(append_log_reserve(&log, 17)); /* out of bytes */
    assert_null(append_log_reserve(&log, 1));  /* out of records */
    assert_int_equal(shared.drops[STORE_QUEUE], 2);
    shared_free(&shared);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_a_branch_once_for_each_unique_trace),
        cmocka_unit_test(stays_exact_when_workers_are_killed),
        cmocka_unit_test(the_set_grows_to_its_capacity_and_keeps_every_key),
        cmocka_unit_test(the_log_shows_only_published_records),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
