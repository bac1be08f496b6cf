/* Reads the body of an ANTLR rule into terms, by recursive descent. A lexer rule's commands become
 * lexemes. */
#include "base/utf8.h"
#include "generators/grammar/read/antlr.h"
#include "generators/grammar/unicode.h"

static struct term new_term(const struct antlr *self, enum term_kind kind)
{
    return (struct term){kind, self->rule, self->in.line, .ignores_case = self->ignores_case};
}

static uint32_t add(struct antlr *self, struct term term)
{
    if (self->grammar->term_count > MAX_TERMS)
        scanner_fail(&self->in, "the grammar has more than %d parts", MAX_TERMS);
    return model_add_term(self->grammar, term);
}

static uint32_t wrap(struct antlr *self, struct term whole, uint32_t part)
{
    uint32_t number = add(self, whole);
    model_add_part(self->grammar, number, part);
    return number;
}

/* Skips options such as <assoc=right>. */
static void skip_element_options(struct antlr *self)
{
    if (scanner_sees(&self->in, "<"))
        scanner_skip_code(&self->in, '<', '>');
}

/* ---- Characters ---- */

/* Half of a surrogate pair counts too. It is not valid UTF-8, but it may bound a range. */
static bool is_one_character(struct view text, uint32_t *character)
{
    const uint8_t *bytes = (const uint8_t *)text.data;
    if (text.size != 3 || bytes[0] != 0xed)
        return text.size && utf8_decode(text.data, text.size, character) == text.size;
    *character = 0xd000U | (bytes[1] & 0x3fU) << 6 | (bytes[2] & 0x3fU);
    return true;
}

static uint32_t add_set(struct antlr *self, struct charset set, bool is_negated)
{
    struct term term = new_term(self, TERM_SET);
    if (self->ignores_case)
        unicode_add_other_case(&set);
    charset_normalise(&set, is_negated);
    term.set = set;
    return add(self, term);
}

static uint32_t read_literal(struct antlr *self)
{
    struct term term = new_term(self, TERM_TEXT);
    struct interval range = {0};
    term.text = scanner_take_string(&self->in);
    bool is_single = is_one_character(term.text, &range.lo);
    bool is_range = self->is_lexical && scanner_take(&self->in, "..");
    if (!is_range && !(self->is_lexical && is_single && character_is_surrogate(range.lo)))
        return add(self, term);
    if (is_range && !scanner_sees(&self->in, "'"))
        scanner_fail_expected(&self->in, "a character in quotes");
    struct view last = is_range ? scanner_take_string(&self->in) : term.text;
    if (!is_single || !is_one_character(last, &range.hi) || range.lo > range.hi)
        scanner_fail(&self->in, "a range goes from one character up to another, as in 'a'..'z'");
    free(is_range ? (char *)last.data : NULL);
    free((char *)term.text.data);
    struct charset set = {0};
    charset_add(&set, range.lo, MAX(range.lo, range.hi));
    return add_set(self, set, false);
}

static void gather_characters(struct antlr *self, const struct term *term, struct charset *set)
{
    uint32_t character = 0;
    if (term->kind == TERM_SET)
        charset_add_all(set, &term->set);
    else if (term->kind == TERM_TEXT && is_one_character(term->text, &character))
        charset_add(set, character, character);
    else if (term->kind != TERM_CHOICE)
        scanner_fail(&self->in, "~ takes only single characters, ranges and sets");
    for (size_t i = 0; term->kind == TERM_CHOICE && i < term->count; i++)
        gather_characters(self, &self->grammar->terms[term->parts[i]], set);
}

/* ---- Elements ---- */

static uint32_t read_atom(struct antlr *self);

static uint32_t read_negation(struct antlr *self)
{
    uint32_t first = self->grammar->term_count;
    uint32_t negated = read_atom(self);
    if (!self->is_lexical)
        return wrap(self, new_term(self, TERM_OTHER_TOKEN), negated);
    struct charset set = {0};
    gather_characters(self, &self->grammar->terms[negated], &set);
    model_drop_terms(self->grammar, first);
    return add_set(self, set, true);
}

static uint32_t read_block(struct antlr *self)
{
    while (antlr_read_options(self) || antlr_skip_named_action(self))
        continue;
    scanner_take(&self->in, ":");
    uint32_t block = antlr_read_alternatives(self, false);
    scanner_expect(&self->in, ")");
    return block;
}

static uint32_t read_reference(struct antlr *self)
{
    struct term term = new_term(self, TERM_NAME);
    struct view name = scanner_take_name(&self->in);
    if (!name.size)
        scanner_fail_expected(&self->in, "a name, a literal, '(', '|' or ';'");
    if (scanner_take(&self->in, "=") || scanner_take(&self->in, "+="))
        return read_atom(self);
    if (!self->is_lexical && scanner_sees(&self->in, "["))
        scanner_skip_code(&self->in, '[', ']');
    term.text = (struct view){memory_copy(name.data, name.size), name.size};
    return add(self, term);
}

