/* The parts of `hill` that make a child from a parent. */
#include "case/replay.h"
#include "strategy/hill/bandit.h"
#include "strategy/hill/mutation.h"
#include "unit.h"

#include <stdlib.h>

static struct {
    struct source source;
    struct rig *rig;
    struct edit_replay *replay;
    struct origins *origins;
} fixture;

static uint64_t supply(struct source *source, const struct domain *domain)
{
    return edit_replay_answer(fixture.replay, source->owner, domain);
}

static void set_up(void **state)
{
    struct rig *rig = fixture.rig = *state;
    fixture.source = (struct source){supply, .wants_spans = true};
    fixture.origins = shared_alloc(&rig->shared, sizeof *fixture.origins);
    fixture.replay = edit_replay_create(&rig->shared, BUDGET, &rig->rng, fixture.origins);
}

/* Runs the case that the replay has started. Returns NULL if it went past the budget. */
static struct case_tree *run_case(bd_impl_body *body)
{
    if (rig_run_on(fixture.rig, body, &fixture.source) == VERDICT_OVER_BUDGET)
        return NULL;
    struct choices choices = record_choices(&fixture.rig->c.record);
    struct spans spans = record_spans(&fixture.rig->c.record);
    struct case_tree *made = malloc(case_tree_size(&choices, spans));
    case_tree_fill(made, &choices, spans, fixture.replay->choice_points, fixture.origins);
    return made;
}

static struct case_tree *fresh(bd_impl_body *body)
{
    struct case_tree *made = NULL;
    while (!made) {
        edit_replay_start(fixture.replay, NULL);
        made = run_case(body);
    }
    return made;
}

static bool are_equal(const struct case_tree *a, size_t a_at, const struct case_tree *b,
                      size_t b_at, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const struct choice *x = &a->choices[a_at + i];
        const struct choice *y = &b->choices[b_at + i];
        if (x->kind != y->kind ||
            (choice_form(x->kind) != FORM_TEXT
                 ? x->value != y->value
                 : x->size != y->size ||
                       memcmp(case_tree_choices(a).bytes + x->value,
                              case_tree_choices(b).bytes + y->value, x->size) != 0))
            return false;
    }
    return true;
}

static void tree(bd_case *c, int depth)
{
    BD_SPAN(c);
    bd_int(c, 0, 1000);
    if (depth < 6 && bd_maybe(c))
        tree(c, depth + 1);
    BD_REPEAT(c, 0, 3)
        bd_string(c, "abc", 0, 5);
    if (depth < 6 && bd_maybe(c))
        tree(c, depth + 1);
}

static void marked_tree(bd_case *c)
{
    tree(c, 0);
}

static volatile int sink;

__attribute__((noinline)) static void bare_tree(bd_case *c, int depth)
{
    sink = bd_int(c, 0, 1000);
    for (int children = depth < 5 ? bd_int(c, 0, 3) : 0; children; children--)
        bare_tree(c, depth + 1);
    sink = 0;
}

static void plain_tree(bd_case *c)
{
    bare_tree(c, 0);
}

__attribute__((noinline)) static void looping_tree(bd_case *c, int depth)
{
    sink = bd_int(c, 0, 1000);
    if (depth < 4 && bd_maybe(c))
        looping_tree(c, depth + 1);
    BD_REPEAT(c, 0, depth < 4 ? 2 : 0)
        looping_tree(c, depth + 1);
    if (bd_chance(c, 0.1))
        tree(c, 5);
    sink = 0;
}

static void mixed_tree(bd_case *c)
{
    looping_tree(c, 0);
}

static void js(bd_case *c)
{
    bd_js(c, NULL);
}

static void xml(bd_case *c)
{
    bd_xml(c, NULL);
}

/* Each kind of draw, with bounds that depend on earlier ones. */
static void all_draws(bd_case *c)
{
    BD_REPEAT(c, 1, 6) {
        int size = bd_int(c, 0, 9);
        BD_SPAN_AS(c, (uint64_t)size % 3);
        bd_int64(c, -size, size);
        bd_uint64(c, (uint64_t)size, UINT64_MAX);
        bd_double(c, -size, 0.5);
        bd_any_double(c);
        bd_bytes(c, (size_t)size, 12);
        bd_string(c, size % 2 ? "xé€" : NULL, 1, 1 + (size_t)size);
        bd_word(c);
        bd_weighted(c, (const unsigned[]){size > 4, 0, 2}, 3);
        bd_chance(c, size / 9.0);
        BD_REPEAT(c, (size_t)size / 3, (size_t)size)
            if (bd_choose(c, 5) == 0)
                break;
    }
}

