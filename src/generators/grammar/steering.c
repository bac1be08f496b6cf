#include "generators/grammar/steering.h"

#include "generators/grammar/lexer/mode_stack.h"
#include "generators/grammar/network.h"

enum { MAX_REACH_SIZE = 1 << 22, OPERATIONS_PER_STEP = 16 };

#define ALL_CONTEXTS (STEERING_BLANK - 1)

static uint64_t *reach_of(const struct steering *self, uint32_t node)
{
    return self->reach + (size_t)node * self->contexts.count;
}

uint64_t steering_goal_before(const struct steering *self, uint32_t node, uint64_t goal)
{
    const uint64_t *reach = reach_of(self, node);
    uint64_t before = self->can_show[node] ? STEERING_BLANK : goal & STEERING_BLANK;
    for (uint32_t i = 0; i < self->contexts.count; i++)
        before |= (uint64_t)((reach[i] & goal) != 0) << i;
    return before;
}

enum outlook steering_outlook(const struct steering *self, uint32_t node, uint64_t progress,
                              uint64_t goal)
{
    if (!(reach_of(self, node)[__builtin_ctzll(progress)] & goal))
        return OUTLOOK_DEAD_END;
    return progress & ~goal & STEERING_BLANK && !self->can_show[node] ? OUTLOOK_BLANK
                                                                      : OUTLOOK_GOOD;
}

/* ---- What each node can reach ---- */

/* What is reached from a node, starting in any of the contexts. */
static uint64_t reach_from(const struct steering *self, uint32_t node, uint64_t contexts)
{
    uint64_t reached = 0;
    for (; contexts; contexts &= contexts - 1)
        reached |= reach_of(self, node)[__builtin_ctzll(contexts)];
    return reached;
}

/* The contexts in which a node's edges are taken, if it is entered in `context`. */
static uint64_t pass(const struct grammar *grammar, const struct network_node *node,
                     uint32_t context)
{
    const struct steering *self = grammar->steering;
    switch (node->kind) {
    case NODE_CALL:
        return reach_of(self, grammar->network->entries[node->target])[context] &
               steering_possible_ends(self, node->target, context);
    case NODE_TOKEN:
        return contexts_moves(&self->contexts, node->target)[context];
    case NODE_EOF:
        return context_bit(CONTEXT_ENDED);
    default:
        return context_bit(context);
    }
}

static bool update_reach(void *facts, uint32_t number)
{
    struct grammar *grammar = facts;
    const struct steering *self = grammar->steering;
    const struct network_node *node = &grammar->network->nodes[number];
    const uint32_t *edges = network_edges(grammar->network, node);
    uint64_t *reach = reach_of(self, number);
    bool has_grown = false;
    grammar->work += 1 + node->edge_count * self->contexts.count / OPERATIONS_PER_STEP;
    for (uint32_t context = 0; context < self->contexts.count && grammar->work <= MAX_WORK;
         context++) {
        uint64_t passed = pass(grammar, node, context);
        uint64_t reached = node->kind == NODE_RETURN ? passed : 0;
        for (uint32_t i = 0; i < node->edge_count; i++)
            reached |= reach_from(self, edges[i], passed);
        has_grown |= (reached & ~reach[context]) != 0;
        reach[context] |= reached;
    }
    return has_grown;
}

/* If that takes too long, nothing is taken for a dead end. */
static void find_reach(struct grammar *grammar)
{
    const struct steering *self = grammar->steering;
    grammar->work = 0;
    network_propagate(grammar->network, update_reach, grammar);
    for (uint32_t node = 1; grammar->work > MAX_WORK && node < grammar->network->node_count; node++)
        for (uint32_t context = 0; context < self->contexts.count; context++)
            reach_of(self, node)[context] = context_bit(CONTEXT_UNKNOWN);
}

/* If each sentence needs a token that the lexer never gives, the other dead ends are still worth
 * avoiding. */
static void allow_impossible_tokens(const struct contexts *contexts)
{
    for (uint32_t type = 1; type < contexts->grammar->type_count; type++) {
        uint64_t *moves = contexts_moves(contexts, type);
        bool is_possible = false;
        for (uint32_t from = CONTEXT_ENDED + 1; from < contexts->count; from++)
            is_possible |= moves[from] != 0;
        for (uint32_t from = 0; from < contexts->count && !is_possible; from++)
            moves[from] = from == CONTEXT_ENDED ? 0 : context_bit(CONTEXT_UNKNOWN);
    }
}

/* ---- Blank sentences ---- */

static bool shows(const struct grammar *grammar, const struct network_node *node)
{
    if (node->kind != NODE_TOKEN && node->kind != NODE_TEXT)
        return false;
    struct view text = node->kind == NODE_TEXT ? grammar->terms[node->term].text
                                               : text_view(&grammar->types[node->target].example);
    for (size_t i = 0; i < text.size; i++)
        if (!text.data[i] || !strchr(" \t\r\n", text.data[i]))
            return true;
    return false;
}

static void find_what_shows(const struct grammar *grammar)
{
    struct steering *self = grammar->steering;
    const struct network *network = grammar->network;
    for (uint32_t i = 1; i < network->node_count; i++)
        self->can_show[i] = self->shows[i] = shows(grammar, &network->nodes[i]);
    network_mark_leading(network, self->can_show);
}

