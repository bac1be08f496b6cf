#include "strategy/hill/mutation.h"

enum { TRIES = 6, CHOICES_SEARCHED = 32, NODES_SEARCHED = 64, NEARNESS_BITS = 3 };

struct mutator {
    struct player *player;
    const struct specimen *parent;
    const struct node *nodes;
    struct rng *rng;
    bool is_local; /* it stays near the parent's focus */
};

static uint32_t pick_place(const struct mutator *self)
{
    uint32_t count = self->parent->choice_count;
    if (!self->is_local)
        return rng_below(self->rng, count);
    uint32_t distance = rng_geometric(self->rng, NEARNESS_BITS) - 1;
    uint32_t focus = MIN(self->parent->focus, count - 1);
    return rng_below(self->rng, 2) ? (focus + distance) % count : focus - distance % (focus + 1);
}

/* Any span is as likely as another, but near the focus the outer ones come up too. 0 is none. */
static uint32_t pick_node(const struct mutator *self)
{
    if (!self->is_local)
        return self->parent->node_count > 1 ? 1 + rng_below(self->rng, self->parent->node_count - 1)
                                            : 0;
    uint32_t node = specimen_node_at(self->parent, pick_place(self));
    while (self->nodes[node].parent && !rng_below(self->rng, 3))
        node = self->nodes[node].parent;
    return node;
}

/* Another node of the same origin, among those from `first` to `end`, or 0. */
static uint32_t pick_kin(const struct mutator *self, uint32_t node, uint32_t first, uint32_t end)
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
    return player_add_edit(self->player, (struct edit){kind, target, node});
}

static bool mutate_choice(const struct mutator *self, enum mutation mutation)
{
    uint32_t at = pick_place(self);
    enum choice_kind kind = self->parent->choices[at].kind;
    bool is_structural =
        points_is_structural(self->player->names, specimen_points(self->parent)[at], kind);
    if (kind == CHOICE_REPEAT || kind == CHOICE_VERSION || kind == CHOICE_GENERATOR ||
        is_structural != (mutation == MUTATE_STRUCTURE))
        return false;
    return add(self,
               mutation == MUTATE_ECHO   ? EDIT_ECHO
               : rng_below(self->rng, 2) ? EDIT_NUDGE
                                         : EDIT_REDRAW,
               at, 0);
}

static bool mutate_span(const struct mutator *self, enum mutation mutation)
{
    uint32_t node = pick_node(self);
    if (!node)
        return false;
    switch (mutation) {
    case MUTATE_SPLICE:
        return add(self, EDIT_GIFT, node, 0);
    case MUTATE_WRAP:
        return !specimen_is_element(self->parent, node) && add(self, EDIT_WRAP, node, 0);
    case MUTATE_DELETE:
        return add(self, EDIT_SIMPLIFY, node, 0);
    case MUTATE_HOIST:
    case MUTATE_DUPLICATE: {
        uint32_t kin = mutation == MUTATE_HOIST
                           ? pick_kin(self, node, node, self->nodes[node].after)
                           : pick_kin(self, node, 1, self->parent->node_count);
        return kin && add(self, EDIT_COPY, node, kin);
    }
    default:
        return add(self, EDIT_REGENERATE, node, 0);
    }
}

static bool mutate_loop(const struct mutator *self, enum mutation mutation)
{
    const struct choice *choices = self->parent->choices;
    bool needs_element = mutation == MUTATE_DELETE || mutation == MUTATE_DUPLICATE;
    uint32_t at = pick_place(self);
    uint32_t end = MIN(at + CHOICES_SEARCHED, self->parent->choice_count);
    while (at < end && (choices[at].kind != CHOICE_REPEAT || (needs_element && !choices[at].value)))
        at++;
    if (at == end)
        return false;
    if (mutation != MUTATE_DUPLICATE)
        return add(self,
                   mutation == MUTATE_DELETE         ? EDIT_DELETE
                   : mutation == MUTATE_INSERT_FRESH ? EDIT_INSERT_FRESH
                                                     : EDIT_INSERT_GIFT,
                   at, 0);
    uint32_t element = specimen_node_at(self->parent, at);
    uint32_t kin =
        rng_below(self->rng, 2) ? pick_kin(self, element, 1, self->parent->node_count) : 0;
    return element && specimen_is_element(self->parent, element) &&
           add(self, EDIT_INSERT_COPY, at, kin ? kin : element);
}

static bool mutate_once(const struct mutator *self, enum mutation mutation)
{
    const struct specimen *parent = self->parent;
    bool needs_kin = mutation == MUTATE_HOIST || mutation == MUTATE_DUPLICATE;
    if (!parent->has_loop &&
        (mutation >= MUTATE_INSERT_FRESH || (needs_kin && parent->node_count <= 2)))
        return false;
    for (uint32_t tries = MIN(TRIES, parent->choice_count); tries; tries--) {
        bool is_of_loop =
            mutation >= MUTATE_INSERT_FRESH ||
            (mutation >= MUTATE_DELETE && parent->has_loop && rng_below(self->rng, 4));
        if (mutation <= MUTATE_STRUCTURE ? mutate_choice(self, mutation)
            : is_of_loop                 ? mutate_loop(self, mutation)
                                         : mutate_span(self, mutation))
            return true;
    }
    return false;
}

enum mutation mutation_apply(struct player *player, enum mutation mutation, unsigned count,
                             bool is_local)
{
    static const enum mutation fallbacks[] = {MUTATE_STRUCTURE, MUTATE_VALUE, MUTATE_REGENERATE};
    const struct mutator self = {player, player->parent, specimen_nodes(player->parent),
                                 player->dice.stream.rng, is_local};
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
