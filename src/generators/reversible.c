#include "generators/reversible.h"

#include "case/dictionary.h"

enum {
    FIRST_CAPACITY = 16,
    TRIES = 12,
    ROLES = 251, /* below the length at which a draw's bound would grow the budget */
    ODDS_OF_MORE = UINT32_MAX / 4,
};

/* ---- Parsing ---- */

struct reversible reversible_parsing(const char *generator, struct view text, struct arena *arena,
                                     struct parse_result *result)
{
    choices_add(result->choices, CHOICE_VERSION,
                choice_version(generator, strlen(generator), VERSION_OF_FILES));
    return (struct reversible){arena, .text = text, text, result};
}

void reversible_fail(struct reversible *self, const char *format, ...)
{
    if (self->c || self->has_failed)
        return;
    CLEANUP(text_free) struct text cause = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&cause, format, arguments);
    va_end(arguments);
    error_set_at(&self->result->error, self->text, self->text.size - self->ahead.size, cause.data);
    self->has_failed = true;
    self->ahead.size = 0;
}

void reversible_note_end(struct reversible *self)
{
    if (!self->c && !self->has_failed && !self->is_decoded)
        self->result->end = self->text.size - self->ahead.size;
}

bool reversible_finish(struct reversible *self)
{
    if (self->ahead.size)
        reversible_fail(self, "expected the end of the file");
    return !self->has_failed;
}

static void add(struct reversible *self, enum choice_kind kind, uint64_t value, struct view text)
{
    if (choices_cost(self->result->choices) + text.size >= CHOICE_LIMIT)
        reversible_fail(self, "it is past the limit of %d choices and bytes", CHOICE_LIMIT);
    else if (choice_form(kind) == FORM_TEXT)
        choices_add_text(self->result->choices, kind, text);
    else
        choices_add(self->result->choices, kind, value);
}

static size_t add_answer(struct reversible *self, enum choice_kind kind, size_t parsed)
{
    add(self, kind, parsed, view_of(""));
    return self->has_failed ? 0 : parsed;
}

void reversible_put(struct reversible *self, struct view text)
{
    if (self->c)
        bd_write(self->out, text.data, text.size);
    else if (view_equals(text, (struct view){self->ahead.data, MIN(text.size, self->ahead.size)}))
        self->ahead = view_skip(self->ahead, text.size);
    else
        reversible_fail(self, "expected '%.*s'", VIEW_BRIEFLY(text));
}

/* ---- Pieces ---- */

struct piece_language {
    struct language language;
    const struct reversible *generator;
    const struct piece *piece;
};

static bool has(struct language *language, struct view text)
{
    const struct piece_language *self = (struct piece_language *)language;
    return self->piece->scan(self->generator, text) == text.size;
}

static struct view pick_example(const struct piece *piece, struct rng *rng)
{
    uint32_t count = 1;
    while (piece->examples[count])
        count++;
    return view_of(piece->examples[rng_below(rng, count)]);
}

/* A file ties its parts together by equal texts, so most new tokens are earlier ones. */
static struct view make(struct language *language, struct rng *rng)
{
    const struct piece_language *self = (struct piece_language *)language;
    const bd_case *c = self->generator->c;
    struct choices earlier = record_choices(&c->record);
    for (int tries = 0; rng && self->piece->kind == CHOICE_TOKEN && tries < TRIES; tries++) {
        size_t index = rng_below(rng, (uint32_t)earlier.count);
        unsigned way = rng_below(rng, 8);
        if (way > 1 && earlier.items[index].kind != CHOICE_TOKEN)
            continue;
        struct view text = way > 1 ? choices_text(&earlier, index)
                           : way   ? c->words->words[rng_below(rng, (uint32_t)c->words->count)]
                                   : pick_example(self->piece, rng);
        if (has(language, text))
            return text;
    }
    return view_of(self->piece->examples[0]);
}

/* The upper bound tells the pieces apart, so that a mutant's draw finds its own choice. */
static struct view draw_piece(struct reversible *self, const struct piece *piece)
{
    struct piece_language language = {{has, make}, self, piece};
    size_t size = strlen(piece->name);
    uint64_t role = (size * UINT8_MAX + (uint8_t)piece->name[size / 2]) % ROLES;
    return draw_from_domain(self->c,
                            &(struct domain){piece->kind, 0, role, .language = &language.language});
}

struct view reversible_note(struct reversible *self, const struct piece *piece, struct view parsed)
{
    if (self->c)
        return draw_piece(self, piece);
    add(self, piece->kind, 0, parsed);
    return parsed;
}

struct view reversible_piece(struct reversible *self, const struct piece *piece)
{
    if (self->c)
        return draw_piece(self, piece);
    size_t size = piece->scan(self, self->ahead);
    if (size == NO_PIECE)
        reversible_fail(self, "expected %s", piece->name);
    return reversible_note(self, piece,
                           size == NO_PIECE ? view_of(piece->examples[0])
                                            : (struct view){self->ahead.data, size});
}

struct view reversible_put_piece(struct reversible *self, const struct piece *piece)
{
    struct view text = reversible_piece(self, piece);
    reversible_put(self, text);
    return text;
}

static size_t scan_blanks(const struct reversible *self, struct view text)
{
    (void)self;
    return view_count_blanks(text);
}

const struct piece piece_of_blanks = {CHOICE_VERBATIM, "blanks", scan_blanks, EXAMPLES("")};

/* ---- Structure ---- */

bool reversible_maybe(struct reversible *self, bool parsed)
{
    return self->c ? bd_maybe(self->c) : add_answer(self, CHOICE_MAYBE, parsed);
}

size_t reversible_weighted(struct reversible *self, const unsigned *weights, size_t count,
                           size_t parsed)
{
    return self->c ? bd_weighted(self->c, weights, count)
                   : add_answer(self, CHOICE_WEIGHTED, parsed);
}

uint32_t reversible_current_span(const struct reversible *self)
{
    return self->c ? self->c->open_span : 0;
}

uint32_t reversible_span(struct reversible *self, uint64_t origin)
{
    if (self->c)
        span_begin(self->c, origin);
    return reversible_current_span(self);
}

void reversible_close_to(struct reversible *self, uint32_t outer)
{
    if (self->c)
        span_close_to(self->c, outer);
}

bool reversible_more(struct reversible *self, uint32_t outer, uint64_t origin, bool parsed)
{
    bd_case *c = self->c;
    if (!c)
        return add_answer(self, CHOICE_REPEAT, parsed && self->ahead.size);
    uint32_t first = c->record.state->choice_count;
    span_close_to(c, outer);
    bool goes_on = draw_fast(c, CHOICE_REPEAT, false, true, ODDS_OF_MORE);
    if (goes_on && c->keeps_spans)
        span_open(c, origin, first);
    return goes_on;
}

/* ---- Memory ---- */

void *reversible_take(struct reversible *self, size_t size)
{
    void *piece = arena_take(self->arena, size);
    if (!piece)
        memory_exhausted(size);
    return piece;
}

void *reversible_grow(struct reversible *self, void *items, size_t count, size_t *capacity,
                      size_t size)
{
    if (count < *capacity)
        return items;
    *capacity = MAX(2 * count, FIRST_CAPACITY);
    void *grown = reversible_take(self, *capacity * size);
    return count ? memcpy(grown, items, count * size) : grown;
}