/* ---- Where to ask ---- */

/* For each rule, what all its goals have in common. The sets only shrink from one pass to the next.
 * If they have not settled in time, they are left empty, which is safe. */
static uint64_t *find_least_goals(struct grammar *grammar)
{
    const struct network *network = grammar->network;
    uint64_t *goals = memory_zeroed(grammar->rule_count, sizeof *goals);
    memset(goals, UINT8_MAX, grammar->rule_count * sizeof *goals);
    goals[0] = grammar->steering->last_goal;
    grammar->work = 0;
    for (bool has_shrunk = true; has_shrunk;) {
        has_shrunk = false;
        for (uint32_t i = network->node_count; --i;) {
            const struct network_node *node = &network->nodes[i];
            if (node->kind != NODE_CALL)
                continue;
            uint64_t goal = steering_goal_before(grammar->steering, node->next, goals[node->rule]);
            has_shrunk |= (goals[node->target] & ~goal) != 0;
            goals[node->target] &= goal;
        }
        if ((grammar->work += network->node_count) > MAX_WORK)
            return memset(goals, 0, grammar->rule_count * sizeof *goals);
    }
    return goals;
}

/* A token is a risk where its text may decide the context, and not each of those is good. */
static uint64_t risks_of_token(const struct steering *self, const struct network_node *node,
                               uint64_t goal)
{
    uint64_t good = steering_goal_before(self, node->next, goal);
    uint64_t risks = 0;
    for (uint32_t context = 0; context < self->contexts.count; context++) {
        uint64_t moves = contexts_moves(&self->contexts, node->target)[context];
        risks |= moves & ~good && moves & (moves - 1) ? context_bit(context) : 0;
    }
    return risks;
}

/* A balanced rule's goal also depends on where it began. That can matter wherever it pops a mode
 * itself. */
static void forget_goals_with_pops(const struct grammar *grammar, uint64_t *goals)
{
    AUTO_FREE bool *pops = memory_zeroed(grammar->type_count, sizeof *pops);
    for (const struct lexeme *lexeme = grammar->lexemes + 1;
         lexeme < grammar->lexemes + grammar->lexeme_count; lexeme++)
        pops[lexeme->type] |= lexeme->command_count && lexeme->commands[0].kind == MODE_POP;
    for (uint32_t i = 1; i < grammar->network->node_count; i++) {
        const struct network_node *node = &grammar->network->nodes[i];
        if (node->kind == NODE_TOKEN && pops[node->target] &&
            grammar->steering->is_balanced[node->rule])
            goals[node->rule] = 0;
    }
}

static void find_risks(struct grammar *grammar)
{
    struct steering *self = grammar->steering;
    const struct network *network = grammar->network;
    AUTO_FREE uint64_t *goals = find_least_goals(grammar);
    forget_goals_with_pops(grammar, goals);
    for (uint32_t i = 1; i < network->node_count; i++) {
        const struct network_node *node = &network->nodes[i];
        const uint32_t *edges = network_edges(network, node);
        if (node->kind == NODE_TOKEN)
            self->risks[i] = risks_of_token(self, node, goals[node->rule]);
        for (uint32_t j = 0; node->edge_count > 1 && j < node->edge_count; j++)
            self->risks[i] |=
                edges[j] ? ~steering_goal_before(self, edges[j], goals[node->rule]) : 0;
    }
}

void steering_create(struct grammar *grammar)
{
    const struct network *network = grammar->network;
    struct steering *self = grammar->steering = memory_zeroed(1, sizeof *self);
    uint32_t room = MAX(MAX_REACH_SIZE / MAX(network->node_count, grammar->type_count), 2);
    grammar->work = 0;
    contexts_find(&self->contexts, grammar, MIN(room, MAX_CONTEXTS));
    self->reach = memory_zeroed(network->node_count, self->contexts.count * sizeof *self->reach);
    self->risks = memory_zeroed(network->node_count, sizeof *self->risks);
    self->shows = memory_zeroed(network->node_count, sizeof *self->shows);
    self->can_show = memory_zeroed(network->node_count, sizeof *self->can_show);
    self->last_goal = ALL_CONTEXTS;
    self->is_balanced = mode_stack_find_balanced(grammar);
    for (uint32_t context = 0; context < self->contexts.count; context++)
        self->balanced_ends[context] = contexts_in_mode_of(&self->contexts, context) |
                                       context_bit(CONTEXT_UNKNOWN) | context_bit(CONTEXT_ENDED) |
                                       STEERING_BLANK;
    find_reach(grammar);
    if (!reach_of(self, network->start)[self->contexts.of_mode[0]]) {
        allow_impossible_tokens(&self->contexts);
        find_reach(grammar);
    }
    find_what_shows(grammar);
    find_risks(grammar);
}

void steering_free(struct steering *steering)
{
    if (!steering)
        return;
    contexts_free(&steering->contexts);
    free(steering->is_balanced);
    free(steering->reach);
    free(steering->risks);
    free(steering->shows);
    free(steering->can_show);
    free(steering);
}
