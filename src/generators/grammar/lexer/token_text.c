#include "generators/grammar/lexer/token_text.h"

#include "base/utf8.h"
#include "generators/grammar/lexer/lexer.h"

enum {
    TRIES = 8,
    TRIES_TO_SUIT = 32,
    TRIES_FOR_SIMPLEST = 24,
    MAX_STEPS_IN_TOKEN = 4 * TOKEN_TEXT_MAX,
    DEPTH_TO_FINISH = 40,
    SIZE_TO_FINISH = 64, /* in bytes, after which a recursion is not taken further */
    MAX_MODE_CHANGES = 6,
    /* One token in so many ... */
    ONE_UNUSUAL_IN = 12,   /* has any characters of its sets, and not only printable ASCII */
    ONE_REPEAT_IN = 4,     /* repeats an earlier one */
    ONE_LINGERING_IN = 16, /* is kept, of those that leave a match open for long */
    ONE_WORD_IN = 4,       /* is a dictionary word, or has one in place of a loop */
};

static void put(struct token_text *self, struct view text)
{
    self->has_failed |= text.size > sizeof self->text - self->size;
    if (!self->has_failed && text.size)
        memcpy(self->text + self->size, text.data, text.size);
    self->size += self->has_failed ? 0 : text.size;
}

static struct view any_word(const struct token_text *self)
{
    return self->words->words[rng_below(self->rng, (uint32_t)self->words->count)];
}

/* ---- One attempt ---- */

static uint32_t count_printable(struct interval interval)
{
    uint32_t lo = MAX(interval.lo, ' ');
    uint32_t end = MIN(interval.hi, '~') + 1;
    return lo < end ? end - lo : 0;
}

static uint32_t pick_character(struct token_text *self, const struct charset *set, bool is_minimal)
{
    for (const char *plain = "a0"; is_minimal && *plain; plain++)
        if (charset_has(set, (uint8_t)*plain))
            return (uint8_t)*plain;
    uint32_t printable = 0;
    for (size_t i = 0; i < set->count && set->items[i].lo <= '~'; i++)
        printable += count_printable(set->items[i]);
    if (printable && (!self->is_unusual || rng_below(self->rng, 2))) {
        const struct interval *at = set->items;
        uint32_t left = is_minimal ? 0 : rng_below(self->rng, printable);
        for (; left >= count_printable(*at); at++)
            left -= count_printable(*at);
        return MAX(at->lo, ' ') + left;
    }
    struct interval any = set->items[is_minimal ? 0 : rng_below(self->rng, (uint32_t)set->count)];
    uint32_t range = MIN(any.hi - any.lo, (uint32_t)LAST_CHARACTER >> rng_below(self->rng, 16));
    return any.lo + (is_minimal ? 0 : rng_below(self->rng, range + 1));
}

static void expand(struct token_text *self, uint32_t number, unsigned depth);

static void expand_loop(struct token_text *self, const struct term *term, unsigned depth,
                        bool is_minimal)
{
    unsigned count = !term->is_optional;
    if (!is_minimal && term->is_repeated && self->words && !rng_below(self->rng, ONE_WORD_IN)) {
        put(self, any_word(self));
        return;
    }
    if (!is_minimal)
        count += term->is_repeated ? rng_geometric(self->rng, rng_below(self->rng, 8) ? 1 : 3) - 1
                                   : rng_below(self->rng, 2);
    while (count--)
        expand(self, term->parts[0], depth + 1);
}

/* The parts are sorted by their penalty for characters that are not ASCII. Unless the attempt is
 * unusual, a part with more than the least penalty is drawn again from those before it. */
static uint32_t pick_part(const struct token_text *self, const struct term *term)
{
    const struct term *terms = self->grammar->terms;
    uint32_t count = term->count;
    for (;;) {
        count = rng_below(self->rng, count) + 1;
        if (self->is_unusual ||
            terms[term->parts[count - 1]].min_cost.choices == term->min_cost.choices)
            return term->parts[count - 1];
        count--;
    }
}

static void expand(struct token_text *self, uint32_t number, unsigned depth)
{
    const struct term *term = &self->grammar->terms[number];
    bool is_minimal = self->is_minimal || depth > DEPTH_TO_FINISH ||
                      (term->is_recursive && self->size > SIZE_TO_FINISH);
    uint32_t character = 0;
    char bytes[4];
    self->has_failed |=
        ++self->steps > MAX_STEPS_IN_TOKEN || term->kind == TERM_EOF || term->is_endless;
    if (self->has_failed)
        return;
    switch (term->kind) {
    case TERM_TEXT:
        put(self, term->text);
        break;
    case TERM_SET:
        character = pick_character(self, &term->set, is_minimal);
        put(self, (struct view){bytes, utf8_encode(bytes, character)});
        break;
    case TERM_LOOP:
        expand_loop(self, term, depth, is_minimal);
        break;
    case TERM_CHOICE:
        expand(self, is_minimal ? term->parts[0] : pick_part(self, term), depth + 1);
        break;
    default:
        for (uint32_t i = 0; i < model_count_parts(term) && !self->has_failed; i++)
            expand(self, model_part(self->grammar, term, i), depth + 1);
    }
}

