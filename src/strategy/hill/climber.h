/* One worker's climbing: it keeps the two pools, picks parents from them, and says what a child has
 * earned. It is in shared memory. */
#ifndef BEDIV_STRATEGY_HILL_CLIMBER_H
#define BEDIV_STRATEGY_HILL_CLIMBER_H

#include "strategy/hill/child.h"
#include "strategy/hill/pool.h"

struct climber {
    struct weights *weights;
    struct champions *champions; /* of each scope */
    struct rng *rng;
    struct pool pools[SCOPE_COUNT];
    float staleness; /* the cost of this worker's new traces since it refreshed the weights */
    float mean_score;
    float new_trace_rate; /* the mean of the members' that were lately picked */

    struct pool *pool; /* that has the batch's parent, or NULL */
    size_t member;
};

void climber_init(struct climber *self, struct shared *shared, struct weights *weights,
                  struct champions *champions, struct rng *rng);

/* Either may return NULL. */
struct case_tree *climber_pick_parent(struct climber *self, size_t scope);
const struct case_tree *climber_pick_donor(const struct climber *self, size_t scope);

/* For each child of a pool's member, before it is offered. */
void climber_note_child(struct climber *self, const struct observation *run);

/* What became of a case with a new trace. */
struct climb {
    float reward;
    bool has_joined;          /* a pool, in which it may have taken a donor's place */
    struct case_tree *parent; /* if it has taken that one's */
    bool has_new_weights;
};

struct climb climber_offer(struct climber *self, const struct child *child,
                           const struct observation *run, float cost);

#endif
