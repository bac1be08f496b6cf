/* Draws a sentence of a grammar. The cheapest way to finish it is paid for in advance, and any
 * other is open only while the difference is to spare. So it always ends within the case's budget.
 *
 * derive.c must make the same choices in the same order. */
#include "generators/emit.h"
#include "generators/grammar/lexer.h"
#include "generators/grammar/separators.h"
#include "generators/grammar/tokens.h"

/* The odds of one more round, against 1 for none. */
#define ODDS_OF_ROUND 1.3F
#define LEAST_ODDS_AT_FIRST 0.3F /* in a rule that is not inside itself */
#define ODDS_IN_WINDING_UP 0.02F
#define WEIGHT_OF_END 0.06F

enum { FULL_WEIGHT = 1024, CHOICES_TO_WIND_UP = 500, WORK_FOR_CASE = MAX_WORK / 6 };

struct walk {
    bd_case *c;
    bd_buf *out;
    struct grammar *grammar;
    struct price spare; /* its height is what is left below the current term */
    uint16_t *entries;  /* how often each rule is open */
    size_t first_choice;
    bool has_ended;
    bool may_have_fused; /* a token, with the next one or with the end of the input */
    struct seam seam;
    struct speller speller;
};

static void expand(struct walk *self, uint32_t number);

static bool is_winding_up(const struct walk *self)
{
    return self->has_ended ||
           self->c->record.state->choice_count - self->first_choice > CHOICES_TO_WIND_UP;
}

static bool affords(const struct walk *self, struct price extra)
{
    return extra.choices <= self->spare.choices && extra.steps <= self->spare.steps &&
           extra.height <= self->spare.height;
}

static void pay(struct walk *self, struct price extra)
{
    self->spare.choices -= extra.choices;
    self->spare.steps -= extra.steps;
}

/* ---- Choices and loops ---- */

static struct price extra_for(const struct term *part, const struct term *cheapest)
{
    return (struct price){part->price.choices - cheapest->price.choices,
                          part->price.steps - cheapest->price.steps, part->price.height};
}

static void expand_choice(struct walk *self, const struct term *term)
{
    const struct term *terms = self->grammar->terms;
    const struct term *cheapest = &terms[term->parts[0]];
    unsigned *weights = self->grammar->weights;
    bool is_damped = self->entries[term->rule] > 1;
    bool winds_up = is_winding_up(self);
    for (size_t i = 0; i < term->count; i++) {
        const struct term *part = &terms[term->parts[i]];
        float share = part->kind == TERM_END && !self->has_ended ? WEIGHT_OF_END
                      : winds_up && i && part->price.choices     ? 0
                      : is_damped                                ? part->damping
                                                                 : 1;
        weights[i] = !i || affords(self, extra_for(part, cheapest))
                         ? 1 + (unsigned)(share * FULL_WEIGHT)
                         : 0;
    }
    uint32_t part = term->parts[bd_weighted(self->c, weights, term->count)];
    pay(self, extra_for(&terms[part], cheapest));
    expand(self, part);
}

static uint32_t odds_of_round(const struct walk *self, const struct term *term)
{
    const struct term *body = &self->grammar->terms[term->parts[0]];
    float odds = is_winding_up(self)             ? ODDS_IN_WINDING_UP
                 : !body->recurs                 ? (term->is_repeated ? ODDS_OF_ROUND : 1)
                 : self->entries[term->rule] > 1 ? body->damping
                                                 : MAX(body->damping, LEAST_ODDS_AT_FIRST);
    return (uint32_t)((double)UINT32_MAX * odds / (1 + odds));
}

/* The draws and spans are those of BD_REPEAT, with other odds. */
static void expand_loop(struct walk *self, const struct term *term, uint64_t origin)
{
    bd_case *c = self->c;
    struct price extra = self->grammar->terms[term->parts[0]].price;
    uint32_t outer = c->open_span;
    extra.choices++;
    for (bool is_first = true;; is_first = false) {
        bool must = is_first && !term->is_optional;
        bool may = must || ((is_first || term->is_repeated) && affords(self, extra));
        uint32_t first = c->record.state->choice_count;
        if (!draw_quickly(c, CHOICE_REPEAT, must, may, odds_of_round(self, term)))
            return;
        if (!must)
            pay(self, extra);
        if (c->keeps_spans)
            span_open(c, origin, first);
        expand(self, term->parts[0]);
        span_close_to(c, outer);
    }
}

/* ---- Tokens ---- */

static _Noreturn void reject(const struct walk *self, const char *condition)
{
    bd_impl_reject(self->c, "the grammar", condition);
}

