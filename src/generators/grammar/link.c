/* Turns the names and literals in a grammar's rules into references to rules and token types, and
 * finds the start rule. */
#include "base/spelling.h"
#include "generators/grammar/model.h"

static const char *nearest_rule(const struct grammar *grammar, struct view name)
{
    struct spelling nearest = spelling_start(name);
    for (size_t i = 1; i < grammar->rule_count; i++)
        spelling_consider(&nearest, grammar->rules[i].name);
    return nearest.best;
}

static bool fail_undefined(const struct grammar *grammar, const struct term *term,
                           struct error *error)
{
    return model_error(grammar, term->rule, term->line, error,
                       "the rule '%.*s' is not defined; the nearest is '%s'",
                       VIEW_BRIEFLY(term->text), nearest_rule(grammar, term->text));
}

static void link_reference(struct grammar *grammar, struct term *term, uint32_t rule)
{
    term->kind = TERM_RULE;
    term->target = rule;
    term->next_reference = grammar->rules[rule].first_reference;
    grammar->rules[rule].first_reference = (uint32_t)(term - grammar->terms);
}

/* ---- The JSON form ---- */

static bool looks_like_a_name(struct view text)
{
    static const char letters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
    return text.size > 2 && text.data[0] == '<' && text.data[1] != '-' &&
           strspn(text.data + 1, letters) == text.size - 2 && text.data[text.size - 1] == '>';
}

static bool link_symbol(struct grammar *grammar, struct term *term, struct error *error)
{
    uint32_t rule = *model_name(grammar, NAME_RULE, term->text);
    term->kind = TERM_TEXT;
    if (rule)
        link_reference(grammar, term, rule);
    return rule || !looks_like_a_name(term->text) || fail_undefined(grammar, term, error) ||
           error_set(error, "%s. If it is meant as text, split it after the \"<\".",
                     error->message);
}

/* ---- The ANTLR form ---- */

static bool link_name(struct grammar *grammar, struct term *term, struct error *error)
{
    bool is_in_lexer = grammar->rules[term->rule].is_lexical;
    uint32_t rule = *model_name(grammar, NAME_RULE, term->text);
    uint32_t type = is_in_lexer ? 0 : *model_name(grammar, NAME_TYPE, term->text);
    if (view_is(term->text, "EOF")) {
        term->kind = TERM_EOF;
    } else if (rule && grammar->rules[rule].is_lexical == is_in_lexer) {
        link_reference(grammar, term, rule);
    } else if (type) {
        term->kind = TERM_TOKEN;
        term->target = type;
    } else if (rule) {
        return model_error(grammar, term->rule, term->line, error,
                           is_in_lexer ? "a lexer's rule cannot use the parser's rule '%s'"
                                       : "only a lexer's rule can use the fragment '%s'",
                           grammar->rules[rule].name);
    } else {
        return fail_undefined(grammar, term, error);
    }
    return true;
}

/* A literal in a parser rule stands for the first lexer rule whose whole body is that literal. If
 * there is none, it gets an implicit token. */
static void name_literals(struct grammar *grammar)
{
    for (uint32_t i = grammar->lexeme_count; --i;) {
        const struct lexeme *lexeme = &grammar->lexemes[i];
        const struct term *term = &grammar->terms[lexeme->term];
        if (term->kind == TERM_TEXT && !term->parent && !lexeme->is_partial)
            *model_name(grammar, NAME_LITERAL, term->text) = lexeme->type;
    }
}

static uint32_t add_implicit_token(struct grammar *grammar, struct term literal)
{
    CLEANUP(text_free) struct text name = {0};
    text_puts(&name, "'");
    text_append(&name, literal.text.data, literal.text.size);
    text_puts(&name, "'");
    uint32_t type = model_type(grammar, text_view(&name));
    uint32_t rule = model_add_rule(grammar, text_view(&name),
                                   (struct rule){.file = grammar->rules[literal.rule].file,
                                                 .line = literal.line,
                                                 .is_lexical = true});
    struct view text = {memory_copy(literal.text.data, literal.text.size), literal.text.size};
    uint32_t body =
        model_add_term(grammar, (struct term){TERM_TEXT, rule, literal.line, .text = text,
                                              .ignores_case = literal.ignores_case});
    grammar->rules[rule].body = body;
    model_add_lexeme(grammar, (struct lexeme){rule, body, type, .is_implicit = true});
    return *model_name(grammar, NAME_LITERAL, text) = type;
}

