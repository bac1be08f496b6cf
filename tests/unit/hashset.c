/* The hash set where its tables change, and after a subject has written over it. */
#include "shm/hashset.h"
#include "unit.h"

/* The first table's, and then room for two tables. */
enum { FIRST_SLOTS = 1 << 14, FIRST_KEYS = FIRST_SLOTS / 8 * 5, CAPACITY = 5 * FIRST_KEYS };

static size_t count_keys(const struct hashset *set)
{
    size_t count = 0;
    for (size_t cursor = 0; hashset_next(set, &cursor);)
        count++;
    return count;
}

static void a_table_that_was_written_over_gives_way_to_the_next(void **state)
{
    (void)state;
    static const uint64_t scribbles[] = {UINT64_MAX, UINT64_MAX << HASHSET_MARK_BITS};
    for (size_t n = 0; n < LENGTH(scribbles); n++) {
        struct shared shared = {0};
        struct hashset set = hashset_create(&shared, STORE_SHAPES, CAPACITY);
        for (size_t i = 0; i < FIRST_SLOTS; i++)
            set.slots[i] = scribbles[n];
        for (uint64_t i = 1; i <= 100; i++) {
            assert_int_equal(hashset_get(&set, rng_mix(i)), 0);
            assert_true(hashset_put(&set, rng_mix(i), 0, 1));
            assert_true(hashset_put(&set, rng_mix(i), 1, 2));
            assert_int_equal(hashset_get(&set, rng_mix(i)), 2);
        }
        shared_free(&shared);
    }
}

static void a_set_that_was_written_over_is_full(void **state)
{
    (void)state;
    struct shared shared = {0};
    struct hashset set = hashset_create(&shared, STORE_SHAPES, CAPACITY);
    memset((void *)set.slots, 0xff, 5 * sizeof *set.slots * FIRST_SLOTS);
    assert_false(hashset_put(&set, rng_mix(1), 0, 1));
    assert_int_equal(hashset_get(&set, rng_mix(1)), 0);
    assert_true(hashset_is_full(&set));
    assert_int_equal(shared.drops[STORE_SHAPES], 1);
    shared_free(&shared);
}

/* The slow worker has a copy of the header from before the change, which is all that it knows if it
 * was suspended just after it read that. */
static void a_key_is_added_once_across_a_change_of_table(void **state)
{
    (void)state;
    enum { HEADER_ROOM = 256 };
    struct shared shared = {0};
    struct hashset set = hashset_create(&shared, STORE_SHAPES, CAPACITY);
    struct hashset slow = set;
    slow.header = shared_alloc(&shared, HEADER_ROOM);
    for (uint64_t i = 1; i <= FIRST_KEYS; i++)
        assert_true(hashset_put(&set, rng_mix(i), 0, 1));
    for (uint64_t i = FIRST_KEYS + 1; i <= CAPACITY / 2; i++) {
        memset(slow.header, 0, HEADER_ROOM);
        bool is_slow_first = i % 64 == 0;
        assert_true(hashset_put(is_slow_first ? &slow : &set, rng_mix(i), 0, 1));
        assert_false(hashset_put(is_slow_first ? &set : &slow, rng_mix(i), 0, 1));
    }
    assert_int_equal(count_keys(&set), CAPACITY / 2);
    shared_free(&shared);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_key_is_added_once_across_a_change_of_table),
        cmocka_unit_test(a_table_that_was_written_over_gives_way_to_the_next),
        cmocka_unit_test(a_set_that_was_written_over_is_full),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
