/* Hill numbers and residual risk, against published values and known distributions. */
#include "diversity/hill_numbers.h"
#include "diversity/risk.h"
#include "unit.h"

/* Spiders under two treatments of hemlock canopy (Sackett et al. 2011), with the Hill numbers that
 * the R package iNEXT publishes for them. */
static const double girdled[] = {46, 22, 17, 15, 15, 9, 8, 6, 6, 4, 2, 2, 2,
                                 2,  1,  1,  1,  1,  1, 1, 1, 1, 1, 1, 1, 1};
static const double logged[] = {88, 22, 16, 15, 13, 10, 8, 8, 7, 7, 7, 5, 4, 4, 4, 3, 3, 3, 3,
                                2,  2,  2,  2,  1,  1,  1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};

static void matches_published_values(void **state)
{
    (void)state;
    assert_near(hill_number(girdled, LENGTH(girdled), 0), 26, 0);
    assert_near(hill_number(girdled, LENGTH(girdled), 1), 12.059650, 5e-6);
    assert_near(hill_number(girdled, LENGTH(girdled), 2), 7.840000, 5e-7);
    assert_near(hill_number(logged, LENGTH(logged), 0), 37, 0);
    assert_near(hill_number(logged, LENGTH(logged), 1), 14.421002, 5e-7);
    assert_near(hill_number(logged, LENGTH(logged), 2), 6.761499, 5e-7);
}

static void equal_counts_give_their_number_at_every_order(void **state)
{
    (void)state;
    const double counts[] = {7, 0, 7, 7, 0};
    const double orders[] = {0, 0.5, 1, 1 + 1e-12, 2, 1000, INFINITY};
    for (size_t i = 0; i < LENGTH(orders); i++) {
        assert_near(hill_number(counts, LENGTH(counts), orders[i]), 3, 1e-9);
        assert_near(hill_number(counts + 4, 1, orders[i]), 0, 0);
    }
}

static void falls_as_the_order_rises(void **state)
{
    (void)state;
    for (int step = 0; step < 40; step++)
        assert_true(hill_number(logged, LENGTH(logged), step / 4.0) >
                    hill_number(logged, LENGTH(logged), (step + 1) / 4.0));
    assert_near(hill_number(logged, LENGTH(logged), INFINITY), 252.0 / 88, 1e-12);
}

static void chao1_matches_published_values(void **state)
{
    (void)state;
    assert_near(26 + risk_chao1(girdled, LENGTH(girdled)), 43.893, 5e-4);
    assert_near(37 + risk_chao1(logged, LENGTH(logged)), 61.403, 5e-4);
    assert_near(risk_chao1(girdled, 14), 0, 0);
}

/* Run n is a discovery of two branches with probability 200 / n. */
static void the_risk_is_the_rate_of_a_search_that_slows(void **state)
{
    (void)state;
    enum { RUNS = 1000000 };
    struct rng rng = rng_seeded(1);
    struct discoveries discoveries = {0};
    assert_near(risk_after(&discoveries, 0).chance, 1, 0);
    assert_near(risk_after(&discoveries, RUNS).chance, 1.0 / RUNS, 1e-15);
    for (uint64_t run = 1; run <= RUNS; run++)
        if (rng_unit(&rng) * (double)run < 200)
            discoveries_add(&discoveries, run, 2);
    struct risk risk = risk_after(&discoveries, RUNS);
    assert_near(risk.chance * RUNS, 200, 40);
    assert_near(risk.branches_per_run * RUNS, 400, 80);
    struct discoveries recalled = risk_recall(risk, discoveries.count, RUNS);
    assert_near(recalled.run_weight / discoveries.run_weight, 1, 1e-9);
    assert_near(recalled.branch_weight / discoveries.branch_weight, 1, 1e-9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matches_published_values),
        cmocka_unit_test(equal_counts_give_their_number_at_every_order),
        cmocka_unit_test(falls_as_the_order_rises),
        cmocka_unit_test(chao1_matches_published_values),
        cmocka_unit_test(the_risk_is_the_rate_of_a_search_that_slows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
