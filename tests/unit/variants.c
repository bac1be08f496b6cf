/* Whole campaigns under each variant of the scan. */
#include "base/hash.h"
#include "campaign/campaign.h"
#include "executor/signals.h"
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
    static struct campaign campaign;
    const struct settings settings = {&property,
                                      strategy,
                                      words,
                                      seed,
                                      .epsilon = 0.2,
                                      .time = INFINITY,
                                      .runs = RUNS,
                                      .jobs = 1,
                                      .timeout = 60,
                                      .memory = UINT32_MAX,
                                      .max_choices = BUDGET,
                                      .out = "absent",
                                      .cases = "absent",
                                      .is_test = true};
    signals_take_over();
    assert_true(campaign_open(&campaign, &settings));
    campaign.crew.posts->searcher.tracer.scan = scan;
    while (campaign_step(&campaign))
        continue;
    assert_int_equal(campaign_finish(&campaign), STATUS_PASSED);
    signals_restore();
    struct outcome outcome = {campaign.stats};
    struct choices choices;
    for (size_t i = 0; corpus_get(&campaign.search.corpus, i, &choices); i++)
        outcome.corpus_hash =
            hash_bytes(choices.items, choices.count * sizeof *choices.items, outcome.corpus_hash);
    campaign_close(&campaign);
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
        assert_int_equal(expected.stats.noisy_branches, 1);
        assert_int_not_equal(outcome_of(*type, variants[0].scan, 2, words).corpus_hash,
                             expected.corpus_hash);
        for (size_t i = 0; i + 1 < count; i++) {
            struct outcome actual = outcome_of(*type, variants[i].scan, 1, words);
            assert_int_equal(actual.corpus_hash, expected.corpus_hash);
            assert_int_equal(actual.stats.unique_traces, expected.stats.unique_traces);
            assert_memory_equal(actual.stats.b, expected.stats.b, sizeof actual.stats.b);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {RIGGED(one_seed_gives_one_campaign)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
