/* Parses a text into the choices that generate.c would make for it, by Earley's algorithm, which
 * takes any grammar, even an ambiguous or left-recursive one.
 *
 * The parser goes through the symbols once, and follows every possible parse at the same time. A
 * call is a term that is expected from some symbol on, and an item is a call with a dot that says
 * how much of it has matched. An item that needs a part waits on that part's call (predict), and
 * moves on each time that the call matches (complete) or the next symbol is the one it needs
 * (scan). All the items that need one term at one symbol share one call, so left recursion ends.
 *
 * Each item keeps only the first way in which it was reached. That bounds the work by the cube of
 * the text's length, which MAX_WORK cuts short, and leaves one parse tree to read the choices
 * from. */
#include "base/utf8.h"
#include "generators/grammar/lexer/lexer.h"
#include "generators/grammar/lexer/tokens.h"
#include "generators/grammar/parser/first_sets.h"

enum { WORK_PER_ENTRY = 4 }; /* more than a look-up's 1, so that MAX_WORK bounds memory too */

/* A term that is expected from one symbol on. */
struct call {
    uint32_t term, from;
    uint32_t first_waiter;
    uint32_t empty_match; /* the item in which it matched no symbols, for waiters that come later */
    uint32_t stamps;      /* the index of its first stamp */
};

struct item {
    uint32_t call, dot;
    uint32_t before, child; /* the item before the dot last moved, and the match that moved it */
};

struct waiter {
    uint32_t item, next;
};

struct symbol {
    uint32_t kind, start, end;
};

#define LIST_OF(type)   \
    struct {            \
        type *items;    \
        uint32_t count; \
    }
#define PUSH(self, list, ...) \
    ((self)->grammar->work += WORK_PER_ENTRY, APPEND((list).items, (list).count, __VA_ARGS__))

struct parser {
    struct grammar *grammar;
    struct view text;
    LIST_OF(struct symbol) symbols;
    LIST_OF(struct call) calls;
    LIST_OF(struct item) items;
    LIST_OF(struct waiter) waiters;
    LIST_OF(uint32_t) stamps;  /* for each dot of each call: 1 + the last symbol that had it */
    LIST_OF(uint32_t) scanned; /* the items that take the current symbol; write_match's stack */
    uint32_t *last_calls;      /* for each term, its latest call */
    uint32_t at;               /* the current symbol */
    const bool *starts;        /* which terms can start with that symbol, or NULL at the end */
    uint32_t whole;            /* the item that matches all of the text */
    struct choices *choices;
};

static bool is_out_of_work(const struct parser *self)
{
    return self->grammar->work > MAX_WORK;
}

static bool fail_at(const struct parser *self, size_t offset, size_t size, const char *message,
                    struct error *error)
{
    size_t line = 1;
    size_t column = 1;
    for (size_t i = 0; i < offset; i++) {
        line += self->text.data[i] == '\n';
        column = self->text.data[i] == '\n' ? 1 : column + ((self->text.data[i] & 0xc0) != 0x80);
    }
    CLEANUP(text_free) struct text shown = {0};
    text_quote(&shown, self->text.data + offset, MIN(MIN(size, 30), self->text.size - offset));
    return error_set(error, "line %zu, column %zu: %s%s", line, column, message,
                     size ? shown.data : "");
}

static bool read_symbols(struct parser *self, struct error *error)
{
    struct grammar *grammar = self->grammar;
    struct modes modes = {0};
    struct lexed_token lexed = {0};
    for (uint32_t i = 0; !grammar->has_lexer && i < self->text.size; i++)
        PUSH(self, self->symbols, (struct symbol){(uint8_t)self->text.data[i], i, i + 1});
    while (grammar->has_lexer && !is_out_of_work(self)) {
        lexer_trim(grammar->lexer);
        bool is_read = tokens_read(grammar, &modes, self->text, true, &lexed);
        if (is_out_of_work(self))
            break;
        if (!is_read)
            return lexed.end < self->text.size
                       ? fail_at(self, lexed.end, 10, "no token matches ", error)
                       : fail_at(self, lexed.start, 10, "the file ends inside ", error);
        if (!lexed.type)
            break;
        PUSH(self, self->symbols,
             (struct symbol){lexed.type, (uint32_t)lexed.start, (uint32_t)lexed.end});
    }
    return true;
}

/* ---- Recognising ---- */

