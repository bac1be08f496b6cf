/* The stage that lists a case's allocations, and then has one fail at each site where none has yet.
 * A site that has failed before is tried ever more rarely, as another case may have more to undo
 * there. */
#include "case/allocations.h"
#include "strategy/hill/stages/stage.h"

enum { SITES_REMEMBERED = 1 << 18, MOST_CHILDREN = 256, LASTING_ONE_IN = 4 };

struct allocation_failures {
    struct stage stage;
    uint8_t *failures; /* shared, and by hash: how often each site has failed */
    struct case_tree *parent;
    size_t runs, next;
    struct allocation_list list;
};

static struct case_tree *begin(struct stage *stage, struct stage_context *context)
{
    struct allocation_failures *self = (struct allocation_failures *)stage;
    if (!context->child.replay->may_fail_allocations)
        return NULL;
    self->runs = self->next = self->list.cost = 0;
    self->list.count = 0;
    return self->parent = rng_below(context->rng, 2)
                              ? archive_pick_newest(context->archive, context->rng)
                              : archive_pick_rare_or_fed(context->archive, SCOPE_ALL, context->rng);
}

static bool is_due(const struct allocation_failures *self, struct listed_allocation allocation,
                   struct rng *rng)
{
    uint8_t *failures =
        &self->failures[rng_mix((uint64_t)allocation.site << 32 | allocation.at_site) %
                        SITES_REMEMBERED];
    if (*failures && rng_below(rng, 4U << MIN(2 * *failures, 24)))
        return false;
    ++*failures;
    return true;
}

static enum step next(struct stage *stage, struct stage_context *context)
{
    struct allocation_failures *self = (struct allocation_failures *)stage;
    struct edit_replay *replay = context->child.replay;
    size_t count = self->list.count;
    child_start(&context->child, self->parent);
    replay->failing_allocation = 0;
    if (!self->runs++) {
        context->allocation_list = &self->list;
        return STEP_EDITED;
    }
    while (self->next < MIN(count, ALLOCATION_LIST_SIZE) && self->runs < MOST_CHILDREN) {
        struct listed_allocation allocation = self->list.items[self->next++];
        if (is_due(self, allocation, context->rng)) {
            replay->failing_allocation =
                (int32_t)allocation.ordinal * (rng_below(context->rng, LASTING_ONE_IN) ? 1 : -1);
            return STEP_EDITED;
        }
    }
    return STEP_DONE;
}

static void take(struct stage *stage, struct stage_context *context, const struct observation *run)
{
    struct allocation_failures *self = (struct allocation_failures *)stage;
    (void)run;
    context->cost += self->runs == 1 ? (float)self->list.cost : 0;
    context->allocation_list = NULL;
}

struct stage *allocation_failures_create(struct shared *shared)
{
    struct allocation_failures *self = private_alloc(shared, sizeof *self);
    self->stage = (struct stage){begin, next, take};
    self->failures = shared_alloc(shared, SITES_REMEMBERED);
    return &self->stage;
}