static void link_literal(struct grammar *grammar, uint32_t number)
{
    struct term literal = grammar->terms[number];
    uint32_t type = *model_name(grammar, NAME_LITERAL, literal.text);
    if (!type && literal.text.size)
        type = add_implicit_token(grammar, literal);
    grammar->terms[number].kind = type ? TERM_TOKEN : TERM_SEQUENCE;
    grammar->terms[number].target = type;
}

static bool is_visible(const struct lexeme *lexeme)
{
    return !lexeme->is_skipped && !lexeme->is_partial;
}

/* Links each type to those of its lexemes that the parser sees. A type that has none gets its
 * skipped and partial ones. */
static void list_lexemes_by_type(struct grammar *grammar)
{
    for (int wants_visible = 1; wants_visible >= 0; wants_visible--) {
        for (uint32_t i = grammar->lexeme_count; --i;) {
            struct lexeme *lexeme = &grammar->lexemes[i];
            uint32_t *first = &grammar->types[lexeme->type].first_lexeme;
            if (is_visible(lexeme) != wants_visible ||
                (!wants_visible && *first && is_visible(&grammar->lexemes[*first])))
                continue;
            lexeme->next_of_type = *first;
            *first = i;
        }
    }
}

static void list_lexemes_by_mode(struct grammar *grammar)
{
    for (int wants_implicit = 1; wants_implicit >= 0; wants_implicit--) {
        for (uint32_t i = 1; i < grammar->lexeme_count; i++) {
            const struct lexeme *lexeme = &grammar->lexemes[i];
            struct mode *mode = &grammar->modes[lexeme->mode];
            if (lexeme->is_implicit != wants_implicit)
                continue;
            APPEND(mode->lexemes, mode->lexeme_count, i);
            if (lexeme->is_partial || (lexeme->is_skipped && lexeme->command_count))
                APPEND(mode->silent, mode->silent_count, i);
            grammar->has_silent_lexemes |= mode->silent_count > 0;
        }
    }
}

/* Marks the token types in the operand of `~`, and fails if it holds anything else. The operand's
 * terms become empty sequences, which nothing uses. */
static bool exclude(struct grammar *grammar, struct term *term, bool *is_excluded)
{
    bool is_valid = term->kind == TERM_TOKEN || term->kind == TERM_EOF || term->kind == TERM_CHOICE;
    if (term->kind == TERM_TOKEN)
        is_excluded[term->target] = true;
    for (size_t i = 0; is_valid && i < term->count; i++)
        is_valid = exclude(grammar, &grammar->terms[term->parts[i]], is_excluded);
    free(term->parts);
    free((char *)term->text.data);
    *term = (struct term){TERM_SEQUENCE};
    return is_valid;
}

/* Turns `.` or `~` into a choice among the token types that it allows. */
static bool link_other_token(struct grammar *grammar, uint32_t number, struct error *error)
{
    struct term *term = &grammar->terms[number];
    struct term token = {TERM_TOKEN, term->rule, term->line};
    AUTO_FREE bool *is_excluded = memory_zeroed(grammar->type_count, sizeof *is_excluded);
    bool is_valid = !term->count || exclude(grammar, &grammar->terms[term->parts[0]], is_excluded);
    term->kind = TERM_CHOICE;
    term->count = 0;
    for (token.target = 1; token.target < grammar->type_count; token.target++) {
        uint32_t lexeme = grammar->types[token.target].first_lexeme;
        if (lexeme && is_visible(&grammar->lexemes[lexeme]) && !is_excluded[token.target])
            model_add_part(grammar, number, model_add_term(grammar, token));
    }
    if (!is_valid || !grammar->terms[number].count)
        return model_error(grammar, token.rule, token.line, error,
                           is_valid ? "no token is left for '~' or '.'"
                                    : "in a parser's rule, ~ takes only tokens");
    return grammar->term_count <= MAX_TERMS ||
           model_error(grammar, token.rule, token.line, error, "the grammar has more than %d parts",
                       MAX_TERMS);
}

