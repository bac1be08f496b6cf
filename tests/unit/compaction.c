/* Making room in a log, and in hill's archive. */
#include "strategy/hill/eviction.h"
#include "unit.h"

#include <sys/mman.h>

enum { STORE_SIZE = 1 << 20, CASE_SIZE = STORE_SIZE / 32 };

static struct shared *small_stores(void **state)
{
    struct shared *shared = &((struct rig *)*state)->shared;
    shared->store_size = STORE_SIZE;
    return shared;
}

static void assert_filled(const char *bytes, size_t size, char value)
{
    for (size_t i = 0; i < size; i++)
        assert_int_equal(bytes[i], value);
}

/* The records are published in the reverse of the order of their offsets. */
static void a_log_keeps_the_marked_records_in_their_order(void **state)
{
    enum { COUNT = 6, SIZE = 5001 };
    struct append_log log = append_log_create_store(small_stores(state), STORE_CORPUS);
    char *records[COUNT];
    for (size_t i = COUNT; i--;)
        records[i] = memset(append_log_reserve(&log, SIZE + i), 'a' + (int)i, SIZE + i);
    for (size_t i = 0; i < COUNT; i++)
        append_log_publish(&log, records[i], SIZE + i);
    assert_int_equal(append_log_compact(&log, (bool[]){1, 0, 1, 1, 0, 0}, COUNT), 3);
    assert_int_equal(append_log_count(&log), 3);
    static const size_t kept[] = {0, 2, 3};
    for (size_t i = 0; i < LENGTH(kept); i++) {
        size_t size = 0;
        const char *record = append_log_get(&log, i, &size);
        assert_int_equal(size, SIZE + kept[i]);
        assert_filled(record, size, (char)('a' + kept[i]));
    }
    assert_filled(append_log_reserve(&log, STORE_SIZE / 2), STORE_SIZE / 2, 0);
}

static void a_full_log_counts_no_drop_and_gives_its_pages_back(void **state)
{
    struct shared *shared = small_stores(state);
    struct append_log log = append_log_create_store(shared, STORE_IMPORTED);
    assert_null(append_log_reserve(&log, STORE_SIZE / 2 + 1));
    assert_false(append_log_is_full(&log));
    for (char *record; (record = append_log_reserve(&log, CASE_SIZE));)
        append_log_publish(&log, memset(record, 1, CASE_SIZE), CASE_SIZE);
    assert_true(append_log_is_full(&log));
    assert_int_equal(append_log_count(&log), STORE_SIZE / CASE_SIZE);
    assert_int_equal(shared->drops[STORE_IMPORTED], 1); /* the one that was too large */

    append_log_clear(&log);
    unsigned char is_resident[STORE_SIZE / 4096] = {0};
    assert_int_equal(mincore(log.bytes, STORE_SIZE, is_resident), 0);
    assert_filled((const char *)is_resident, sizeof is_resident, 0);
    assert_int_equal(append_log_count(&log), 0);
    assert_false(append_log_is_full(&log));
}

/* A case that hits one branch, and has that branch as its focus. */
static void add_case(struct archive *archive, uint32_t branch, float cost, bool has_new_coverage)
{
    struct case_tree *tree = archive_reserve(archive, CASE_SIZE);
    *tree = (struct case_tree){.focus = branch, .cost = cost};
    archive_publish(archive, tree, CASE_SIZE, &(struct trace){&(uint32_t){branch << 8 | 1}, 1, 1},
                    (struct features){0}, has_new_coverage);
}

static const struct case_tree *champion_of(const struct archive *archive, uint32_t branch)
{
    uint32_t number = archive->champions[SCOPE_ALL].of_branch[branch].number;
    return append_log_get(&archive->cases, number, &(size_t){0});
}

static bool is_vacant(const struct archive *archive, uint32_t branch)
{
    return archive_has_vacancy_for(
        archive,
        &(struct observation){.trace = &(struct trace){&(uint32_t){branch << 8 | 1}, 1, 1}});
}

static void former_champions_go_first(void **state)
{
    struct archive archive;
    archive_init(&archive, small_stores(state), NULL);
    for (uint32_t i = 0; i < 32; i++)
        add_case(&archive, i % 4, (float)(1000 - 10 * i), i < 4);
    archive.state->next_for_cmp_log = 3;
    eviction_run(&archive);
    assert_int_equal(append_log_count(&archive.cases), 8);
    assert_int_equal(archive.state->novel_count, 4);
    assert_int_equal(archive.state->next_for_cmp_log, 3);
    assert_false(archive.state->fills_vacancies);
    for (uint32_t branch = 0; branch < 4; branch++)
        assert_near(champion_of(&archive, branch)->cost, 1000 - 10 * (28 + branch), 0);
}

/* There is room for 16: the newest 4, and the champions of the 12 rarest branches. */
static void the_rarest_and_the_newest_stay_and_a_vacancy_is_won_again(void **state)
{
    struct archive archive;
    struct champions *champions = &archive.champions[SCOPE_ALL];
    archive_init(&archive, small_stores(state), NULL);
    for (uint32_t branch = 0; branch < 32; branch++) {
        add_case(&archive, branch, 100, true);
        champions_set_count(champions, branch, (float)branch);
    }
    eviction_run(&archive);
    champions_set_count(champions, 20, 1e6F);
    assert_true(archive.state->fills_vacancies);
    for (uint32_t branch = 0; branch < 32; branch++) {
        bool stays = branch < 12 || branch >= 28;
        assert_int_equal(is_vacant(&archive, branch), !stays);
        assert_true(stays ? champion_of(&archive, branch)->focus == branch
                          : !champion_of(&archive, branch));
    }
    add_case(&archive, 20, 1e9F, false);
    assert_int_equal(champion_of(&archive, 20)->focus, 20);
    assert_false(is_vacant(&archive, 20));
    assert_int_equal(champions_count(champions), 32);

    for (uint32_t branch = 12; branch < 20; branch++)
        add_case(&archive, branch, 100, false);
    assert_false(is_vacant(&archive, 21)); /* as the archive has no room to spare */
}

static void an_archive_that_was_written_over_is_still_emptied(void **state)
{
    struct rng *rng = &((struct rig *)*state)->rng;
    struct archive archive;
    archive_init(&archive, small_stores(state), NULL);
    for (uint32_t branch = 0; branch < 32; branch++)
        add_case(&archive, branch, 100, true);
    for (size_t i = 0; i < 32; i += 2) {
        archive.novel[i] = (uint32_t)rng_next(rng);
        archive.champions[SCOPE_ALL].branches[i] = (uint32_t)rng_next(rng);
        archive.champions[SCOPE_ALL].of_branch[i + 1].number = (uint32_t)rng_next(rng);
        ((uint64_t *)archive.cases.header)[i] = i % 4 ? rng_next(rng) : UINT64_C(17) << 32 | 999;
    }
    archive.state->novel_count = SIZE_MAX;
    eviction_run(&archive);
    assert_in_range(append_log_count(&archive.cases), 1, 16);
    assert_non_null(archive_reserve(&archive, STORE_SIZE / 2));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIGGED(a_log_keeps_the_marked_records_in_their_order),
        RIGGED(a_full_log_counts_no_drop_and_gives_its_pages_back),
        RIGGED(former_champions_go_first),
        RIGGED(the_rarest_and_the_newest_stay_and_a_vacancy_is_won_again),
        RIGGED(an_archive_that_was_written_over_is_still_emptied),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
