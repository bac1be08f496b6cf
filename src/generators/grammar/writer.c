#include "generators/grammar/writer.h"

#include "case/inline.h"
#include "generators/grammar/lexer/lexer.h"

void writer_reject(const struct writer *self, const char *condition)
{
    self->out->owner->record.state->is_generating = false;
    bd_impl_reject(self->out->owner, "the grammar", condition);
}

/* `token_text` is large, and clears no more of itself than it must. */
void writer_start(struct writer *self, struct grammar *grammar, bd_buf *out)
{
    memset(self, 0, offsetof(struct writer, token_text));
    self->grammar = grammar;
    self->out = out;
    lexer_trim(grammar->lexer);
    token_text_init(&self->token_text, grammar, out->owner->words);
}

/* ---- Tokens ---- */

/* If the token cannot come in the current mode, supposes that the grammar's ignored code has
 * switched to the token's mode. */
static void assume_mode(struct writer *self, const struct token_type *type)
{
    const struct lexeme *lexemes = self->grammar->lexemes;
    struct modes *modes = &self->token_text.modes;
    for (uint32_t at = type->first_lexeme; at; at = lexemes[at].next_of_type)
        if (lexemes[at].mode == modes_current(modes))
            return;
    if (!self->grammar->modes[modes_current(modes)].silent_count)
        modes->stack[modes->top] = (uint8_t)lexemes[type->first_lexeme].mode;
}

void writer_begin_token(struct writer *self, uint32_t type)
{
    if (self->grammar->has_lexer_code)
        assume_mode(self, &self->grammar->types[type]);
    self->token_text.type = type;
}

/* Returns how the lexer reads it, and brings the modes up to date. */
static struct reading read_token(struct writer *self, const struct token_type *type,
                                 struct view text)
{
    struct grammar *grammar = self->grammar;
    struct modes after;
    struct reading reading = token_text_read(&self->token_text, text, &after);
    model_allow_work(grammar, text.size);
    if (grammar->work > MAX_WORK)
        writer_reject(self, "that its lexer is simple enough to check the tokens in time");
    if (!reading.is_token) {
        if (!grammar->has_lexer_code)
            writer_reject(self, "that the lexer's mode allows each token");
        after = self->token_text.modes;
        modes_apply(&after, &grammar->lexemes[type->first_lexeme]);
    }
    self->token_text.modes = after;
    return reading;
}

static void start_line(struct writer *self)
{
    size_t size = (size_t)self->indentation * INDENT_WIDTH;
    memset(buf_extend(self->out, size), ' ', size);
    self->is_in_line = true;
}

void writer_put_token(struct writer *self, struct view text)
{
    struct grammar *grammar = self->grammar;
    const struct token_type *type = &grammar->types[self->token_text.type];
    uint32_t mode = modes_current(&self->token_text.modes);
    const struct reading *known = token_text_recall(&self->token_text, text);
    struct reading reading = LIKELY(known) ? *known : read_token(self, type, text);
    struct view separator;
    if (!separators_choose(&self->separators, grammar, mode, text, reading, &separator) &&
        !grammar->has_lexer_code && !type->is_shadowed)
        self->may_have_merged = true;
    self->may_have_merged |= reading.may_change && !grammar->has_lexer_code;
    if (UNLIKELY(!self->is_in_line))
        start_line(self);
    if (UNLIKELY(separator.size > 1)) {
        bd_write(self->out, separator.data, separator.size);
    } else {
        *buf_extend(self->out, 1) = *separator.data;
        self->out->size -= !separator.size;
    }
    bd_write(self->out, text.data, text.size);
}

/* ---- The off-side rule ---- */

/* The lexer takes the next line's indentation as part of this line's end, or skips it, so no match
 * is left open. */
static void end_line(struct writer *self)
{
    struct grammar *grammar = self->grammar;
    struct modes *modes = &self->token_text.modes;
    uint32_t start = lexer_start(grammar->lexer, modes_current(modes));
    modes_apply(modes,
                &grammar->lexemes[lexer_match(grammar->lexer, start, view_of("\n"), false).lexeme]);
    bd_puts(self->out, "\n");
    self->separators = (struct separators){0};
    self->is_in_line = false;
}

void writer_put_layout(struct writer *self, uint32_t type)
{
    const struct offside *offside = &self->grammar->offside;
    if (self->is_in_line || type == offside->newline)
        end_line(self);
    if (type == offside->indent)
        self->indentation++;
    else if (type == offside->dedent && self->indentation)
        self->indentation--;
}

/* Tokens that merge, such as two runs of text, mostly still leave a sentence, so the parser
 * decides. It also does under the off-side rule, by which not all that a grammar allows can be
 * written, such as a block with no line. */
void writer_finish(struct writer *self)
{
    struct grammar *grammar = self->grammar;
    for (size_t i = 0; i < self->separators.count && !grammar->has_lexer_code; i++)
        self->may_have_merged |= lexer_matches_end(grammar->lexer, self->separators.states[i]);
    bool has_layout = grammar->offside.indent && !grammar->has_lexer_code;
    if ((self->may_have_merged || has_layout) &&
        !parse_is_sentence(grammar, (struct view){self->out->data, self->out->size}))
        writer_reject(self, has_layout ? "that its lines and blocks are read as they were written"
                                       : "that a skipped token can keep two others from fusing");
}
