#include "generators/grammar/contexts.h"

#include "base/hash.h"
#include "generators/grammar/lexer/lexer.h"
#include "generators/grammar/lexer/mode_stack.h"
#include "generators/grammar/lexer/token_text.h"

enum { TEXTS_PER_TOKEN = 8, MAX_TABLE_SIZE = 1 << 22, MOST_REMEMBERED = 1 << 16 };

/* What open matches do with a token. Two contexts are as far apart as their effects are, so a
 * difference in what fuses outweighs many others. */
enum effect {
    EFFECT_NONE,
    EFFECT_STAYS_OPEN, /* so a later token may fuse with both, as in `1`, `.` and `5` */
    EFFECT_FUSES = UINT8_MAX,
};

/* A text that the lexer reads as one token. */
struct token_sample {
    struct text text;
    uint32_t mode_after, state;
};

static bool is_out_of_work(const struct contexts *self)
{
    return self->grammar->work > MAX_WORK;
}

/* ---- Samples ---- */

static const uint32_t *range_of(const struct contexts *self, uint32_t type, uint32_t mode)
{
    return &self->first_samples[(size_t)type * self->grammar->mode_count + mode];
}

/* Returns whether its lexemes may have looked at the stack of modes. */
static bool add_sample(struct contexts *self, struct token_text *token_text, struct view text,
                       uint32_t first)
{
    struct modes after;
    struct reading reading = token_text_read(token_text, text, &after);
    struct token_sample sample = {{0}, modes_current(&after), reading.state};
    bool is_new = reading.is_token;
    for (uint32_t i = first; is_new && i < self->samples.count; i++)
        is_new = self->samples.items[i].mode_after != sample.mode_after ||
                 !view_equals(text_view(&self->samples.items[i].text), text);
    if (is_new) {
        text_append(&sample.text, text.data, text.size);
        LIST_PUSH(self->samples, sample);
    }
    return self->grammar->has_silent_lexemes || after.top < token_text->modes.top;
}

/* Returns whether another mode beneath the current one might give other samples. */
static bool add_samples(struct contexts *self, struct token_text *token_text, uint32_t first)
{
    const struct token_type *type = &self->grammar->types[token_text->type];
    struct language *language = &token_text->language;
    struct rng rng = rng_seeded(type->origin);
    if (type->is_fixed)
        return add_sample(self, token_text, text_view(&type->example), first);
    bool depends = false;
    for (int i = 0; i < TEXTS_PER_TOKEN; i++)
        depends |= add_sample(self, token_text, language->make(language, i ? &rng : NULL), first);
    return depends;
}

static bool might_give(const struct grammar *grammar, const struct token_type *type, uint32_t mode)
{
    if (!type->is_used || type->is_shadowed || type->is_layout)
        return false;
    for (uint32_t at = type->first_lexeme; at; at = grammar->lexemes[at].next_of_type)
        if (grammar->lexemes[at].mode == mode || grammar->modes[mode].silent_count)
            return true;
    return false;
}

/* To pop the last mode gives the default one. */
static void sample_in_mode(struct contexts *self, struct token_text *token_text, uint32_t mode,
                           const bool *lies_beneath)
{
    uint32_t mode_count = self->grammar->mode_count;
    bool has_none = !memchr(lies_beneath, true, mode_count);
    uint32_t first = self->samples.count;
    for (uint32_t under = 0; under < mode_count && !is_out_of_work(self); under++) {
        token_text->modes = (struct modes){1, {(uint8_t)under, (uint8_t)mode}};
        if ((lies_beneath[under] || (has_none && !under)) && !add_samples(self, token_text, first))
            return;
    }
}

static void find_samples(struct contexts *self)
{
    struct grammar *grammar = self->grammar;
    size_t size = (size_t)grammar->type_count * grammar->mode_count;
    AUTO_FREE bool *beneath = mode_stack_find_beneath(grammar);
    struct token_text token_text;
    token_text_init(&token_text, grammar, NULL);
    self->first_samples = memory_zeroed(size + 1, sizeof *self->first_samples);
    for (size_t i = 0; i < size; i++) {
        size_t mode = i % grammar->mode_count;
        token_text.type = (uint32_t)(i / grammar->mode_count);
        if (might_give(grammar, &grammar->types[token_text.type], (uint32_t)mode))
            sample_in_mode(self, &token_text, (uint32_t)mode, beneath + mode * grammar->mode_count);
        self->first_samples[i + 1] = self->samples.count;
    }
}

