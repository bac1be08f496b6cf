/* Draws a sentence of a grammar by walking its network, so that it always ends within the case's
 * budget.
 *
 * The start rule's minimum cost (min_cost.c) is taken from the budget at the outset, and what
 * remains is `spare`. A costlier alternative, or one more iteration of a loop, is offered only if
 * `spare` covers the difference, which is then taken from it. The cheapest way to finish all that
 * is open is thus always paid for, whatever a mutation does to the choices.
 *
 * The open rules are on a stack of its own, as a recursive list is as deep as it is long. */
#include "base/hash.h"
#include "generators/emit.h"
#include "generators/grammar/rule_copier.h"

enum {
    CHOICES_TO_FINISH = 500,
    WORK_FOR_CASE = MAX_WORK / 6,
    STEPS_PER_CHOICE = 32, /* of a budget that is too large for MAX_STEPS */
    /* Whatever works on a case's spans may recurse, so the deepest rules get none. */
    MOST_SPANS_OF_RULE = 200,
    MOST_OPEN_SPANS = 2000,
    /* How much likelier a good edge is made than one with another outlook. */
    GOOD_OVER_DEAD_END = 4096,
    GOOD_OVER_BLANK = 128,
    LONGEST_BLANK = 32, /* in bytes, that is steered */
};

/* Past a point, the alternatives and iterations that make a sentence longer become rare. */
static inline enum restraint restraint_of(const struct generator *self,
                                          const struct network_node *node)
{
    bool finishes = self->is_after_eof |
                    (self->c->record.state->choice_count - self->first_choice > CHOICES_TO_FINISH);
    return finishes * RESTRAINT_FINISHING + (self->open_counts[node->rule] > 1) * RESTRAINT_DAMPED;
}

/* ---- Spans ---- */

static inline bool open_span(struct generator *self, uint32_t rule, uint64_t origin, uint32_t first)
{
    uint32_t outer = self->c->open_span;
    LIST_PUSH(self->outer_spans, outer);
    if (self->open_counts[rule] <= MOST_SPANS_OF_RULE && self->open_spans < MOST_OPEN_SPANS)
        span_open(self->c, origin, first);
    self->open_spans += self->c->open_span != outer;
    return self->c->open_span != outer;
}

static inline void close_span(struct generator *self)
{
    uint32_t outer = LIST_POP(self->outer_spans);
    self->open_spans -= self->c->open_span != outer;
    span_close_to(self->c, outer);
}

/* ---- Steering ---- */

static inline bool is_at_risk(const struct generator *self, uint32_t node)
{
    return UNLIKELY(self->steering->risks[node] & self->progress);
}

static uint64_t current_goal(struct generator *self)
{
    struct frame *frames = self->frames.items;
    for (uint32_t i = self->known_goals; i < self->frames.count; i++) {
        const struct network_node *call = &self->nodes[frames[i].call];
        uint64_t outer = i ? frames[i - 1].goal : self->steering->last_goal;
        frames[i].goal = steering_goal_before(self->steering, call->next, outer) &
                         steering_possible_ends(self->steering, call->target, frames[i].context);
    }
    self->known_goals = self->frames.count;
    return frames[self->frames.count - 1].goal;
}

static enum outlook outlook_of(struct generator *self, uint32_t node)
{
    return steering_outlook(self->steering, node, self->progress, current_goal(self));
}

/* It stays above 0, so that the edge can be replayed. */
static unsigned steer_weight(unsigned weight, enum outlook outlook, enum outlook best)
{
    return outlook == best            ? weight * GOOD_OVER_DEAD_END
           : outlook == OUTLOOK_BLANK ? weight * (GOOD_OVER_DEAD_END / GOOD_OVER_BLANK)
                                      : 1;
}

__attribute__((noinline)) static uint32_t steer_odds(struct generator *self, const uint32_t *edges,
                                                     uint32_t odds)
{
    enum outlook stop = outlook_of(self, edges[EDGE_STOP]);
    enum outlook go_on = outlook_of(self, edges[EDGE_GO_ON]);
    if (stop >= go_on)
        return stop == go_on ? odds : 1;
    return UINT32_MAX - (stop == OUTLOOK_BLANK ? UINT32_MAX / GOOD_OVER_BLANK : 0);
}

/* ---- Choices and loops ---- */

static bool is_offered(const struct generator *self, uint32_t at, size_t edge)
{
    return !edge || generator_affords(self, &self->odds[at].choice.extras[edge]);
}

