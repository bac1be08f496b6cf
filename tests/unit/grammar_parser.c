/* The parser must accept just a grammar's sentences, and its choices must make them again. */
#include "case/replay.h"
#include "generators/grammar/model.h"
#include "unit.h"

#include <stdlib.h>

enum { GRAMMARS = 1500, RULES = 3, LONGEST = 9, LONGEST_FRESH = 90 };
enum { LONG_LIST = 30000, LARGE_BUDGET = 1 << 20 };

static struct grammar *grammar;
static struct text made;

static void sentence(bd_case *c)
{
    bd_buf *out = bd_buf_new(c);
    grammar_generate(grammar, out, 0);
    bd_slice text = bd_buf_slice(out);
    made.size = 0;
    text_append(&made, text.data, text.size);
}

/* If the text parses, its choices are replayed. */
static bool parses(struct rig *rig, struct view text)
{
    struct choices choices = {0};
    struct error error;
    bool does = grammar_parse(grammar, text, &choices, &error);
    struct replay replay = replay_of(choices);
    if (does) {
        assert_int_equal(rig_run_on(rig, sentence, &replay.source), VERDICT_VALID);
        assert_int_equal(replay.unanswered, 0);
        assert_int_equal(replay.next, choices.count);
        assert_true(view_equals(text_view(&made), text));
    }
    free((void *)choices.items);
    free((void *)choices.bytes);
    return does;
}

static int open_large_rig(void **state)
{
    rig_open(state);
    struct rig *rig = *state;
    rig->c.record = record_create(&rig->shared, LARGE_BUDGET);
    rig->c.budget = budget_create(LARGE_BUDGET, LARGE_BUDGET);
    return 0;
}

/* ---- Against the definition ---- */

/* For each term and place in the text, a bit for each place at which the term can end. */
typedef uint32_t ends_table[LONGEST + 1];

static uint32_t ends_from(const ends_table ends, uint32_t starts)
{
    uint32_t found = 0;
    for (size_t at = 0; at <= LONGEST; at++)
        found |= starts >> at & 1 ? ends[at] : 0;
    return found;
}

static uint32_t find_ends(ends_table *table, const struct term *term, struct view text, size_t at)
{
    uint32_t here = 1U << at;
    uint32_t ends = term->kind == TERM_SEQUENCE || term->is_optional ? here : 0;
    if (term->kind == TERM_EOF)
        return at == text.size ? here : 0;
    if (term->kind == TERM_TOKEN)
        return at < text.size && text.data[at] == *term->text.data ? here << 1 : 0;
    if (term->is_repeated)
        here |= table[term - grammar->terms][at];
    for (uint32_t i = 0; i < model_count_parts(term); i++) {
        const uint32_t *part = table[model_part(grammar, term, i)];
        ends = term->kind == TERM_SEQUENCE ? ends_from(part, ends) : ends | ends_from(part, here);
    }
    return ends;
}

/* The least fixed point of the rules, as equations. */
static bool is_sentence(struct view text)
{
    AUTO_FREE ends_table *table = memory_zeroed(grammar->term_count, sizeof *table);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (uint32_t i = 1; i < grammar->term_count; i++) {
            for (size_t at = 0; at <= text.size; at++) {
                uint32_t ends = find_ends(table, &grammar->terms[i], text, at);
                has_grown |= ends != table[i][at];
                table[i][at] = ends;
            }
        }
    }
    return table[grammar->rules[grammar->start].body][0] >> text.size & 1;
}

static void put_rule(struct text *out, struct rng *rng)
{
    static const char *const parts[] = {"'a'", "'b'", "'c'", "'a'", "r0", "r1", "r2", "r0", "r1"};
    static const char *const suffixes[] = {"?", "*", "+"};
    for (uint32_t alternatives = 1 + rng_below(rng, 4); alternatives--;) {
        for (uint32_t count = rng_below(rng, 8) ? 1 + rng_below(rng, 3) : 0; count--;) {
            text_printf(out, " %s",
                        rng_below(rng, 40) ? parts[rng_below(rng, LENGTH(parts))] : "EOF");
            text_puts(out, rng_below(rng, 6) ? "" : suffixes[rng_below(rng, LENGTH(suffixes))]);
        }
        text_puts(out, alternatives ? " |" : ";\n");
    }
}

