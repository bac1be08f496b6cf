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
#include "generators/grammar/lexer/lexer.h"
#include "generators/grammar/lexer/separators.h"
#include "generators/grammar/lexer/token_text.h"
#include "generators/grammar/rule_tables.h"

enum { CHOICES_TO_FINISH = 500, WORK_FOR_CASE = MAX_WORK / 6 };

struct generator {
    bd_case *c;
    bd_buf *out;
    struct grammar *grammar;
    struct {
        int64_t choices, steps;
    } spare;
    int64_t refunds;            /* what tokens shorter than their examples have added to those */
    struct span_copier *copier; /* or NULL */
    uint16_t *open_count;       /* for each rule, how many expansions of it are in progress */
    size_t first_choice;
    bool is_after_eof;
    bool may_have_merged; /* the lexer may not split the text where the tokens end */
    struct separators separators;
    struct token_text token_text;
};

/* `height` is the depth that is left below the node. */
static void expand(struct generator *self, const struct rule_node *node, int64_t height);

/* Past a point, the alternatives and iterations that make a sentence longer become rare. */
static inline enum restraint restraint_of(const struct generator *self,
                                          const struct rule_node *node)
{
    bool finishes = self->is_after_eof |
                    (self->c->record.state->choice_count - self->first_choice > CHOICES_TO_FINISH);
    return finishes * RESTRAINT_FINISHING + (self->open_count[node->target] > 1) * RESTRAINT_DAMPED;
}

static inline bool affords(const struct generator *self, const struct cost *extra, int64_t height)
{
    return extra->choices <= self->spare.choices && extra->steps <= self->spare.steps &&
           extra->height <= height;
}

static inline void pay(struct generator *self, struct cost extra)
{
    self->spare.choices -= extra.choices;
    self->spare.steps -= extra.steps;
}

/* ---- Choices and loops ---- */

__attribute__((noinline)) static size_t
draw_affordable_part(struct generator *self, const struct rule_node *node, int64_t height)
{
    unsigned *weights = self->grammar->tables->scratch;
    const struct term *terms = self->grammar->terms;
    const uint32_t *parts = terms[node->term].parts;
    for (size_t i = 0; i < node->count; i++)
        weights[i] = !i || affords(self, &node->choice->extras[i], height)
                         ? rule_tables_weight(&terms[parts[i]], !i, restraint_of(self, node),
                                              self->is_after_eof)
                         : 0;
    return bd_weighted(self->c, weights, node->count);
}

static inline const struct rule_node *draw_part(struct generator *self,
                                                const struct rule_node *node, int64_t height)
{
    const struct rule_choice *choice = node->choice;
    size_t restraint = restraint_of(self, node);
    size_t part = LIKELY(affords(self, &choice->most, height) && !self->is_after_eof)
                      ? draw_weighted_of(self->c, choice->weights + restraint * node->count,
                                         node->count, choice->totals[restraint])
                      : draw_affordable_part(self, node, height);
    pay(self, choice->extras[part]);
    return &node->parts[part];
}

