#include "pruning.h"

#include "dominators.h"

enum { MAX_EDGES = 1024 }; /* that are followed from one counter */

struct pruner {
    const struct blocks *blocks;
    bool *stays;
    uint32_t *reached_from; /* for each block, the last counter whose search came to it */
    enum direction direction;
    const struct dominance *dominance;
};

static bool has_counter(const struct pruner *self, uint32_t block)
{
    return self->stays[self->blocks->items[block].first];
}

static bool is_implied(const struct pruner *self, uint32_t counter)
{
    uint32_t stack[MAX_EDGES + 1] = {counter};
    size_t edges = 0;
    bool has_witness = false;
    for (size_t depth = 1; depth;) {
        struct neighbours next = self->blocks->items[stack[--depth]].neighbours[self->direction];
        if ((edges += next.count) > MAX_EDGES)
            return false;
        for (size_t i = 0; i < next.count; i++) {
            uint32_t block = next.items[i];
            if (block == BLOCK_OUTSIDE || block == counter)
                return false;
            if (has_counter(self, block)) {
                if (!dominates(self->dominance[counter], self->dominance[block]))
                    return false;
                has_witness = true;
            } else if (self->reached_from[block] != counter) {
                self->reached_from[block] = counter;
                stack[depth++] = block;
            }
        }
    }
    return has_witness;
}

static void prune(const struct blocks *blocks, bool *stays, enum direction direction)
{
    AUTO_FREE struct dominance *dominance = dominators_of(blocks, direction);
    AUTO_FREE uint32_t *reached_from = memory_zeroed(blocks->count, sizeof *reached_from);
    struct pruner self = {blocks, stays, reached_from, direction, dominance};
    size_t function = SIZE_MAX;
    for (uint32_t i = 1; i < blocks->count; i++) {
        if (!has_counter(&self, i))
            continue;
        if (blocks->items[i].function == function && is_implied(&self, i))
            stays[blocks->items[i].first] = false;
        function = blocks->items[i].function;
    }
}

/* Earlier counters are kept in preference, so that a sanitizer's check gives up its own. */
bool *pruning_find_counters(const struct blocks *blocks)
{
    bool *stays = memory_zeroed(blocks->statements.count + 1, sizeof *stays);
    const struct statement *statements = blocks->statements.items;
    for (const struct block *block = blocks->items + 1; block < blocks->items + blocks->count;
         block++)
        stays[block->first] = statements[block->first].kind == STATEMENT_COUNTER &&
                              statement_starts_subject_function(&statements[block->function]);
    prune(blocks, stays, BACKWARD);
    prune(blocks, stays, FORWARD);
    return stays;
}
