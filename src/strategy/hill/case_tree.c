#include "strategy/hill/case_tree.h"

size_t specimen_size(const struct choices *choices, struct spans spans)
{
    return sizeof(struct specimen) + choices_size(choices) + choices->count * sizeof(uint16_t) +
           (spans.count + 1) * sizeof(struct node);
}

size_t specimen_size_limit(size_t max_choices)
{
    return specimen_size(&(struct choices){.count = max_choices, .byte_count = max_choices},
                         (struct spans){.count = RECORD_SPANS_PER_CHOICE * max_choices});
}

void specimen_fill(struct specimen *specimen, const struct choices *choices, struct spans spans,
                   const uint16_t *points, struct points *names)
{
    uint32_t count = (uint32_t)spans.count + 1;
    *specimen = (struct specimen){(uint32_t)choices->count, count, (uint32_t)choices->byte_count};
    memcpy(specimen->choices, choices->items, choices->count * sizeof *choices->items);
    for (size_t i = 0; i < choices->count && !specimen->has_loop; i++)
        specimen->has_loop = choices->items[i].kind == CHOICE_REPEAT;
    struct node *nodes = (struct node *)specimen_nodes(specimen);
    nodes[0] = (struct node){0, 0, specimen->choice_count, 0, count};
    for (uint32_t i = 1; i < count; i++) {
        const struct span *span = &spans.items[i];
        nodes[i] = (struct node){points_number_origin(names, span->origin), span->first, span->end,
                                 span->parent, i + 1};
    }
    for (uint32_t i = count; --i;)
        nodes[nodes[i].parent].after = MAX(nodes[nodes[i].parent].after, nodes[i].after);
    memcpy(mempcpy(nodes + count, points, choices->count * sizeof *points), choices->bytes,
           choices->byte_count);
}

uint32_t specimen_node_at(const struct specimen *specimen, uint32_t choice)
{
    const struct node *nodes = specimen_nodes(specimen);
    uint32_t at = 0;
    for (uint32_t end = specimen->node_count; at + 1 < end;) {
        uint32_t middle = (at + end) / 2;
        *(nodes[middle].first <= choice ? &at : &end) = middle;
    }
    while (at && nodes[at].end <= choice)
        at = nodes[at].parent;
    return at;
}
