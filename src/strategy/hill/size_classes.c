#include "strategy/hill/size_classes.h"

#include "strategy/hill/mutation.h"

enum { FEWEST_CHOICES = 2, MOST_CHOICES = 511, SMALLER_ONE_IN = 16, ORDINARY_ONE_IN = 4 };

/* There are three classes for each doubling. */
static size_t class_of(size_t choices)
{
    return (size_t)(63 - __builtin_clzll(choices * choices * choices)) - 3;
}

struct case_tree *size_classes_pick(const struct size_classes *self, struct rng *rng)
{
    size_t skipped = size_classes_are_needed(self) ? rng_geometric(rng, 2) - 1 : POOL_SIZE;
    for (size_t place = skipped < POOL_SIZE ? self->pool.count : 0; place--;)
        if (pool_get(&self->pool, place) && !skipped--)
            return pool_get(&self->pool, place);
    return NULL;
}

/* A new value makes room for a later part, as between two keys. */
bool size_classes_grow(struct edit_replay *replay, struct rng *rng)
{
    static const enum mutation mutations[] = {MUTATE_STRUCTURE, MUTATE_STRUCTURE,
                                              MUTATE_INSERT_FRESH, MUTATE_VALUE};
    replay->values.bias.is_slight = rng_below(rng, ORDINARY_ONE_IN);
    return mutation_apply(replay, mutations[rng_below(rng, LENGTH(mutations))], 1, false) !=
           MUTATE_VALUE;
}

/* To lose a part is far easier than to gain one, so a smaller case seldom takes a larger one's
 * place. */
bool size_classes_offer(struct size_classes *self, const struct child *child,
                        const struct observation *run, float cost, bool was_grown)
{
    size_t count = run->choices.count;
    if (count < FEWEST_CHOICES || count > MOST_CHOICES)
        return false;
    const struct case_tree *old = pool_get(&self->pool, class_of(count));
    if (old &&
        (!was_grown || (count < old->choice_count && rng_below(child->havoc->rng, SMALLER_ONE_IN))))
        return false;
    struct case_tree *tree =
        pool_reserve(&self->pool, class_of(count), case_tree_size(&run->choices, run->spans),
                     &(struct trace){run->trace->hits});
    if (!tree)
        return false;
    child_fill(child, run, cost, tree);
    pool_publish(&self->pool, class_of(count), 0, 0, 0);
    return tree == child->replay->parent;
}
