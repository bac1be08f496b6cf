#include "generators/grammar/lexer/mode_stack.h"

#include "generators/grammar/network.h"

/* ---- Modes beneath others ---- */

/* Returns whether it has learnt anything. Commands after a pop start from any mode. */
static bool follow_commands(struct grammar *grammar, const struct lexeme *lexeme, bool *beneath)
{
    size_t count = grammar->mode_count;
    size_t mode = lexeme->mode;
    bool is_known = true;
    bool has_learnt = false;
    for (const struct mode_command *command = lexeme->commands;
         command < lexeme->commands + lexeme->command_count; command++) {
        bool *row = beneath + command->mode * count;
        for (size_t i = 0; command->kind != MODE_POP && i < count; i++) {
            bool can =
                !is_known || (command->kind == MODE_PUSH ? i == mode : beneath[mode * count + i]);
            has_learnt |= can && !row[i];
            row[i] |= can;
        }
        grammar->work += count / 8;
        is_known = command->kind != MODE_POP;
        mode = command->mode;
    }
    return has_learnt;
}

bool *mode_stack_find_beneath(struct grammar *grammar)
{
    bool *beneath = memory_zeroed(grammar->mode_count, grammar->mode_count * sizeof *beneath);
    for (bool has_learnt = true; has_learnt && grammar->work <= MAX_WORK;) {
        has_learnt = false;
        for (uint32_t i = 1; i < grammar->lexeme_count; i++)
            has_learnt |= follow_commands(grammar, &grammar->lexemes[i], beneath);
    }
    return beneath;
}

/* ---- Balanced rules ---- */

/* Beside a number of modes that are popped. */
enum { NOT_YET_KNOWN = INT32_MIN, VARIED = INT32_MAX, MOST_POPS = 100 };

struct balancer {
    const struct network *network;
    int32_t *of_type; /* how many more modes it pops than it pushes */
    int32_t *of_node; /* the same for the rest of its rule */
};

static int32_t agree(int32_t one, int32_t other)
{
    return one == NOT_YET_KNOWN || one == other ? other : other == NOT_YET_KNOWN ? one : VARIED;
}

static int32_t count_pops(const struct lexeme *lexeme)
{
    if (lexeme->command_count > 1 || lexeme->commands[0].kind == MODE_SET)
        return VARIED;
    return lexeme->commands[0].kind == MODE_POP ? 1 : -1;
}

/* A closing bracket mostly has a lexeme with no command too, for a mode in which none is open. So
 * only those with commands count. Fails if a silent lexeme has any, as that may come anywhere. */
static bool count_pops_of_types(const struct grammar *grammar, int32_t *of_type)
{
    for (const struct lexeme *lexeme = grammar->lexemes + 1;
         lexeme < grammar->lexemes + grammar->lexeme_count; lexeme++) {
        if (!lexeme->command_count)
            continue;
        if (!model_is_visible(lexeme))
            return false;
        int32_t *pops = &of_type[lexeme->type];
        *pops = agree(*pops ? *pops : NOT_YET_KNOWN, count_pops(lexeme));
    }
    return true;
}

/* If the rest of a rule pushes more than it pops, the rule may go below where it began. */
static int32_t add_pops(int32_t own, int32_t rest)
{
    if (own == NOT_YET_KNOWN || rest == NOT_YET_KNOWN)
        return NOT_YET_KNOWN;
    return own == VARIED || rest == VARIED || own + rest < 0 || own + rest > MOST_POPS ? VARIED
                                                                                       : own + rest;
}

static bool update_pops(void *facts, uint32_t number)
{
    const struct balancer *self = facts;
    const struct network_node *node = &self->network->nodes[number];
    int32_t own = node->kind == NODE_TOKEN  ? self->of_type[node->target]
                  : node->kind == NODE_CALL ? self->of_node[self->network->entries[node->target]]
                                            : 0;
    int32_t before = self->of_node[number];
    int32_t pops = node->kind == NODE_RETURN ? 0 : before;
    for (uint32_t i = 0; i < node->edge_count; i++)
        pops = agree(pops, add_pops(own, self->of_node[network_edges(self->network, node)[i]]));
    self->of_node[number] = pops;
    return pops != before;
}

bool *mode_stack_find_balanced(const struct grammar *grammar)
{
    const struct network *network = grammar->network;
    bool *is_balanced = memory_zeroed(grammar->rule_count, sizeof *is_balanced);
    AUTO_FREE int32_t *of_type = memory_zeroed(grammar->type_count, sizeof *of_type);
    AUTO_FREE int32_t *of_node = memory_zeroed(network->node_count, sizeof *of_node);
    if (!count_pops_of_types(grammar, of_type))
        return is_balanced;
    for (uint32_t i = 0; i < network->node_count; i++)
        of_node[i] = NOT_YET_KNOWN;
    network_propagate(network, update_pops, &(struct balancer){network, of_type, of_node});
    for (uint32_t rule = 1; rule < grammar->rule_count; rule++)
        is_balanced[rule] = of_node[network->entries[rule]] == 0;
    return is_balanced;
}
