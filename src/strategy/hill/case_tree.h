/* A case as `hill` keeps it: its choices, and the tree of spans over them. It is one block of
 * memory. */
#ifndef BEDIV_STRATEGY_HILL_CASE_TREE_H
#define BEDIV_STRATEGY_HILL_CASE_TREE_H

#include "case/record.h"
#include "strategy/hill/points.h"

/* Node 0 is the whole case, and a parent comes before its children. */
struct node {
    uint32_t origin;        /* as points_number_origin gives it */
    uint32_t first, end;    /* its choices */
    uint32_t parent, after; /* `after` is the first node that is not inside it */
};

struct specimen {
    uint32_t choice_count, node_count, byte_count;
    uint32_t focus; /* the choice at which it last came to differ from its parent */
    float cost;
    uint32_t turns, probes, failures; /* as a parent */
    bool is_valid, has_loop;
    struct choice choices[]; /* and then the nodes, the points and the bytes */
};

size_t specimen_size(const struct choices *choices, struct spans spans);
size_t specimen_size_limit(size_t max_choices);

/* `points` has one for each of the choices. */
void specimen_fill(struct specimen *specimen, const struct choices *choices, struct spans spans,
                   const uint16_t *points, struct points *names);

static inline const struct node *specimen_nodes(const struct specimen *specimen)
{
    return (const struct node *)(specimen->choices + specimen->choice_count);
}

static inline const uint16_t *specimen_points(const struct specimen *specimen)
{
    return (const uint16_t *)(specimen_nodes(specimen) + specimen->node_count);
}

static inline struct choices specimen_choices(const struct specimen *specimen)
{
    return (struct choices){specimen->choices,
                            (const char *)(specimen_points(specimen) + specimen->choice_count),
                            specimen->choice_count, specimen->byte_count};
}

/* Whether it is one draw of bytes, perhaps after its generator's name. Its focus is then an offset
 * in them. */
static inline bool specimen_is_raw(const struct specimen *specimen)
{
    uint32_t count = specimen->choice_count;
    return (count == 1 || (count == 2 && specimen->choices[0].kind == CHOICE_GENERATOR)) &&
           specimen->choices[count - 1].kind == CHOICE_BYTES;
}

/* Those bytes, or none if there is no such specimen. */
static inline struct view specimen_raw_bytes(const struct specimen *specimen)
{
    if (!specimen || !specimen_is_raw(specimen))
        return (struct view){"", 0};
    struct choices choices = specimen_choices(specimen);
    return choices_text(&choices, choices.count - 1);
}

/* Whether a node is one round of a loop, and so starts with its "go on". */
static inline bool specimen_is_element(const struct specimen *specimen, uint32_t number)
{
    const struct node *node = specimen_nodes(specimen) + number;
    return specimen->choices[node->first].kind == CHOICE_REPEAT &&
           specimen->choices[node->first].value &&
           (node->after == number + 1 || node[1].first > node->first);
}

/* The innermost node that holds a choice. */
uint32_t specimen_node_at(const struct specimen *specimen, uint32_t choice);

#endif
