/* The parser rules as a recursive transition network, which the generator and the parser both walk.
 *
 * Each rule is a graph that leads from its entry to a node that returns. A path through it is a
 * sentence, and the edges that it takes out of choices and loops are that sentence's choices. Nodes
 * are numbers, and 0 stands for none. */
#ifndef BEDIV_GENERATORS_GRAMMAR_NETWORK_H
#define BEDIV_GENERATORS_GRAMMAR_NETWORK_H

#include "generators/grammar/model.h"

enum node_kind { NODE_RETURN, NODE_CALL, NODE_CHOICE, NODE_LOOP, NODE_TOKEN, NODE_TEXT, NODE_EOF };

/* A loop has one node before its first iteration, and one after each. Either edge may be 0. */
enum { EDGE_STOP, EDGE_GO_ON };

struct network_node {
    enum node_kind kind;
    uint32_t term, rule;
    uint32_t target; /* the rule that it calls, or the type of its token */
    uint32_t next;   /* its first edge, which for most kinds is the only one */
    uint32_t first_edge, edge_count;
    bool follows_iteration;
    bool is_recursive; /* a call that can lead back to its own rule */
};

struct network {
    struct network_node *nodes;
    uint32_t *edges;
    uint32_t node_count, edge_count;
    uint32_t *entries; /* for each rule; 0 if it never ends */
    uint32_t start;    /* a call of the start rule, in rule 0 */

    /* For each node, from `first_users[node]` on: those that lead to it, or that call the rule
     * which it enters. */
    uint32_t *users, *first_users;
};

/* Sets the grammar's `network`. Terms that never end are left out. */
void network_create(struct grammar *grammar);
void network_free(struct network *network);

static inline const uint32_t *network_edges(const struct network *network,
                                            const struct network_node *node)
{
    return network->edges + node->first_edge;
}

/* Finds a fact about each node that follows from those of the nodes after it. `update` works it out
 * again for one node, and says whether it has changed. If so, the node's users are updated too.
 * That ends as long as a fact only ever grows. */
void network_propagate(const struct network *network, bool (*update)(void *facts, uint32_t node),
                       void *facts);

/* Also marks each node from which a way can reach a marked one, before EOF and its rule's end. */
void network_mark_leading(const struct network *network, bool *marks);

#endif
