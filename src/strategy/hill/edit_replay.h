/* Makes a child by running the generator on its parent's choices, with some edits. This is the
 * source that answers the draws under `hill`.
 *
 * In a flat sequence of choices, an edit that makes the generator draw more or less shifts all the
 * later choices to other draws, and the rest of the input changes at random. So the parent is
 * replayed as a tree. Each span that the generator opens is matched with one of the parent's that
 * has the same origin (the place in the generator that opened it), and each draw with a choice of
 * that span. A draw that finds no match gets a fresh value, and choices left over when a span
 * closes are dropped. However much an edit changes inside a span, all that follows the span stays
 * as it was. And as the generator itself makes the child, the child is always well formed. */
#ifndef BEDIV_STRATEGY_HILL_EDIT_REPLAY_H
#define BEDIV_STRATEGY_HILL_EDIT_REPLAY_H

#include "case/case.h"
#include "strategy/hill/case_tree.h"
#include "strategy/hill/value_mutator.h"

enum edit_kind {
    /* Edits of a choice. EDIT_ECHO copies another of the parent's values. */
    EDIT_REDRAW,
    EDIT_NUDGE,
    EDIT_ECHO,
    EDIT_SET,
    /* Edits of a loop's "go on" or "stop": the element is deleted, or another is put before it. */
    EDIT_DELETE,
    EDIT_INSERT_FRESH,
    EDIT_INSERT_SPLICE,
    /* Edits of a span. A splice replaces it with a donor's span of the same origin. */
    EDIT_REGENERATE,
    EDIT_SIMPLIFY,
    EDIT_SPLICE,
};

struct edit {
    enum edit_kind kind;
    uint32_t target; /* the parent's choice or node */
    uint64_t value;  /* for EDIT_SET: this or the text */
    struct view text;
};

enum { MAX_EDITS = 128, MAX_DONORS = 32 };

/* The bounds of a draw, as in its domain. */
struct limits {
    uint64_t lo, hi;
};

/* This is private memory, so a new worker starts with an idle one. */
struct edit_replay {
    struct span_copier copier;
    struct value_mutator values;
    struct origins *origins;
    uint64_t parent_id;   /* with a node's number added, it is the ID of a span; or 0 */
    struct source *saved; /* if set, it gives all the answers */
    const struct case_tree *parent;
    const struct case_tree *donors[MAX_DONORS]; /* each is used for one splice */
    size_t donor_count;

    struct edit edits[MAX_EDITS];
    size_t edit_count;
    uint8_t *edit_of_choice, *edit_of_node; /* an edit's index plus 1, or 0 for none */

    int32_t failing_allocation; /* at first the parent's, and afterwards the child's */
    bool may_fail_allocations;  /* some case has asked for that */

    /* The rest describes the child that is being made. */
    const struct record *record;
    uint16_t *choice_points;
    struct limits *limits; /* of each choice, if they are wanted */
    bool wants_limits;
    uint32_t focus, edits_made;

    struct span_frame *frames, *top;
};

struct edit_replay *edit_replay_create(struct shared *shared, size_t max_choices, struct rng *rng,
                                       struct origins *origins);

/* Begins a case with no edits and no bias. With no parent, the case is fresh. */
void edit_replay_start(struct edit_replay *self, const struct case_tree *parent);

/* Lets spans be copied. It must be called whenever the next parent may not be the last one. */
void edit_replay_change_parent(struct edit_replay *self);

static inline uint8_t *edit_replay_slot(const struct edit_replay *self, enum edit_kind kind,
                                        uint32_t target)
{
    return (kind >= EDIT_REGENERATE ? self->edit_of_node : self->edit_of_choice) + target;
}

/* Adds an edit, for the caller to fill in any other fields that its kind has. It is NULL if there
 * is no room, or if the target already has one. */
static inline struct edit *edit_replay_add(struct edit_replay *self, enum edit_kind kind,
                                           uint32_t target)
{
    uint8_t *slot = edit_replay_slot(self, kind, target);
    if (self->edit_count == MAX_EDITS || *slot)
        return NULL;
    struct edit *edit = &self->edits[self->edit_count++];
    *slot = (uint8_t)self->edit_count;
    edit->kind = kind;
    edit->target = target;
    return edit;
}

/* Answers a draw, as a source's `supply` does. */
uint64_t edit_replay_answer(struct edit_replay *self, bd_case *c, const struct domain *domain);

#endif
