/* Under the off-side rule (lexer/offside.h), the tokens for the ends of lines and for indentation
 * are made here, as Python's tokenizer makes them. Languages differ in the details: whether a line
 * ends inside brackets, or beside INDENT or DEDENT, and whether a blank one counts. Those tokens
 * are marked optional, so that the grammar decides. */
#include "generators/grammar/parser/symbols.h"

#include "generators/grammar/lexer/lexer.h"
#include "generators/grammar/lexer/offside.h"
#include "generators/grammar/lexer/tokens.h"

enum {
    TAB_STOP = 8,
    LONGEST_SHOWN = 30,
    MOST_EMPTY_TOKENS = 100, /* in a row; one that changes the mode may come for ever */
    MAX_SYMBOLS = 2 * GRAMMAR_MAX_FILE,
};

struct reader {
    struct symbols *symbols;
    struct grammar *grammar;
    uint32_t empty_tokens;      /* in a row */
    uint32_t last_end;          /* of the latest token that is not a line's end */
    uint32_t line_ends;         /* since then */
    LIST_OF(uint32_t) columns;  /* of the open blocks */
    LIST_OF(uint32_t) brackets; /* for each that is open, how many blocks were open before it */
};

bool symbols_fail_at(const struct symbols *self, size_t offset, size_t size, const char *message,
                     struct error *error)
{
    struct text_position at = text_position_of(self->text, offset);
    CLEANUP(text_free) struct text shown = {0};
    text_quote(&shown, self->text.data + offset,
               MIN(MIN(size, LONGEST_SHOWN), self->text.size - offset));
    return error_set(error, "line %zu, column %zu: %s%s", at.line, at.column, message,
                     size ? shown.data : "");
}

/* ---- The off-side rule ---- */

static void add_layout(struct reader *self, uint32_t type, uint32_t at, bool is_optional)
{
    if (type)
        LIST_PUSH(self->symbols->tokens,
                  (struct symbol){type, at, at, is_optional || self->brackets.count});
}

static void close_block(struct reader *self, uint32_t at)
{
    self->columns.count--;
    add_layout(self, self->grammar->offside.dedent, at, false);
    add_layout(self, self->grammar->offside.newline, at, true);
}

/* How far the line that holds `offset` is indented. */
static uint32_t column_at(struct view text, uint32_t offset)
{
    uint32_t at = offset;
    uint32_t column = 0;
    while (at && !offside_is_line_break(text.data[at - 1]))
        at--;
    for (; at < offset && (text.data[at] == ' ' || text.data[at] == '\t'); at++)
        column += text.data[at] == '\t' ? TAB_STOP - column % TAB_STOP : 1;
    return column;
}

/* For a lexer that skips the ends of lines. A line goes on after a backslash, and after a comment
 * that ends in it. */
static uint32_t count_skipped_line_ends(const struct reader *self, uint32_t start)
{
    const char *text = self->symbols->text.data;
    uint32_t count = 0;
    for (uint32_t at = start; at > self->last_end && strchr(" \t\f\r\n", text[at - 1]); at--) {
        bool is_second_half = text[at - 1] == '\n' && at > 1 && text[at - 2] == '\r';
        count += offside_is_line_break(text[at - 1]) && !is_second_half &&
                 (at < 2 || text[at - 2] != '\\' || count);
    }
    return count;
}

static uint32_t innermost_column(const struct reader *self)
{
    return self->columns.items[self->columns.count - 1];
}

/* Fails if the line is indented less than its block, but as far as no outer one. */
static bool start_line(struct reader *self, uint32_t start)
{
    const struct offside *offside = &self->grammar->offside;
    uint32_t column = column_at(self->symbols->text, start);
    uint32_t kept = self->brackets.count ? self->brackets.items[self->brackets.count - 1] : 1;
    bool is_deeper = column > innermost_column(self);
    add_layout(self, offside->newline, self->last_end, column != innermost_column(self));
    if (is_deeper) {
        LIST_PUSH(self->columns, column);
        add_layout(self, offside->indent, start, false);
    }
    while (self->columns.count > kept && column < innermost_column(self))
        close_block(self, start);
    self->line_ends--;
    return column == innermost_column(self) || self->brackets.count;
}

