/* What `hill` charges for a run, and which parents it can afford. */
#include "strategy/hill/cost.h"
#include "unit.h"

#define USUAL_SECONDS 2e-6F

enum { RUNS = 10000, SLOWDOWN = 10000 };

static float take(struct cost_meter *meter, float seconds, const struct cmp_log *log)
{
    return cost_meter_take(meter, &(struct observation){.seconds = seconds, .cmp_log = log}, false);
}

static struct cost_meter after_runs_of(float seconds)
{
    struct cost_meter meter = cost_meter_start();
    for (int i = 0; i < RUNS; i++)
        take(&meter, seconds, NULL);
    return meter;
}

static void a_slow_run_costs_its_time_with_a_log_or_without(void **state)
{
    (void)state;
    static struct cmp_log log = {.cost = (size_t)10 * COST_OF_RUN};
    struct cost_meter meter = after_runs_of(USUAL_SECONDS);
    assert_int_equal(take(&meter, USUAL_SECONDS, NULL), COST_OF_RUN);
    assert_int_equal(take(&meter, 11 * USUAL_SECONDS, &log), COST_OF_RUN);
    for (int logs = 0; logs <= 1; logs++)
        assert_in_range(take(&meter, SLOWDOWN * USUAL_SECONDS, logs ? &log : NULL) / COST_OF_RUN,
                        SLOWDOWN / 2, SLOWDOWN);
    assert_in_range(meter.mean, COST_OF_RUN, 2 * COST_OF_RUN);
}

static size_t count_timed(struct cost_meter *meter, float seconds)
{
    size_t timed = 0;
    for (int i = 0; i < RUNS; i++) {
        bool is_timed = cost_meter_wants_seconds(meter);
        take(meter, is_timed ? seconds : 0, NULL);
        timed += is_timed;
    }
    return timed;
}

static void short_runs_are_timed_for_long_after_a_slow_one(void **state)
{
    (void)state;
    struct cost_meter meter = after_runs_of(USUAL_SECONDS / 10);
    assert_in_range(count_timed(&meter, USUAL_SECONDS / 10), 1, RUNS / 100);
    take(&meter, 0.05F, NULL);
    assert_int_equal(count_timed(&meter, USUAL_SECONDS / 10), RUNS);
}

static void a_slow_parent_gets_a_bounded_share(void **state)
{
    (void)state;
    struct cost_meter meter = cost_meter_start();
    struct rng rng = rng_seeded(1);
    double spent[2] = {0};
    assert_false(cost_meter_is_batch_spent(&meter, 1e12F));
    for (int i = 1; i <= 100 * RUNS; i++) {
        bool is_slow = i % 20 == 0;
        float cost = is_slow ? (float)SLOWDOWN * COST_OF_RUN : COST_OF_RUN;
        spent[is_slow] += cost_meter_accepts_parent(&meter, cost, &rng) ? cost : 0;
    }
    assert_int_equal(spent[false] / COST_OF_RUN, 95 * RUNS);
    assert_in_range(100 * spent[true] / spent[false], 10, 50);
    assert_false(cost_meter_is_batch_spent(&meter, 1000.0F * COST_OF_RUN));
    assert_true(cost_meter_is_batch_spent(&meter, (float)SLOWDOWN * COST_OF_RUN));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slow_run_costs_its_time_with_a_log_or_without),
        cmocka_unit_test(short_runs_are_timed_for_long_after_a_slow_one),
        cmocka_unit_test(a_slow_parent_gets_a_bounded_share)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
