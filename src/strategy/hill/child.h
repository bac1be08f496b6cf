/* The case that `hill` is making: its parent, and the edits that it is to get. A raw parent's edits
 * go to havoc, and any other's to the replay. */
#ifndef BEDIV_STRATEGY_HILL_CHILD_H
#define BEDIV_STRATEGY_HILL_CHILD_H

#include "strategy/hill/edit_replay.h"
#include "strategy/hill/raw/havoc.h"

struct child {
    struct edit_replay *replay;
    struct havoc *havoc;
    char *room; /* for the edits' bytes */
    size_t room_size, room_used;
};

/* Begins one with no edits. With no parent, it is fresh. */
static inline void child_start(struct child *self, const struct case_tree *parent)
{
    edit_replay_start(self->replay, parent);
    self->room_used = self->havoc->planned_count = self->havoc->count = 0;
    self->havoc->fields.count = 0;
    if (UNLIKELY(parent && parent->field_count))
        case_tree_get_fields(parent, &self->havoc->fields);
}

/* Once it has run, writes it into a tree of case_tree_size. */
static inline void child_fill(const struct child *self, const struct observation *run, float cost,
                              struct case_tree *tree)
{
    struct edit_replay *replay = self->replay;
    case_tree_fill(tree, &run->choices, run->spans, replay->choice_points, replay->origins);
    tree->focus = replay->focus;
    tree->cost = cost;
    tree->failing_allocation = replay->failing_allocation;
    tree->is_valid = run->valid;
    tree->is_fed = run->is_fed;
    if (UNLIKELY(self->havoc->fields.count) && case_tree_is_raw(tree))
        case_tree_set_fields(tree, &self->havoc->fields);
}

#endif