static uint32_t mode_after(struct modes modes, const struct lexeme *lexeme)
{
    modes_apply(&modes, lexeme);
    return modes_current(&modes);
}

/* Picks a silent lexeme that leads straight to the mode `goal`, or else any that changes the mode.
 * In that mode already, it picks one that has no commands. NULL if there is none. */
static const struct lexeme *pick_silent(const struct token_text *self, const struct modes *modes,
                                        uint32_t goal)
{
    const struct mode *mode = &self->grammar->modes[modes_current(modes)];
    const struct lexeme *mode_change = NULL;
    uint32_t first = rng_below(self->rng, mode->silent_count);
    self->grammar->work += mode->silent_count;
    for (uint32_t i = 0; i < mode->silent_count; i++) {
        const struct lexeme *each =
            &self->grammar->lexemes[mode->silent[(first + i) % mode->silent_count]];
        if (mode_after(*modes, each) == goal &&
            (modes_current(modes) != goal || !each->command_count))
            return each;
        mode_change = !mode_change && each->command_count ? each : mode_change;
    }
    return modes_current(modes) == goal ? NULL : mode_change;
}

/* Writes silent lexemes that take the lexer to the mode `goal`, and perhaps some more there. */
static void put_silent_prefix(struct token_text *self, uint32_t goal)
{
    struct modes modes = self->modes;
    unsigned extras = self->is_minimal ? 0 : rng_geometric(self->rng, 2) - 1;
    for (int changes = 0;
         modes_current(&modes) == goal ? extras-- : changes++ < MAX_MODE_CHANGES;) {
        const struct lexeme *silent = pick_silent(self, &modes, goal);
        if (!silent)
            return;
        expand(self, silent->term, 0);
        modes_apply(&modes, silent);
    }
}

struct view token_text_attempt(struct token_text *self, uint32_t lexeme, struct rng *rng,
                               bool is_minimal)
{
    const struct lexeme *wanted = &self->grammar->lexemes[lexeme];
    self->rng = rng;
    self->is_minimal = is_minimal;
    self->is_unusual = !is_minimal && !rng_below(rng, ONE_UNUSUAL_IN);
    self->has_failed = false;
    self->size = self->steps = 0;
    if (self->grammar->has_silent_lexemes && !wanted->is_skipped && !wanted->is_partial &&
        !self->grammar->types[wanted->type].is_shadowed)
        put_silent_prefix(self, wanted->mode);
    size_t start = self->size;
    expand(self, wanted->term, 0);
    self->grammar->work += self->steps;
    if (self->grammar->has_recursive_tokens && !is_minimal && !self->has_failed)
        self->has_failed = !lexer_is_quick(self->grammar->lexer, wanted->mode,
                                           (struct view){self->text + start, self->size - start});
    return (struct view){self->text, self->has_failed ? 0 : self->size};
}

/* ---- The language ---- */

static bool matches_own_rule(const struct token_text *self, struct view text, struct modes *after)
{
    struct grammar *grammar = self->grammar;
    struct match match =
        lexer_match(grammar->lexer, lexer_start_alone(grammar->lexer, self->type), text, false);
    return match.lexeme && match.size == text.size &&
           modes_apply(after, &grammar->lexemes[match.lexeme]);
}

static bool is_word(struct view token)
{
    static const bool in_word[256] = {
        ['0' ... '9'] = true, ['A' ... 'Z'] = true, ['a' ... 'z'] = true, [0x80 ... 0xff] = true,
        ['_'] = true,         ['$'] = true,         ['"'] = true,         ['\''] = true,
        ['`'] = true,         ['?'] = true};
    for (size_t i = 0; i < token.size; i++)
        if (in_word[(uint8_t)token.data[i]])
            return true;
    return false;
}

struct reading token_text_read(struct token_text *self, struct view text, struct modes *after)
{
    struct token_type *type = &self->grammar->types[self->type];
    struct lexed_token lexed = {0};
    *after = self->modes;
    if (type->is_shadowed)
        return (struct reading){.is_token = matches_own_rule(self, text, after),
                                .is_word = is_word(text)};
    bool is_token = tokens_read(self->grammar, after, text, false, &lexed) &&
                    lexed.type == self->type && !lexed.start && lexed.end == text.size;
    struct reading reading = {lexed.state, is_token, lexed.may_change, is_word(text)};
    if (is_token && !lexed.has_commands && text.size && text.size <= sizeof type->last.text) {
        type->last.reading = reading;
        type->last.lexer_resets = self->grammar->lexer_resets;
        type->last.mode = (uint8_t)modes_current(&self->modes);
        type->last.size = (uint8_t)text.size;
        memcpy(type->last.text, text.data, text.size);
    }
    return reading;
}