/* The draws and spans are those of BD_REPEAT, with other odds. */
static inline void expand_loop(struct generator *self, const struct rule_node *node, int64_t height)
{
    bd_case *c = self->c;
    const struct rule_loop *loop = node->loop;
    uint32_t outer = c->open_span;
    for (bool is_first = true;; is_first = false) {
        bool must = is_first && !loop->is_optional;
        bool may = must || ((is_first || loop->is_repeated) && affords(self, &loop->extra, height));
        uint32_t first = c->record.state->choice_count;
        if (!draw_fast(c, CHOICE_REPEAT, must, may, loop->odds[restraint_of(self, node)]))
            return;
        if (!must)
            pay(self, loop->extra);
        if (c->keeps_spans)
            span_open(c, loop->origin, first);
        expand(self, node->parts, height - 1);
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
    struct view drawn = draw_from_language(self->c, CHOICE_TOKEN, &self->token_text.language);
    int64_t extra = (int64_t)drawn.size - (int64_t)type->example.size;
    pay(self, (struct cost){extra, extra});
    token_text_remember(&self->token_text, type->origin, drawn);
    self->refunds -= MIN(extra, 0);
    return drawn;
}

/* Returns how the lexer reads it, and brings the modes up to date. */
static struct reading read_token(struct generator *self, const struct token_type *type,
                                 struct view text)
{
    struct grammar *grammar = self->grammar;
    struct modes after;
    struct reading reading = token_text_read(&self->token_text, text, &after);
    if (grammar->work > MAX_WORK)
        reject(self, "that its lexer is simple enough to check the tokens in time");
    if (!reading.is_token) {
        if (!grammar->has_lexer_code)
            reject(self, "that the lexer's mode allows each token");
        after = self->token_text.modes;
        modes_apply(&after, &grammar->lexemes[type->first_lexeme]);
    }
    self->token_text.modes = after;
    return reading;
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
    uint32_t mode = modes_current(&token_text->modes);
    struct view text = type->is_fixed ? text_view(&type->example) : draw_token(self, type);
    const struct reading *known = token_text_recall(token_text, text);
    struct reading reading = LIKELY(known) ? *known : read_token(self, type, text);
    struct view separator;
    if (!separators_choose(&self->separators, grammar, mode, text, reading, &separator) &&
        !grammar->has_lexer_code && !type->is_shadowed)
        self->may_have_merged = true;
    self->may_have_merged |= reading.may_change && !grammar->has_lexer_code;
    if (UNLIKELY(separator.size > 1)) {
        bd_write(self->out, separator.data, separator.size);
    } else {
        *buf_extend(self->out, 1) = *separator.data;
        self->out->size -= !separator.size;
    }
    bd_write(self->out, text.data, text.size);
}

/* ---- Rules ---- */

static inline void expand_body(struct generator *self, const struct rule_node *node, int64_t height)
{
    self->open_count[node->target]++;
    expand(self, node->parts, height - 1);
    self->open_count[node->target]--;
}

static struct boundary boundary_of(const struct generator *self)
{
    const struct separators *separators = &self->separators;
    const struct modes *modes = &self->token_text.modes;
    return (struct boundary){
        separators->count ? separators->states[0] : 0, modes->stack[0], separators->is_after_word,
        separators->count <= 1 && !modes->top && !self->is_after_eof && !self->may_have_merged};
}

/* A token's span is the innermost one around its choice. */
static void remember_copied_tokens(struct generator *self)
{
    const struct record *record = &self->c->record;
    struct choices choices = record_choices(record);
    const struct span *last = record->spans + record->state->span_count;
    for (const struct span *span = record->spans + self->c->open_span; span <= last; span++)
        if (choices.items[span->first].kind == CHOICE_TOKEN &&
            (span == last || span[1].first > span->first))
            token_text_remember(&self->token_text, span->origin,
                                choices_text(&choices, span->first));
}

static bool copy_body(struct generator *self, const struct expansion *cached, int64_t height)
{
    struct cost most = {cached->paid.choices + cached->refunds,
                        cached->paid.steps + cached->refunds, cached->paid.height};
    if (!affords(self, &most, height) || !self->copier->copy(self->copier, self->c))
        return false;
    struct view text = rule_cache_text(&self->grammar->tables->cache, cached);
    bd_write(self->out, text.data, text.size);
    pay(self, cached->paid);
    self->refunds += cached->refunds;
    self->separators.states[0] = cached->after.open_match;
    self->separators.count = cached->after.open_match != 0;
    self->separators.is_after_word = cached->after.is_after_word;
    self->token_text.modes.stack[0] = cached->after.mode;
    remember_copied_tokens(self);
    return true;
}

/* The parent's choices may not all fit here, as in another mode of the lexer or with less to spare.
 * Then what came of them is not cached. */
__attribute__((noinline)) static void expand_unchanged_body(struct generator *self,
                                                            const struct rule_node *node,
                                                            int64_t height,
                                                            struct unchanged_span span)
{
    struct rule_cache *cache = &self->grammar->tables->cache;
    struct expansion made = {span.id, self->grammar->lexer_resets, boundary_of(self)};
    const struct expansion *cached = rule_cache_find(cache, &made);
    if (cached && copy_body(self, cached, height))
        return;
    const struct record_state *state = self->c->record.state;
    struct cost spare = {self->spare.choices, self->spare.steps};
    int64_t refunds = self->refunds;
    size_t start = self->out->size;
    size_t end_choice = state->choice_count + span.choice_count;
    size_t fresh_answers = self->copier->fresh_answers;
    expand_body(self, node, height);
    if (self->copier->fresh_answers != fresh_answers || state->choice_count != end_choice)
        return;
    made.after = boundary_of(self);
    made.paid =
        (struct cost){spare.choices - self->spare.choices, spare.steps - self->spare.steps, height};
    made.refunds = self->refunds - refunds;
    rule_cache_add(cache, made, (struct view){self->out->data + start, self->out->size - start});
}

static inline void expand_rule(struct generator *self, const struct rule_node *node, int64_t height)
{
    BD_SPAN_AS(self->c, node->origin);
    struct unchanged_span span = {0};
    if (self->copier && node->parts->is_sure_to_draw && draw_is_allowed(self->c))
        span = self->copier->find(self->copier, self->c);
    if (span.id)
        expand_unchanged_body(self, node, height, span);
    else
        expand_body(self, node, height);
}

/* ---- Terms ---- */

static void expand(struct generator *self, const struct rule_node *node, int64_t height)
{
    const struct term *terms = self->grammar->terms;
    for (; node->kind == TERM_CHOICE; height--)
        node = draw_part(self, node, height);
    bool is_sequence = node->kind == TERM_SEQUENCE;
    const struct rule_node *end = is_sequence ? node->parts + node->count : node + 1;
    height -= is_sequence;
    for (node = is_sequence ? node->parts : node; node < end; node++) {
        if (node->kind == TERM_TOKEN) {
            expand_token(self, node->target);
        } else if (node->kind == TERM_RULE) {
            expand_rule(self, node, height);
        } else if (node->kind == TERM_LOOP) {
            expand_loop(self, node, height);
        } else if (node->kind == TERM_TEXT) {
            bd_write(self->out, terms[node->term].text.data, terms[node->term].text.size);
        } else if (node->kind == TERM_EOF) {
            self->is_after_eof = true;
            self->spare.choices += terms[node->term].min_cost.choices;
        } else {
            expand(self, node, height);
        }
    }
}

static struct cost least_cost(const struct grammar *grammar)
{
    return grammar->terms[grammar->rules[grammar->start].body].min_cost;
}

size_t grammar_least_cost(const struct grammar *grammar)
{
    return (size_t)least_cost(grammar).choices;
}

static void generate(struct grammar *grammar, bd_buf *out, size_t reserve)
{
    bd_case *c = out->owner;
    struct generator *self = case_take(c, sizeof *self);
    emit_begin(c, "grammar", GRAMMAR_VERSION);
    self->c = c;
    self->out = out;
    self->grammar = grammar;
    self->spare.choices = (int64_t)draw_budget_left(c) - (int64_t)reserve;
    self->spare.steps = MAX_STEPS;
    self->refunds = 0;
    self->copier = c->keeps_spans ? c->source->copier : NULL;
    self->open_count = bd_alloc(c, grammar->rule_count * sizeof *self->open_count);
    self->first_choice = c->record.state->choice_count;
    self->is_after_eof = self->may_have_merged = false;
    self->separators = (struct separators){0};
    grammar->work = MAX_WORK - WORK_FOR_CASE;
    lexer_trim(grammar->lexer);
    token_text_init(&self->token_text, grammar, c->words);
    pay(self, least_cost(grammar));
    expand_rule(self, &grammar->tables->start, MAX_HEIGHT);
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
