/* Whole searches under each variant of the scan. */
#include "base/hash.h"
#include "executor/forked.h"
#include "executor/signals.h"
#include "executor/watchdog.h"
#include "search/run_loop.h"
#include "search/search.h"
#include "store/stats.h"
#include "unit.h"

enum { COUNTERS = 40000, RUNS = 3000 };

void __sanitizer_cov_8bit_counters_init(uint8_t *start, uint8_t *end);

static uint8_t counters[COUNTERS];

/* Each pair of neighbouring bytes is a branch, and the last branch is noisy. */
static void read_json(bd_case *c)
{
    static uint8_t cases;
    bd_slice json = bd_json(c, NULL);
    for (size_t i = 1; i < json.size; i++)
        counters[((uint8_t)json.data[i - 1] * 251U + (uint8_t)json.data[i]) % (COUNTERS - 1)]++;
    counters[COUNTERS - 1] = ++cases;
    BD_ASSUME(c, json.size % 5);
}

struct outcome {
    struct stats stats;
    uint64_t corpus_hash;
};

static struct outcome outcome_of(const struct strategy_type *strategy, scan_function *scan,
                                 uint64_t seed, const struct dictionary *words)
{
    static const bd_impl_property property = {"json", "here", read_json};
    const struct exec_settings exec = {&executor_forked,     .property = &property,
                                       .words = words,       .timeout = 60,
                                       .memory = UINT32_MAX, .max_choices = BUDGET};
    struct shared shared = {0};
    struct error error;
    struct search search = {&(struct search_settings){strategy, seed, 0.2, 1, RUNS},
                            &(struct seeds){0}};
    search_init(&search, &shared, &exec, false);
    search_seed_strategies(&search, seed);
    struct worker *worker = &search.searchers->worker;
    search.searchers->tracer.scan = scan;
    signals_take_over();
    assert_true(worker_start(worker, run_loop, search.searchers, &error));
    while (!watchdog_wait(worker))
        continue;
    signals_restore();
    assert_int_equal(worker_exit_reason(worker, &error), EXIT_REASON_DONE);

    struct outcome outcome = {.stats.valid = RUNS};
    stats_collect_counts(&outcome.stats,
                         trace_counts_sum(&search.counts, branches_end(&search.branches)),
                         &search.counts, &search.branches);
    struct choices choices;
    for (size_t i = 0; corpus_get(&search.corpus, i, &choices); i++)
        outcome.corpus_hash =
            hash_bytes(choices.items, choices.count * sizeof *choices.items, outcome.corpus_hash);
    search_free(&search);
    shared_free(&shared);
    return outcome;
}

static void one_seed_gives_one_campaign(void **state)
{
    const struct dictionary *words = &((struct rig *)*state)->words;
    struct scan_variant variants[SCAN_MAX_VARIANTS];
    size_t count = scan_variants(variants);
    __sanitizer_cov_8bit_counters_init(counters, counters + COUNTERS);
    for (const struct strategy_type *const *type = strategy_types; *type; type++) {
        struct outcome expected = outcome_of(*type, variants[count - 1].scan, 1, words);
        assert_true(expected.stats.noisy_branches == 1 && expected.stats.b0 > 100);
        assert_int_not_equal(outcome_of(*type, variants[0].scan, 2, words).corpus_hash,
                             expected.corpus_hash);
        for (size_t i = 0; i + 1 < count; i++) {
            struct outcome actual = outcome_of(*type, variants[i].scan, 1, words);
            assert_int_equal(actual.corpus_hash, expected.corpus_hash);
            assert_memory_equal(actual.stats.values, expected.stats.values,
                                sizeof actual.stats.values);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {RIGGED(one_seed_gives_one_campaign)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
