/* bediv fuzzes its readers of grammars, and what it makes of those that load. */
#include "generators/grammar/grammar.h"
#include "generators/spec.h"
#include "soup.h"

#include <bediv.h>

#include <stdlib.h>

#define PATH "nowhere/g"

static void put_alternatives(bd_case *c, bd_buf *out, bool is_lexical, int depth);

static void put_element(bd_case *c, bd_buf *out, bool is_lexical, int depth)
{
    BD_SPAN(c);
    static const char *const of_lexer[] = {
        "'a'",          "'b'",       "'ab'",    "'-'",  "' '",         "[a-c]",    "[0-9]",
        "~[a\\n]",      ".",         "('-' F)", "'\"'", "('<' A '>')", "'a'..'z'", "EOF",
        "'\\u{1F600}'", "[\\p{L}_]", "~'\"'"};
    static const char *const of_parser[] = {"'a'",  "'ab'", "'-'", "'--'", "A",
                                            "B",    "C",    "s",   "t",    "u",
                                            ".",    "~A",   "x=A", "EOF",  "(INDENT t DEDENT)",
                                            "'\\n'"};
    static const char *const suffixes[] = {" ", " ", " ", " ", "? ", "* ", "+ ", "*? ", "+? "};
    if (depth < 2 && bd_chance(c, 0.15)) {
        bd_puts(out, "(");
        put_alternatives(c, out, is_lexical, depth + 1);
        bd_puts(out, ")");
    } else {
        bd_puts(out, is_lexical ? BD_PICK(c, of_lexer) : BD_PICK(c, of_parser));
    }
    bd_puts(out, BD_PICK(c, suffixes));
}

static void put_alternatives(bd_case *c, bd_buf *out, bool is_lexical, int depth)
{
    const char *before = "";
    BD_REPEAT(c, 1, 3) {
        bd_puts(out, before);
        BD_REPEAT(c, is_lexical, 3)
            put_element(c, out, is_lexical, depth);
        before = "| ";
    }
}

static bd_slice draw_antlr(bd_case *c)
{
    static const char *const heads[] = {"s", "t", "u", "A", "B", "fragment F", "mode M; C"};
    static const char *const commands[] = {"-> skip",    "-> more",    "-> pushMode(M)",
                                           "-> popMode", "-> type(A)", "-> mode(M), skip"};
    bd_buf *out = bd_buf_new(c);
    bd_puts(out, bd_chance(c, 0.2) ? "grammar g; options { caseInsensitive = true; }\n"
                                   : "grammar g;\n");
    bd_puts(out, bd_chance(c, 0.8) ? "S : ' ' -> skip ;\n" : "");
    bool has_mode = bd_chance(c, 0.3);
    for (size_t i = 0; i < LENGTH(heads); i++) {
        bd_printf(out, "%s : ", i + 1 < LENGTH(heads) || has_mode ? heads[i] : "C");
        put_alternatives(c, out, i > 2, 0);
        bd_puts(out, i > 2 && bd_chance(c, has_mode ? 0.5 : 0.1) ? BD_PICK(c, commands) : "");
        bd_puts(out, ";\n");
    }
    return bd_buf_slice(out);
}

static bd_slice draw_json(bd_case *c)
{
    static const char *const symbols[] = {"<0>", "<1>", "<2>", "a", "ab", "", "\\u00e9\\n", "<"};
    bd_buf *out = bd_buf_new(c);
    for (int rule = 0; rule < 3; rule++) {
        bd_printf(out, "%s\"<%d>\": [", rule ? "],\n" : "{", rule);
        BD_REPEAT(c, 1, 3) {
            bd_puts(out, "[");
            BD_REPEAT(c, 0, 3)
                bd_printf(out, "\"%s\",", BD_PICK(c, symbols));
            bd_puts(out, "],");
        }
    }
    bd_puts(out, "]}");
    return bd_buf_slice(out);
}

static struct grammar *load(bd_case *c, bd_slice text)
{
    struct error error = {""};
    struct grammar *grammar = grammar_load_text(exactly(c, text), PATH, NULL, &error);
    BD_DEFER(c, grammar_free, grammar);
    bd_note(c, "%s", error.message);
    BD_CHECK(c, grammar || view_starts_with(view_of(error.message), PATH));
    BD_ASSUME(c, grammar);
    return grammar;
}

static bool can_parse(struct grammar *grammar, bd_slice text, struct error *error)
{
    struct choices choices = {0};
    bool done = grammar_parse(grammar, (struct view){text.data, text.size}, &choices, error);
    free((void *)choices.items);
    free((void *)choices.bytes);
    return done;
}

BD_PROPERTY(a_grammars_sentences_parse, c)
{
    struct grammar *grammar = load(c, bd_chance(c, 0.2) ? draw_json(c) : draw_antlr(c));
    bd_buf *out = bd_buf_new(c);
    grammar_generate(grammar, out, 0);
    struct error error = {""};
    bool parses = can_parse(grammar, bd_buf_slice(out), &error);
    bd_note(c, "<%s>: %s", bd_buf_slice(out).data, error.message);
    bool may_be_invalid =
        grammar_warning(grammar) && strstr(grammar_warning(grammar), "not be valid");
    BD_CHECK(c, parses || may_be_invalid || strstr(error.message, "too ambiguous") ||
                    strstr(error.message, "too large"));
}

BD_PROPERTY(any_text_is_a_grammar_or_is_refused, c)
{
    bd_slice text = bd_chance(c, 0.2) ? draw_json(c) : draw_antlr(c);
    bd_buf *out = bd_buf_new(c);
    size_t at = (size_t)bd_int(c, 0, 1000) * text.size / 1000;
    bd_write(out, text.data, at);
    BD_REPEAT(c, 0, 12)
        put_piece(c, out,
                  WORDS("(", ")", "[", "]", "{", "}", "'", "~", "|", ";", ":", ",", "..", "/*",
                        "//", "\\u", "\\u{", "\\p{", "D800", "gc=", "InGreek", "->", "<", ">",
                        "@init ", "options {", "tokens {", "channels {", "import ", "mode ",
                        "fragment ", "returns ", "catch ", "channel(", "?", "+=", "A", "s",
                        "lexer ", "tokenVocab"));
    at += bd_chance(c, 0.1) ? text.size - at : 0;
    bd_write(out, text.data + at, text.size - at);
    struct grammar *grammar = load(c, bd_buf_slice(out));
    struct error error = {""};
    BD_CHECK(c, can_parse(grammar, bd_string(c, "ab- \"0\n(\t)\xe9", 0, 20), &error) ||
                    *error.message);
    grammar_generate(grammar, bd_buf_new(c), 0);
}

BD_PROPERTY(a_generator_spec_is_in_range_or_refused, c)
{
    static const char *const names[] = {"bytes", "js", "xml", "json", "g.g4", ""};
    bd_buf *out = bd_buf_new(c);
    bd_puts(out, BD_PICK(c, names));
    BD_REPEAT(c, 0, 3) {
        bd_write(out, "", 1);
        BD_REPEAT(c, 0, 3)
            put_piece(c, out, WORDS("damage=", "max_depth=", "es5=", "root=", "start", "paper"));
    }
    bd_slice text = bd_buf_slice(out);
    struct generator_spec spec;
    struct error error = {""};
    bool parsed = spec_parse(&spec, (struct view){text.data, text.size}, &error);
    BD_CHECK(c, parsed ? spec.damage >= 0 && spec.damage <= 1 && spec.max_depth <= 1000
                       : *error.message != '\0');
}
