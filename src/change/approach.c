#include "change/approach.h"

enum {
    MOST_VISITED = 1024,
    NEAR_COMPARISONS = 3, /* as a distance */
    NEIGHBOURS = 4,       /* on each side */
};

struct walk {
    struct aim *aim;
    const struct branch_range *range;
    const struct blocks *blocks;
    struct aim_target target;
    struct visit {
        uint32_t block, distance;
    } queue[MOST_VISITED];
    size_t end;
};

static void add_step(struct walk *self, uint32_t index, uint32_t distance)
{
    struct aim_target *target = &self->target;
    uint32_t branch = self->range->first + index;
    for (size_t i = 0; i < target->count; i++)
        if (target->steps[i].branch == branch)
            return;
    if (target->count < AIM_STEPS && index < self->range->count)
        target->steps[target->count++] = (struct aim_step){branch, distance};
}

/* The queue stays in the order of the distances, which rise by at most 1. */
static void enqueue(struct walk *self, size_t current, uint32_t block, bool is_further)
{
    for (size_t i = 0; i < self->end; i++)
        if (self->queue[i].block == block)
            return;
    if (self->end == MOST_VISITED)
        return;
    size_t at = is_further ? self->end : current + 1;
    memmove(self->queue + at + 1, self->queue + at, (self->end++ - at) * sizeof *self->queue);
    self->queue[at] = (struct visit){block, self->queue[current].distance + is_further};
}

static void add_witnesses(struct walk *self, struct visit visit)
{
    uint32_t witnesses[MOST_WITNESSES];
    for (size_t i = 0, count = blocks_witnesses(self->blocks, visit.block, witnesses); i < count;
         i++)
        add_step(self, witnesses[i], visit.distance);
}

/* A function that is called only through a pointer is most like those beside it. */
static void add_neighbours(struct walk *self, uint32_t function)
{
    const struct blocks *blocks = self->blocks;
    uint32_t before = function;
    uint32_t after = function;
    for (uint32_t n = 0; n < NEIGHBOURS; n++) {
        before = before ? blocks->items[before - 1].function : before;
        for (uint32_t own = after;
             after + 1 < blocks->count && blocks->items[after].function == own;)
            after++;
        add_witnesses(self, (struct visit){before, AIM_UNRELATED + n});
        add_witnesses(self, (struct visit){after, AIM_UNRELATED + n});
    }
}

/* A condition or a call on the way adds 1 to the distance. */
static void walk_back(struct walk *self, uint32_t block)
{
    const struct blocks *blocks = self->blocks;
    self->queue[self->end++] = (struct visit){block};
    for (size_t next = 0; next < self->end && self->target.count < AIM_STEPS; next++) {
        struct visit visit = self->queue[next];
        const struct block *each = &blocks->items[visit.block];
        add_witnesses(self, (struct visit){visit.block, MIN(visit.distance, AIM_UNRELATED - 1U)});
        if (visit.distance <= NEAR_COMPARISONS)
            aim_add_sites(self->aim, blocks_site_of(blocks, each->start), each->end - each->start);
        EDGES_FOR_EACH(before, &blocks->previous, visit.block)
            enqueue(self, next, *before, edges_count(&blocks->next, *before) > 1);
        EDGES_FOR_EACH(caller, &blocks->callers, visit.block)
            enqueue(self, next, *caller, true);
    }
    add_neighbours(self, blocks->items[self->queue[self->end - 1].block].function);
}

void approach_add_target(struct aim *aim, const struct branch_range *range,
                         const struct blocks *blocks, uint32_t block)
{
    struct walk self = {aim, range, blocks};
    if (aim->target_count >= AIM_TARGETS)
        return;
    if (blocks->count)
        walk_back(&self, block);
    for (uint32_t n = 0; !blocks->count && n < AIM_STEPS / 2 && n <= block; n++)
        add_step(&self, block - n, MIN(n, AIM_UNRELATED));
    aim_add_target(aim, &self.target);
}