static void a_parent_without_edits_comes_out_the_same(void **state)
{
    bd_impl_body *const bodies[] = {marked_tree, plain_tree, mixed_tree, js, xml, all_draws};
    for (size_t i = 0; i < LENGTH(bodies); i++) {
        set_up(state);
        for (int round = 0; round < 200; round++) {
            struct case_tree *parent = fresh(bodies[i]);
            edit_replay_start(fixture.replay, parent);
            struct case_tree *child = run_case(bodies[i]);
            assert_int_equal(child->choice_count, parent->choice_count);
            assert_true(are_equal(parent, 0, child, 0, parent->choice_count));
            free(parent);
            free(child);
        }
    }
}

static void regenerating_a_span_keeps_the_choices_around_it(void **state)
{
    set_up(state);
    unsigned resized = 0;
    for (int round = 0; round < 1000; round++) {
        struct case_tree *parent = fresh(marked_tree);
        uint32_t number = 1 + rng_below(&fixture.rig->rng, parent->node_count - 1);
        struct node node = case_tree_nodes(parent)[number];
        edit_replay_start(fixture.replay, parent);
        edit_replay_add(fixture.replay, EDIT_REGENERATE, number);
        struct case_tree *child = run_case(marked_tree);
        size_t rest = parent->choice_count - node.end;
        assert_true(child->choice_count >= node.first + rest);
        assert_true(are_equal(parent, 0, child, 0, node.first));
        assert_true(are_equal(parent, node.end, child, child->choice_count - rest, rest));
        resized += rest && child->choice_count != parent->choice_count;
        free(parent);
        free(child);
    }
    assert_true(resized > 100);
}

/* Returns how many children differed from their parents. */
static unsigned mutate_repeatedly(bd_impl_body *body, enum mutation mutation, int generations)
{
    struct rng *rng = &fixture.rig->rng;
    unsigned changed = 0;
    struct case_tree *parent = fresh(body);
    for (int round = 0; round < generations; round++) {
        struct case_tree *donor = fresh(body);
        edit_replay_start(fixture.replay, parent);
        while (fixture.replay->donor_count < MAX_DONORS)
            fixture.replay->donors[fixture.replay->donor_count++] = donor;
        fixture.replay->values.bias = (struct bias){rng_below(rng, 3), round % 3 - 1, round % 2};
        mutation_apply(fixture.replay, mutation, 1 + rng_below(rng, 4), rng_below(rng, 2));
        struct case_tree *child = run_case(body);
        if (child) {
            struct replay replay = replay_of(case_tree_choices(child));
            rig_run_on(fixture.rig, body, &replay.source);
            assert_int_equal(replay.unanswered, 0);
            assert_int_equal(record_choices(&fixture.rig->c.record).count, child->choice_count);
            changed += child->choice_count != parent->choice_count ||
                       !are_equal(parent, 0, child, 0, child->choice_count);
        }
        bool goes_on = child && round % 4;
        free(parent);
        free(goes_on ? donor : child);
        parent = goes_on ? child : donor;
    }
    free(parent);
    return changed;
}

static void each_mutation_makes_other_cases_that_replay(void **state)
{
    bd_impl_body *const bodies[] = {marked_tree, plain_tree, mixed_tree, js, xml, all_draws};
    for (size_t i = 0; i < LENGTH(bodies); i++) {
        set_up(state);
        for (enum mutation mutation = 0; mutation < MUTATION_COUNT; mutation++)
            assert_in_range(mutate_repeatedly(bodies[i], mutation, 200), 50, 200);
    }
}

static void the_bandit_shares_cost_by_yield(void **state)
{
    struct rng *rng = &((struct rig *)*state)->rng;
    static const float costs[BANDIT_MAX_ARMS] = {1, 20, 1};
    struct bandit bandit;
    bandit_init(&bandit, (const float[]){1, 1, 0}, 3);
    /* Nothing yields at first, and then each of the two in its turn. */
    static const double shares[] = {0.5, 0.95, 0.05};
    for (unsigned phase = 0; phase < LENGTH(shares); phase++) {
        double spent[BANDIT_MAX_ARMS] = {0};
        for (int pull = 0; pull < 400000; pull++) {
            unsigned arm = bandit_pick(&bandit, rng) % BANDIT_MAX_ARMS;
            bandit_reward(&bandit, arm, arm + 1 == phase ? costs[arm] / 100 : 0, costs[arm]);
            spent[arm] += costs[arm];
        }
        assert_near(spent[0] / (spent[0] + spent[1]), shares[phase], 0.08);
        assert_true(spent[2] == 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIGGED(a_parent_without_edits_comes_out_the_same),
        RIGGED(regenerating_a_span_keeps_the_choices_around_it),
        RIGGED(each_mutation_makes_other_cases_that_replay),
        RIGGED(the_bandit_shares_cost_by_yield),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
