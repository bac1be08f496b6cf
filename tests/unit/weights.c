/* The gains that `hill` climbs, against their formula. */
#include "strategy/hill/weights.h"
#include "unit.h"

#include <math.h>

enum { BRANCHES = 6 };

/* The counts rise from 1 to `most`. For each odd branch, peers hold `share` of the count. */
static void check_gains(double most, double share)
{
    struct shared shared = {0};
    struct trace_counts traces = trace_counts_create(&shared, 100);
    uint32_t hits[BRANCHES];
    struct tally tally = trace_counts_new_tally(&shared, &traces, hits);
    double counts[BRANCHES];
    struct abundance peer_abundance[BRANCHES] = {{0}};
    double mass = 0;
    for (uint32_t i = 0; i < BRANCHES; i++) {
        hits[i] = i << 8 | 1;
        mass += counts[i] = round(pow(most, i / (BRANCHES - 1.0)));
        peer_abundance[i].all = i % 2 ? floor(share * counts[i]) : 0;
        trace_counts_restore_species(&tally, i, i + 1,
                                     (struct abundance){counts[i] - peer_abundance[i].all, 0});
    }
    struct weights weights;
    struct champions champions[CHAMPIONS_COUNT] = {{0}};
    for (size_t i = 0; i < CHAMPIONS_COUNT; i++)
        champions_init(&champions[i], &shared);
    weights_init(&weights, &shared, &traces, share > 0 ? peer_abundance : NULL);
    champions_update(&champions[SCOPE_ALL], &(struct trace){hits, BRANCHES, BRANCHES}, 1, 0);
    weights_refresh(&weights, champions);

    double typical = 0;
    double level = 0;
    for (size_t i = 0; i < BRANCHES; i++) {
        typical += counts[i] / mass * log(counts[i] + 1);
        level += counts[i] / mass * pow(counts[i] + 1, -0.4);
    }
    for (size_t i = 0; i < BRANCHES; i++) {
        double gain = exp(0.4 * typical) * (pow(counts[i] + 1, -0.4) - level) / 0.4;
        float gains[SCOPE_COUNT];
        weights_gains(&weights, hits + i, 1, false, gains);
        assert_near(gains[SCOPE_ALL], gain, 0.1 + fabs(gain) / 100);
    }
    shared_free(&shared);
}

static void gains_hold_from_a_young_campaign_to_a_long_one(void **state)
{
    (void)state;
    for (int digits = 1; digits <= 8; digits++)
        check_gains(pow(10, digits), 0);
}

static void the_counts_of_peers_are_added_to_its_own(void **state)
{
    (void)state;
    check_gains(1e5, 0.99);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gains_hold_from_a_young_campaign_to_a_long_one),
        cmocka_unit_test(the_counts_of_peers_are_added_to_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