/* The ignored code may be what changes the mode. */
static void assume_mode(struct walk *self, const struct type *type)
{
    const struct lexeme *lexemes = self->grammar->lexemes;
    struct modes *modes = &self->speller.modes;
    for (uint32_t at = type->first_lexeme; at; at = lexemes[at].next_of_type)
        if (lexemes[at].mode == modes_current(modes))
            return;
    if (!self->grammar->modes[modes_current(modes)].silent_count)
        modes->stack[modes->top] = (uint8_t)lexemes[type->first_lexeme].mode;
}

static struct view draw_token(struct walk *self, const struct type *type)
{
    BD_SPAN_AS(self->c, type->origin);
    int64_t spare = MIN(self->spare.choices, self->spare.steps);
    self->speller.longest = type->example.size + (size_t)MAX(spare, 0);
    bd_slice drawn = draw_from_language(self->c, CHOICE_TOKEN, &self->speller.language);
    int64_t extra = (int64_t)drawn.size - (int64_t)type->example.size;
    pay(self, (struct price){extra, extra});
    speller_recall(&self->speller, (struct view){drawn.data, drawn.size});
    return (struct view){drawn.data, drawn.size};
}

static void expand_token(struct walk *self, uint32_t number)
{
    struct grammar *grammar = self->grammar;
    const struct type *type = &grammar->types[number];
    struct speller *speller = &self->speller;
    if (!type->first_lexeme)
        return;
    if (self->has_ended)
        reject(self, "that no token follows EOF");
    if (grammar->has_lexer_code)
        assume_mode(self, type);
    speller->type = number;
    struct view text = type->is_fixed ? text_view(&type->example) : draw_token(self, type);
    struct view separator;
    struct modes after;
    struct reading reading;
    bool is_read = speller_reads(speller, text, &after, &reading);
    if (grammar->work > MAX_WORK)
        reject(self, "that its lexer is simple enough to check the tokens in time");
    if (!is_read) {
        if (!grammar->has_lexer_code)
            reject(self, "that the lexer's mode allows each token");
        after = speller->modes;
        modes_follow(&after, &grammar->lexemes[type->first_lexeme]);
    }
    if (!seam_join(&self->seam, grammar, modes_current(&speller->modes), text, reading.state,
                   &separator) &&
        !grammar->has_lexer_code && !type->is_shadowed)
        self->may_have_fused = true;
    self->may_have_fused |= reading.is_loose && !grammar->has_lexer_code;
    speller->modes = after;
    bd_write(self->out, separator.data, separator.size);
    bd_write(self->out, text.data, text.size);
}

/* ---- Terms ---- */

static void expand_rule(struct walk *self, uint32_t number)
{
    const struct rule *rule = &self->grammar->rules[number];
    BD_SPAN_AS(self->c, rule->origin);
    self->entries[number]++;
    expand(self, rule->body);
    self->entries[number]--;
}

static void expand(struct walk *self, uint32_t number)
{
    const struct term *term = &self->grammar->terms[number];
    self->spare.height--;
    switch (term->kind) {
    case TERM_CHOICE:
        expand_choice(self, term);
        break;
    case TERM_LOOP:
        expand_loop(self, term, self->grammar->rules[term->rule].origin + number);
        break;
    case TERM_RULE:
        expand_rule(self, term->target);
        break;
    case TERM_TOKEN:
        expand_token(self, term->target);
        break;
    case TERM_TEXT:
        bd_write(self->out, term->text.data, term->text.size);
        break;
    case TERM_END:
        self->has_ended = true;
        self->spare.choices += term->price.choices;
        break;
    default:
        for (size_t i = 0; i < term->count; i++)
            expand(self, term->parts[i]);
    }
    self->spare.height++;
}

void grammar_generate(struct grammar *grammar, bd_buf *out, size_t reserve)
{
    bd_case *c = out->owner;
    struct walk *self = case_take(c, sizeof *self);
    emit_begin(c, "grammar", GRAMMAR_VERSION);
    self->c = c;
    self->out = out;
    self->grammar = grammar;
    self->spare =
        (struct price){(int64_t)draw_budget_left(c) - (int64_t)reserve, MAX_STEPS, MAX_HEIGHT};
    self->entries = bd_alloc(c, grammar->rule_count * sizeof *self->entries);
    self->first_choice = c->record.state->choice_count;
    self->has_ended = self->may_have_fused = false;
    self->seam = (struct seam){0};
    grammar->work = MAX_WORK - WORK_FOR_CASE;
    lexer_trim(grammar->lexer);
    speller_init(&self->speller, grammar, c->words);
    pay(self, grammar->terms[grammar->rules[grammar->start].body].price);
    expand_rule(self, grammar->start);
    for (size_t i = 0; i < self->seam.count && !grammar->has_lexer_code; i++)
        self->may_have_fused |= lexer_matches_end(grammar->lexer, self->seam.states[i]);
    /* Two runs of blanks or of text make one, which the grammar mostly allows as well. */
    if (self->may_have_fused && !derive_is_sentence(grammar, (struct view){out->data, out->size}))
        reject(self, "that a skipped token can keep two others from fusing");
}