/* ---- Effects ---- */

static bool is_easily_ended(const struct grammar *grammar, uint32_t mode,
                            const struct separators *open)
{
    const struct mode *own = &grammar->modes[mode];
    for (size_t i = 0; i < own->separator_count; i++) {
        bool ends_all = true;
        for (size_t j = 0; j < open->count && ends_all; j++) {
            struct match match =
                lexer_match(grammar->lexer, open->states[j], text_view(&own->separators[i]), false);
            ends_all = !match.size && !match.state;
        }
        if (ends_all)
            return true;
    }
    return !open->count;
}

/* Moves the open matches over a sample, and fails if it fuses. `state` is that of its own match. */
static bool feed(const struct contexts *self, struct context *context, uint32_t sample,
                 uint32_t state)
{
    self->grammar->work++;
    return separators_choose(&context->open, self->grammar, context->mode,
                             text_view(&self->samples.items[sample].text), (struct reading){state},
                             &(struct view){0});
}

/* Each of thousands of keywords may be tried after each other one, and mostly the first character
 * decides. */
static enum effect find_effect_on(const struct contexts *self, const struct context *context,
                                  uint32_t sample)
{
    struct view text = text_view(&self->samples.items[sample].text);
    bool has_separators = self->grammar->modes[context->mode].separator_count;
    if (!has_separators && context->open.count == 1 && text.size && !(*text.data & 0x80)) {
        struct match match = lexer_match(self->grammar->lexer, context->open.states[0],
                                         (struct view){text.data, 1}, false);
        if (match.size || !match.state)
            return match.size ? EFFECT_FUSES : EFFECT_NONE;
    }
    struct context after = *context;
    if (!feed(self, &after, sample, 0))
        return EFFECT_FUSES;
    /* A match that stays open is no danger if a separator can be written when it is needed. */
    return after.open.count && !has_separators ? EFFECT_STAYS_OPEN : EFFECT_NONE;
}

/* That on the sample which fares best. */
static enum effect find_effect(const struct contexts *self, const struct context *context,
                               uint32_t type)
{
    const uint32_t *range = range_of(self, type, context->mode);
    enum effect least = range[0] < range[1] ? EFFECT_FUSES : EFFECT_NONE;
    for (uint32_t i = range[0]; i < range[1] && least != EFFECT_NONE; i++) {
        enum effect effect = find_effect_on(self, context, i);
        least = MIN(least, effect);
    }
    return least;
}

/* ---- Contexts ---- */

static uint32_t find_nearest(const struct contexts *self, struct context wanted, size_t *least)
{
    uint32_t nearest = CONTEXT_UNKNOWN;
    *least = SIZE_MAX;
    for (uint32_t i = CONTEXT_ENDED + 1; i < self->count; i++) {
        if (self->items[i].mode != wanted.mode)
            continue;
        size_t distance = 0;
        for (uint32_t type = 1; type < self->grammar->type_count; type++)
            distance += (size_t)abs(self->items[i].effects[type] - wanted.effects[type]);
        self->grammar->work += self->grammar->type_count / 16;
        nearest = distance < *least ? i : nearest;
        *least = MIN(*least, distance);
    }
    return nearest;
}

/* It adds the context if there are fewer than `most`, and none is nearer than `spacing`. */
static uint32_t find_or_add(struct contexts *self, struct context wanted, uint32_t most,
                            size_t spacing)
{
    size_t distance = 0;
    wanted.effects = memory_zeroed(self->grammar->type_count, sizeof *wanted.effects);
    for (uint32_t type = 1; type < self->grammar->type_count; type++)
        wanted.effects[type] = (uint8_t)find_effect(self, &wanted, type);
    self->grammar->work += self->grammar->type_count / 4;
    uint32_t nearest = find_nearest(self, wanted, &distance);
    if (distance < spacing || self->count >= most) {
        free(wanted.effects);
        return nearest;
    }
    self->has_fusing = true;
    self->items[self->count] = wanted;
    return self->count++;
}

static uint32_t classify(struct contexts *self, struct context wanted, uint32_t most,
                         size_t spacing)
{
    const struct separators *open = &wanted.open;
    uint32_t *known = table_at(
        &self->of_matches, hash_bytes(open->states, open->count * sizeof(uint32_t), wanted.mode));
    if (*known)
        return *known - 1;
    uint32_t found = is_out_of_work(self) || is_easily_ended(self->grammar, wanted.mode, open)
                         ? self->of_mode[wanted.mode]
                         : find_or_add(self, wanted, most, spacing);
    *known = is_out_of_work(self) ? 0 : found + 1;
    return found;
}