/* Each text is a fresh sentence, a piece of one, or one with a letter changed. */
static void check_texts(struct rig *rig, const char *source, size_t counts[2])
{
    for (int i = 0; i < 12; i++) {
        if (rig_run(rig, sentence) != VERDICT_VALID || made.size > LONGEST_FRESH)
            continue;
        AUTO_FREE char *text = memory_copy(text_view(&made).data, made.size);
        size_t size = made.size;
        if (!parses(rig, view_of(text)))
            fail_msg("'%s' does not parse under %s", text, source);
        text[size = MIN(size, LONGEST)] = '\0';
        if (size && i % 2)
            text[rng_below(&rig->rng, (uint32_t)size)] = (char)('a' + i % 3);
        bool is_right = is_sentence(view_of(text));
        if (parses(rig, view_of(text)) != is_right)
            fail_msg("the parser is wrong about '%s' under %s", text, source);
        counts[is_right]++;
    }
}

static void it_agrees_with_the_definition(void **state)
{
    struct rig *rig = *state;
    size_t counts[2] = {0};
    for (int i = 0; i < GRAMMARS; i++) {
        CLEANUP(text_free) struct text source = {0};
        text_puts(&source, "grammar g;\n");
        for (int rule = 0; rule < RULES; rule++) {
            text_printf(&source, "r%d :", rule);
            put_rule(&source, &rig->rng);
        }
        grammar = grammar_load_text(text_view(&source), "g.g4", "r0", &(struct error){0});
        if (grammar)
            check_texts(rig, source.data, counts);
        grammar_free(grammar);
    }
    assert_in_range(counts[false], GRAMMARS / 2, SIZE_MAX);
    assert_in_range(counts[true], GRAMMARS, SIZE_MAX);
    text_free(&made);
}

/* ---- Long lists ---- */

/* With work that grew as the square of the length, the parser would give up on each. */
static void check_list(struct rig *rig, const char *source, const char *piece, const char *end)
{
    CLEANUP(text_free) struct text text = {0};
    grammar = grammar_load_text(view_of(source), "g", NULL, &(struct error){0});
    assert_non_null(grammar);
    for (int i = 0; i < LONG_LIST; i++)
        text_puts(&text, piece);
    text_puts(&text, end);
    if (!parses(rig, text_view(&text)))
        fail_msg("the list does not parse under %s", source);
    text_puts(&text, "?");
    assert_false(parses(rig, text_view(&text)));
    grammar_free(grammar);
}

static void long_lists_and_sums_parse(void **state)
{
    static const char *const lists[][3] = {
        {"s : X (',' X)* ;", "x,", "x"},
        {"s : X s | ;", "x", ""},
        {"s : X (',' s)? ;", "x,", "x"},
        {"s : X t ; t : u | ; u : ',' s ;", "x,", "x"},
        {"s : X (',' s)? ','* ;", "x,", "x,,"},
        {"s : s ',' X | X ;", "x,", "x"},
        {"s : t | X ; t : s ',' X ;", "x,", "x"},
        {"s : s s | X | ;", "x", ""},
        {"s : t* ; t : u+ ; u : X+ ;", "x", ""},
        {"s : s t | t ; t : t X | X ;", "x", ""},
        {"s : s '+' s | s '*' s | '-' s | s '!' | '(' s ')' | X ;", "-x+(x)!*", "x"},
        {"s : s '?' s ':' s | s '=' s | X ;", "x?x:x=", "x"},
        {"s : t | u | X ; t : s '+' s ; u : s '*' s ;", "x+x*", "x"},
        {"s : t* ; t : u ('-' u)* ; u : '-' u | X ;", "x-", "x"},
        {"s : t '=' s | t ; t : u '^' t | u ; u : X | '(' s ')' ;", "x^x=", "x"},
        {"s : '?' X s (':' s)? | X ;", "?xx:", "x"},
        {"s : t '=' X | t ';' ; t : t '+' t | X ;", "x+", "x;"},
    };
    for (size_t i = 0; i < LENGTH(lists); i++) {
        AUTO_FREE char *source = text_format("grammar g; %s X : [xy] ;", lists[i][0]);
        check_list(*state, source, lists[i][1], lists[i][2]);
    }
    check_list(*state, "{\"<s>\": [[\"one \", \"<s>\"], [\"on\", \"<s>\"], []]}", "one on", "");
    check_list(*state, "{\"<s>\": [[\"<s>\", \" + \", \"<s>\"], [\"1\"]]}", "1 + ", "1");
    text_free(&made);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIGGED(it_agrees_with_the_definition),
        cmocka_unit_test_setup_teardown(long_lists_and_sums_parse, open_large_rig, rig_close),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
