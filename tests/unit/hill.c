#include "diversity/hill.h"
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matches_published_values),
        cmocka_unit_test(equal_counts_give_their_number_at_every_order),
        cmocka_unit_test(falls_as_the_order_rises),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
