#include "coverage/checks/passing_graph.h"

/* ---- Building ---- */

static void list_edges(struct passing_graph *graph)
{
    for (uint32_t edge = 2 * NODE_OUTSIDE; edge < 2 * graph->count; edge++) {
        uint32_t target = graph->nodes[edge / 2].next[edge % 2];
        graph->next_edge[edge] = graph->first_edge[target];
        graph->first_edge[target] = edge;
    }
}

/* clang follows the call of a function that must not return with a check that always fails. */
static bool never_jumps(const struct passing_graph *graph, uint32_t index)
{
    const struct node *node = &graph->nodes[index];
    uint32_t edge = graph->first_edge[index];
    return node->traits & TRAIT_TESTS_FALSE && !node->is_root && edge == 2 * (index - 1) &&
           !graph->next_edge[edge] && node[-1].kind == NODE_CALL;
}

/* No failure is foreseen past an ordinary call, which may never return. */
static uint8_t failure_of(const struct passing_graph *graph, uint32_t index)
{
    const struct node *node = &graph->nodes[index];
    uint8_t first = graph->failure[node->next[0]];
    uint8_t second = graph->failure[node->next[1]];
    if (node->callee >= CALLEE_REPORT)
        return node->callee;
    if (node->kind == NODE_BRANCH && !never_jumps(graph, index))
        return first && second ? MAX(first, second) : 0;
    return node->kind == NODE_CALL ? 0 : first;
}

static void find_failures(struct passing_graph *graph)
{
    uint32_t *stack = graph->walks[0].stack;
    for (uint32_t start = NODE_OUTSIDE; start < graph->count; start++) {
        size_t depth = 0;
        for (stack[depth++] = start; depth;) {
            uint32_t node = stack[--depth];
            if (graph->failure[node] || !(graph->failure[node] = failure_of(graph, node)))
                continue;
            for (uint32_t edge = graph->first_edge[node]; edge; edge = graph->next_edge[edge])
                stack[depth++] = edge / 2;
        }
    }
}

/* A node with no edge into it must be reached in some other way. */
static void find_passing(struct passing_graph *graph)
{
    uint32_t *stack = graph->walks[0].stack;
    for (uint32_t start = NODE_OUTSIDE; start < graph->count; start++) {
        size_t depth = 0;
        graph->nodes[start].is_root |= !graph->first_edge[start];
        if (graph->nodes[start].is_root)
            stack[depth++] = start;
        while (depth) {
            uint32_t node = stack[--depth];
            if (!node || graph->is_passing[node] || graph->failure[node])
                continue;
            graph->is_passing[node] = true;
            stack[depth++] = graph->nodes[node].next[0];
            stack[depth++] = graph->nodes[node].next[1];
        }
    }
}

struct passing_graph passing_graph_of(struct shared *memory, struct flow_graph flow,
                                      size_t counters)
{
    size_t words = flow.count * sizeof(uint32_t);
    struct passing_graph graph = {flow.nodes, flow.count};
    graph.failure = private_alloc(memory, flow.count);
    graph.is_passing = private_alloc(memory, flow.count);
    graph.first_edge = private_alloc(memory, words);
    graph.next_edge = private_alloc(memory, 2 * words);
    graph.first_site = private_alloc(memory, counters * sizeof(uint32_t));
    graph.next_site = private_alloc(memory, words);
    graph.is_dropped = private_alloc(memory, counters);
    for (size_t i = 0; i < LENGTH(graph.walks); i++) {
        graph.walks[i].stack = private_alloc(memory, 2 * words);
        graph.walks[i].visited = private_alloc(memory, words);
    }
    list_edges(&graph);
    find_failures(&graph);
    find_passing(&graph);
    return graph;
}

void passing_graph_list_sites(struct passing_graph *graph)
{
    for (uint32_t i = 0; i < graph->count; i++) {
        if (graph->is_passing[i] && graph->nodes[i].kind == NODE_COUNTER) {
            graph->next_site[i] = graph->first_site[graph->nodes[i].operand];
            graph->first_site[graph->nodes[i].operand] = i;
        }
    }
}

/* ---- Walking from counter to counter ---- */

enum { WALK_ENDED = -1, WALK_LEFT = -2, ANY = -3 };

static void visit(struct passing_graph *graph, struct walk *walk, uint32_t node)
{
    if (graph->is_passing[node] && walk->visited[node] != graph->search) {
        walk->visited[node] = graph->search;
        walk->stack[walk->depth++] = node;
    }
}

/* False if control can also go that way without an edge, as from a call that must not return. */
static bool visit_neighbours(struct passing_graph *graph, enum direction direction, uint32_t index)
{
    struct walk *walk = &graph->walks[direction];
    const struct node *node = &graph->nodes[index];
    if (direction == FORWARD) {
        visit(graph, walk, node->next[0]);
        visit(graph, walk, node->next[1]);
        return node->kind != NODE_EXIT &&
               !(node->kind == NODE_CALL && graph->failure[node->next[0]]);
    }
    for (uint32_t edge = graph->first_edge[index]; edge; edge = graph->next_edge[edge])
        visit(graph, walk, edge / 2);
    return !node->is_root;
}

static bool start_from(struct passing_graph *graph, enum direction direction, uint32_t counter)
{
    for (uint32_t site = graph->first_site[counter]; site; site = graph->next_site[site])
        if (!visit_neighbours(graph, direction, site))
            return false;
    return true;
}

/* The next counter that the walk meets and that is not dropped, or only that one if `wanted` is a
 * counter. The walk does not go past it. */
static int64_t next_counter(struct passing_graph *graph, enum direction direction, int64_t wanted)
{
    struct walk *walk = &graph->walks[direction];
    while (walk->depth) {
        uint32_t index = walk->stack[--walk->depth];
        const struct node *node = &graph->nodes[index];
        if (node->kind == NODE_COUNTER && !graph->is_dropped[node->operand] &&
            (wanted == ANY || wanted == node->operand))
            return node->operand;
        if (!visit_neighbours(graph, direction, index))
            return WALK_LEFT;
    }
    return WALK_ENDED;
}

/* Whether `to` is the very next counter after `from`, or else dominates it. The second lets the
 * start of a loop be reached from its own end as well. */
static bool leads_only_to(struct passing_graph *graph, enum direction direction, uint32_t from,
                          uint32_t to)
{
    if (!start_from(graph, direction, from))
        return false;
    int64_t met = to;
    while (met == to)
        met = next_counter(graph, direction, direction == BACKWARD ? (int64_t)to : ANY);
    return met == WALK_ENDED;
}

/* The walks back from all the neighbours share their marks, so no node is visited more than twice.
 */
bool passing_graph_is_implied(struct passing_graph *graph, uint32_t counter,
                              enum direction direction)
{
    enum direction back = direction == FORWARD ? BACKWARD : FORWARD;
    graph->search++;
    graph->walks[FORWARD].depth = graph->walks[BACKWARD].depth = 0;
    if (!start_from(graph, direction, counter))
        return false;
    int64_t met = next_counter(graph, direction, ANY);
    if (met == WALK_ENDED)
        return false;
    while (met >= 0 && met != counter && leads_only_to(graph, back, (uint32_t)met, counter))
        met = next_counter(graph, direction, ANY);
    return met == WALK_ENDED;
}
