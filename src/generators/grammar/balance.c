/* Weights the recursive parts of a grammar, so that fresh sentences stay small.
 *
 * With equally likely alternatives, a rule such as `e : e '+' e | e '*' e | NUMBER` opens more
 * copies of itself than it closes, and its expected size is infinite. So a term that can lead back
 * to its own rule gets the weight SCALE / (SCALE + E), where E is its expected size, and any other
 * the weight 1. Its weight times its size is then less than SCALE, however large E is. Every rule
 * has a way out, so the expected sizes are finite.
 *
 * The sizes and the weights depend on each other, and are found by a fixed number of rounds of
 * iteration. */
#include "generators/grammar/model.h"

#define SCALE 12.0F /* in choices and tokens */
#define MAX_SIZE 1e6F

enum { ROUNDS = 30 };

/* ---- Recursion ---- */

/* A reference is recursive if it stands in the same strongly connected component of rules as its
 * target. Tarjan's algorithm finds the components. It keeps its stack in these records, as a chain
 * of rules can be deeper than the C stack. It follows references backwards, which gives the same
 * components. */
struct visit {
    uint32_t index, lowlink, caller;
    uint32_t reference; /* the next reference to this rule to follow */
    uint32_t below;     /* the rule under it on Tarjan's stack */
    uint32_t component; /* the first rule of its component, once that is complete */
};

struct tarjan {
    const struct grammar *grammar;
    struct visit *visits;
    uint32_t count, top;
};

static uint32_t enter(struct tarjan *tarjan, uint32_t rule, uint32_t caller)
{
    tarjan->count++;
    tarjan->visits[rule] =
        (struct visit){tarjan->count, tarjan->count, caller,
                       tarjan->grammar->rules[rule].first_reference, tarjan->top};
    return tarjan->top = rule;
}

static uint32_t leave(struct tarjan *tarjan, uint32_t rule)
{
    struct visit *visit = &tarjan->visits[rule];
    struct visit *caller = &tarjan->visits[visit->caller];
    for (; visit->lowlink == visit->index && !visit->component;
         tarjan->top = tarjan->visits[tarjan->top].below)
        tarjan->visits[tarjan->top].component = rule;
    caller->lowlink = MIN(caller->lowlink, visit->lowlink);
    return visit->caller;
}

/* Returns the rule to go on with. */
static uint32_t take_step(struct tarjan *tarjan, uint32_t rule)
{
    struct visit *visit = &tarjan->visits[rule];
    if (!visit->reference)
        return leave(tarjan, rule);
    const struct term *reference = &tarjan->grammar->terms[visit->reference];
    const struct visit *next = &tarjan->visits[reference->rule];
    visit->reference = reference->next_reference;
    if (!next->index)
        return enter(tarjan, reference->rule, rule);
    if (!next->component)
        visit->lowlink = MIN(visit->lowlink, next->index);
    return rule;
}

void balance_mark_recursion(struct grammar *grammar)
{
    struct tarjan tarjan = {grammar, memory_zeroed(grammar->rule_count, sizeof *tarjan.visits)};
    struct term *terms = grammar->terms;
    for (uint32_t first = 1; first < grammar->rule_count; first++)
        for (uint32_t rule = tarjan.visits[first].index ? 0 : enter(&tarjan, first, 0); rule;)
            rule = take_step(&tarjan, rule);
    for (uint32_t i = 1; i < grammar->term_count; i++)
        if (terms[i].kind == TERM_RULE &&
            tarjan.visits[terms[i].target].component == tarjan.visits[terms[i].rule].component)
            for (uint32_t at = i; at && !terms[at].is_recursive; at = terms[at].parent)
                terms[at].is_recursive = true;
    for (uint32_t i = 1; i < grammar->rule_count; i++)
        grammar->has_recursive_tokens |=
            grammar->rules[i].is_lexical && terms[grammar->rules[i].body].is_recursive;
    free(tarjan.visits);
}

/* ---- Expected sizes ---- */

static float expected_size(const struct grammar *grammar, const struct term *term,
                           const float *sizes)
{
    float sum = 0;
    float weights = 0;
    for (uint32_t i = 0; i < model_count_parts(term); i++) {
        uint32_t part = model_part(grammar, term, i);
        bool is_drawn = term->kind == TERM_CHOICE || term->kind == TERM_LOOP;
        float weight = is_drawn ? grammar->terms[part].damping : 1;
        sum += weight * sizes[part];
        weights += weight;
    }
    switch (term->kind) {
    case TERM_CHOICE:
        return term->count ? 1 + sum / weights : 1;
    case TERM_LOOP:
        return 1 + (term->is_optional ? 0 : sizes[term->parts[0]]) +
               (term->is_repeated ? sum : sum / (1 + weights));
    default:
        return term->kind == TERM_TOKEN || term->kind == TERM_TEXT ? 1 : sum;
    }
}

void balance_rules(struct grammar *grammar)
{
    AUTO_FREE float *sizes = memory_zeroed(grammar->term_count, sizeof *sizes);
    for (uint32_t i = 1; i < grammar->term_count; i++)
        grammar->terms[i].damping = 1;
    for (int round = 0; round < ROUNDS; round++) {
        for (uint32_t i = 1; i < grammar->term_count; i++) {
            struct term *term = &grammar->terms[i];
            float size = expected_size(grammar, term, sizes);
            sizes[i] = MIN(size, MAX_SIZE);
            term->damping = term->is_recursive ? SCALE / (SCALE + sizes[i]) : 1;
        }
    }
}