static uint32_t read_bare_atom(struct antlr *self)
{
    struct scanner *in = &self->in;
    struct charset set = {0};
    if (scanner_sees(in, "'"))
        return read_literal(self);
    if (scanner_take(in, "("))
        return read_block(self);
    if (scanner_take(in, "~"))
        return read_negation(self);
    if (scanner_take(in, "."))
        return self->is_lexical ? add_set(self, set, true)
                                : add(self, new_term(self, TERM_OTHER_TOKEN));
    if (!scanner_sees(in, "["))
        return read_reference(self);
    if (!self->is_lexical)
        scanner_fail(in, "a set belongs in a lexer's rule, whose name starts with a capital");
    if (scanner_sees(in, "[]"))
        scanner_fail(in, "the set is empty");
    scanner_take_set(in, &set);
    return add_set(self, set, false);
}

static uint32_t read_atom(struct antlr *self)
{
    if (++self->depth > MAX_NESTING)
        scanner_fail(&self->in, "the rule is nested more than %d deep", MAX_NESTING);
    uint32_t atom = read_bare_atom(self);
    self->depth--;
    skip_element_options(self);
    return atom;
}

static uint32_t read_element(struct antlr *self)
{
    struct scanner *in = &self->in;
    uint32_t atom = read_atom(self);
    struct term loop = new_term(self, TERM_LOOP);
    loop.is_optional = !scanner_sees(in, "+");
    loop.is_repeated = !scanner_sees(in, "?");
    if (!scanner_take(in, "?") && !scanner_take(in, "*") && !scanner_take(in, "+"))
        return atom;
    loop.is_lazy = scanner_take(in, "?");
    return wrap(self, loop, atom);
}

static uint32_t read_sequence(struct antlr *self)
{
    struct scanner *in = &self->in;
    struct term whole = new_term(self, TERM_SEQUENCE);
    uint32_t *parts = NULL;
    uint32_t count = 0;
    skip_element_options(self);
    while (in->rest.size && !strchr("|);:#-", in->rest.data[0])) {
        if (antlr_skip_action(self)) {
            scanner_take(in, "?");
            skip_element_options(self);
        } else {
            APPEND(parts, count, read_element(self));
        }
    }
    if (scanner_take(in, "#"))
        scanner_expect_name(in);
    if (self->grammar->term_count > MAX_TERMS)
        scanner_fail(in, "the grammar has more than %d parts", MAX_TERMS);
    return model_join(self->grammar, whole, parts, count);
}

/* ---- A lexer's commands ---- */

/* A number stands for the mode that has that place in the file, which link.c finds. */
static void add_command(struct antlr *self, struct lexeme *lexeme, enum command_kind kind,
                        struct view name)
{
    struct grammar *grammar = self->grammar;
    uint32_t mode = kind == MODE_POP || view_is(name, "0") ? 0 : model_mode(grammar, name);
    if (lexeme->command_count == MAX_COMMANDS)
        scanner_fail(&self->in, "a token may change the mode %d times at most", MAX_COMMANDS);
    else
        lexeme->commands[lexeme->command_count++] = (struct mode_command){kind, mode};
}

/* ANTLR also takes a command with a capital. */
static bool is_command(struct view name, const char *command)
{
    return name.size && (name.data[0] | ' ') == *command &&
           view_is(view_skip(name, 1), command + 1);
}

static void read_command(struct antlr *self, struct lexeme *lexeme)
{
    struct view name = scanner_expect_name(&self->in);
    struct view argument = view_of("");
    if (scanner_take(&self->in, "(")) {
        argument = scanner_expect_name(&self->in);
        scanner_expect(&self->in, ")");
    }
    if (is_command(name, "skip"))
        lexeme->is_skipped = true;
    else if (is_command(name, "more"))
        lexeme->is_partial = true;
    else if (is_command(name, "popMode"))
        add_command(self, lexeme, MODE_POP, argument);
    else if (argument.size && (is_command(name, "mode") || is_command(name, "pushMode")))
        add_command(self, lexeme, is_command(name, "mode") ? MODE_SET : MODE_PUSH, argument);
    else if (argument.size && is_command(name, "type"))
        lexeme->type = model_type(self->grammar, argument);
    else if (argument.size && is_command(name, "channel"))
        lexeme->is_skipped |=
            !view_is(argument, "0") && !view_is(argument, "DEFAULT_TOKEN_CHANNEL");
    else
        scanner_fail(&self->in, "'%.*s' is not a lexer's command, or lacks its argument",
                     VIEW_BRIEFLY(name));
}

uint32_t antlr_read_alternatives(struct antlr *self, bool are_lexemes)
{
    struct grammar *grammar = self->grammar;
    struct term whole = new_term(self, TERM_CHOICE);
    uint32_t *parts = NULL;
    uint32_t count = 0;
    do {
        struct lexeme lexeme = {self->rule, read_sequence(self), .mode = self->mode};
        if (are_lexemes)
            lexeme.type = model_type(grammar, view_of(grammar->rules[self->rule].name));
        if (self->is_lexical && scanner_take(&self->in, "->"))
            do
                read_command(self, &lexeme);
            while (scanner_take(&self->in, ","));
        if (are_lexemes)
            model_add_lexeme(grammar, lexeme);
        APPEND(parts, count, lexeme.term);
    } while (scanner_take(&self->in, "|"));
    return model_join(grammar, whole, parts, count);
}
