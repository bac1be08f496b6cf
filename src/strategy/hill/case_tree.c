#include "strategy/hill/case_tree.h"

enum { BYTES_PER_FIELD = 8, FEWEST_FIELDS = 4 };

static size_t room_for_fields(size_t byte_count)
{
    return MIN(FEWEST_FIELDS + byte_count / BYTES_PER_FIELD, MAX_FIELDS);
}

static size_t start_of_fields(const struct choices *choices, size_t node_count)
{
    size_t end = sizeof(struct case_tree) +
                 choices->count * (sizeof(struct choice) + sizeof(uint16_t)) +
                 node_count * sizeof(struct node) + choices->byte_count;
    return (end + sizeof(uint32_t) - 1) & ~(sizeof(uint32_t) - 1);
}

uint32_t choices_find_raw(const struct choices *choices)
{
    const struct choice *items = choices->items;
    uint32_t count = (uint32_t)choices->count;
    uint32_t first =
        count && (items[0].kind == CHOICE_GENERATOR || items[0].kind == CHOICE_ALLOCATION);
    count -= count > first && items[count - 1].kind == CHOICE_ALLOCATION;
    if (count == first + 1 && items[first].kind == CHOICE_BYTES)
        return first;
    for (uint32_t at = count; at-- > 1;)
        if (items[at].kind == CHOICE_BYTES && choice_feeds_bytes(&items[at - 1]))
            return at;
    return NOT_RAW;
}

size_t case_tree_size(const struct choices *choices, struct spans spans)
{
    return start_of_fields(choices, spans.count + 1) +
           (choices_are_raw(choices) ? room_for_fields(choices->byte_count) * sizeof(struct field)
                                     : 0);
}

size_t case_tree_size_limit(size_t max_choices)
{
    return start_of_fields(&(struct choices){.count = max_choices, .byte_count = max_choices},
                           record_most_spans(max_choices) + 1) +
           sizeof(struct fields);
}

static struct field *fields_of(const struct case_tree *tree)
{
    struct choices choices = case_tree_choices(tree);
    return (struct field *)((char *)tree + start_of_fields(&choices, tree->node_count));
}

void case_tree_get_fields(const struct case_tree *tree, struct fields *fields)
{
    fields->count = tree ? MIN(tree->field_count, room_for_fields(tree->byte_count)) : 0;
    if (fields->count)
        memcpy(fields->items, fields_of(tree), fields->count * sizeof *fields->items);
}

void case_tree_set_fields(struct case_tree *tree, const struct fields *fields)
{
    size_t count = MIN(fields->count, room_for_fields(tree->byte_count));
    memcpy(fields_of(tree), fields->items, count * sizeof *fields->items);
    tree->field_count = (uint8_t)count;
}

uint32_t *case_tree_features(const struct case_tree *tree)
{
    return (uint32_t *)(fields_of(tree) + room_for_fields(tree->byte_count));
}

void case_tree_fill(struct case_tree *tree, const struct choices *choices, struct spans spans,
                    const uint16_t *choice_points, struct origins *origins)
{
    uint32_t count = (uint32_t)spans.count + 1;
    *tree = (struct case_tree){(uint32_t)choices->count, count, (uint32_t)choices->byte_count,
                               choices_find_raw(choices)};
    memcpy(tree->choices, choices->items, choices->count * sizeof *choices->items);
    for (size_t i = 0; i < choices->count && !tree->has_loop; i++)
        tree->has_loop = choices->items[i].kind == CHOICE_REPEAT;
    struct node *nodes = (struct node *)case_tree_nodes(tree);
    nodes[0] = (struct node){0, 0, tree->choice_count, 0, count};
    for (uint32_t i = 1; i < count; i++) {
        const struct span *span = &spans.items[i];
        nodes[i] = (struct node){points_number_origin(origins, span->origin), span->first,
                                 span->end, span->parent, i + 1};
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
