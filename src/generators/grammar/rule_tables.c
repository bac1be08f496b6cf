#include "generators/grammar/rule_tables.h"

/* The odds of one more iteration of a loop, against 1 for stopping. */
#define ODDS_OF_ITERATION 1.3F
#define LEAST_OUTER_ODDS 0.3F /* in a rule that is not inside itself */
#define ODDS_WHEN_FINISHING 0.02F
#define WEIGHT_OF_EOF 0.06F

enum { FULL_WEIGHT = 1024 };

/* The arrays are filled from the front. The first nodes are the rules' bodies. */
struct compiler {
    const struct grammar *grammar;
    struct rule_tables *tables;
    size_t node_count, choice_count, loop_count, alternative_count;
};

unsigned rule_tables_weight(const struct term *part, bool is_first, enum restraint restraint,
                            bool is_after_eof)
{
    bool finishes = restraint & RESTRAINT_FINISHING;
    float share = part->kind == TERM_EOF && !is_after_eof           ? WEIGHT_OF_EOF
                  : finishes && !is_first && part->min_cost.choices ? 0
                  : restraint & RESTRAINT_DAMPED                    ? part->damping
                                                                    : 1;
    return 1 + (unsigned)(share * FULL_WEIGHT);
}

static const struct rule_choice *compile_choice(struct compiler *self, const struct term *term)
{
    const struct term *terms = self->grammar->terms;
    struct cost least = terms[term->parts[0]].min_cost;
    struct cost *extras = self->tables->extras + self->alternative_count;
    unsigned *weights = self->tables->weights + RESTRAINT_COUNT * self->alternative_count;
    struct rule_choice *choice = &self->tables->choices[self->choice_count++];
    *choice = (struct rule_choice){.extras = extras, .weights = weights};
    self->alternative_count += term->count;
    for (size_t i = 0; i < term->count; i++) {
        const struct term *part = &terms[term->parts[i]];
        extras[i] = (struct cost){part->min_cost.choices - least.choices,
                                  part->min_cost.steps - least.steps, part->min_cost.height};
        choice->most = (struct cost){MAX(choice->most.choices, extras[i].choices),
                                     MAX(choice->most.steps, extras[i].steps),
                                     MAX(choice->most.height, extras[i].height)};
        for (enum restraint restraint = 0; restraint < RESTRAINT_COUNT; restraint++)
            choice->totals[restraint] += weights[(size_t)restraint * term->count + i] =
                rule_tables_weight(part, !i, restraint, false);
    }
    return choice;
}

static const struct rule_loop *compile_loop(struct compiler *self, uint32_t number)
{
    const struct term *term = &self->grammar->terms[number];
    const struct term *body = &self->grammar->terms[term->parts[0]];
    struct rule_loop *loop = &self->tables->loops[self->loop_count++];
    *loop = (struct rule_loop){body->min_cost, self->grammar->rules[term->rule].origin + number,
                               .is_optional = term->is_optional, .is_repeated = term->is_repeated};
    loop->extra.choices++;
    for (enum restraint restraint = 0; restraint < RESTRAINT_COUNT; restraint++) {
        float odds = restraint & RESTRAINT_FINISHING ? ODDS_WHEN_FINISHING
                     : !body->is_recursive           ? (term->is_repeated ? ODDS_OF_ITERATION : 1)
                     : restraint & RESTRAINT_DAMPED  ? body->damping
                                                     : MAX(body->damping, LEAST_OUTER_ODDS);
        loop->odds[restraint] = (uint32_t)((double)UINT32_MAX * odds / (1 + odds));
    }
    return loop;
}

static struct rule_node reference_to(const struct compiler *self, uint32_t rule)
{
    return (struct rule_node){TERM_RULE, .target = rule, .parts = &self->tables->nodes[rule],
                              .origin = self->grammar->rules[rule].origin};
}

static struct rule_node compile_term(struct compiler *self, uint32_t number)
{
    const struct term *term = &self->grammar->terms[number];
    if (term->kind == TERM_RULE)
        return reference_to(self, term->target);
    struct rule_node *parts = self->tables->nodes + self->node_count;
    struct rule_node node = {term->kind, number,
                             term->kind == TERM_TOKEN ? term->target : term->rule,
                             term->count & INT32_MAX, .parts = parts};
    self->node_count += term->count;
    if (term->kind == TERM_CHOICE)
        node.choice = compile_choice(self, term);
    else if (term->kind == TERM_LOOP)
        node.loop = compile_loop(self, number);
    node.is_sure_to_draw =
        term->kind == TERM_CHOICE || term->kind == TERM_LOOP ||
        (term->kind == TERM_TOKEN && self->grammar->types[term->target].first_lexeme &&
         !self->grammar->types[term->target].is_fixed);
    for (size_t i = 0; i < term->count; i++) {
        parts[i] = compile_term(self, term->parts[i]);
        node.is_sure_to_draw |= parts[i].is_sure_to_draw;
    }
    return node;
}

void rule_tables_create(struct grammar *grammar)
{
    size_t parts = 0;
    size_t of_kind[TERM_OTHER_TOKEN + 1] = {0};
    for (size_t i = 1; i < grammar->term_count; i++) {
        parts += grammar->terms[i].count;
        of_kind[grammar->terms[i].kind]++;
    }
    struct rule_tables *tables = grammar->tables = memory_zeroed(1, sizeof *tables);
    tables->nodes = memory_zeroed(grammar->rule_count + parts, sizeof *tables->nodes);
    tables->choices = memory_zeroed(of_kind[TERM_CHOICE], sizeof *tables->choices);
    tables->loops = memory_zeroed(of_kind[TERM_LOOP], sizeof *tables->loops);
    tables->extras = memory_zeroed(parts, sizeof *tables->extras);
    tables->weights = memory_zeroed(parts, RESTRAINT_COUNT * sizeof *tables->weights);
    tables->scratch = memory_zeroed(parts, sizeof *tables->scratch);
    struct compiler self = {grammar, tables, grammar->rule_count};
    for (uint32_t i = 1; i < grammar->rule_count; i++)
        if (!grammar->rules[i].is_lexical)
            tables->nodes[i] = compile_term(&self, grammar->rules[i].body);
    tables->start = reference_to(&self, grammar->start);
}

void rule_tables_free(struct rule_tables *tables)
{
    if (!tables)
        return;
    free(tables->nodes);
    free(tables->choices);
    free(tables->loops);
    free(tables->extras);
    free(tables->weights);
    free(tables->scratch);
    free(tables);
}
