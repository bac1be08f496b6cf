#include "flow/blocks.h"

#include "flow/transfers.h"

uint32_t blocks_find(const struct blocks *blocks, uint64_t address)
{
    for (size_t low = 0, high = blocks->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (address < blocks->items[middle].start)
            high = middle;
        else if (address >= blocks->items[middle].end)
            low = middle + 1;
        else
            return (uint32_t)middle;
    }
    return NO_NODE;
}

static bool is_entry(const struct blocks *blocks, uint32_t block)
{
    return blocks->items[block].function == block;
}

static bool has_counter(const struct blocks *blocks, uint32_t block)
{
    return edges_count(&blocks->branches, block);
}

/* ---- Blocks and edges ---- */

static void split(struct blocks *blocks, const struct transfers *found, struct edge_list *flow)
{
    struct block *open = NULL;
    for (uint32_t at = found->start, function = 0; at <= found->end; at++) {
        uint8_t mark = found->marks[at - found->start];
        bool begins = mark & MARK_INSTRUCTION && mark & MARK_BLOCK;
        if (open && (begins || mark & MARK_FUNCTION_END)) {
            open->end = at;
            open->is_dead_end = found->marks[open->last - found->start] & MARK_DEAD_END;
            if (!(mark & MARK_FUNCTION_END) &&
                !(found->marks[open->last - found->start] & MARK_STOP))
                edge_list_add(flow, (uint32_t)blocks->count - 1, (uint32_t)blocks->count);
            open = NULL;
        }
        if (begins) {
            function = mark & MARK_FUNCTION ? (uint32_t)blocks->count : function;
            APPEND(blocks->items, blocks->count, (struct block){at, at, at, function});
            open = &blocks->items[blocks->count - 1];
        }
        if (open && mark & MARK_INSTRUCTION)
            open->last = at;
    }
}

static void add_between_blocks(const struct blocks *blocks, const struct edge_list *by_address,
                               struct edge_list *list)
{
    for (size_t i = 0; i < by_address->count; i++) {
        uint32_t from = blocks_find(blocks, by_address->items[i].from);
        uint32_t to = blocks_find(blocks, by_address->items[i].to);
        if (from != NO_NODE && to != NO_NODE && blocks->items[to].start == by_address->items[i].to)
            edge_list_add(list, from, to);
    }
}

/* Nothing leads to the padding after a jump, which would seem a second way into the next block. */
static void drop_padding(const struct blocks *blocks, struct edge_list *flow)
{
    AUTO_FREE bool *is_entered = memory_zeroed(blocks->count, sizeof *is_entered);
    for (size_t i = 0; i < flow->count; i++)
        is_entered[flow->items[i].to] = true;
    size_t kept = 0;
    for (size_t i = 0; i < flow->count; i++) {
        uint32_t from = flow->items[i].from;
        if (is_entered[from] || is_entry(blocks, from) || has_counter(blocks, from))
            flow->items[kept++] = flow->items[i];
    }
    flow->count = kept;
}

/* A part that gcc has split off is entered by jumps. A landing pad is a root too. */
static void find_dominators(struct blocks *blocks)
{
    AUTO_FREE bool *is_root = memory_zeroed(blocks->count, sizeof *is_root);
    for (uint32_t block = 0; block < blocks->count; block++) {
        bool is_split_off = false;
        EDGES_FOR_EACH(before, &blocks->previous, block)
            is_split_off |= blocks->items[*before].function != block;
        is_root[block] = !edges_count(&blocks->previous, block) ||
                         edges_count(&blocks->callers, block) ||
                         (is_entry(blocks, block) && !is_split_off);
    }
    blocks->dominator =
        edges_find_dominators(&blocks->next, &blocks->previous, is_root, blocks->count);
}

/* ---- Witnesses ---- */

/* A dead end that has no counter, as a sanitizer's report, was no branch of the source. */
static uint32_t *find_post_dominators(const struct blocks *blocks)
{
    AUTO_FREE bool *is_exit = memory_zeroed(blocks->count, sizeof *is_exit);
    for (uint32_t block = 0; block < blocks->count; block++)
        is_exit[block] = !edges_count(&blocks->next, block) &&
                         (!blocks->items[block].is_dead_end || has_counter(blocks, block));
    return edges_find_dominators(&blocks->previous, &blocks->next, is_exit, blocks->count);
}

