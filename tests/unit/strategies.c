/* The published strategies against the paper's text, with made-up observations. */
#include "base/hash.h"
#include "case/replay.h"
#include "strategy/strategy.h"
#include "strategy/zest/queue.h"
#include "unit.h"

#include <stdlib.h>

static char printed[4096];

/* The paper's Figure 2, which prints each node as key(left,right). */
static void tree(bd_case *c, bd_buf *out, int depth)
{
    BD_SPAN(c);
    bd_printf(out, "%d(", bd_int(c, 0, 10));
    if (depth < 5 && bd_maybe(c))
        tree(c, out, depth + 1);
    bd_puts(out, ",");
    if (depth < 5 && bd_maybe(c))
        tree(c, out, depth + 1);
    bd_puts(out, ")");
}

static void print_tree(bd_case *c)
{
    bd_buf *out = bd_buf_new(c);
    tree(c, out, 0);
    snprintf(printed, sizeof printed, "%s", bd_buf_slice(out).data);
}

static void the_papers_tree_comes_from_its_listed_choices(void **state)
{
    enum { F, T };
    struct rig *rig = *state;
    const uint8_t one_stream[] = {3, 0, 0, 0, T, 5, 0, 0, 0, F, F, T, 7, 0, 0, 0, F, F};
    stream_load(&rig->stream, one_stream, sizeof one_stream);
    rig_run_on(rig, print_tree, &rig->fresh);
    assert_string_equal(printed, "3(5(,),7(,))");
    assert_int_equal(rig->stream.position, sizeof one_stream);

    const uint8_t structure[] = {T, F, F, T, F, F};
    const uint8_t values[] = {3, 0, 0, 0, 5, 0, 0, 0, 7, 0, 0, 0};
    struct stream second = stream_create(&rig->shared, BUDGET, &rig->rng);
    stream_load(&rig->stream, structure, sizeof structure);
    stream_load(&second, values, sizeof values);
    rig_run_on(rig, print_tree, &(struct source){NULL, &rig->stream, &second});
    assert_string_equal(printed, "3(5(,),7(,))");
    assert_int_equal(rig->stream.position, sizeof structure);
    assert_int_equal(second.position, sizeof values);
}

struct fixture {
    struct rig *rig;
    const struct strategy_type *type;
    struct strategy *strategy;
    bd_impl_body *body;
};

/* The seen coverage has 100 branches. */
static struct fixture fixture_of(void **state, const struct strategy_type *type, bd_impl_body *body)
{
    struct rig *rig = *state;
    struct feedback feedback = feedback_create(&rig->shared);
    feedback.seen_coverage->covered = feedback.seen_coverage->covered_by_valid = 100;
    struct strategy_setup setup = {&rig->shared, feedback, BUDGET, 0.2};
    return (struct fixture){rig, type,
                            type->join(&setup, strategy_create(type, &setup), rng_seeded(7)), body};
}

static enum lineage run(const struct fixture *fixture)
{
    enum lineage lineage = fixture->type->start(fixture->strategy);
    rig_run_on(fixture->rig, fixture->body, &fixture->strategy->source);
    return lineage;
}

static bool observe(const struct fixture *fixture, struct observation observation)
{
    observation.choices = record_choices(&fixture->rig->c.record);
    return fixture->type->observe(fixture->strategy, &observation);
}

static const struct observation all_new = {true, true, {{true, true, true, true}}, 100};
static const struct observation nothing_new = {true};

/* Such a case is cut off wherever its strings used the budget up. */
static bool is_over_budget(const struct fixture *fixture)
{
    return fixture->rig->c.record.state->verdict == VERDICT_OVER_BUDGET;
}

static uint64_t shape(const struct fixture *fixture)
{
    struct choices choices = record_choices(&fixture->rig->c.record);
    return choices_shape(&choices);
}

static uint64_t all_choices(const struct fixture *fixture)
{
    struct choices choices = record_choices(&fixture->rig->c.record);
    return hash_bytes(choices.items, choices.count * sizeof *choices.items,
                      hash_bytes(choices.bytes, choices.byte_count, 0));
}

static void default_js(bd_case *c)
{
    bd_js(c, NULL);
}

static void paper_js(bd_case *c)
{
    BD_REPEAT(c, 3, 3)
        bd_js(c, &(bd_js_options){.profile = BD_PROFILE_PAPER});
}

