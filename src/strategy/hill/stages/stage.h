/* A *stage* is a batch whose children are planned, each from what the last ones did, where other
 * batches mutate at random. `hill` calls `begin`, and then `next` and `take` for each child.
 *
 * A stage is in private memory, and may be dropped between any two calls: when a child fails, a
 * case is adopted or the archive is compacted. Its children are judged as all others are, so it
 * need not keep what they find. */
#ifndef BEDIV_STRATEGY_HILL_STAGES_STAGE_H
#define BEDIV_STRATEGY_HILL_STAGES_STAGE_H

#include "strategy/hill/archive.h"
#include "strategy/hill/child.h"

/* What `hill` and its stages have in common. */
struct stage_context {
    struct rng *rng;
    struct archive *archive;
    struct child child;
    struct repairer *repairer;

    /* Both are NULL unless the batch is aimed at changed code. `begin` then keeps to them. */
    const struct aim *aim;
    struct case_tree *aimed_parent;

    /* `next` may set these, to have the child's comparisons logged, or its allocations listed. */
    const struct cmp_watch *watch;
    struct allocation_list *allocation_list;

    /* `take` may set these, to have the child kept for them, and explored as new coverage is. */
    struct features features;
    bool is_novel;

    /* Any call may add to these: what it has cost, in hits, and earned, in branches. */
    float cost, reward;
};

enum step {
    STEP_DONE,
    STEP_EDITED, /* it has called child_start, and added any edits */
    STEP_MUTATE, /* it has called child_start, and `hill` is to add a random mutation */
};

struct stage {
    /* Returns the archived case that it works on, or NULL if it has nothing to do. */
    struct case_tree *(*begin)(struct stage *stage, struct stage_context *context);
    enum step (*next)(struct stage *stage, struct stage_context *context);
    void (*take)(struct stage *stage, struct stage_context *context, const struct observation *run);
};

/* Each is described in its own file. */
struct stage *input_to_state_create(struct shared *shared, size_t max_choices, uint8_t *tried,
                                    bool colourises);
struct stage *local_search_create(struct shared *shared, size_t max_choices,
                                  enum objective_kind kind);
struct stage *trimming_create(struct shared *shared, size_t max_choices);
struct stage *field_learning_create(struct shared *shared);
struct stage *conversion_create(struct shared *shared, size_t max_choices);
struct stage *allocation_failures_create(struct shared *shared);

#endif