static uint32_t last_dot(const struct term *term)
{
    return term->kind == TERM_SEQUENCE ? term->count
           : term->kind == TERM_TEXT   ? (uint32_t)term->text.size
                                       : 1;
}

static const struct term *term_of(const struct parser *self, uint32_t item)
{
    return &self->grammar->terms[self->calls.items[self->items.items[item].call].term];
}

static void add_item(struct parser *self, struct item item)
{
    uint32_t *stamp = &self->stamps.items[self->calls.items[item.call].stamps + item.dot];
    self->grammar->work++;
    if (*stamp != self->at + 1) {
        *stamp = self->at + 1;
        PUSH(self, self->items, item);
    }
}

/* Moves an item's dot over a part. A loop's dot only tells whether it has had an iteration. */
static void advance(struct parser *self, uint32_t number, uint32_t child)
{
    struct item item = self->items.items[number];
    uint32_t dot = term_of(self, number)->kind == TERM_LOOP ? 1 : item.dot + 1;
    add_item(self, (struct item){item.call, dot, number, child});
}

static uint32_t call_term(struct parser *self, uint32_t term)
{
    uint32_t *last = &self->last_calls[term];
    if (*last && self->calls.items[*last].from == self->at)
        return *last;
    *last = PUSH(self, self->calls, (struct call){term, self->at, .stamps = self->stamps.count});
    for (uint32_t dot = 0; dot <= last_dot(&self->grammar->terms[term]); dot++) {
        PUSH(self, self->stamps, 0);
        self->grammar->work -= WORK_PER_ENTRY - 1;
    }
    add_item(self, (struct item){*last});
    return *last;
}

static void predict(struct parser *self, uint32_t item, uint32_t term)
{
    if (!self->grammar->first_sets->is_nullable[term] && !(self->starts && self->starts[term]))
        return;
    uint32_t number = call_term(self, term);
    struct call *call = &self->calls.items[number];
    struct waiter waiter = {item, call->first_waiter};
    call->first_waiter = PUSH(self, self->waiters, waiter);
    if (call->empty_match)
        advance(self, item, call->empty_match);
}

static void complete(struct parser *self, uint32_t item)
{
    uint32_t number = self->items.items[item].call;
    struct call *call = &self->calls.items[number];
    if (call->from == self->at && !call->empty_match)
        call->empty_match = item;
    if (number == 1 && self->at == self->symbols.count && !self->whole)
        self->whole = item;
    for (uint32_t at = call->first_waiter; at; at = self->waiters.items[at].next)
        advance(self, self->waiters.items[at].item, item);
}

static void scan(struct parser *self, uint32_t item, uint32_t symbol)
{
    if (self->at < self->symbols.count && self->symbols.items[self->at].kind == symbol)
        PUSH(self, self->scanned, item);
}

static void process(struct parser *self, uint32_t item)
{
    const struct term *term = term_of(self, item);
    uint32_t dot = self->items.items[item].dot;
    bool is_whole = dot == last_dot(term);
    if (is_whole || term->is_optional)
        complete(self, item);
    if (is_whole && !term->is_repeated)
        return;
    if (term->kind == TERM_TEXT) {
        scan(self, item, (uint8_t)term->text.data[dot]);
    } else if (term->kind == TERM_TOKEN && self->grammar->types[term->target].first_lexeme) {
        scan(self, item, term->target);
    } else if (term->kind == TERM_TOKEN || term->kind == TERM_EOF) {
        if (term->kind == TERM_TOKEN || self->at == self->symbols.count)
            advance(self, item, 0);
    } else if (term->kind == TERM_SEQUENCE) {
        predict(self, item, term->parts[dot]);
    } else {
        self->grammar->work += term->count / 8;
        for (uint32_t i = 0; i < model_count_parts(term); i++)
            predict(self, item, model_part(self->grammar, term, i));
    }
}

