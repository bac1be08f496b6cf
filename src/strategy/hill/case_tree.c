#include "strategy/hill/case_tree.h"

size_t case_tree_size(const struct choices *choices, struct spans spans)
{
    return sizeof(struct case_tree) + choices_size(choices) + choices->count * sizeof(uint16_t) +
           (spans.count + 1) * sizeof(struct node);
}

size_t case_tree_size_limit(size_t max_choices)
{
    return case_tree_size(&(struct choices){.count = max_choices, .byte_count = max_choices},
                          (struct spans){.count = record_most_spans(max_choices)});
}

void case_tree_fill(struct case_tree *tree, const struct choices *choices, struct spans spans,
                    const uint16_t *choice_points, struct points *points)
{
    uint32_t count = (uint32_t)spans.count + 1;
    *tree = (struct case_tree){(uint32_t)choices->count, count, (uint32_t)choices->byte_count};
    memcpy(tree->choices, choices->items, choices->count * sizeof *choices->items);
    for (size_t i = 0; i < choices->count && !tree->has_loop; i++)
        tree->has_loop = choices->items[i].kind == CHOICE_REPEAT;
    struct node *nodes = (struct node *)case_tree_nodes(tree);
    nodes[0] = (struct node){0, 0, tree->choice_count, 0, count};
    for (uint32_t i = 1; i < count; i++) {
        const struct span *span = &spans.items[i];
        nodes[i] = (struct node){points_number_origin(points, span->origin), span->first, span->end,
                                 span->parent, i + 1};
    }
    for (uint32_t i = count; --i;)
        nodes[nodes[i].parent].after = MAX(nodes[nodes[i].parent].after, nodes[i].after);
    memcpy(mempcpy(nodes + count, choice_points, choices->count * sizeof *choice_points),
           choices->bytes, choices->byte_count);
}

uint32_t case_tree_node_at(const struct case_tree *tree, uint32_t choice)
{
    const struct node *nodes = case_tree_nodes(tree);
    uint32_t at = 0;
    for (uint32_t end = tree->node_count; at + 1 < end;) {
        uint32_t middle = (at + end) / 2;
        *(nodes[middle].first <= choice ? &at : &end) = middle;
    }
    while (at && nodes[at].end <= choice)
        at = nodes[at].parent;
    return at;
}
