/* RLCheck against its description, on generators whose best policy is known. */
#include "shm/hashset.h"
#include "strategy/strategy.h"
#include "unit.h"

struct outcome {
    size_t valid, distinct;
};

static struct outcome search(void **state, const struct strategy_type *type, bd_impl_body *body,
                             size_t runs)
{
    struct rig *rig = *state;
    struct strategy_setup setup = {&rig->shared, .max_choices = BUDGET};
    struct strategy *strategy = type->join(&setup, strategy_create(type, &setup), rng_seeded(7));
    struct hashset inputs = hashset_create(&rig->shared, STORE_OTHER, runs);
    struct outcome outcome = {0};
    while (runs--) {
        type->start(strategy);
        bool valid = rig_run_on(rig, body, &strategy->source) == VERDICT_VALID;
        struct choices choices = record_choices(&rig->c.record);
        type->observe(strategy, &(struct observation){valid, .input_hash = choices_hash(&choices)});
        outcome.valid += valid;
        outcome.distinct += valid && hashset_put(&inputs, choices_hash(&choices), 0, 1);
    }
    return outcome;
}

/* The paper's Figure 2. Returns whether the tree is a strict search tree. */
static bool tree(bd_case *c, int depth, int above, int below)
{
    BD_SPAN(c);
    int key = bd_int(c, 0, 10);
    bool is_ordered = key > above && key < below;
    if (depth < 5 && bd_maybe(c))
        is_ordered &= tree(c, depth + 1, above, key);
    if (depth < 5 && bd_maybe(c))
        is_ordered &= tree(c, depth + 1, key, below);
    return is_ordered;
}

static void search_tree(bd_case *c)
{
    BD_ASSUME(c, tree(c, 0, -1, 11));
}

static void it_makes_twice_as_many_search_trees_as_random(void **state)
{
    size_t by_chance = search(state, &strategy_random, search_tree, 100000).distinct;
    size_t learnt = search(state, &strategy_rlcheck, search_tree, 100000).distinct;
    print_message("distinct valid trees: %zu against %zu\n", learnt, by_chance);
    assert_true(learnt >= 2 * by_chance);
}

/* Each valid case is new, so it has the full reward. */
static void make_unique(bd_case *c)
{
    bd_bytes(c, 8, 8);
}

static void one_in_four(bd_case *c)
{
    BD_ASSUME(c, bd_choose(c, 4) == 3);
    make_unique(c);
}

static void it_explores_in_a_quarter_of_its_choices(void **state)
{
    assert_near((double)search(state, &strategy_rlcheck, one_in_four, 20000).valid / 20000,
                0.75 + 0.25 / 4, 0.01);
}

static unsigned fillers;
static bool has_span;

static void repeat_first(bd_case *c)
{
    size_t first = bd_choose(c, 4);
    if (has_span) {
        BD_SPAN(c);
        for (unsigned i = 0; i < fillers; i++)
            bd_maybe(c);
    }
    for (unsigned i = 0; !has_span && i < fillers; i++)
        bd_maybe(c);
    BD_ASSUME(c, bd_choose(c, 4) == first);
    make_unique(c);
}

/* Knowing the first choice, it errs only as it explores the last. Without that it must fix both,
 * and errs as it explores either, though it may pass a hint along through the choices between. */
static void a_state_holds_five_choices_and_none_of_a_closed_span(void **state)
{
    const double informed = 0.75 + 0.25 / 4;
    fillers = 4;
    has_span = false;
    assert_near((double)search(state, &strategy_rlcheck, repeat_first, 50000).valid / 50000,
                informed, 0.02);
    fillers = 20;
    assert_true((double)search(state, &strategy_rlcheck, repeat_first, 50000).valid / 50000 <
                informed - 0.05);
    has_span = true;
    assert_near((double)search(state, &strategy_rlcheck, repeat_first, 50000).valid / 50000,
                informed, 0.02);
}

static void wide_draws(bd_case *c)
{
    static const unsigned weights[] = {0, 1, 0, 9};
    BD_CHECK(c, weights[bd_weighted(c, weights, 4)] > 0);
    bool is_valid = bd_int(c, 0, 999) >= 875;
    is_valid &= bd_int64(c, INT64_MIN, INT64_MAX) < 0;
    is_valid &= bd_double(c, 0, 1) < 0.25;
    is_valid &= bd_string(c, "ab", 0, 8).size == 3;
    BD_ASSUME(c, is_valid);
    make_unique(c);
}

static void it_learns_bins_of_wide_draws(void **state)
{
    size_t by_chance = search(state, &strategy_random, wide_draws, 50000).valid;
    assert_true(search(state, &strategy_rlcheck, wide_draws, 50000).valid > 20 * by_chance);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIGGED(it_makes_twice_as_many_search_trees_as_random),
        RIGGED(it_explores_in_a_quarter_of_its_choices),
        RIGGED(a_state_holds_five_choices_and_none_of_a_closed_span),
        RIGGED(it_learns_bins_of_wide_draws),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