static void find_implications(struct blocks *blocks)
{
    AUTO_FREE bool *dominates_counter = memory_zeroed(blocks->count, sizeof *dominates_counter);
    for (uint32_t block = 0; block < blocks->count; block++)
        for (uint32_t at = has_counter(blocks, block) ? block : NO_NODE;
             at != NO_NODE && !dominates_counter[at]; at = blocks->dominator[at])
            dominates_counter[at] = true;
    AUTO_FREE uint32_t *post_dominator = find_post_dominators(blocks);
    struct edge_list list = {0};
    for (uint32_t block = 0; block < blocks->count; block++) {
        uint32_t above = blocks->dominator[block];
        if (above != NO_NODE && dominates_counter[block] && !has_counter(blocks, above))
            edge_list_add(&list, block, above);
        uint32_t after = post_dominator[block];
        if (after != NO_NODE && !has_counter(blocks, after))
            edge_list_add(&list, block, after);
    }
    blocks->implies = edges_of(&list, blocks->count, false);
    blocks->implied_by = edges_of(&list, blocks->count, true);
    free(list.items);
}

size_t blocks_witnesses(const struct blocks *blocks, uint32_t block, uint32_t room[MOST_WITNESSES])
{
    enum { MOST_VISITED = 512 };
    uint32_t queue[MOST_VISITED] = {block};
    size_t count = 0;
    for (size_t next = 0, end = 1; next < end && count < MOST_WITNESSES; next++) {
        EDGES_FOR_EACH(branch, &blocks->branches, queue[next])
            if (count < MOST_WITNESSES)
                room[count++] = *branch;
        EDGES_FOR_EACH(other, &blocks->implied_by, queue[next]) {
            size_t seen = 0;
            while (seen < end && queue[seen] != *other)
                seen++;
            if (seen == end && end < MOST_VISITED)
                queue[end++] = *other;
        }
    }
    return count;
}

double *blocks_spread(const struct blocks *blocks, const double *of_branch)
{
    double *of_block = memory_zeroed(blocks->count, sizeof *of_block);
    AUTO_FREE uint32_t *stack = memory_zeroed(blocks->count + 1, sizeof *stack);
    for (uint32_t block = 0; block < blocks->count; block++) {
        EDGES_FOR_EACH(branch, &blocks->branches, block)
            of_block[block] = MAX(of_block[block], of_branch[*branch]);
        stack[0] = block;
        for (size_t depth = has_counter(blocks, block); depth;) {
            uint32_t from = stack[--depth];
            EDGES_FOR_EACH(implied, &blocks->implies, from) {
                if (of_block[*implied] < of_block[block]) {
                    of_block[*implied] = of_block[block];
                    stack[depth++] = *implied;
                }
            }
        }
    }
    return of_block;
}

/* ---- All of it ---- */

static struct transfers read_transfers(const char *path, const struct branch_range *range)
{
    CLEANUP(image_close) struct image image;
    if (!image_open(&image, path, range->identity))
        return (struct transfers){.marks = memory_zeroed(1, 1)};
    return transfers_find(&image, range->places, range->count);
}

struct blocks blocks_read(const char *path, const struct branch_range *range)
{
    CLEANUP(transfers_free) struct transfers found = read_transfers(path, range);
    struct blocks blocks = {.code_start = found.start};
    struct edge_list flow = {0};
    struct edge_list calls = {0};
    struct edge_list counters = {0};
    split(&blocks, &found, &flow);
    for (uint32_t branch = 0; branch < range->count; branch++)
        if (blocks_find(&blocks, range->places[branch]) != NO_NODE)
            edge_list_add(&counters, blocks_find(&blocks, range->places[branch]), branch);
    blocks.branches = edges_of(&counters, blocks.count, false);
    add_between_blocks(&blocks, &found.jumps, &flow);
    add_between_blocks(&blocks, &found.calls, &calls);
    drop_padding(&blocks, &flow);
    blocks.next = edges_of(&flow, blocks.count, false);
    blocks.previous = edges_of(&flow, blocks.count, true);
    blocks.calls = edges_of(&calls, blocks.count, false);
    blocks.callers = edges_of(&calls, blocks.count, true);
    free(flow.items);
    free(calls.items);
    free(counters.items);
    find_dominators(&blocks);
    find_implications(&blocks);
    return blocks;
}

void blocks_release(struct blocks *blocks)
{
    struct edges *all[] = {&blocks->next,      &blocks->previous, &blocks->calls,
                           &blocks->callers,   &blocks->branches, &blocks->implies,
                           &blocks->implied_by};
    for (size_t i = 0; i < LENGTH(all); i++)
        edges_free(all[i]);
    free(blocks->items);
    free(blocks->dominator);
}
