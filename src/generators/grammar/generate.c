/* Draws a sentence of a grammar, top-down, so that it always ends within the case's budget.
 *
 * The start rule's minimum cost (min_cost.c) is taken from the budget at the outset, and what
 * remains is `spare`. A costlier alternative, or one more iteration of a loop, is offered only if
 * `spare` covers the difference, which is then taken from it. The cheapest way to finish all that
 * is open is thus always paid for, whatever a mutation does to the choices.
 *
 * parse.c must give the same choices in the same order. */
#include "base/hash.h"
#include "generators/emit.h"
#include "generators/grammar/grammar.h"
#include "generators/grammar/lexer.h"
#include "generators/grammar/separators.h"
#include "generators/grammar/token_text.h"

/* The odds of one more iteration of a loop, against 1 for stopping. */
#define ODDS_OF_ITERATION 1.3F
#define LEAST_OUTER_ODDS 0.3F /* in a rule that is not inside itself */
#define ODDS_WHEN_FINISHING 0.02F
#define WEIGHT_OF_EOF 0.06F

enum { FULL_WEIGHT = 1024, CHOICES_TO_FINISH = 500, WORK_FOR_CASE = MAX_WORK / 6 };

struct generator {
    bd_case *c;
    bd_buf *out;
    struct grammar *grammar;
    struct cost spare;    /* its height is the depth that is left below the current term */
    uint16_t *open_count; /* for each rule, how many expansions of it are in progress */
    size_t first_choice;
    bool is_after_eof;
    bool may_have_merged; /* the lexer may not split the text where the tokens end */
    struct separators separators;
    struct token_text token_text;
};

static void expand(struct generator *self, uint32_t number);

/* Past this point, the alternatives and iterations that make a sentence longer become rare. */
static bool must_finish(const struct generator *self)
{
    return self->is_after_eof ||
           self->c->record.state->choice_count - self->first_choice > CHOICES_TO_FINISH;
}

static bool affords(const struct generator *self, struct cost extra)
{
    return extra.choices <= self->spare.choices && extra.steps <= self->spare.steps &&
           extra.height <= self->spare.height;
}

static void pay(struct generator *self, struct cost extra)
{
    self->spare.choices -= extra.choices;
    self->spare.steps -= extra.steps;
}

/* ---- Choices and loops ---- */

static struct cost extra_for(const struct term *part, const struct term *cheapest)
{
    return (struct cost){part->min_cost.choices - cheapest->min_cost.choices,
                         part->min_cost.steps - cheapest->min_cost.steps, part->min_cost.height};
}

static void expand_choice(struct generator *self, const struct term *term)
{
    const struct term *terms = self->grammar->terms;
    const struct term *cheapest = &terms[term->parts[0]];
    unsigned *weights = self->grammar->weights;
    bool is_damped = self->open_count[term->rule] > 1;
    bool finishes = must_finish(self);
    for (size_t i = 0; i < term->count; i++) {
        const struct term *part = &terms[term->parts[i]];
        float share = part->kind == TERM_EOF && !self->is_after_eof ? WEIGHT_OF_EOF
                      : finishes && i && part->min_cost.choices     ? 0
                      : is_damped                                   ? part->damping
                                                                    : 1;
        weights[i] = !i || affords(self, extra_for(part, cheapest))
                         ? 1 + (unsigned)(share * FULL_WEIGHT)
                         : 0;
    }
    uint32_t part = term->parts[bd_weighted(self->c, weights, term->count)];
    pay(self, extra_for(&terms[part], cheapest));
    expand(self, part);
}

static uint32_t odds_of_iteration(const struct generator *self, const struct term *term)
{
    const struct term *body = &self->grammar->terms[term->parts[0]];
    float odds = must_finish(self)                  ? ODDS_WHEN_FINISHING
                 : !body->is_recursive              ? (term->is_repeated ? ODDS_OF_ITERATION : 1)
                 : self->open_count[term->rule] > 1 ? body->damping
                                                    : MAX(body->damping, LEAST_OUTER_ODDS);
    return (uint32_t)((double)UINT32_MAX * odds / (1 + odds));
}

