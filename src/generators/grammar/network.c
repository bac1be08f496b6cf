#include "generators/grammar/network.h"

/* ---- Compiling ---- */

static uint32_t add_node(struct network *network, struct network_node node, uint32_t edge_count)
{
    node.first_edge = network->edge_count;
    node.edge_count = edge_count;
    while (edge_count--)
        APPEND(network->edges, network->edge_count, 0);
    return APPEND(network->nodes, network->node_count, node);
}

static void set_edge(struct network *network, uint32_t from, uint32_t edge, uint32_t to)
{
    struct network_node *node = &network->nodes[from];
    network->edges[node->first_edge + edge] = to;
    node->next = network->edges[node->first_edge];
}

static uint32_t add_for_term(struct grammar *grammar, enum node_kind kind, uint32_t number,
                             uint32_t edge_count)
{
    const struct term *term = &grammar->terms[number];
    struct network_node node = {kind, number, term->rule, term->target,
                                .is_recursive = term->is_recursive};
    return add_node(grammar->network, node, edge_count);
}

static uint32_t compile_leaf(struct grammar *grammar, enum node_kind kind, uint32_t number,
                             uint32_t next)
{
    uint32_t node = add_for_term(grammar, kind, number, 1);
    set_edge(grammar->network, node, 0, next);
    return node;
}

static uint32_t compile(struct grammar *grammar, uint32_t number, uint32_t next);

/* The parts that never end are the last, so the others keep their numbers. */
static uint32_t compile_choice(struct grammar *grammar, uint32_t number, uint32_t next)
{
    const struct term *term = &grammar->terms[number];
    uint32_t count = term->count;
    while (grammar->terms[term->parts[count - 1]].is_endless)
        count--;
    uint32_t node = add_for_term(grammar, NODE_CHOICE, number, count);
    for (uint32_t i = 0; i < count; i++)
        set_edge(grammar->network, node, i, compile(grammar, term->parts[i], next));
    return node;
}

static uint32_t compile_loop(struct grammar *grammar, uint32_t number, uint32_t next)
{
    const struct term *term = &grammar->terms[number];
    struct network *network = grammar->network;
    uint32_t after = add_for_term(grammar, NODE_LOOP, number, 2);
    uint32_t body = compile(grammar, term->parts[0], after);
    uint32_t before = add_for_term(grammar, NODE_LOOP, number, 2);
    network->nodes[after].follows_iteration = true;
    set_edge(network, after, EDGE_STOP, next);
    set_edge(network, after, EDGE_GO_ON, term->is_repeated ? body : 0);
    set_edge(network, before, EDGE_STOP, term->is_optional ? next : 0);
    set_edge(network, before, EDGE_GO_ON, body);
    return before;
}

/* Adds the nodes for a term, which go on to `next`, and returns the first. */
static uint32_t compile(struct grammar *grammar, uint32_t number, uint32_t next)
{
    const struct term *term = &grammar->terms[number];
    if (term->is_endless)
        return 0;
    switch (term->kind) {
    case TERM_CHOICE:
        return compile_choice(grammar, number, next);
    case TERM_LOOP:
        return compile_loop(grammar, number, next);
    case TERM_RULE:
        return compile_leaf(grammar, NODE_CALL, number, next);
    case TERM_TOKEN:
        return compile_leaf(grammar, NODE_TOKEN, number, next);
    case TERM_TEXT:
        return term->text.size ? compile_leaf(grammar, NODE_TEXT, number, next) : next;
    case TERM_EOF:
        return compile_leaf(grammar, NODE_EOF, number, next);
    default:
        for (uint32_t i = term->count; i--;)
            next = compile(grammar, term->parts[i], next);
        return next;
    }
}

/* ---- Users ---- */

/* A node uses its edges and, if it is a call, then the rule's entry. */
static uint32_t used_by(const struct network *network, const struct network_node *node, uint32_t i)
{
    return i < node->edge_count      ? network_edges(network, node)[i]
           : node->kind == NODE_CALL ? network->entries[node->target]
                                     : 0;
}

/* A counting sort: each node's place starts at the end of its range, and moves down. */
static void list_users(struct network *network)
{
    uint32_t *places = memory_zeroed(network->node_count + 1, sizeof *places);
    for (uint32_t user = 1; user < network->node_count; user++)
        for (uint32_t i = 0; i <= network->nodes[user].edge_count; i++)
            places[used_by(network, &network->nodes[user], i)]++;
    for (uint32_t node = 1; node <= network->node_count; node++)
        places[node] += places[node - 1];
    network->users = memory_zeroed(places[network->node_count], sizeof *network->users);
    for (uint32_t user = 1; user < network->node_count; user++)
        for (uint32_t i = 0; i <= network->nodes[user].edge_count; i++)
            network->users[--places[used_by(network, &network->nodes[user], i)]] = user;
    network->first_users = places;
}

/* Most rules use later ones. With those first, one pass of network_propagate does most of its
 * work. */
void network_create(struct grammar *grammar)
{
    struct network *network = grammar->network = memory_zeroed(1, sizeof *network);
    network->entries = memory_zeroed(grammar->rule_count, sizeof *network->entries);
    add_node(network, (struct network_node){0}, 0);
    for (uint32_t rule = grammar->rule_count; --rule;) {
        if (grammar->rules[rule].is_lexical)
            continue;
        uint32_t end = add_node(network, (struct network_node){NODE_RETURN, .rule = rule}, 0);
        network->entries[rule] = compile(grammar, grammar->rules[rule].body, end);
    }
    uint32_t end = add_node(network, (struct network_node){NODE_RETURN}, 0);
    network->start =
        add_node(network, (struct network_node){NODE_CALL, .target = grammar->start}, 1);
    set_edge(network, network->start, 0, end);
    list_users(network);
}

void network_free(struct network *network)
{
    if (!network)
        return;
    free(network->nodes);
    free(network->edges);
    free(network->entries);
    free(network->users);
    free(network->first_users);
    free(network);
}

/* ---- Facts ---- */

void network_propagate(const struct network *network, bool (*update)(void *facts, uint32_t node),
                       void *facts)
{
    size_t size = network->node_count;
    AUTO_FREE uint32_t *queue = memory_zeroed(size, sizeof *queue);
    AUTO_FREE bool *is_settled = memory_zeroed(size, sizeof *is_settled);
    for (uint32_t node = 1; node < size; node++)
        queue[node] = node;
    for (size_t head = 1, tail = size; head < tail; head++) {
        uint32_t node = queue[head % size];
        is_settled[node] = true;
        if (!update(facts, node))
            continue;
        for (uint32_t i = network->first_users[node]; i < network->first_users[node + 1]; i++) {
            uint32_t user = network->users[i];
            if (is_settled[user])
                queue[tail++ % size] = user;
            is_settled[user] = false;
        }
    }
}

void network_mark_leading(const struct network *network, bool *marks)
{
    AUTO_FREE uint32_t *pending = memory_zeroed(network->node_count, sizeof *pending);
    size_t count = 0;
    for (uint32_t node = 1; node < network->node_count; node++)
        if (marks[node])
            pending[count++] = node;
    while (count) {
        uint32_t node = pending[--count];
        for (uint32_t i = network->first_users[node]; i < network->first_users[node + 1]; i++) {
            uint32_t user = network->users[i];
            if (!marks[user] && network->nodes[user].kind != NODE_EOF)
                marks[pending[count++] = user] = true;
        }
    }
}