static void default_xml(bd_case *c)
{
    bd_xml(c, NULL);
}

static void paper_xml(bd_case *c)
{
    bd_xml(c, &(bd_xml_options){.profile = BD_PROFILE_PAPER});
}

static void json(bd_case *c)
{
    bd_json(c, NULL);
}

static bd_impl_body *const generators[] = {print_tree,  default_js, paper_js,
                                           default_xml, paper_xml,  json};

static void mutating_values_never_changes_a_shape(void **state)
{
    for (size_t i = 0; i < LENGTH(generators); i++) {
        unsigned new_values = 0;
        unsigned new_shapes = 0;
        for (unsigned parent = 0; parent < 25; parent++) {
            struct fixture fixture = fixture_of(state, &strategy_bediv_simple, generators[i]);
            for (unsigned skipped = 0; skipped <= parent; skipped++)
                assert_int_equal(run(&fixture), LINEAGE_FRESH);
            if (is_over_budget(&fixture))
                continue;
            uint64_t parents_shape = shape(&fixture);
            uint64_t parents_choices = all_choices(&fixture);
            assert_true(observe(&fixture, all_new));
            for (int child = 0; child < 40; child++) {
                if (run(&fixture) == LINEAGE_VALUE && !is_over_budget(&fixture)) {
                    assert_int_equal(shape(&fixture), parents_shape);
                    new_values += all_choices(&fixture) != parents_choices;
                }
                new_shapes += shape(&fixture) != parents_shape;
                observe(&fixture, nothing_new);
            }
        }
        assert_true(new_values > 300 && new_shapes > 200);
    }
}

static void the_rewarded_kind_of_mutation_is_preferred(void **state)
{
    for (enum lineage rewarded = LINEAGE_STRUCTURAL; rewarded <= LINEAGE_VALUE; rewarded++) {
        struct fixture fixture = fixture_of(state, &strategy_bediv_structure, print_tree);
        double picked = 0;
        run(&fixture);
        observe(&fixture, all_new);
        for (int child = 0; child < 20000; child++) {
            bool is_it = run(&fixture) == rewarded;
            picked += is_it;
            observe(&fixture, (struct observation){true, is_it});
        }
        assert_near(picked / 20000, 1 - 0.2 / 2, 0.01);
    }
}

static void only_values(bd_case *c)
{
    bd_int(c, 0, 100);
}

static void each_strategy_saves_by_its_own_rule(void **state)
{
    const struct observation invalid_bucket = {false, false, {{.bucket = true}}, 1};
    const struct observation valid_bucket = {true, true, {{.valid_bucket = true}}, 1};
    const struct observation valid_branch = {true, true, {{false, false, true, true}}, 1};
    struct fixture zest = fixture_of(state, &strategy_zest, print_tree);
    run(&zest);
    assert_false(observe(&zest, nothing_new));
    assert_false(observe(&zest, valid_bucket));
    assert_true(observe(&zest, invalid_bucket) && observe(&zest, valid_branch));

    struct fixture simple = fixture_of(state, &strategy_bediv_simple, print_tree);
    run(&simple);
    assert_false(observe(&simple, invalid_bucket));
    assert_int_equal(run(&simple), LINEAGE_FRESH);
    assert_true(observe(&simple, valid_bucket) && observe(&simple, valid_bucket));

    struct fixture structure = fixture_of(state, &strategy_bediv_structure, print_tree);
    run(&structure);
    assert_true(observe(&structure, valid_bucket));
    assert_false(observe(&structure, valid_branch));

    struct fixture shapeless = fixture_of(state, &strategy_bediv_structure, only_values);
    run(&shapeless);
    assert_true(observe(&shapeless, valid_bucket) && observe(&shapeless, valid_bucket));
    for (int child = 0; child < 50; child++)
        assert_int_equal(run(&shapeless), LINEAGE_VALUE);
}

static void parents_get_children_by_their_share_of_the_branches(void **state)
{
    struct rig *rig = *state;
    const struct append_log *queue = queue_create(&rig->shared);
    struct batch batch = {0};
    queue_add(queue, &rig->stream, 1, 59, false);
    queue_add(queue, &rig->stream, 1, 1, false);
    queue_add(queue, &rig->stream, 1, 30, true);
    const size_t children[] = {29, 1, 300, 29};
    for (size_t i = 0; i < LENGTH(children); i++) {
        queue_next_batch(queue, &batch, 100);
        assert_int_equal(batch.children_left, children[i]);
    }
}

