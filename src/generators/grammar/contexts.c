#include "generators/grammar/contexts.h"

#include "generators/grammar/lexer/lexer.h"
#include "generators/grammar/lexer/separators.h"
#include "generators/grammar/lexer/token_text.h"
#include "generators/grammar/list.h"

enum { TEXTS_PER_TOKEN = 8, MAX_TABLE_SIZE = 1 << 22 };

/* A text that the lexer reads as one token. */
struct sample {
    struct text text;
    struct reading reading;
    uint32_t mode_after;
};

struct finder {
    struct grammar *grammar;
    struct contexts found;
    uint32_t most;
    bool *lies_beneath; /* for each mode, which others can be under it on the stack */
    LIST_OF(struct sample) samples;
    uint32_t *first_samples; /* for each type and mode, and one for the end */
    struct context {
        uint32_t mode;
        bool *is_fusing; /* for each type; NULL if none is */
    } contexts[MAX_CONTEXTS];
    struct token_text token_text;
};

static bool is_out_of_work(const struct finder *self)
{
    return self->grammar->work > MAX_WORK;
}

/* ---- The stack of modes ---- */

static bool *beneath(const struct finder *self, uint32_t mode)
{
    return self->lies_beneath + (size_t)mode * self->grammar->mode_count;
}

/* Returns whether it has learnt anything. Commands after a pop start from any mode. */
static bool follow_commands(struct finder *self, const struct lexeme *lexeme)
{
    uint32_t mode = lexeme->mode;
    bool is_known = true;
    bool has_learnt = false;
    for (const struct mode_command *command = lexeme->commands;
         command < lexeme->commands + lexeme->command_count; command++) {
        for (uint32_t i = 0; command->kind != MODE_POP && i < self->grammar->mode_count; i++) {
            bool can =
                !is_known || (command->kind == MODE_PUSH ? i == mode : beneath(self, mode)[i]);
            has_learnt |= can && !beneath(self, command->mode)[i];
            beneath(self, command->mode)[i] |= can;
        }
        self->grammar->work += self->grammar->mode_count / 8;
        is_known = command->kind != MODE_POP;
        mode = command->mode;
    }
    return has_learnt;
}

static void find_modes_beneath(struct finder *self)
{
    const struct grammar *grammar = self->grammar;
    self->lies_beneath = memory_zeroed(grammar->mode_count, grammar->mode_count * sizeof(bool));
    for (bool has_learnt = true; has_learnt && !is_out_of_work(self);) {
        has_learnt = false;
        for (uint32_t i = 1; i < grammar->lexeme_count; i++)
            has_learnt |= follow_commands(self, &grammar->lexemes[i]);
    }
}

/* ---- Samples ---- */

static const uint32_t *range_of(const struct finder *self, uint32_t type, uint32_t mode)
{
    return &self->first_samples[(size_t)type * self->grammar->mode_count + mode];
}

/* Returns whether its lexemes have looked at the stack of modes or changed it. */
static bool add_sample(struct finder *self, struct view text, uint32_t first)
{
    struct token_text *token_text = &self->token_text;
    struct modes after;
    struct sample sample = {.reading = token_text_read(token_text, text, &after)};
    sample.mode_after = modes_current(&after);
    bool is_new = sample.reading.is_token;
    for (const struct sample *at = self->samples.items + first;
         is_new && at < self->samples.items + self->samples.count; at++)
        is_new = at->mode_after != sample.mode_after || !view_equals(text_view(&at->text), text);
    if (is_new) {
        text_append(&sample.text, text.data, text.size);
        LIST_PUSH(self->samples, sample);
    }
    return !sample.reading.is_token || after.top != token_text->modes.top;
}