static void follow_brackets(struct reader *self, struct symbol token)
{
    const char *text = self->symbols->text.data + token.start;
    if (token.end - token.start != 1)
        return;
    if (*text == '(' || *text == '[' || *text == '{') {
        LIST_PUSH(self->brackets, self->columns.count);
    } else if ((*text == ')' || *text == ']' || *text == '}') && self->brackets.count) {
        while (self->columns.count > self->brackets.items[self->brackets.count - 1])
            close_block(self, token.start);
        self->brackets.count--;
    }
}

static void add_blank_lines(struct reader *self, uint32_t at)
{
    for (; self->line_ends; self->line_ends--)
        add_layout(self, self->grammar->offside.newline, at, true);
}

static bool add_with_layout(struct reader *self, struct symbol token)
{
    if (token.kind == self->grammar->offside.line_break) {
        self->line_ends++;
        return true;
    }
    if (!self->grammar->offside.line_break)
        self->line_ends = count_skipped_line_ends(self, token.start);
    if (!self->columns.count)
        LIST_PUSH(self->columns, column_at(self->symbols->text, token.start));
    else if (self->line_ends && !start_line(self, token.start))
        return false;
    add_blank_lines(self, token.start);
    follow_brackets(self, token);
    LIST_PUSH(self->symbols->tokens, token);
    self->last_end = token.end;
    return true;
}

static void end_layout(struct reader *self)
{
    uint32_t end = (uint32_t)self->symbols->text.size;
    if (!self->grammar->offside.line_break)
        self->line_ends = count_skipped_line_ends(self, end);
    add_layout(self, self->grammar->offside.newline, end, true);
    while (self->columns.count > 1)
        close_block(self, end);
    add_blank_lines(self, end);
}

/* ---- Tokens ---- */

/* The size of the indentation that starts at `at`, if any does. It is no token, whatever the lexer
 * makes of it. */
static size_t measure_indentation(const struct reader *self, size_t at)
{
    struct view text = self->symbols->text;
    size_t end = at;
    if (self->grammar->offside.indent && (!at || offside_is_line_break(text.data[at - 1])))
        while (end < text.size && (text.data[end] == ' ' || text.data[end] == '\t'))
            end++;
    return end - at;
}

static bool read_token(struct reader *self, struct modes *modes, struct lexed_token *lexed,
                       struct error *error)
{
    struct grammar *grammar = self->grammar;
    const struct symbols *symbols = self->symbols;
    bool is_read = false;
    for (size_t indentation = 1; indentation;) {
        size_t from = lexed->end;
        lexer_trim(grammar->lexer);
        is_read = tokens_read(grammar, modes, symbols->text, true, lexed);
        model_allow_work(grammar, lexed->end - from);
        size_t at = is_read ? lexed->start : lexed->end;
        indentation = is_read && !lexed->type ? 0 : measure_indentation(self, at);
        lexed->end = indentation ? at + indentation : lexed->end;
    }
    self->empty_tokens = lexed->start == lexed->end ? self->empty_tokens + 1 : 0;
    if (grammar->work > MAX_WORK || symbols->tokens.count > MAX_SYMBOLS)
        return symbols_fail_at(symbols, lexed->start, 0,
                               "the file is too long, or the lexer too ambiguous, to go on", error);
    if (is_read && self->empty_tokens <= MOST_EMPTY_TOKENS)
        return true;
    return lexed->end < symbols->text.size
               ? symbols_fail_at(symbols, lexed->end, 10, "no token matches ", error)
               : symbols_fail_at(symbols, lexed->start, 10, "the file ends inside ", error);
}

static bool read_tokens(struct reader *self, struct error *error)
{
    struct modes modes = {0};
    struct lexed_token lexed = {0};
    while (read_token(self, &modes, &lexed, error)) {
        struct symbol token = {lexed.type, (uint32_t)lexed.start, (uint32_t)lexed.end};
        if (!token.kind || self->grammar->types[token.kind].ends_input)
            return true;
        if (!self->grammar->offside.indent)
            LIST_PUSH(self->symbols->tokens, token);
        else if (!add_with_layout(self, token))
            return symbols_fail_at(self->symbols, token.start, 0,
                                   "no outer block is indented as far as this line", error);
    }
    return false;
}

bool symbols_read(struct symbols *self, struct grammar *grammar, struct view text,
                  struct error *error)
{
    *self = (struct symbols){text, !grammar->has_lexer};
    struct reader reader = {self, grammar};
    bool done = self->are_bytes || read_tokens(&reader, error);
    if (done && grammar->offside.indent)
        end_layout(&reader);
    free(reader.columns.items);
    free(reader.brackets.items);
    return done;
}