/* The edge that finishes soonest among those with the best outlook. The cheapest of all surely
 * does. Any other might lead back to this choice for ever, unless it is not recursive. If there is
 * no such edge, it returns the count. */
static size_t find_finishing_edge(const struct generator *self, uint32_t at, uint64_t goal,
                                  enum outlook *best)
{
    const struct network_node *node = &self->nodes[at];
    const struct term *terms = self->grammar->terms;
    const uint32_t *edges = network_edges(self->grammar->network, node);
    size_t found = 0;
    *best = steering_outlook(self->steering, edges[0], self->progress, goal);
    for (size_t i = 1; i < node->edge_count; i++) {
        enum outlook outlook = steering_outlook(self->steering, edges[i], self->progress, goal);
        if (!is_offered(self, at, i) || outlook < *best)
            continue;
        if (outlook > *best || found == node->edge_count)
            found = terms[terms[node->term].parts[i]].is_recursive ? node->edge_count : i;
        *best = outlook;
    }
    return found;
}

__attribute__((noinline)) static size_t draw_edge_with_care(struct generator *self, uint32_t at)
{
    const struct network_node *node = &self->nodes[at];
    const struct term *terms = self->grammar->terms;
    const uint32_t *edges = network_edges(self->grammar->network, node);
    unsigned *weights = self->grammar->odds->scratch;
    uint64_t goal = current_goal(self);
    enum outlook best = OUTLOOK_GOOD;
    size_t finishing = find_finishing_edge(self, at, goal, &best);
    enum restraint restraint = restraint_of(self, node);
    if (finishing == node->edge_count && restraint & RESTRAINT_FINISHING)
        restraint = RESTRAINT_DAMPED;
    for (size_t i = 0; i < node->edge_count; i++) {
        enum outlook outlook = steering_outlook(self->steering, edges[i], self->progress, goal);
        unsigned weight = odds_weight(&terms[terms[node->term].parts[i]], i == finishing, restraint,
                                      self->is_after_eof);
        weights[i] = is_offered(self, at, i) ? steer_weight(weight, outlook, best) : 0;
    }
    return bd_weighted(self->c, weights, node->edge_count);
}

static inline uint32_t pass_choice(struct generator *self, uint32_t at)
{
    const struct network_node *node = &self->nodes[at];
    const struct choice_odds *choice = &self->odds[at].choice;
    size_t restraint = restraint_of(self, node);
    size_t edge = LIKELY(generator_affords(self, &choice->most) && !self->is_after_eof) &&
                          !is_at_risk(self, at)
                      ? draw_weighted_of(self->c, choice->weights + restraint * node->edge_count,
                                         node->edge_count, choice->totals[restraint])
                      : draw_edge_with_care(self, at);
    generator_pay(self, choice->extras[edge]);
    return network_edges(self->grammar->network, node)[edge];
}

/* The draws and spans are those of BD_REPEAT, with other odds. */
static inline uint32_t pass_loop(struct generator *self, uint32_t at)
{
    bd_case *c = self->c;
    const struct network_node *node = &self->nodes[at];
    const struct loop_odds *loop = &self->odds[at].loop;
    const uint32_t *edges = network_edges(self->grammar->network, node);
    if (c->keeps_spans && node->follows_iteration)
        close_span(self);
    bool must = !edges[EDGE_STOP];
    bool may = must || (edges[EDGE_GO_ON] && generator_affords(self, &loop->extra));
    uint32_t odds = loop->odds[restraint_of(self, node)];
    if (is_at_risk(self, at) && may != must)
        odds = steer_odds(self, edges, odds);
    uint32_t first = c->record.state->choice_count;
    if (!draw_fast(c, CHOICE_REPEAT, must, may, odds))
        return edges[EDGE_STOP];
    if (!must)
        generator_pay(self, loop->extra);
    if (c->keeps_spans)
        open_span(self, node->rule, loop->origin, first);
    return edges[EDGE_GO_ON];
}

/* ---- Tokens ---- */

/* A sentence that stays blank for long may have no way to show anything. */
static inline uint64_t blankness_after(const struct generator *self, uint32_t node)
{
    bool is_blank = self->progress & STEERING_BLANK && !self->steering->shows[node] &&
                    self->writer.out->size < LONGEST_BLANK;
    return is_blank ? STEERING_BLANK : 0;
}

static inline uint64_t context_of(const struct generator *self, const struct modes *modes,
                                  const struct separators *open)
{
    return context_bit(contexts_of(&self->steering->contexts, modes_current(modes), open));
}

