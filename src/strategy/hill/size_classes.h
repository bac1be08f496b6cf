/* A recent valid case of each size, for a subject whose validity depends on the whole case, as that
 * of a balanced tree does. A large case is then seldom valid by chance, and has no new coverage to
 * be kept for. But one small edit of a valid case often gives a valid one of the next size, so
 * cases grow step by step. Each worker has its own, in shared memory. */
#ifndef BEDIV_STRATEGY_HILL_SIZE_CLASSES_H
#define BEDIV_STRATEGY_HILL_SIZE_CLASSES_H

#include "strategy/hill/child.h"
#include "strategy/hill/pool.h"

#define FEW_INVALID 0.2F /* of fresh cases; with no more, large valid ones come by themselves */

struct size_classes {
    struct pool pool; /* a member's number is its class */
    float invalid_share;
};

static inline void size_classes_note_fresh(struct size_classes *self, bool is_valid)
{
    enum { SMOOTHING = 64 };
    self->invalid_share += ((float)!is_valid - self->invalid_share) / SMOOTHING;
}

static inline bool size_classes_are_needed(const struct size_classes *self)
{
    return self->invalid_share > FEW_INVALID;
}

/* Most often one of the largest; or NULL. */
struct case_tree *size_classes_pick(const struct size_classes *self, struct rng *rng);

/* Adds one small edit to a child of such a parent, and returns whether that is structural. */
bool size_classes_grow(struct edit_replay *replay, struct rng *rng);

/* Offers a valid case. Only one that was grown so takes another's place. Returns whether that was
 * its parent's. */
bool size_classes_offer(struct size_classes *self, const struct child *child,
                        const struct observation *run, float cost, bool was_grown);

#endif