static bool recognise(struct parser *self, struct error *error)
{
    struct grammar *grammar = self->grammar;
    call_term(self, grammar->rules[grammar->start].body);
    for (uint32_t item = 1;;) {
        bool is_at_end = self->at == self->symbols.count;
        struct symbol next = is_at_end ? (struct symbol){0, (uint32_t)self->text.size}
                                       : self->symbols.items[self->at];
        self->starts = is_at_end ? NULL : first_sets_starting_with(grammar, next.kind);
        self->scanned.count = 0;
        while (item < self->items.count && !is_out_of_work(self))
            process(self, item++);
        if (is_out_of_work(self))
            return fail_at(self, next.start, 0,
                           "the file is too long, or the grammar too ambiguous, to go on", error);
        if (is_at_end)
            return self->whole || fail_at(self, next.start, 0, "the file ends too soon", error);
        if (!self->scanned.count)
            return fail_at(self, next.start, next.end - next.start, "the grammar does not allow ",
                           error);
        self->at++;
        /* For a token, the item's child is the index of its symbol. */
        for (uint32_t i = 0; i < self->scanned.count; i++)
            advance(self, self->scanned.items[i], self->at - 1);
    }
}

/* ---- The choices ---- */

static void write_token(struct parser *self, const struct term *term, uint32_t symbol)
{
    if (self->grammar->types[term->target].is_fixed)
        return;
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a token has matched a symbol */
    struct symbol token = self->symbols.items[symbol];
    choices_add_text(self->choices, CHOICE_TOKEN,
                     (struct view){self->text.data + token.start, token.end - token.start});
}

/* Writes the choices for a completed item. Its children are linked from last to first, so a stack
 * reverses them. */
static bool write_match(struct parser *self, uint32_t item, unsigned height)
{
    const struct term *term = term_of(self, item);
    const struct item *items = self->items.items;
    uint32_t base = self->scanned.count;
    if (height > MAX_HEIGHT || is_out_of_work(self))
        return false;
    if (term->kind == TERM_TOKEN)
        write_token(self, term, items[item].child);
    if (term->kind == TERM_CHOICE)
        choices_add(self->choices, CHOICE_WEIGHTED, term_of(self, items[item].child)->position);
    for (uint32_t at = item; model_count_parts(term) && items[at].before; at = items[at].before)
        PUSH(self, self->scanned, items[at].child);
    while (self->scanned.count > base) {
        if (term->kind == TERM_LOOP)
            choices_add(self->choices, CHOICE_REPEAT, true);
        if (!write_match(self, self->scanned.items[--self->scanned.count], height + 1))
            return false;
    }
    if (term->kind == TERM_LOOP)
        choices_add(self->choices, CHOICE_REPEAT, false);
    return true;
}

static bool write_choices(struct parser *self, struct error *error)
{
    self->grammar->work = 0;
    choices_add(self->choices, CHOICE_VERSION,
                choice_version("grammar", strlen("grammar"), GRAMMAR_VERSION));
    return write_match(self, self->whole, 1) ||
           error_set(error, "its tree is too large, or more than %d deep", MAX_HEIGHT);
}

/* If `choices` is NULL, it only checks that the text parses. */
static bool parse(struct grammar *grammar, struct view text, struct choices *choices,
                  struct error *error)
{
    struct parser self = {grammar, text, .choices = choices};
    self.last_calls = memory_zeroed(grammar->term_count, sizeof *self.last_calls);
    first_sets_of(grammar);
    PUSH(&self, self.calls, (struct call){0});
    PUSH(&self, self.items, (struct item){0});
    PUSH(&self, self.waiters, (struct waiter){0});
    bool done = read_symbols(&self, error) && recognise(&self, error) &&
                (!choices || write_choices(&self, error));
    free(self.symbols.items);
    free(self.calls.items);
    free(self.items.items);
    free(self.waiters.items);
    free(self.stamps.items);
    free(self.scanned.items);
    free(self.last_calls);
    return done;
}

bool grammar_parse(struct grammar *grammar, struct view text, struct choices *choices,
                   struct error *error)
{
    if (text.size > GRAMMAR_MAX_FILE)
        return error_set(error, "it is larger than %d MiB", GRAMMAR_MAX_FILE >> 20);
    grammar->work = 0;
    /* The text is an input for the subject, so it is not converted. Its byte-order mark is dropped
     * only if the grammar has no place for one. */
    if (grammar->has_lexer && view_starts_with(text, UTF8_BYTE_ORDER_MARK) &&
        !parse_is_sentence(grammar, text))
        text = view_skip(text, strlen(UTF8_BYTE_ORDER_MARK));
    grammar->work = 0;
    return parse(grammar, text, choices, error);
}

bool parse_is_sentence(struct grammar *grammar, struct view text)
{
    struct error ignored;
    return parse(grammar, text, NULL, &ignored);
}