uint32_t contexts_classify(struct contexts *self, uint32_t mode, const struct separators *open)
{
    if (self->lexer_resets != self->grammar->lexer_resets ||
        self->of_matches.count > MOST_REMEMBERED)
        table_free(&self->of_matches);
    self->lexer_resets = self->grammar->lexer_resets;
    return classify(self, (struct context){mode, .open = *open}, 0, 0);
}

/* The contexts that a type's samples lead to. */
static uint64_t follow(struct contexts *self, uint32_t from, uint32_t type, uint32_t most,
                       size_t spacing)
{
    const uint32_t *range = range_of(self, type, self->items[from].mode);
    uint64_t reached = 0;
    for (uint32_t i = range[0]; i < range[1]; i++) {
        struct context after = self->items[from];
        bool fuses = !is_out_of_work(self) && !feed(self, &after, i, self->samples.items[i].state);
        after.mode = self->samples.items[i].mode_after;
        reached |= fuses ? 0 : context_bit(classify(self, after, most, spacing));
    }
    return reached;
}

/* Those that differ in what fuses get their places first. */
static void find_contexts(struct contexts *self, uint32_t most)
{
    static const size_t spacings[] = {EFFECT_FUSES - EFFECT_STAYS_OPEN, EFFECT_STAYS_OPEN};
    for (uint32_t mode = 0; mode < self->grammar->mode_count && self->count < most; mode++) {
        self->of_mode[mode] = (uint8_t)self->count;
        self->items[self->count++] =
            (struct context){mode, memory_zeroed(self->grammar->type_count, sizeof(uint8_t))};
    }
    for (size_t i = 0; i < LENGTH(spacings); i++) {
        for (uint32_t from = CONTEXT_ENDED + 1; from < self->count && self->count < most; from++)
            for (uint32_t type = 1; type < self->grammar->type_count; type++)
                follow(self, from, type, most, spacings[i]);
        table_free(&self->of_matches);
    }
}

/* The grammar's code may make any token, or let the lexer give it. */
static uint64_t find_move(struct contexts *self, uint32_t number, uint32_t from)
{
    const struct grammar *grammar = self->grammar;
    const struct token_type *type = &grammar->types[number];
    const struct context *context = &self->items[from];
    if (model_is_left_out(type))
        return grammar->has_lexer_code || grammar->has_base_class ? context_bit(from) : 0;
    if (from == CONTEXT_ENDED)
        return number == grammar->offside.dedent ? context_bit(from) : 0;
    if (from == CONTEXT_UNKNOWN || type->is_layout)
        return context_bit(from ? self->of_mode[context->mode] : from);
    if (context->effects[number] == EFFECT_FUSES)
        return 0;
    uint64_t moves = follow(self, from, number, 0, 0);
    return moves || !grammar->has_lexer_code ? moves : context_bit(CONTEXT_UNKNOWN);
}

/* If the lexer is too large to try, all but the end is unknown. */
void contexts_find(struct contexts *self, struct grammar *grammar, uint32_t most)
{
    *self = (struct contexts){grammar, CONTEXT_ENDED + 1, .lexer_resets = grammar->lexer_resets};
    if ((size_t)grammar->type_count * grammar->mode_count <= MAX_TABLE_SIZE) {
        find_samples(self);
        if (!is_out_of_work(self))
            find_contexts(self, most);
    }
    self->moves = memory_zeroed(grammar->type_count, self->count * sizeof *self->moves);
    for (uint32_t type = 1; type < grammar->type_count; type++)
        for (uint32_t from = 0; from < self->count; from++)
            contexts_moves(self, type)[from] = find_move(self, type, from);
}

void contexts_free(struct contexts *self)
{
    for (uint32_t i = 0; i < self->samples.count; i++)
        text_free(&self->samples.items[i].text);
    for (uint32_t i = 0; i < self->count; i++)
        free(self->items[i].effects);
    free(self->samples.items);
    free(self->first_samples);
    free(self->moves);
    table_free(&self->of_matches);
}

uint64_t contexts_in_mode_of(const struct contexts *self, uint32_t context)
{
    uint64_t found = 0;
    for (uint32_t i = CONTEXT_ENDED + 1; i < self->count; i++)
        found |= self->items[i].mode == self->items[context].mode ? context_bit(i) : 0;
    return found;
}
