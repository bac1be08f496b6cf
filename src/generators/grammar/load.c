/* Takes a grammar through the stages of loading. Their order matters. The lexer is compiled before
 * the alternatives are sorted by cost, as their written order decides how it matches. The lexer
 * rules' costs are needed to make each token's example, and the examples' sizes are needed for the
 * parser rules' costs. The network is made from the sorted alternatives, and all else from it. */
#include "base/hash.h"
#include "generators/grammar/lexer/lexer.h"
#include "generators/grammar/lexer/offside.h"
#include "generators/grammar/lexer/token_examples.h"
#include "generators/grammar/odds.h"
#include "generators/grammar/parser/lookahead.h"
#include "generators/grammar/steering.h"

static bool is_json(struct view text)
{
    while (text.size && strchr(" \t\r\n", text.data[0]))
        text = view_skip(text, 1);
    return view_starts_with(text, "{");
}

/* ---- The warning ---- */

PRINTF(2, 3) static void add_to_warning(struct grammar *grammar, const char *format, ...)
{
    struct text *out = &grammar->warning;
    va_list arguments;
    text_printf(out, "%s%s ", out->size ? "" : grammar->files.items[0], out->size ? ", and" : ":");
    va_start(arguments, format);
    text_vprintf(out, format, arguments);
    va_end(arguments);
}

static void warn_of_tokens(struct grammar *grammar)
{
    const char *without_rule = NULL;
    const char *shadowed = NULL;
    for (const struct term *term = grammar->terms + grammar->term_count; --term > grammar->terms;) {
        const struct token_type *type =
            term->kind == TERM_TOKEN ? &grammar->types[term->target] : NULL;
        without_rule = type && model_is_left_out(type) ? type->name : without_rule;
        shadowed = type && type->is_shadowed && !grammar->has_lexer_code ? type->name : shadowed;
    }
    if (without_rule)
        add_to_warning(grammar, "a token that no rule makes, such as %s, is left out",
                       without_rule);
    if (shadowed)
        add_to_warning(grammar, "the lexer skips the token %s, or reads it as another", shadowed);
}

static void warn_of_endless_rule(struct grammar *grammar)
{
    for (uint32_t rule = 1; rule < grammar->rule_count; rule++) {
        if (grammar->terms[grammar->rules[rule].body].is_endless) {
            add_to_warning(grammar, "the rule '%s' never ends, so nothing that needs it is made",
                           grammar->rules[min_cost_find_endless_rule(grammar, rule)].name);
            return;
        }
    }
}

static void format_warning(struct grammar *grammar)
{
    if (grammar->code_count)
        text_printf(&grammar->warning,
                    "%s: the grammar's actions and predicates are ignored (%zu in all)",
                    grammar->first_code, grammar->code_count);
    warn_of_tokens(grammar);
    if (grammar->warning.size)
        text_puts(&grammar->warning, ", so some inputs may not be valid");
    warn_of_endless_rule(grammar);
}

/* ---- The stages ---- */

static bool complete(struct grammar *grammar, const char *start, struct error *error)
{
    if (!link_names(grammar, error) || !start_find(grammar, start, error) ||
        !lexer_create(grammar, error) || !min_cost_compute(grammar, true, error))
        return false;
    balance_mark_recursion(grammar);
    if (grammar->version > 1)
        offside_find(grammar);
    if (!token_examples_find(grammar, error) || !min_cost_compute(grammar, false, error))
        return false;
    balance_rules(grammar);
    network_create(grammar);
    odds_create(grammar);
    steering_create(grammar);
    generator_create(grammar);
    format_warning(grammar);
    return true;
}

static struct grammar *load_version(struct view text, const char *path, const char *start,
                                    unsigned version, struct error *error)
{
    struct grammar *grammar = model_create();
    grammar->version = version;
    grammar->hash = hash_bytes(text.data, text.size, hash_string(start ? start : "", 0));
    if ((is_json(text) || view_ends_with(view_of(path), ".json") ? jsonform_read : antlr_read)(
            grammar, text, path, error) &&
        complete(grammar, start, error))
        return grammar;
    grammar_free(grammar);
    return NULL;
}

/* If version 1 refuses the grammar, it has made no case of it. */
struct grammar *grammar_load_text(struct view text, const char *path, const char *start,
                                  struct error *error)
{
    struct grammar *grammar = load_version(text, path, start, GRAMMAR_VERSION, error);
    if (grammar && (grammar->offside.indent ||
                    (grammar->is_start_guessed && start_guess(grammar, 1) != grammar->start)))
        grammar->version_1 = load_version(text, path, start, 1, &(struct error){0});
    return grammar;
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
    grammar_free(grammar->version_1);
    generator_free(grammar->generator);
    lookahead_free(grammar->lookahead);
    steering_free(grammar->steering);
    odds_free(grammar->odds);
    network_free(grammar->network);
    lexer_free(grammar->lexer);
    model_free(grammar);
}

const char *grammar_warning(const struct grammar *grammar)
{
    return grammar->warning.data;
}
