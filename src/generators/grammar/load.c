/* Takes a grammar through the stages of loading. Their order matters. The lexer is compiled before
 * the alternatives are sorted by cost, as their written order decides how it matches. The lexer
 * rules' costs are needed to make each token's example, and the examples' sizes are needed for the
 * parser rules' costs. */
#include "base/hash.h"
#include "generators/grammar/lexer/lexer.h"
#include "generators/grammar/lexer/token_examples.h"
#include "generators/grammar/rule_tables.h"

static bool is_json(struct view text)
{
    while (text.size && strchr(" \t\r\n", text.data[0]))
        text = view_skip(text, 1);
    return view_starts_with(text, "{");
}

static void format_warning(struct grammar *grammar)
{
    struct text *out = &grammar->warning;
    const char *without_rule = NULL;
    const char *shadowed = NULL;
    for (const struct term *term = grammar->terms + grammar->term_count; --term > grammar->terms;) {
        const struct token_type *type =
            term->kind == TERM_TOKEN ? &grammar->types[term->target] : NULL;
        without_rule = type && !type->first_lexeme ? type->name : without_rule;
        shadowed = type && type->is_shadowed && !grammar->has_lexer_code ? type->name : shadowed;
    }
    if (grammar->code_count)
        text_printf(out, "%s: the grammar's actions and predicates are ignored (%zu in all)",
                    grammar->first_code, grammar->code_count);
    if (without_rule)
        text_printf(out, "%s%s a token that no rule makes, such as %s, is left out",
                    out->size ? "" : grammar->files.items[0], out->size ? ", and" : ":",
                    without_rule);
    if (shadowed)
        text_printf(out, "%s%s the lexer skips the token %s, or reads it as another",
                    out->size ? "" : grammar->files.items[0], out->size ? ", and" : ":", shadowed);
    if (out->size)
        text_puts(out, ", so some inputs may not be valid");
}

struct grammar *grammar_load_text(struct view text, const char *path, const char *start,
                                  struct error *error)
{
    struct grammar *grammar = model_create();
    grammar->hash = hash_bytes(text.data, text.size, hash_string(start ? start : "", 0));
    if ((is_json(text) || view_ends_with(view_of(path), ".json") ? jsonform_read : antlr_read)(
            grammar, text, path, error) &&
        link_names(grammar, error) && link_start(grammar, start, error) &&
        lexer_create(grammar, error) && min_cost_compute(grammar, true, error) &&
        token_examples_find(grammar, error) && min_cost_compute(grammar, false, error)) {
        balance_rules(grammar);
        rule_tables_create(grammar);
        format_warning(grammar);
        return grammar;
    }
    grammar_free(grammar);
    return NULL;
}

struct grammar *grammar_load(const char *path, const char *start, struct error *error)
{
    CLEANUP(text_free) struct text text = {0};
    return file_read_text(path, GRAMMAR_MAX_FILE, &text, error)
               ? grammar_load_text(text_view(&text), path, start, error)
               : NULL;
}

void grammar_free(struct grammar *grammar)
{
    if (!grammar)
        return;
    rule_tables_free(grammar->tables);
    lexer_free(grammar->lexer);
    first_sets_free(grammar->first_sets);
    model_free(grammar);
}

const char *grammar_warning(const struct grammar *grammar)
{
    return grammar->warning.data;
}
