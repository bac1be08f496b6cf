/* A file goes only once later cases have all of its features. */
#include "unit.h"

#include "corpus/owners.h"

enum { CASES = 3000, FEATURES = 2000, MOST = 4 };

static size_t add(struct owners *owners, uint32_t hit, bool is_valid, uint64_t name, bool was_made)
{
    size_t number = owners_add(owners, (struct features){&hit, 1, is_valid});
    owners_note_file(owners, number, name, was_made);
    return number;
}

static void only_its_own_file_of_the_same_bucket_and_validity_goes(void **state)
{
    (void)state;
    CLEANUP(owners_free) struct owners owners = {0};
    size_t number = 0;
    add(&owners, 7 << 8 | 4, true, 101, false);
    size_t made = add(&owners, 7 << 8 | 5, true, 102, true);
    add(&owners, 7 << 8 | 8, true, 103, true);
    add(&owners, 7 << 8 | 6, false, 104, true);
    assert_false(owners_take_superseded(&owners, &number));
    add(&owners, 7 << 8 | 7, true, 105, true);
    assert_true(owners_take_superseded(&owners, &number));
    assert_int_equal(number, made);
    /* The same choices, kept a second time. */
    add(&owners, 7 << 8 | 7, true, 105, false);
    assert_false(owners_take_superseded(&owners, &number));
}

static void each_feature_keeps_a_file_and_no_file_is_idle(void **state)
{
    (void)state;
    static size_t last_with[FEATURES];
    static bool is_removed[CASES], is_needed[CASES];
    CLEANUP(owners_free) struct owners owners = {0};
    struct rng rng = rng_seeded(1);
    for (size_t i = 0; i < CASES; i++) {
        uint32_t hits[MOST];
        uint32_t count = 1 + rng_below(&rng, MOST);
        for (uint32_t n = 0, first = rng_below(&rng, FEATURES - MOST); n < count; n++) {
            hits[n] = (first + n) << 8;
            last_with[first + n] = i + 1;
        }
        owners_note_file(&owners, owners_add(&owners, (struct features){hits, count}), i + 1, true);
        for (size_t number; owners_take_superseded(&owners, &number);)
            is_removed[number] = true;
    }
    for (size_t feature = 0; feature < FEATURES; feature++)
        if (last_with[feature])
            is_needed[last_with[feature] - 1] = true;
    for (size_t i = 0; i < CASES; i++)
        assert_int_not_equal(is_needed[i], is_removed[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_its_own_file_of_the_same_bucket_and_validity_goes),
        cmocka_unit_test(each_feature_keeps_a_file_and_no_file_is_idle)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