/* Returns whether another mode beneath the current one might give other samples. */
static bool add_samples(struct finder *self, const struct token_type *type, uint32_t first)
{
    struct language *language = &self->token_text.language;
    struct rng rng = rng_seeded(type->origin);
    if (type->is_fixed)
        return add_sample(self, text_view(&type->example), first);
    bool depends = false;
    for (int i = 0; i < TEXTS_PER_TOKEN; i++)
        depends |= add_sample(self, language->make(language, i ? &rng : NULL), first);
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

/* ANTLR's lexer fails if it pops its last mode, so the default one is put beneath a mode that has
 * no other only for the sake of the tokens that do not. */
static void sample_token(struct finder *self, uint32_t type, uint32_t mode)
{
    const struct grammar *grammar = self->grammar;
    const bool *can_be_under = beneath(self, mode);
    bool has_none = !memchr(can_be_under, true, grammar->mode_count);
    uint32_t first = self->samples.count;
    self->token_text.type = type;
    for (uint32_t under = 0; under < grammar->mode_count && !is_out_of_work(self); under++) {
        if (!can_be_under[under] && (under || !has_none))
            continue;
        self->token_text.modes = (struct modes){1, {(uint8_t)under, (uint8_t)mode}};
        if (!add_samples(self, &grammar->types[type], first) && !grammar->has_silent_lexemes)
            return;
    }
}

static void find_samples(struct finder *self)
{
    struct grammar *grammar = self->grammar;
    size_t size = (size_t)grammar->type_count * grammar->mode_count;
    self->first_samples = memory_zeroed(size + 1, sizeof *self->first_samples);
    token_text_init(&self->token_text, grammar, NULL);
    for (size_t i = 0; i < size; i++) {
        uint32_t type = (uint32_t)(i / grammar->mode_count);
        uint32_t mode = (uint32_t)(i % grammar->mode_count);
        if (might_give(grammar, &grammar->types[type], mode))
            sample_token(self, type, mode);
        self->first_samples[i + 1] = self->samples.count;
    }
}

/* ---- Fusing ---- */

static bool is_easily_ended(const struct finder *self, const struct sample *sample)
{
    const struct mode *mode = &self->grammar->modes[sample->mode_after];
    for (size_t i = 0; i < mode->separator_count; i++) {
        struct match match = lexer_match(self->grammar->lexer, sample->reading.state,
                                         text_view(&mode->separators[i]), false);
        if (!match.size && !match.state)
            return true;
    }
    return !sample->reading.state;
}

static bool can_precede(const struct finder *self, const struct sample *sample, uint32_t type)
{
    const uint32_t *range = range_of(self, type, sample->mode_after);
    for (uint32_t i = range[0]; i < range[1]; i++) {
        const struct sample *next = &self->samples.items[i];
        struct separators open = {{sample->reading.state}, 1};
        self->grammar->work++;
        if (separators_choose(&open, self->grammar, sample->mode_after, text_view(&next->text),
                              next->reading, &(struct view){0}))
            return true;
    }
    return range[0] == range[1];
}

/* The tokens that fuse with each sample of a type that leaves the lexer in the mode, or NULL. */
static bool *find_fusing(const struct finder *self, uint32_t type, uint32_t mode)
{
    uint32_t type_count = self->grammar->type_count;
    bool *is_fusing = NULL;
    for (uint32_t i = *range_of(self, type, 0); i < *range_of(self, type + 1, 0); i++) {
        const struct sample *sample = &self->samples.items[i];
        if (sample->mode_after != mode)
            continue;
        if (is_easily_ended(self, sample) || is_out_of_work(self)) {
            free(is_fusing);
            return NULL;
        }
        if (!is_fusing)
            is_fusing = memset(memory_zeroed(type_count, sizeof(bool)), true, type_count);
        for (uint32_t next = 0; next < type_count; next++)
            is_fusing[next] = is_fusing[next] && !can_precede(self, sample, next);
    }
    if (is_fusing && memchr(is_fusing, true, type_count))
        return is_fusing;
    free(is_fusing);
    return NULL;
}

/* ---- Contexts ---- */

/* Takes over `is_fusing`. If there is no room, a context that allows more stands in. */
static uint8_t add_context(struct finder *self, uint32_t mode, bool *is_fusing)
{
    uint32_t found = CONTEXT_UNKNOWN;
    bool is_same = false;
    for (uint32_t i = CONTEXT_ENDED + 1; i < self->found.count && !is_same; i++) {
        const bool *other = self->contexts[i].is_fusing;
        if (self->contexts[i].mode != mode)
            continue;
        is_same = other && is_fusing ? memcmp(other, is_fusing, self->grammar->type_count) == 0
                                     : other == is_fusing;
        found = is_same || !other ? i : found;
    }
    if (is_same || self->found.count == self->most) {
        free(is_fusing);
        return (uint8_t)found;
    }
    self->contexts[self->found.count] = (struct context){mode, is_fusing};
    return (uint8_t)self->found.count++;
}

static void find_contexts(struct finder *self)
{
    struct contexts *found = &self->found;
    for (uint32_t mode = 0; mode < found->mode_count; mode++)
        contexts_after(found, 0)[mode] = add_context(self, mode, NULL);
    found->first = contexts_after(found, 0)[0];
    for (uint32_t type = 1; type < found->type_count; type++)
        for (uint32_t mode = 0; mode < found->mode_count; mode++)
            contexts_after(found, type)[mode] =
                add_context(self, mode, find_fusing(self, type, mode));
}

/* The grammar's code may make any token, or let the lexer give it. */
static uint64_t find_move(const struct finder *self, uint32_t number, uint32_t from)
{
    const struct grammar *grammar = self->grammar;
    const struct token_type *type = &grammar->types[number];
    const struct context *context = &self->contexts[from];
    if (model_is_left_out(type))
        return grammar->has_lexer_code || grammar->has_base_class ? context_bit(from) : 0;
    if (from == CONTEXT_ENDED)
        return number == grammar->offside.dedent ? context_bit(from) : 0;
    if (from == CONTEXT_UNKNOWN || type->is_layout)
        return context_bit(from ? contexts_after(&self->found, 0)[context->mode] : from);
    if (context->is_fusing && context->is_fusing[number])
        return 0;
    const uint32_t *range = range_of(self, number, context->mode);
    uint64_t moves = 0;
    for (uint32_t i = range[0]; i < range[1]; i++)
        moves |=
            context_bit(contexts_after(&self->found, number)[self->samples.items[i].mode_after]);
    return moves || !grammar->has_lexer_code ? moves : context_bit(CONTEXT_UNKNOWN);
}

static void finder_free(struct finder *self)
{
    for (uint32_t i = 0; i < self->samples.count; i++)
        text_free(&self->samples.items[i].text);
    for (uint32_t i = 0; i < self->found.count; i++)
        free(self->contexts[i].is_fusing);
    free(self->samples.items);
    free(self->first_samples);
    free(self->lies_beneath);
}

/* If the lexer is too large to try, all but the end is unknown. */
struct contexts contexts_find(struct grammar *grammar, uint32_t most)
{
    size_t size = (size_t)grammar->type_count * grammar->mode_count;
    CLEANUP(finder_free) struct finder self = {grammar, .most = most};
    struct contexts *found = &self.found;
    *found = (struct contexts){CONTEXT_ENDED + 1, CONTEXT_UNKNOWN, grammar->type_count,
                               grammar->mode_count, .after = memory_zeroed(size, 1)};
    if (size <= MAX_TABLE_SIZE) {
        find_modes_beneath(&self);
        find_samples(&self);
        if (!is_out_of_work(&self))
            find_contexts(&self);
    }
    found->moves = memory_zeroed(found->type_count, found->count * sizeof *found->moves);
    for (uint32_t type = 1; type < found->type_count; type++)
        for (uint32_t from = 0; from < found->count; from++)
            contexts_moves(found, type)[from] = find_move(&self, type, from);
    return *found;
}

void contexts_free(struct contexts *self)
{
    free(self->moves);
    free(self->after);
}
