/* A grammar's child must be the same whether its unchanged rules are copied or expanded. */
#include "generators/grammar/grammar.h"
#include "strategy/hill/mutation.h"
#include "unit.h"

#include <stdlib.h>

enum { PARENTS = 500, CHILDREN = 12 };

/* Its tokens merge unless they are kept apart, some only with the token after the next. */
static const char operators[] = "grammar G; s: (e ';')+ EOF;"
                                "e: e ('+' | '++' | '/' | '*' | '.' | '...' | '$') e | '(' l ')'"
                                "  | ('+' | '*') e | ID | NUMBER | 'if' e 'then' e;"
                                "l: e (',' e)*;"
                                "ID: [a-z]+; NUMBER: [0-9]+ ('.' [0-9]+)?;"
                                "COMMENT: '/*' .*? '*/' -> skip; WS: ' ' -> skip;";

/* A WORD has other texts in each mode. */
static const char modes[] = "grammar G; s: part+;"
                            "part: words | UP part* DOWN | OPEN words CLOSE;"
                            "words: WORD (COMMA WORD)* COMMA;"
                            "WORD: [a-z]+; COMMA: ','; UP: '^' -> mode(CAPITALS);"
                            "OPEN: '<' -> pushMode(DIGITS); DOWN: '_';"
                            "mode CAPITALS; A: [A-Z]+ -> type(WORD); B: ',' -> type(COMMA);"
                            "C: '_' -> type(DOWN), mode(DEFAULT_MODE); D: '^' -> type(UP);"
                            "E: '<' -> type(OPEN), pushMode(DIGITS);"
                            "mode DIGITS; F: [0-9]+ -> type(WORD); G: ',' -> type(COMMA);"
                            "CLOSE: '>' -> popMode;";

static struct {
    struct source source;
    struct rig *rig;
    struct edit_replay *replay;
    struct origins *origins;
    struct grammar *grammar;
    size_t reserve, copies;
    bool (*copy)(struct span_copier *copier, bd_case *c);
    char *text;
} fixture;

struct child {
    enum verdict verdict;
    struct case_tree *tree;
    char *text;
    uint64_t next_random;
};

static uint64_t supply(struct source *source, const struct domain *domain)
{
    return edit_replay_answer(fixture.replay, source->owner, domain);
}

static bool count_copy(struct span_copier *copier, bd_case *c)
{
    bool is_copied = fixture.copy(copier, c);
    fixture.copies += is_copied;
    return is_copied;
}

static void sentence(bd_case *c)
{
    bd_buf *out = bd_buf_new(c);
    grammar_generate(fixture.grammar, out, fixture.reserve);
    fixture.text = strdup(bd_buf_slice(out).data);
}

/* With no parent, the case is fresh. */
static struct child make_child(const struct case_tree *parent, uint64_t seed, bool may_copy)
{
    struct rig *rig = fixture.rig;
    struct edit_replay *replay = fixture.replay;
    rig->rng = rng_seeded(seed);
    stream_load(&replay->values.stream, NULL, 0);
    edit_replay_start(replay, parent);
    replay->values.bias.length = (int)(seed % 3);
    if (parent)
        mutation_apply(replay, rng_below(&rig->rng, MUTATION_COUNT), 1 + (unsigned)seed % 3,
                       seed % 2);
    fixture.source.copier = may_copy ? &replay->copier : NULL;
    fixture.text = NULL;
    enum verdict verdict = rig_run_on(rig, sentence, &fixture.source);
    struct choices choices = record_choices(&rig->c.record);
    struct spans spans = record_spans(&rig->c.record);
    struct case_tree *tree = malloc(case_tree_size(&choices, spans));
    case_tree_fill(tree, &choices, spans, replay->choice_points, fixture.origins);
    return (struct child){verdict, tree, fixture.text, rng_next(&rig->rng)};
}

static void child_free(struct child *child)
{
    free(child->tree);
    free(child->text);
}

static void assert_same(const struct child *a, const struct child *b)
{
    struct choices choices[] = {case_tree_choices(a->tree), case_tree_choices(b->tree)};
    assert_int_equal(a->verdict, b->verdict);
    if (a->verdict == VERDICT_VALID)
        assert_string_equal(a->text, b->text);
    assert_int_equal(choices_hash(&choices[0]), choices_hash(&choices[1]));
    assert_int_equal(a->tree->node_count, b->tree->node_count);
    assert_memory_equal(case_tree_nodes(a->tree), case_tree_nodes(b->tree),
                        a->tree->node_count * sizeof(struct node));
    assert_int_equal(a->next_random, b->next_random);
    /* With little to spare, a loop's bounds are not always those of the parent's. */
    if (!fixture.reserve)
        assert_memory_equal(case_tree_points(a->tree), case_tree_points(b->tree),
                            a->tree->choice_count * sizeof(uint16_t));
}

static void check_children(uint64_t seed)
{
    struct child parent = make_child(NULL, seed, false);
    edit_replay_change_parent(fixture.replay);
    for (uint64_t i = 1; i <= CHILDREN; i++) {
        struct child expanded = make_child(parent.tree, seed + i, false);
        struct child copied = make_child(parent.tree, seed + i, true);
        assert_same(&expanded, &copied);
        child_free(&expanded);
        child_free(&copied);
    }
    child_free(&parent);
}

static void check_grammar(struct rig *rig, struct grammar *grammar)
{
    assert_non_null(grammar);
    fixture.rig = rig;
    fixture.grammar = grammar;
    fixture.source = (struct source){supply, .wants_spans = true};
    fixture.origins = shared_alloc(&rig->shared, sizeof *fixture.origins);
    fixture.replay = edit_replay_create(&rig->shared, BUDGET, &rig->rng, fixture.origins);
    fixture.copy = fixture.replay->copier.copy;
    fixture.replay->copier.copy = count_copy;
    static const size_t budgets[] = {BUDGET, 120, 50};
    for (size_t i = 0; i < LENGTH(budgets); i++) {
        fixture.reserve = BUDGET - budgets[i];
        fixture.copies = 0;
        for (uint64_t parent = 0; parent < PARENTS; parent++)
            check_children(parent * (CHILDREN + 1));
        assert_in_range(fixture.copies, PARENTS, SIZE_MAX);
    }
    grammar_free(grammar);
}

static void with_sql(void **state)
{
    check_grammar(*state, grammar_load("examples/sql.g4", NULL, &(struct error){0}));
}

static void with_tokens_that_merge(void **state)
{
    check_grammar(*state, grammar_load_text(view_of(operators), "G.g4", NULL, &(struct error){0}));
}

static void with_modes(void **state)
{
    check_grammar(*state, grammar_load_text(view_of(modes), "G.g4", NULL, &(struct error){0}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIGGED(with_sql),
        RIGGED(with_tokens_that_merge),
        RIGGED(with_modes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
