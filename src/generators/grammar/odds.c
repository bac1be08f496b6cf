#include "generators/grammar/odds.h"

/* The odds of one more iteration of a loop, against 1 for stopping. */
#define ODDS_OF_ITERATION 1.3F
#define LEAST_OUTER_ODDS 0.3F /* in a rule that is not inside itself */
#define ODDS_WHEN_FINISHING 0.02F
#define WEIGHT_OF_EOF 0.06F

enum { FULL_WEIGHT = 1024 };

unsigned odds_weight(const struct term *part, bool is_first, enum restraint restraint,
                     bool is_after_eof)
{
    bool finishes = restraint & RESTRAINT_FINISHING;
    float share = part->kind == TERM_EOF && !is_after_eof           ? WEIGHT_OF_EOF
                  : finishes && !is_first && part->min_cost.choices ? 0
                  : restraint & RESTRAINT_DAMPED                    ? part->damping
                                                                    : 1;
    return 1 + (unsigned)(share * FULL_WEIGHT);
}

static struct choice_odds of_choice(const struct grammar *grammar, const struct network_node *node)
{
    const struct term *terms = grammar->terms;
    const uint32_t *parts = terms[node->term].parts;
    struct cost least = terms[parts[0]].min_cost;
    struct price *extras = grammar->odds->extras + node->first_edge;
    unsigned *weights = grammar->odds->weights + (size_t)RESTRAINT_COUNT * node->first_edge;
    struct choice_odds choice = {.extras = extras, .weights = weights};
    for (size_t i = 0; i < node->edge_count; i++) {
        const struct term *part = &terms[parts[i]];
        extras[i] = (struct price){part->min_cost.choices - least.choices,
                                   part->min_cost.steps - least.steps};
        choice.most = (struct price){MAX(choice.most.choices, extras[i].choices),
                                     MAX(choice.most.steps, extras[i].steps)};
        for (enum restraint restraint = 0; restraint < RESTRAINT_COUNT; restraint++)
            choice.totals[restraint] += weights[(size_t)restraint * node->edge_count + i] =
                odds_weight(part, !i, restraint, false);
    }
    return choice;
}

static struct loop_odds of_loop(const struct grammar *grammar, const struct network_node *node)
{
    const struct term *term = &grammar->terms[node->term];
    const struct term *body = &grammar->terms[term->parts[0]];
    struct loop_odds loop = {{body->min_cost.choices + 1, body->min_cost.steps},
                             grammar->rules[term->rule].origin + node->term};
    for (enum restraint restraint = 0; restraint < RESTRAINT_COUNT; restraint++) {
        float odds = restraint & RESTRAINT_FINISHING ? ODDS_WHEN_FINISHING
                     : !body->is_recursive           ? (term->is_repeated ? ODDS_OF_ITERATION : 1)
                     : restraint & RESTRAINT_DAMPED  ? body->damping
                                                     : MAX(body->damping, LEAST_OUTER_ODDS);
        loop.odds[restraint] = (uint32_t)((double)UINT32_MAX * odds / (1 + odds));
    }
    return loop;
}

static bool is_sure_to_draw(const struct grammar *grammar, uint32_t rule)
{
    const struct network_node *nodes = grammar->network->nodes;
    for (uint32_t at = grammar->network->entries[rule]; at; at = nodes[at].next)
        if (nodes[at].kind == NODE_CHOICE || nodes[at].kind == NODE_LOOP ||
            (nodes[at].kind == NODE_TOKEN && !grammar->types[nodes[at].target].is_fixed))
            return true;
    return false;
}

void odds_create(struct grammar *grammar)
{
    const struct network *network = grammar->network;
    struct odds *odds = grammar->odds = memory_zeroed(1, sizeof *odds);
    odds->of_node = memory_zeroed(network->node_count, sizeof *odds->of_node);
    odds->extras = memory_zeroed(network->edge_count, sizeof *odds->extras);
    odds->weights = memory_zeroed(network->edge_count, RESTRAINT_COUNT * sizeof *odds->weights);
    odds->scratch = memory_zeroed(network->edge_count, sizeof *odds->scratch);
    AUTO_FREE struct call_odds *calls = memory_zeroed(grammar->rule_count, sizeof *calls);
    for (uint32_t i = 1; i < grammar->rule_count; i++)
        calls[i] = (struct call_odds){grammar->rules[i].origin, network->entries[i],
                                      is_sure_to_draw(grammar, i)};
    for (uint32_t i = 1; i < network->node_count; i++) {
        const struct network_node *node = &network->nodes[i];
        if (node->kind == NODE_CHOICE)
            odds->of_node[i].choice = of_choice(grammar, node);
        else if (node->kind == NODE_LOOP)
            odds->of_node[i].loop = of_loop(grammar, node);
        else if (node->kind == NODE_CALL)
            odds->of_node[i].call = calls[node->target];
    }
}

void odds_free(struct odds *odds)
{
    if (!odds)
        return;
    free(odds->of_node);
    free(odds->extras);
    free(odds->weights);
    free(odds->scratch);
    free(odds);
}
