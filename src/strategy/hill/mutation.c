#include "strategy/hill/mutation.h"

enum { TRIES = 6, CHOICES_SEARCHED = 32, NEARNESS_BITS = 3 };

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

static bool mutate_choice(const struct mutator *self, enum mutation mutation)
{
    uint32_t at = pick_choice(self);
    enum choice_kind kind = self->parent->choices[at].kind;
    if (choice_is_structural(kind) != (mutation == MUTATE_STRUCTURE) || kind == CHOICE_REPEAT ||
        kind == CHOICE_VERSION || kind == CHOICE_GENERATOR || kind == CHOICE_FEED ||
        kind == CHOICE_VERBATIM)
        return false;
    static const enum edit_kind kinds[] = {EDIT_REDRAW, EDIT_NUDGE};
    return edit_replay_add(
        self->replay, mutation == MUTATE_ECHO ? EDIT_ECHO : kinds[rng_below(self->rng, 2)], at);
}

static bool mutate_span(const struct mutator *self, enum mutation mutation)
{
    uint32_t node = pick_node(self);
    return node && edit_replay_add(self->replay,
                                   mutation == MUTATE_SPLICE   ? EDIT_SPLICE
                                   : mutation == MUTATE_DELETE ? EDIT_SIMPLIFY
                                                               : EDIT_REGENERATE,
                                   node);
}

static bool mutate_loop(const struct mutator *self, enum mutation mutation)
{
    const struct choice *choices = self->parent->choices;
    bool needs_element = mutation == MUTATE_DELETE;
    uint32_t at = pick_choice(self);
    uint32_t end = MIN(at + CHOICES_SEARCHED, self->parent->choice_count);
    while (at < end && (choices[at].kind != CHOICE_REPEAT || (needs_element && !choices[at].value)))
        at++;
    return at < end && edit_replay_add(self->replay,
                                       mutation == MUTATE_DELETE         ? EDIT_DELETE
                                       : mutation == MUTATE_INSERT_FRESH ? EDIT_INSERT_FRESH
                                                                         : EDIT_INSERT_SPLICE,
                                       at);
}

static bool mutate_once(const struct mutator *self, enum mutation mutation)
{
    const struct case_tree *parent = self->parent;
    if (!parent->has_loop && mutation >= MUTATE_INSERT_FRESH)
        return false;
    for (uint32_t tries = MIN(TRIES, parent->choice_count); tries; tries--) {
        bool edits_loop =
            mutation >= MUTATE_INSERT_FRESH ||
            (mutation == MUTATE_DELETE && parent->has_loop && rng_below(self->rng, 4));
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
