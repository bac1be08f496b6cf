/* Turns the names and literals in a grammar's rules into references to rules and token types. */
#include "generators/grammar/model.h"

static bool fail_undefined(const struct grammar *grammar, const struct term *term,
                           struct error *error)
{
    return model_error(grammar, term->rule, term->line, error,
                       "the rule '%.*s' is not defined; the nearest is '%s'",
                       VIEW_BRIEFLY(term->text), model_nearest_rule(grammar, term->text));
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

/* As in ANTLR, a parser rule may name a token that nothing defines, or that is only a fragment. */
static bool link_name(struct grammar *grammar, struct term *term, struct error *error)
{
    bool is_in_lexer = grammar->rules[term->rule].is_lexical;
    uint32_t rule = *model_name(grammar, NAME_RULE, term->text);
    if (view_is(term->text, "EOF")) {
        term->kind = TERM_EOF;
    } else if (rule && grammar->rules[rule].is_lexical == is_in_lexer) {
        link_reference(grammar, term, rule);
    } else if (!is_in_lexer && antlr_is_token_name(term->text)) {
        term->kind = TERM_TOKEN;
        term->target = model_type(grammar, term->text);
    } else if (rule) {
        return model_error(grammar, term->rule, term->line, error,
                           "a lexer's rule cannot use the parser's rule '%s'",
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

/* Links each type to those of its lexemes that the parser sees. A type that has none gets its
 * skipped and partial ones. */
static void list_lexemes_by_type(struct grammar *grammar)
{
    for (int wants_visible = 1; wants_visible >= 0; wants_visible--) {
        for (uint32_t i = grammar->lexeme_count; --i;) {
            struct lexeme *lexeme = &grammar->lexemes[i];
            uint32_t *first = &grammar->types[lexeme->type].first_lexeme;
            if (model_is_visible(lexeme) != wants_visible ||
                (!wants_visible && *first && model_is_visible(&grammar->lexemes[*first])))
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
        if (lexeme && model_is_visible(&grammar->lexemes[lexeme]) && !is_excluded[token.target])
            model_add_part(grammar, number, model_add_term(grammar, token));
    }
    if (!is_valid)
        return model_error(grammar, token.rule, token.line, error,
                           "in a parser's rule, ~ takes only tokens");
    return grammar->term_count <= MAX_TERMS ||
           model_error(grammar, token.rule, token.line, error, "the grammar has more than %d parts",
                       MAX_TERMS);
}

/* The mode that a command means by a name, which may be a number. NULL if it is not defined. */
static const struct mode *find_defined_mode(const struct grammar *grammar, const struct mode *named)
{
    uint64_t number = 0;
    if (named->rank)
        return named;
    if (view_to_number(view_of(named->name), 10, &number))
        for (uint32_t i = 0; i < grammar->mode_count; i++)
            if (grammar->modes[i].rank && grammar->modes[i].rank - 1 == number)
                return &grammar->modes[i];
    return NULL;
}

static bool link_modes(struct grammar *grammar, struct error *error)
{
    for (uint32_t i = 1; i < grammar->lexeme_count; i++) {
        struct lexeme *lexeme = &grammar->lexemes[i];
        for (size_t j = 0; j < lexeme->command_count; j++) {
            const struct mode *named = &grammar->modes[lexeme->commands[j].mode];
            const struct mode *mode = find_defined_mode(grammar, named);
            if (!mode)
                return model_error(grammar, lexeme->rule, 0, error, "the mode '%s' is not defined",
                                   named->name);
            lexeme->commands[j].mode = (uint32_t)(mode - grammar->modes);
        }
    }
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
    for (uint32_t i = 1; i < grammar->term_count; i++)
        if (grammar->terms[i].kind == TERM_TOKEN)
            grammar->types[grammar->terms[i].target].is_used = true;
    return link_modes(grammar, error);
}