/* Whether a text neither fuses with the tokens before it, nor leads to a dead end. */
static bool suits(struct token_text *token_text, struct view text)
{
    struct generator *self =
        (struct generator *)((char *)token_text - offsetof(struct generator, writer.token_text));
    struct separators open = self->writer.separators;
    struct modes after;
    struct reading reading = token_text_read(token_text, text, &after);
    return separators_choose(&open, self->grammar, modes_current(&token_text->modes), text, reading,
                             &(struct view){0}) &&
           steering_outlook(self->steering, self->nodes[self->token].next,
                            context_of(self, &after, &open),
                            current_goal(self)) != OUTLOOK_DEAD_END;
}

static struct view draw_token(struct generator *self, uint32_t at, const struct token_type *type)
{
    BD_SPAN_AS(self->c, type->origin);
    struct token_text *token_text = &self->writer.token_text;
    bool may_fuse = self->steering->contexts.has_fusing || self->writer.separators.count > 1;
    int64_t spare = MIN(self->spare.choices, self->spare.steps);
    self->token = at;
    token_text->suits = may_fuse || is_at_risk(self, at) ? suits : NULL;
    token_text->longest = type->example.size + (size_t)MAX(spare, 0);
    struct view drawn = draw_from_language(self->c, CHOICE_TOKEN, &token_text->language);
    int64_t extra = (int64_t)drawn.size - (int64_t)type->example.size;
    generator_pay(self, (struct price){extra, extra});
    token_text_remember(token_text, type->origin, drawn);
    self->refunds -= MIN(extra, 0);
    return drawn;
}

static void pass_token(struct generator *self, uint32_t at)
{
    uint32_t number = self->nodes[at].target;
    const struct token_type *type = &self->grammar->types[number];
    struct writer *writer = &self->writer;
    if (model_is_left_out(type) || (self->is_after_eof && number == self->grammar->offside.dedent))
        return;
    if (self->is_after_eof)
        writer_reject(writer, "that no token follows EOF");
    if (UNLIKELY(type->is_layout)) {
        writer_put_layout(writer, number);
        generator_pay(self, (struct price){.steps = (int64_t)writer->indentation * INDENT_WIDTH});
    } else {
        writer_begin_token(writer, number);
        writer_put_token(writer,
                         type->is_fixed ? text_view(&type->example) : draw_token(self, at, type));
    }
    self->progress = blankness_after(self, at) |
                     context_of(self, &writer->token_text.modes, &writer->separators);
}

static void pass_text(struct generator *self, uint32_t at)
{
    struct view text = self->grammar->terms[self->nodes[at].term].text;
    bd_write(self->writer.out, text.data, text.size);
    self->progress = blankness_after(self, at) | (self->progress & ~STEERING_BLANK);
}

static void pass_eof(struct generator *self, uint32_t at)
{
    self->is_after_eof = true;
    self->spare.choices += self->grammar->terms[self->nodes[at].term].min_cost.choices;
    self->progress = blankness_after(self, at) | context_bit(CONTEXT_ENDED);
}

/* ---- Rules ---- */

static inline uint32_t enter_rule(struct generator *self, uint32_t at)
{
    bd_case *c = self->c;
    const struct network_node *node = &self->nodes[at];
    const struct call_odds *call = &self->odds[at].call;
    struct unchanged_span span = {0};
    if (c->keeps_spans &&
        open_span(self, node->target, call->origin, c->record.state->choice_count) &&
        self->copier && call->is_sure_to_draw && draw_is_allowed(c))
        span = self->copier->find(self->copier, c);
    if (span.id && rule_copier_enter(self, span)) {
        close_span(self);
        return node->next;
    }
    LIST_PUSH(self->frames,
              (struct frame){at, (uint8_t)__builtin_ctzll(self->progress), span.id != 0});
    self->open_counts[node->target]++;
    return call->entry;
}

static inline uint32_t leave_rule(struct generator *self)
{
    const struct frame *frame = &LIST_POP(self->frames);
    const struct network_node *call = &self->nodes[frame->call];
    self->open_counts[call->target]--;
    self->known_goals = MIN(self->known_goals, self->frames.count);
    if (frame->is_recording)
        rule_copier_leave(self);
    if (self->c->keeps_spans)
        close_span(self);
    return call->next;
}

/* The tests come in the order in which the kinds usually follow each other. Each thus has a branch
 * of its own, which is predicted far better than one jump for all would be. */
