/* The edges of a graph whose nodes are numbers, listed by where they start. */
#ifndef BEDIV_FLOW_EDGES_H
#define BEDIV_FLOW_EDGES_H

#include "base/memory.h"

/* The zero value is empty. */
struct edge_list {
    struct edge {
        uint32_t from, to;
    } * items;
    size_t count;
};

static inline void edge_list_add(struct edge_list *list, uint32_t from, uint32_t to)
{
    APPEND(list->items, list->count, (struct edge){from, to});
}

struct edges {
    uint32_t *first; /* for each node and one more: where its part of `ends` begins */
    uint32_t *ends;
};

/* Sorts the list. An edge that it has twice is taken once. */
struct edges edges_of(struct edge_list *list, size_t node_count, bool is_reversed);
void edges_free(struct edges *edges);

static inline size_t edges_count(const struct edges *edges, uint32_t node)
{
    return edges->first[node + 1] - edges->first[node];
}

#define EDGES_FOR_EACH(end, edges, node)                                          \
    for (const uint32_t *(end) = (edges)->ends + (edges)->first[node],            \
                        *end##_stop = (edges)->ends + (edges)->first[(node) + 1]; \
         (end) < end##_stop; (end)++)

#define NO_NODE UINT32_MAX

/* Each node's immediate dominator, on the heap. A root has NO_NODE, and so has one that no root
 * leads to, or that several lead to by ways that share no node. */
uint32_t *edges_find_dominators(const struct edges *next, const struct edges *previous,
                                const bool *is_root, size_t node_count);

#endif