static bool fits(struct token_text *self, struct view text)
{
    struct modes after;
    return text.size <= self->longest &&
           (token_text_recall(self, text) || token_text_read(self, text, &after).is_token);
}

static struct view example_of(const struct token_text *self)
{
    return text_view(&self->grammar->types[self->type].example);
}

/* If no text of the type fits in the current mode, its example counts as the language's one
 * text. */
static bool has(struct language *language, struct view text)
{
    struct token_text *self = (struct token_text *)language;
    if (fits(self, text))
        return true;
    struct view example = example_of(self);
    return view_equals(text, example) && language->make(language, NULL).data == example.data;
}

/* A random lexeme of the type: one of the current mode, or if there is none any other. */
static uint32_t pick_lexeme(const struct token_text *self, struct rng *rng)
{
    const struct lexeme *lexemes = self->grammar->lexemes;
    uint32_t picked[2] = {0};
    uint32_t counts[2] = {0};
    for (uint32_t at = self->grammar->types[self->type].first_lexeme; at;
         at = lexemes[at].next_of_type) {
        bool is_here = lexemes[at].mode == modes_current(&self->modes);
        if (!rng_below(rng, ++counts[is_here]))
            picked[is_here] = at;
    }
    return picked[counts[1] > 0];
}

static struct view make_simplest(struct token_text *self)
{
    struct rng rng = {0};
    if (fits(self, example_of(self)))
        return example_of(self);
    for (int tries = 0; tries < TRIES_FOR_SIMPLEST; tries++) {
        struct view text = token_text_attempt(self, pick_lexeme(self, &rng), &rng, tries < TRIES);
        if (fits(self, text))
            return text;
    }
    return example_of(self);
}

/* Whether a longer match stays open through what follows, as after a string that ends in what might
 * be an escaped quote. A token far ahead could then complete it. */
static bool lingers(struct token_text *self, struct view text)
{
    const struct reading *known = token_text_recall(self, text);
    uint32_t state = known ? known->state : token_text_read(self, text, &(struct modes){0}).state;
    return state && lexer_match(self->grammar->lexer, state, view_of(" a\n;"), false).state;
}

/* Such texts are made rare, unless the type's example is one too. */
static bool is_too_risky(struct token_text *self, struct view text)
{
    return lingers(self, text) && !lingers(self, example_of(self)) &&
           rng_below(self->rng, ONE_LINGERING_IN);
}

static bool fits_well(struct token_text *self, struct view text)
{
    return fits(self, text) && (!self->suits || self->suits(self, text));
}

static struct view make(struct language *language, struct rng *rng)
{
    struct token_text *self = (struct token_text *)language;
    if (!rng)
        return make_simplest(self);
    self->rng = rng;
    if (!rng_below(rng, ONE_REPEAT_IN)) {
        size_t count = MIN(self->recent_count, RECENT_TOKENS);
        for (size_t i = 0, first = rng_below(rng, (uint32_t)count); i < count; i++) {
            const struct recent *earlier = &self->recent[(first + i) % count];
            if (earlier->origin == self->grammar->types[self->type].origin &&
                fits_well(self, earlier->text))
                return earlier->text;
        }
    }
    for (int tries = rng_below(rng, ONE_WORD_IN) ? 0 : TRIES / 2; self->words && tries--;) {
        struct view word = any_word(self);
        if (fits_well(self, word))
            return word;
    }
    for (int tries = 0; tries < (self->suits ? TRIES_TO_SUIT : TRIES); tries++) {
        struct view text = token_text_attempt(self, pick_lexeme(self, rng), rng, false);
        if (!self->has_failed && fits_well(self, text) && !is_too_risky(self, text))
            return text;
    }
    return make_simplest(self);
}

/* The arrays are not cleared, as this runs for each case. */
void token_text_init(struct token_text *self, struct grammar *grammar,
                     const struct dictionary *words)
{
    self->language = (struct language){has, make};
    self->grammar = grammar;
    self->words = words;
    self->modes = (struct modes){0};
    self->longest = SIZE_MAX;
    self->suits = NULL;
    self->recent_count = 0;
}

void token_text_remember(struct token_text *self, uint64_t origin, struct view text)
{
    self->recent[self->recent_count++ % RECENT_TOKENS] = (struct recent){origin, text};
}
