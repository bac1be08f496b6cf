#include "flow/edges.h"

static int by_ends(const void *a, const void *b)
{
    const struct edge *x = a;
    const struct edge *y = b;
    return x->from != y->from ? COMPARE(x->from, y->from) : COMPARE(x->to, y->to);
}

struct edges edges_of(struct edge_list *list, size_t node_count, bool is_reversed)
{
    struct edges edges = {memory_zeroed(node_count + 2, sizeof *edges.first),
                          memory_zeroed(list->count, sizeof *edges.ends)};
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, by_ends);
    for (size_t pass = 0; pass < 2; pass++) {
        for (const struct edge *edge = list->items; edge != list->items + list->count; edge++) {
            uint32_t from = is_reversed ? edge->to : edge->from;
            if (edge > list->items && by_ends(edge - 1, edge) == 0)
                continue;
            if (pass)
                edges.ends[edges.first[from + 1]++] = is_reversed ? edge->from : edge->to;
            else
                edges.first[from + 2]++;
        }
        for (size_t node = 0; !pass && node < node_count; node++)
            edges.first[node + 2] += edges.first[node + 1];
    }
    return edges;
}

void edges_free(struct edges *edges)
{
    free(edges->first);
    free(edges->ends);
}

/* ---- Dominators, by the iteration of Cooper, Harvey and Kennedy ---- */

/* A node's rank is its place in postorder, from 1. One more node stands above all the roots. */
struct search {
    const struct edges *next;
    uint32_t *rank, *order, *stack, *taken, *dominator;
    uint32_t count;
};

static void visit(struct search *self, uint32_t root)
{
    size_t depth = 0;
    self->stack[depth++] = root;
    self->rank[root] = NO_NODE;
    while (depth) {
        uint32_t node = self->stack[depth - 1];
        if (self->taken[node] == edges_count(self->next, node)) {
            self->order[self->count++] = node;
            self->rank[node] = self->count;
            depth--;
            continue;
        }
        uint32_t end = self->next->ends[self->next->first[node] + self->taken[node]++];
        if (!self->rank[end]) {
            self->rank[end] = NO_NODE;
            self->stack[depth++] = end;
        }
    }
}

static uint32_t meet(const struct search *self, uint32_t one, uint32_t other)
{
    while (one != other) {
        if (self->rank[one] < self->rank[other])
            one = self->dominator[one];
        else
            other = self->dominator[other];
    }
    return one;
}

static bool refine(const struct search *self, const struct edges *previous, const bool *is_root)
{
    bool has_changed = false;
    for (uint32_t i = self->count; i--;) {
        uint32_t node = self->order[i];
        uint32_t common = NO_NODE;
        if (is_root[node])
            continue;
        EDGES_FOR_EACH(before, previous, node)
            if (self->dominator[*before] != NO_NODE)
                common = common == NO_NODE ? *before : meet(self, common, *before);
        has_changed |= self->dominator[node] != common;
        self->dominator[node] = common;
    }
    return has_changed;
}

uint32_t *edges_find_dominators(const struct edges *next, const struct edges *previous,
                                const bool *is_root, size_t node_count)
{
    size_t size = node_count + 1;
    uint32_t top = (uint32_t)node_count;
    AUTO_FREE uint32_t *room = memory_zeroed(4 * size, sizeof *room);
    uint32_t *dominator = memory_zeroed(size, sizeof *dominator);
    struct search self = {next, room, room + size, room + 2 * size, room + 3 * size, dominator};
    for (uint32_t node = 0; node < top; node++) {
        dominator[node] = is_root[node] ? top : NO_NODE;
        if (is_root[node] && !self.rank[node])
            visit(&self, node);
    }
    self.rank[top] = self.count + 1;
    while (refine(&self, previous, is_root))
        continue;
    for (uint32_t node = 0; node < top; node++)
        dominator[node] = dominator[node] == top ? NO_NODE : dominator[node];
    return dominator;
}
