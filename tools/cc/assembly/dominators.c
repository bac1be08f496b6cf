#include "dominators.h"

enum { UNKNOWN = INT32_MAX };

/* Blocks are numbered in postorder, so a dominator's number is greater, and the outside is last. */
struct tree {
    uint32_t *number_of, *block_of;
    uint32_t *parent; /* by number */
    uint32_t count;
};

static void number_blocks(struct tree *tree, const struct blocks *blocks, enum direction direction)
{
    AUTO_FREE uint32_t *stack = memory_zeroed(blocks->count, sizeof *stack);
    AUTO_FREE size_t *followed = memory_zeroed(blocks->count, sizeof *followed);
    for (size_t i = 0; i < blocks->count; i++)
        tree->number_of[i] = tree->parent[i] = UNKNOWN;
    tree->number_of[BLOCK_OUTSIDE] = 0;
    for (size_t depth = 1; depth;) {
        uint32_t block = stack[depth - 1];
        const struct neighbours *next = &blocks->items[block].neighbours[direction];
        if (followed[block] == next->count) {
            tree->block_of[tree->count] = block;
            tree->number_of[block] = tree->count++;
            depth--;
        } else if (tree->number_of[block = next->items[followed[block]++]] == UNKNOWN) {
            tree->number_of[block] = 0;
            stack[depth++] = block;
        }
    }
}

static uint32_t common_dominator(const struct tree *tree, struct neighbours before)
{
    uint32_t common = UNKNOWN;
    for (size_t i = 0; i < before.count && common != tree->count - 1; i++) {
        uint32_t other = tree->number_of[before.items[i]];
        if (other == UNKNOWN || tree->parent[other] == UNKNOWN)
            continue;
        common = common == UNKNOWN ? other : common;
        while (common != other) {
            uint32_t *lower = common < other ? &common : &other;
            *lower = tree->parent[*lower];
        }
    }
    return common;
}

static void find_parents(struct tree *tree, const struct blocks *blocks, enum direction direction)
{
    uint32_t root = tree->count - 1;
    tree->parent[root] = root;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (uint32_t i = root; i--;) {
            uint32_t parent =
                common_dominator(tree, blocks->items[tree->block_of[i]].neighbours[!direction]);
            has_changed |= parent != tree->parent[i];
            tree->parent[i] = parent;
        }
    }
}

struct dominance *dominators_of(const struct blocks *blocks, enum direction direction)
{
    size_t count = blocks->count;
    AUTO_FREE uint32_t *numbers = memory_zeroed(4 * count, sizeof *numbers);
    uint32_t *descendants = numbers + 3 * count;
    struct tree tree = {numbers, numbers + count, numbers + 2 * count};
    number_blocks(&tree, blocks, direction);
    find_parents(&tree, blocks, direction);
    uint32_t root = tree.count - 1;
    for (uint32_t i = 0; i < root; i++)
        descendants[tree.parent[i]] += descendants[i] + 1;
    /* Each range grows as the block's children are placed. */
    struct dominance *ranges = memory_zeroed(count, sizeof *ranges);
    ranges[BLOCK_OUTSIDE] = (struct dominance){1, 2};
    for (uint32_t i = root; i--;) {
        struct dominance *parent = &ranges[tree.block_of[tree.parent[i]]];
        ranges[tree.block_of[i]] = (struct dominance){parent->end, parent->end + 1};
        parent->end += descendants[i] + 1;
    }
    return ranges;
}
