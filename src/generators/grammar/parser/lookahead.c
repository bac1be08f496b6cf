#include "generators/grammar/parser/lookahead.h"

static bool takes_symbol(const struct grammar *grammar, const struct network_node *node)
{
    return node->kind == NODE_TEXT ||
           (node->kind == NODE_TOKEN && !model_is_left_out(&grammar->types[node->target]));
}

/* ---- Empty ways ---- */

struct empty_search {
    const struct grammar *grammar;
    uint32_t *edges;
    bool may_pass_eof;
};

/* A node keeps the first edge that it finds. That leads to a node which had one before, so to
 * follow them never goes round in a circle. */
static bool update_empty_edge(void *facts, uint32_t number)
{
    struct empty_search *self = facts;
    const struct network *network = self->grammar->network;
    const struct network_node *node = &network->nodes[number];
    if (self->edges[number] || takes_symbol(self->grammar, node) ||
        (node->kind == NODE_EOF && !self->may_pass_eof) ||
        (node->kind == NODE_CALL && !self->edges[network->entries[node->target]]))
        return false;
    self->edges[number] = node->kind == NODE_RETURN;
    for (uint32_t i = 0; i < node->edge_count && !self->edges[number]; i++)
        self->edges[number] = self->edges[network_edges(network, node)[i]] ? i + 1 : 0;
    return self->edges[number];
}

static uint32_t *find_empty_edges(const struct grammar *grammar, bool may_pass_eof)
{
    struct empty_search search = {
        grammar, memory_zeroed(grammar->network->node_count, sizeof *search.edges), may_pass_eof};
    network_propagate(grammar->network, update_empty_edge, &search);
    return search.edges;
}

const struct lookahead *lookahead_of(struct grammar *grammar)
{
    if (grammar->lookahead)
        return grammar->lookahead;
    const struct network *network = grammar->network;
    struct lookahead *self = grammar->lookahead = memory_zeroed(1, sizeof *self);
    self->empty_edges = find_empty_edges(grammar, false);
    self->final_edges = find_empty_edges(grammar, true);
    self->can_take = memory_zeroed(network->node_count, sizeof *self->can_take);
    for (uint32_t i = 1; i < network->node_count; i++)
        self->can_take[i] =
            takes_symbol(grammar, &network->nodes[i]) || network->nodes[i].kind == NODE_EOF;
    network_mark_leading(network, self->can_take);
    self->symbol_count = grammar->has_lexer ? grammar->type_count : UINT8_MAX + 1;
    self->rows = memory_zeroed(self->symbol_count, sizeof *self->rows);
    return self;
}

/* ---- Starts ---- */

static uint32_t first_symbol(const struct grammar *grammar, const struct network_node *node)
{
    return node->kind == NODE_TEXT ? (uint8_t)grammar->terms[node->term].text.data[0]
                                   : node->target;
}

/* Whether what a node starts with can also be the start of one of its users. */
static bool shares_start(const struct grammar *grammar, const struct network_node *user,
                         uint32_t node)
{
    if (user->kind != NODE_CALL)
        return user->kind != NODE_EOF && !takes_symbol(grammar, user);
    uint32_t entry = grammar->network->entries[user->target];
    return node == entry || grammar->lookahead->empty_edges[entry];
}

static bool *find_starts(const struct grammar *grammar, uint32_t symbol)
{
    const struct network *network = grammar->network;
    bool *starts = memory_zeroed(network->node_count, sizeof *starts);
    AUTO_FREE uint32_t *pending = memory_zeroed(network->node_count, sizeof *pending);
    size_t count = 0;
    for (uint32_t i = 1; i < network->node_count; i++)
        if (takes_symbol(grammar, &network->nodes[i]) &&
            first_symbol(grammar, &network->nodes[i]) == symbol)
            starts[pending[count++] = i] = true;
    while (count) {
        uint32_t node = pending[--count];
        for (uint32_t i = network->first_users[node]; i < network->first_users[node + 1]; i++) {
            uint32_t user = network->users[i];
            if (!starts[user] && shares_start(grammar, &network->nodes[user], node))
                starts[pending[count++] = user] = true;
        }
    }
    return starts;
}

const bool *lookahead_starts(struct grammar *grammar, uint32_t symbol)
{
    bool **row = &lookahead_of(grammar)->rows[symbol];
    if (!*row) {
        *row = find_starts(grammar, symbol);
        grammar->work += grammar->network->node_count / 8;
    }
    return *row;
}

void lookahead_free(struct lookahead *lookahead)
{
    if (!lookahead)
        return;
    for (size_t i = 0; i < lookahead->symbol_count; i++)
        free(lookahead->rows[i]);
    free(lookahead->rows);
    free(lookahead->can_take);
    free(lookahead->final_edges);
    free(lookahead->empty_edges);
    free(lookahead);
}
