/* The stacks of all the ways in which the parser is reading a text, as one graph.
 *
 * A call is a rule that is expected from some symbol on, and its waiters are the places that go on
 * when it ends. A call's future is the set of texts that may follow its end. Earley's algorithm
 * keeps every waiter that it meets, which takes quadratic time on right recursion and cubic time on
 * ambiguous sums. But only one parse is wanted, so any change is allowed that keeps each future.
 * Two such changes keep the graph of a list or a sum at a constant size:
 *
 *  - If a recursive waiter can end its own rule at once, the call takes over that rule's waiters,
 *    so its end need not climb the whole recursion. That generalises Leo's optimisation.
 *  - Of two waiters or items at one node, one is dropped if the other's call covers its own, which
 *    means that it has at least the same future.
 *
 * Calls are numbers. Call 0 stands for whatever called the start rule. */
#ifndef BEDIV_GENERATORS_GRAMMAR_PARSER_CALL_GRAPH_H
#define BEDIV_GENERATORS_GRAMMAR_PARSER_CALL_GRAPH_H

#include "generators/grammar/parser/lookahead.h"
#include "generators/grammar/parser/trail.h"

/* A node inside a call, with the choices that have led there from the call's start. */
struct item {
    uint32_t node, call, trail;
    uint32_t from; /* the symbol at which it goes on */
};

struct waiter {
    struct item item; /* at the node that made the call */
    uint32_t after;   /* a trail that follows the called rule's */
    uint32_t next : 31;
    uint32_t is_bypassed : 1; /* the waiters of its own call have been taken over */
};

struct call {
    uint32_t first_waiter;
    uint32_t from;  /* the symbol at which it starts */
    uint32_t ended; /* 1 + the latest symbol before which it has ended or started */

    /* The latest search of each kind that has met it. */
    uint32_t taken_over_in, reached_in, assumed_in;
    uint32_t assumed_cover;
};

struct call_graph {
    struct grammar *grammar;
    struct trails trails;
    LIST_OF(struct call) calls;
    LIST_OF(struct waiter) waiters;
    LIST_OF(struct item) items; /* that have taken a symbol, and wait for their next */
    size_t size_to_collect;

    LIST_OF(struct candidate) candidates; /* the waiters or items that are being pruned */
    uint32_t *latest_candidates;          /* for each node, if it has one */
    LIST_OF(struct waiter) bypassed;      /* whose calls are yet to be taken over */
    struct table offers; /* the latest pruning that had each, where a node has many */
    uint32_t simplified_call;

    uint32_t search_count, pruning, proof; /* searches are numbered, so no mark need be cleared */
    int fuel;
    size_t wasted_fuel;
};

void call_graph_init(struct call_graph *self, struct grammar *grammar, bool wants_trails);
void call_graph_free(struct call_graph *self);

uint32_t call_graph_add_call(struct call_graph *self, uint32_t from);
void call_graph_add_waiter(struct call_graph *self, uint32_t call, struct item item);

/* Makes the two changes to the calls from `first_call` on, which have all their waiters by now, and
 * prunes the items. */
void call_graph_simplify(struct call_graph *self, uint32_t first_call);

/* Now and then, frees what the items no longer lead to, and renumbers the calls and trails. Fails
 * if too much is left. */
bool call_graph_collect(struct call_graph *self);

/* The trail of a waiter that goes on after the called rule has ended with `trail`. */
static inline uint32_t call_graph_trail_after(struct call_graph *self, const struct waiter *waiter,
                                              uint32_t trail)
{
    trail = trail_join(&self->trails, waiter->item.trail, trail);
    return trail_join(&self->trails, trail, waiter->after);
}

/* The trail of the empty way from a node to its rule's end. */
static inline uint32_t call_graph_empty_trail(const struct call_graph *self, uint32_t node)
{
    bool is_end = self->grammar->network->nodes[node].kind == NODE_RETURN;
    return is_end ? 0 : trail_leaf(TRAIL_EMPTY, node);
}

#define FOR_EACH_WAITER(graph, call, each)                                     \
    for (const struct waiter *(each) =                                         \
             &(graph)->waiters.items[(graph)->calls.items[call].first_waiter]; \
         (each) != (graph)->waiters.items; (each) = &(graph)->waiters.items[(each)->next])

#endif
