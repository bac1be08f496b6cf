#include "strategy/hill/mutation.h"

enum { TRIES = 6, CHOICES_SEARCHED = 32, NODES_SEARCHED = 64, NEARNESS_BITS = 3 };

struct mutator {
    struct edit_replay *replay;
    const struct case_tree *parent;
    const struct node *nodes;
    struct rng *rng;
    bool is_local; /* the edits stay near the parent's focus */
};

/* Here and below, a coin picks from an array, as a jump on it would be mispredicted. */
static uint32_t pick_choice(const struct mutator *self)
{
    uint32_t count = self->parent->choice_count;
    if (!self->is_local)
        return rng_below(self->rng, count);
    uint32_t distance = rng_geometric(self->rng, NEARNESS_BITS) - 1;
    uint32_t focus = MIN(self->parent->focus, count - 1);
    uint32_t either[] = {focus - distance % (focus + 1), (focus + distance) % count};
    return either[rng_below(self->rng, 2)];
}

/* Picks a span uniformly or, for a local mutation, one of those around a choice near the focus.
 * Returns 0 if there is none. */
static uint32_t pick_node(const struct mutator *self)
{
    if (!self->is_local)
        return self->parent->node_count > 1 ? 1 + rng_below(self->rng, self->parent->node_count - 1)
                                            : 0;
    uint32_t node = case_tree_node_at(self->parent, pick_choice(self));
    while (self->nodes[node].parent && !rng_below(self->rng, 3))
        node = self->nodes[node].parent;
    return node;
}

/* Another node of the same origin, among those from `first` to `end`, or 0. */
static uint32_t pick_same_origin(const struct mutator *self, uint32_t node, uint32_t first,
                                 uint32_t end)
{
    uint32_t at = first + rng_below(self->rng, end - first);
    for (uint32_t left = MIN(end - first, NODES_SEARCHED); left--;
         at = at + 1 < end ? at + 1 : first)
        if (at != node && self->nodes[at].origin == self->nodes[node].origin)
            return at;
    return 0;
}

static bool add(const struct mutator *self, enum edit_kind kind, uint32_t target, uint32_t node)
{
    struct edit *edit = edit_replay_add(self->replay, kind, target);
    if (edit)
        edit->node = node;
    return edit;
}

static bool mutate_choice(const struct mutator *self, enum mutation mutation)
{
    uint32_t at = pick_choice(self);
    enum choice_kind kind = self->parent->choices[at].kind;
    if (choice_is_structural(kind) != (mutation == MUTATE_STRUCTURE) || kind == CHOICE_REPEAT ||
        kind == CHOICE_VERSION || kind == CHOICE_GENERATOR)
        return false;
    static const enum edit_kind kinds[] = {EDIT_REDRAW, EDIT_NUDGE};
    return add(self, mutation == MUTATE_ECHO ? EDIT_ECHO : kinds[rng_below(self->rng, 2)], at, 0);
}

static bool mutate_span(const struct mutator *self, enum mutation mutation)
{
    uint32_t node = pick_node(self);
    if (!node)
        return false;
    switch (mutation) {
    case MUTATE_SPLICE:
        return add(self, EDIT_SPLICE, node, 0);
    case MUTATE_WRAP:
        return !case_tree_is_element(self->parent, node) && add(self, EDIT_WRAP, node, 0);
    case MUTATE_DELETE:
        return add(self, EDIT_SIMPLIFY, node, 0);
    case MUTATE_HOIST:
    case MUTATE_DUPLICATE: {
        uint32_t other = mutation == MUTATE_HOIST
                             ? pick_same_origin(self, node, node, self->nodes[node].after)
                             : pick_same_origin(self, node, 1, self->parent->node_count);
        return other && add(self, EDIT_COPY, node, other);
    }
    default:
        return add(self, EDIT_REGENERATE, node, 0);
    }
}

static bool mutate_loop(const struct mutator *self, enum mutation mutation)
{
    const struct choice *choices = self->parent->choices;
    bool needs_element = mutation == MUTATE_DELETE || mutation == MUTATE_DUPLICATE;
    uint32_t at = pick_choice(self);
    uint32_t end = MIN(at + CHOICES_SEARCHED, self->parent->choice_count);
    while (at < end && (choices[at].kind != CHOICE_REPEAT || (needs_element && !choices[at].value)))
        at++;
    if (at == end)
        return false;
    if (mutation != MUTATE_DUPLICATE)
        return add(self,
                   mutation == MUTATE_DELETE         ? EDIT_DELETE
                   : mutation == MUTATE_INSERT_FRESH ? EDIT_INSERT_FRESH
                                                     : EDIT_INSERT_SPLICE,
                   at, 0);
    uint32_t element = case_tree_node_at(self->parent, at);
    uint32_t other =
        rng_below(self->rng, 2) ? pick_same_origin(self, element, 1, self->parent->node_count) : 0;
    return element && case_tree_is_element(self->parent, element) &&
           add(self, EDIT_INSERT_COPY, at, other ? other : element);
}

static bool mutate_once(const struct mutator *self, enum mutation mutation)
{
    const struct case_tree *parent = self->parent;
    bool needs_two_spans = mutation == MUTATE_HOIST || mutation == MUTATE_DUPLICATE;
    if (!parent->has_loop &&
        (mutation >= MUTATE_INSERT_FRESH || (needs_two_spans && parent->node_count <= 2)))
        return false;
    for (uint32_t tries = MIN(TRIES, parent->choice_count); tries; tries--) {
        bool edits_loop =
            mutation >= MUTATE_INSERT_FRESH ||
            (mutation >= MUTATE_DELETE && parent->has_loop && rng_below(self->rng, 4));
        if (mutation <= MUTATE_STRUCTURE ? mutate_choice(self, mutation)
            : edits_loop                 ? mutate_loop(self, mutation)
                                         : mutate_span(self, mutation))
            return true;
    }
    return false;
}

enum mutation mutation_apply(struct edit_replay *replay, enum mutation mutation, unsigned count,
                             bool is_local)
{
    static const enum mutation fallbacks[] = {MUTATE_STRUCTURE, MUTATE_VALUE, MUTATE_REGENERATE};
    const struct mutator self = {replay, replay->parent, case_tree_nodes(replay->parent),
                                 replay->values.stream.rng, is_local};
    if (!self.parent->choice_count)
        return mutation;
    for (size_t i = 0; !mutate_once(&self, mutation); mutation = fallbacks[i++])
        if (i == LENGTH(fallbacks))
            return mutation;
    count = MIN(count, (self.parent->choice_count + 1) / 2);
    while (--count && mutate_once(&self, mutation))
        continue;
    return mutation;
}
