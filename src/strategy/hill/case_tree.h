/* A case as `hill` keeps it: its choices, and the tree of spans over them. It is one block of
 * memory with no pointers, so it can be put straight into the archive or a pool. */
#ifndef BEDIV_STRATEGY_HILL_CASE_TREE_H
#define BEDIV_STRATEGY_HILL_CASE_TREE_H

#include "case/record.h"
#include "inference/fields.h"
#include "strategy/hill/points.h"

/* A span. Node 0 is the whole case, and the nodes are in preorder. */
struct node {
    uint32_t origin;        /* as points_number_origin gives it */
    uint32_t first, end;    /* its choices */
    uint32_t parent, after; /* `after` is the first node that is not inside it */
};

struct case_tree {
    uint32_t choice_count, node_count, byte_count;
    uint32_t raw_at; /* as choices_find_raw gives it */
    uint32_t focus;  /* the choice at one of the edits that made it; local mutations stay near it */
    float cost;
    uint32_t picks, cmp_log_runs, failures; /* as a parent */
    uint32_t feature_count; /* that it was kept for, if it is raw and has not been trimmed */
    int32_t failing_allocation;
    uint8_t field_count, field_searches;
    bool is_valid, has_loop, is_fed;
    bool is_adopted; /* it comes from a file or a conversion, and had no new feature */
    struct choice
        choices[]; /* and then the nodes, the points, the bytes, the fields, the features */
};

size_t case_tree_size(const struct choices *choices, struct spans spans);
size_t case_tree_size_limit(size_t max_choices);

/* `choice_points` has the point of each choice. */
void case_tree_fill(struct case_tree *tree, const struct choices *choices, struct spans spans,
                    const uint16_t *choice_points, struct origins *origins);

static inline const struct node *case_tree_nodes(const struct case_tree *tree)
{
    return (const struct node *)(tree->choices + tree->choice_count);
}

static inline const uint16_t *case_tree_points(const struct case_tree *tree)
{
    return (const uint16_t *)(case_tree_nodes(tree) + tree->node_count);
}

static inline struct choices case_tree_choices(const struct case_tree *tree)
{
    return (struct choices){tree->choices,
                            (const char *)(case_tree_points(tree) + tree->choice_count),
                            tree->choice_count, tree->byte_count};
}

/* A case is *raw* if it is fed, or if it is one draw of bytes, but for its generator's name and a
 * failing allocation. Its focus is then an offset in those bytes. This gives their choice, or
 * NOT_RAW. */
#define NOT_RAW UINT32_MAX
uint32_t choices_find_raw(const struct choices *choices);

static inline bool choices_are_raw(const struct choices *choices)
{
    return choices_find_raw(choices) != NOT_RAW;
}

static inline bool case_tree_is_raw(const struct case_tree *tree)
{
    return tree->raw_at != NOT_RAW;
}

/* Those bytes. They are empty if the tree is NULL or is not raw. */
static inline struct view case_tree_raw_bytes(const struct case_tree *tree)
{
    if (!tree || !case_tree_is_raw(tree))
        return (struct view){"", 0};
    struct choices choices = case_tree_choices(tree);
    return choices_text(&choices, tree->raw_at);
}

/* A raw case has room for some fields, as they may be learnt after it has been archived. Another
 * worker may do that at any time, so a field can be wrong, but it never leads out of bounds. */
void case_tree_get_fields(const struct case_tree *tree, struct fields *fields);
void case_tree_set_fields(struct case_tree *tree, const struct fields *fields);

/* They take room beyond case_tree_size. */
uint32_t *case_tree_features(const struct case_tree *tree);

/* Whether a node is an element: one round of a BD_REPEAT, which starts with the choice to go on. */
static inline bool case_tree_is_element(const struct case_tree *tree, uint32_t number)
{
    const struct node *node = case_tree_nodes(tree) + number;
    return tree->choices[node->first].kind == CHOICE_REPEAT && tree->choices[node->first].value &&
           (node->after == number + 1 || node[1].first > node->first);
}

/* The innermost node that holds a choice. */
uint32_t case_tree_node_at(const struct case_tree *tree, uint32_t choice);

#endif