/* The draws and spans are those of BD_REPEAT, with other odds. */
static void expand_loop(struct generator *self, const struct term *term, uint64_t origin)
{
    bd_case *c = self->c;
    struct cost extra = self->grammar->terms[term->parts[0]].min_cost;
    uint32_t outer = c->open_span;
    extra.choices++;
    for (bool is_first = true;; is_first = false) {
        bool must = is_first && !term->is_optional;
        bool may = must || ((is_first || term->is_repeated) && affords(self, extra));
        uint32_t first = c->record.state->choice_count;
        if (!draw_fast(c, CHOICE_REPEAT, must, may, odds_of_iteration(self, term)))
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

static _Noreturn void reject(const struct generator *self, const char *condition)
{
    bd_impl_reject(self->c, "the grammar", condition);
}

/* If the token cannot come in the current mode, supposes that the grammar's ignored code has
 * switched to the token's mode. */
static void assume_mode(struct generator *self, const struct token_type *type)
{
    const struct lexeme *lexemes = self->grammar->lexemes;
    struct modes *modes = &self->token_text.modes;
    for (uint32_t at = type->first_lexeme; at; at = lexemes[at].next_of_type)
        if (lexemes[at].mode == modes_current(modes))
            return;
    if (!self->grammar->modes[modes_current(modes)].silent_count)
        modes->stack[modes->top] = (uint8_t)lexemes[type->first_lexeme].mode;
}

static struct view draw_token(struct generator *self, const struct token_type *type)
{
    BD_SPAN_AS(self->c, type->origin);
    int64_t spare = MIN(self->spare.choices, self->spare.steps);
    self->token_text.longest = type->example.size + (size_t)MAX(spare, 0);
    bd_slice drawn = draw_from_language(self->c, CHOICE_TOKEN, &self->token_text.language);
    int64_t extra = (int64_t)drawn.size - (int64_t)type->example.size;
    pay(self, (struct cost){extra, extra});
    token_text_remember(&self->token_text, (struct view){drawn.data, drawn.size});
    return (struct view){drawn.data, drawn.size};
}

static void expand_token(struct generator *self, uint32_t number)
{
    struct grammar *grammar = self->grammar;
    const struct token_type *type = &grammar->types[number];
    struct token_text *token_text = &self->token_text;
    if (!type->first_lexeme)
        return;
    if (self->is_after_eof)
        reject(self, "that no token follows EOF");
    if (grammar->has_lexer_code)
        assume_mode(self, type);
    token_text->type = number;
    struct view text = type->is_fixed ? text_view(&type->example) : draw_token(self, type);
    struct view separator;
    struct modes after;
    struct lexed_token lexed;
    bool is_read = token_text_lex(token_text, text, &after, &lexed);
    if (grammar->work > MAX_WORK)
        reject(self, "that its lexer is simple enough to check the tokens in time");
    if (!is_read) {
        if (!grammar->has_lexer_code)
            reject(self, "that the lexer's mode allows each token");
        after = token_text->modes;
        modes_apply(&after, &grammar->lexemes[type->first_lexeme]);
    }
    if (!separators_choose(&self->separators, grammar, modes_current(&token_text->modes), text,
                           lexed.state, &separator) &&
        !grammar->has_lexer_code && !type->is_shadowed)
        self->may_have_merged = true;
    self->may_have_merged |= lexed.may_change && !grammar->has_lexer_code;
    token_text->modes = after;
    bd_write(self->out, separator.data, separator.size);
    bd_write(self->out, text.data, text.size);
}

/* ---- Terms ---- */

static void expand_rule(struct generator *self, uint32_t number)
{
    const struct rule *rule = &self->grammar->rules[number];
    BD_SPAN_AS(self->c, rule->origin);
    self->open_count[number]++;
    expand(self, rule->body);
    self->open_count[number]--;
}

static void expand(struct generator *self, uint32_t number)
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
    case TERM_EOF:
        self->is_after_eof = true;
        self->spare.choices += term->min_cost.choices;
        break;
    default:
        for (size_t i = 0; i < term->count; i++)
            expand(self, term->parts[i]);
    }
    self->spare.height++;
}

static void generate(struct grammar *grammar, bd_buf *out, size_t reserve)
{
    bd_case *c = out->owner;
    struct generator *self = case_take(c, sizeof *self);
    emit_begin(c, "grammar", GRAMMAR_VERSION);
    self->c = c;
    self->out = out;
    self->grammar = grammar;
    self->spare =
        (struct cost){(int64_t)draw_budget_left(c) - (int64_t)reserve, MAX_STEPS, MAX_HEIGHT};
    self->open_count = bd_alloc(c, grammar->rule_count * sizeof *self->open_count);
    self->first_choice = c->record.state->choice_count;
    self->is_after_eof = self->may_have_merged = false;
    self->separators = (struct separators){0};
    grammar->work = MAX_WORK - WORK_FOR_CASE;
    lexer_trim(grammar->lexer);
    token_text_init(&self->token_text, grammar, c->words);
    pay(self, grammar->terms[grammar->rules[grammar->start].body].min_cost);
    expand_rule(self, grammar->start);
    for (size_t i = 0; i < self->separators.count && !grammar->has_lexer_code; i++)
        self->may_have_merged |= lexer_matches_end(grammar->lexer, self->separators.states[i]);
    /* Tokens that merge, such as two runs of text, mostly still leave a sentence, so the parser
     * decides. */
    if (self->may_have_merged && !parse_is_sentence(grammar, (struct view){out->data, out->size}))
        reject(self, "that a skipped token can keep two others from fusing");
}

/* ---- Saved sentences ---- */

static void parse_saved(struct grammar *grammar, bd_case *c)
{
    const struct view *saved = c->sentences->begin(c->sentences, grammar->hash);
    struct choices parsed = {0};
    if (saved && grammar_parse(grammar, *saved, &parsed, &(struct error){0}))
        c->sentences->replace(c->sentences,
                              choices_copy(&parsed, case_take(c, choices_size(&parsed))));
    free((void *)parsed.items);
    free((void *)parsed.bytes);
}

void grammar_generate(struct grammar *grammar, bd_buf *out, size_t reserve)
{
    bd_case *c = out->owner;
    size_t first = c->record.state->choice_count;
    if (UNLIKELY(c->sentences))
        parse_saved(grammar, c);
    generate(grammar, out, reserve);
    struct view text = {out->data, out->size};
    if (UNLIKELY(c->sentences))
        c->sentences->end(c->sentences, text);
    if (UNLIKELY(c->keeps_outline))
        record_add_sentence(&c->record, first, text,
                            hash_bytes(text.data, text.size, grammar->hash));
}