/* A round misses byte i of n with probability 1 - (1 - (3/4)^(i+1)) * 4 / n. */
static void each_byte_is_overwritten_as_often_in_short_streams_as_in_long(void **state)
{
    enum { CHILDREN = 40000 };
    struct rig *rig = *state;
    static const size_t sizes[] = {1, 13, 63, 64, 100};
    for (const size_t *size = sizes; size < sizes + LENGTH(sizes); size++) {
        uint8_t parent[100];
        double changes[100] = {0};
        memset(parent, 1, sizeof parent);
        for (int child = 0; child < CHILDREN; child++) {
            stream_load(&rig->stream, parent, *size);
            queue_mutate(&rig->stream);
            for (size_t i = 0; i < *size; i++)
                changes[i] += rig->stream.bytes[i] != 1;
        }
        for (size_t i = 0; i < *size; i++) {
            double miss = 1 - (1 - pow(0.75, (double)i + 1)) * 4 / (double)*size;
            assert_near(changes[i] / CHILDREN, 1 - miss / (8 - 7 * miss), 0.015);
        }
    }
}

static void a_mutation_overwrites_32_bytes_on_average(void **state)
{
    enum { SIZE = 8000, CHILDREN = 4000 };
    struct rig *rig = *state;
    static uint8_t parent[SIZE];
    memset(parent, 1, sizeof parent);
    double changed = 0;
    double zeroed = 0;
    for (int child = 0; child < CHILDREN; child++) {
        stream_load(&rig->stream, parent, SIZE);
        queue_mutate(&rig->stream);
        bool only_zeros = true;
        for (size_t i = 0; i < SIZE; i++) {
            changed += rig->stream.bytes[i] != 1;
            only_zeros &= rig->stream.bytes[i] <= 1;
        }
        zeroed += only_zeros;
    }
    assert_near(changed / CHILDREN, 8 * 4, 1.5);
    assert_near(zeroed / CHILDREN, 0.1, 0.015);
}

static void every_kind(bd_case *c)
{
    BD_REPEAT(c, 1, 20) {
        bd_chance(c, 0.01);
        bd_uint64(c, 5, UINT64_MAX);
        bd_int(c, -100000, 7);
        bd_double(c, -1, 1e300);
        bd_any_double(c);
        bd_bytes(c, 1, 300);
        bd_string(c, "xyzé", 0, SIZE_MAX);
        bd_word(c);
    }
    bd_js(c, NULL);
}

struct copier {
    struct source source;
    struct stream *stream;
    struct source *from;
};

static uint64_t supply_copy(struct source *source, const struct domain *domain)
{
    struct copier *copier = (struct copier *)source;
    return stream_copy(copier->stream, copier->from, domain);
}

static void an_adopted_case_decodes_to_the_same_choices(void **state)
{
    struct rig *rig = *state;
    struct fixture fixture = {.rig = rig};
    void *stash = private_alloc(&rig->shared, BUDGET * sizeof(struct choice));
    for (int round = 0; round < 2000; round++) {
        if (rig_run(rig, every_kind) != VERDICT_VALID)
            continue;
        uint64_t original = all_choices(&fixture);
        struct choices choices = record_choices(&rig->c.record);
        struct replay replay = replay_of(choices_copy(&choices, stash));
        stream_load(&rig->stream, NULL, 0);
        rig_run_on(rig, every_kind,
                   &(struct copier){{supply_copy}, &rig->stream, &replay.source}.source);
        assert_int_equal(replay.unanswered, 0);
        size_t size = rig->stream.size;
        rig->stream.position = 0;
        rig_run_on(rig, every_kind, &rig->fresh);
        assert_int_equal(all_choices(&fixture), original);
        assert_int_equal(rig->stream.position, size);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIGGED(the_papers_tree_comes_from_its_listed_choices),
        RIGGED(mutating_values_never_changes_a_shape),
        RIGGED(the_rewarded_kind_of_mutation_is_preferred),
        RIGGED(each_strategy_saves_by_its_own_rule),
        RIGGED(parents_get_children_by_their_share_of_the_branches),
        RIGGED(each_byte_is_overwritten_as_often_in_short_streams_as_in_long),
        RIGGED(a_mutation_overwrites_32_bytes_on_average),
        RIGGED(an_adopted_case_decodes_to_the_same_choices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