static void walk(struct generator *self)
{
    const struct network_node *nodes = self->nodes;
    uint32_t at = self->grammar->network->start;
    for (uint32_t end = nodes[at].next; at != end;) {
        while (nodes[at].kind == NODE_CALL)
            at = enter_rule(self, at);
        if (nodes[at].kind == NODE_CHOICE)
            at = pass_choice(self, at);
        for (; nodes[at].kind == NODE_TOKEN; at = nodes[at].next)
            pass_token(self, at);
        while (nodes[at].kind == NODE_LOOP)
            at = pass_loop(self, at);
        while (nodes[at].kind == NODE_RETURN && at != end)
            at = leave_rule(self);
        for (; nodes[at].kind == NODE_TEXT || nodes[at].kind == NODE_EOF; at = nodes[at].next)
            (nodes[at].kind == NODE_TEXT ? pass_text : pass_eof)(self, at);
    }
}

/* ---- A sentence ---- */

void generator_create(struct grammar *grammar)
{
    struct generator *self = grammar->generator = memory_zeroed(1, sizeof *self);
    self->grammar = grammar;
    self->nodes = grammar->network->nodes;
    self->odds = grammar->odds->of_node;
    self->steering = grammar->steering;
    self->open_counts = memory_zeroed(grammar->rule_count, sizeof *self->open_counts);
}

void generator_free(struct generator *generator)
{
    if (!generator)
        return;
    free(generator->frames.items);
    free(generator->open_counts);
    free(generator->outer_spans.items);
    free(generator->recordings.items);
    free(generator);
}

static struct cost least_cost(const struct grammar *grammar)
{
    return grammar->terms[grammar->rules[grammar->start].body].min_cost;
}

size_t grammar_least_cost(const struct grammar *grammar)
{
    return (size_t)least_cost(grammar).choices;
}

/* A case that was found invalid has left its rules open. */
static void clear_stacks(struct generator *self)
{
    while (self->frames.count)
        self->open_counts[self->nodes[LIST_POP(self->frames).call].target] = 0;
    self->known_goals = self->open_spans = self->outer_spans.count = self->recordings.count = 0;
}

static void generate(struct grammar *grammar, bd_buf *out, size_t reserve)
{
    struct generator *self = grammar->generator;
    bd_case *c = self->c = out->owner;
    struct cost least = least_cost(grammar);
    int64_t budget = (int64_t)draw_budget_left(c);
    clear_stacks(self);
    self->copier = c->keeps_spans ? c->source->copier : NULL;
    self->spare = (struct price){budget - (int64_t)reserve - least.choices,
                                 MAX(MAX_STEPS, STEPS_PER_CHOICE * budget) - least.steps};
    self->refunds = 0;
    self->first_choice = c->record.state->choice_count;
    self->progress = STEERING_BLANK | context_bit(self->steering->contexts.of_mode[0]);
    self->is_after_eof = false;
    grammar->work = MAX_WORK - WORK_FOR_CASE;
    writer_start(&self->writer, grammar, out);
    walk(self);
    writer_finish(&self->writer);
}

/* ---- Saved sentences ---- */

static bool parse_saved_as(struct grammar *grammar, bd_case *c, struct view saved)
{
    struct choices parsed = {0};
    bool parses = grammar && grammar_parse(grammar, saved, &parsed, &(struct error){0});
    if (parses)
        c->sentences->replace(c->sentences,
                              choices_copy(&parsed, case_take(c, choices_size(&parsed))));
    free((void *)parsed.items);
    free((void *)parsed.bytes);
    return parses;
}

static void parse_saved(struct grammar *grammar, bd_case *c)
{
    const struct view *saved = c->sentences->begin(c->sentences, grammar->hash);
    if (saved && !parse_saved_as(grammar, c, *saved))
        parse_saved_as(grammar->version_1, c, *saved);
}

void grammar_generate(struct grammar *grammar, bd_buf *out, size_t reserve)
{
    bd_case *c = out->owner;
    size_t first = c->record.state->choice_count;
    c->record.state->is_generating = true;
    if (UNLIKELY(c->sentences))
        parse_saved(grammar, c);
    bool is_old = draw_version(c, "grammar", GRAMMAR_VERSION, GRAMMAR_VERSION) == 1;
    generate(is_old && grammar->version_1 ? grammar->version_1 : grammar, out, reserve);
    c->record.state->is_generating = false;
    struct view text = {out->data, out->size};
    if (UNLIKELY(c->sentences))
        c->sentences->end(c->sentences, text);
    if (UNLIKELY(c->keeps_outline))
        record_add_sentence(&c->record, first, text,
                            hash_bytes(text.data, text.size, grammar->hash));
}