static bool check_modes(const struct grammar *grammar, struct error *error)
{
    for (const struct mode *mode = grammar->modes; mode < grammar->modes + grammar->mode_count;
         mode++)
        if (!mode->is_defined)
            return model_error(grammar, mode->first_use, 0, error, "the mode '%s' is not defined",
                               mode->name);
    return true;
}

bool link_names(struct grammar *grammar, struct error *error)
{
    uint32_t count = grammar->term_count;
    name_literals(grammar);
    for (uint32_t i = 1; i < count; i++) {
        struct term *term = &grammar->terms[i];
        if (term->kind == TERM_TEXT && !grammar->rules[term->rule].is_lexical)
            link_literal(grammar, i);
        else if (term->kind == TERM_NAME &&
                 !(grammar->has_lexer ? link_name : link_symbol)(grammar, term, error))
            return false;
    }
    list_lexemes_by_type(grammar);
    list_lexemes_by_mode(grammar);
    for (uint32_t i = 1; i < count; i++)
        if (grammar->terms[i].kind == TERM_OTHER_TOKEN && !link_other_token(grammar, i, error))
            return false;
    return check_modes(grammar, error);
}

/* ---- The start ---- */

static bool is_used_by_others(const struct grammar *grammar, uint32_t rule)
{
    uint32_t at = grammar->rules[rule].first_reference;
    while (at && grammar->terms[at].rule == rule)
        at = grammar->terms[at].next_reference;
    return at;
}

/* The number of terms that a rule reaches, doubled if EOF is among them. It sets `marks` to the
 * rule for each. */
static size_t score_as_start(struct grammar *grammar, uint32_t rule, uint32_t *marks,
                             uint32_t *queue)
{
    size_t count = 0;
    bool reaches_end = false;
    marks[queue[count++] = grammar->rules[rule].body] = rule;
    for (size_t at = 0; at < count; at++) {
        const struct term *term = &grammar->terms[queue[at]];
        reaches_end |= term->kind == TERM_EOF;
        for (uint32_t i = 0; i < model_count_parts(term); i++)
            if (marks[model_part(grammar, term, i)] != rule)
                marks[queue[count++] = model_part(grammar, term, i)] = rule;
    }
    grammar->work += count;
    return count * (reaches_end ? 2 : 1);
}

static uint32_t find_start(struct grammar *grammar)
{
    AUTO_FREE uint32_t *marks = memory_zeroed(grammar->term_count, sizeof *marks);
    AUTO_FREE uint32_t *queue = memory_zeroed(grammar->term_count, sizeof *queue);
    uint32_t best = 0;
    size_t highest = 0;
    for (uint32_t rule = 1; rule < grammar->rule_count && grammar->work < MAX_WORK / 4; rule++) {
        if (grammar->rules[rule].is_lexical || (best && is_used_by_others(grammar, rule)))
            continue;
        /* A later rule must do clearly better, as the start mostly comes first. */
        size_t score = score_as_start(grammar, rule, marks, queue);
        bool is_above_best = best && marks[grammar->rules[best].body] == rule;
        if (score > (is_above_best ? highest : highest + highest / 4)) {
            highest = score;
            best = rule;
        }
    }
    return best;
}

static uint32_t find_bracketed(struct grammar *grammar, const char *name)
{
    AUTO_FREE char *bracketed = text_format("<%s>", name);
    return *model_name(grammar, NAME_RULE, view_of(bracketed));
}

bool link_start(struct grammar *grammar, const char *name, struct error *error)
{
    const char *path = grammar->files.items[0];
    uint32_t rule = name ? *model_name(grammar, NAME_RULE, view_of(name)) : 0;
    rule = rule ? rule : find_bracketed(grammar, name ? name : "start");
    rule = rule || name ? rule : find_bracketed(grammar, "START");
    grammar->start = rule || name ? rule : find_start(grammar);
    if (name && !rule && grammar->rule_count > 1)
        return error_set(error, "%s has no rule '%s' to start from; the nearest is '%s'", path,
                         name, nearest_rule(grammar, view_of(name)));
    if (!grammar->start)
        return error_set(
            error, "%s has no parser's rule. Of a split grammar, name the parser's file.", path);
    return !grammar->rules[rule].is_lexical ||
           model_error(grammar, rule, 0, error, "'%s' is a lexer's rule; start from a parser's",
                       name);
}
