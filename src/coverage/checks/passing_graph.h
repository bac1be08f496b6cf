/* The part of a flow graph that a run can reach while all checks pass, and which of its counters
 * tell nothing that their neighbours do not. */
#ifndef BEDIV_COVERAGE_CHECKS_PASSING_GRAPH_H
#define BEDIV_COVERAGE_CHECKS_PASSING_GRAPH_H

#include "coverage/checks/flow_graph.h"

enum direction { BACKWARD, FORWARD };

struct passing_graph {
    struct node *nodes;
    uint32_t count;
    uint8_t *failure; /* of each node: the handler or report that it must lead to, or 0 */
    bool *is_passing; /* of each node */

    /* An edge's number is twice its source's index, plus its side. Each list ends with 0. */
    uint32_t *first_edge, *next_edge; /* into each node */
    uint32_t *first_site, *next_site; /* the nodes of each counter, which a compiler may copy */
    bool *is_dropped;                 /* of each counter */

    struct walk {
        uint32_t *stack, *visited; /* a node has been if it holds the current `search` */
        size_t depth;
    } walks[2];
    uint32_t search;
};

struct passing_graph passing_graph_of(struct shared *memory, struct flow_graph flow,
                                      size_t counters);

/* Lists each counter's passing nodes. Until then, a node's counter may be changed. */
void passing_graph_list_sites(struct passing_graph *graph);

/* Whether the counters that come next to one, in a direction, tell all that it does. Control must
 * not leave the known code between them. Those before it must each have it as their only successor,
 * and it must dominate those after it. Dropped counters are passed over. */
bool passing_graph_is_implied(struct passing_graph *graph, uint32_t counter,
                              enum direction direction);

#endif
