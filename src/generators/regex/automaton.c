#include "generators/regex/automaton.h"

enum { MOST_STATES = 50000, MOST_SLOTS = 1000000 };

#define NO_STATE UINT32_MAX

static void add_node(struct automaton *self, const struct node *node);

static uint32_t next_index(const struct automaton *self)
{
    return (uint32_t)self->state_count;
}

static uint32_t add(struct automaton *self, struct state state)
{
    state.twin = next_index(self);
    APPEND(self->states, self->state_count, state);
    return state.twin;
}

static bool has_room(const struct automaton *self)
{
    return self->state_count <= MOST_STATES && self->slot_count <= MOST_SLOTS;
}

/* States that wait for one target form a list through their targets. */
static void aim_here(struct automaton *self, uint32_t waiting)
{
    while (waiting != NO_STATE) {
        struct state *state = &self->states[waiting];
        waiting = state->target;
        state->target = next_index(self);
    }
}

static void add_alternation(struct automaton *self, const struct node *node)
{
    uint32_t jumps = NO_STATE;
    for (size_t i = 0; i + 1 < node->child_count; i++) {
        uint32_t split = add(self, (struct state){node, STATE_SPLIT, NO_STATE});
        add_node(self, node->children[i]);
        jumps = add(self, (struct state){node, STATE_JUMP, jumps});
        aim_here(self, split);
    }
    add_node(self, node->children[node->child_count - 1]);
    aim_here(self, jumps);
}

static uint32_t add_round(struct automaton *self, const struct node *repeat)
{
    uint32_t first = add(self, (struct state){repeat, STATE_OPEN, .is_round = true});
    add_node(self, repeat->children[0]);
    add(self, (struct state){repeat, STATE_CLOSE, .is_round = true});
    return first;
}

/* The states from `first` on are equal rounds. Twins within a round stay as they are. */
static void link_twins(struct automaton *self, uint32_t first, size_t rounds)
{
    uint32_t size = (next_index(self) - first) / (uint32_t)rounds;
    for (uint32_t i = first; i < self->state_count; i++) {
        struct state *state = &self->states[i];
        state->twin = state->has_twins ? state->twin : first + (i - first) % size;
        state->has_twins = true;
    }
}

static void add_repeat(struct automaton *self, const struct node *node)
{
    struct counts rounds = node->rounds;
    size_t optional = rounds.max == UNBOUNDED ? rounds.min == 0 : rounds.max - rounds.min;
    uint32_t last = 0;
    uint32_t splits = NO_STATE;
    for (size_t i = 0; i < rounds.min && has_room(self); i++)
        last = add_round(self, node);
    uint32_t first_optional = next_index(self);
    for (size_t i = 0; i < optional && has_room(self); i++) {
        splits = add(self, (struct state){node, STATE_SPLIT, splits});
        last = add_round(self, node);
    }
    if (rounds.max == UNBOUNDED)
        add(self, (struct state){node, STATE_SPLIT, last});
    if (optional > 1 && has_room(self))
        link_twins(self, first_optional, optional);
    aim_here(self, splits);
}

static void add_contents(struct automaton *self, const struct node *node)
{
    switch (node->kind) {
    case NODE_RUN:
        add(self, (struct state){node, STATE_RUN, .ring = (uint32_t)self->slot_count});
        self->slot_count += node->run.length.min;
        break;
    case NODE_ANCHOR:
        add(self, (struct state){node, STATE_ANCHOR});
        self->has_anchors = true;
        break;
    case NODE_ALTERNATION:
        add_alternation(self, node);
        break;
    case NODE_REPEAT:
        add_repeat(self, node);
        break;
    default:
        for (size_t i = 0; i < node->child_count; i++)
            add_node(self, node->children[i]);
    }
}

static bool can_vary(const struct node *node)
{
    if (node->kind == NODE_RUN)
        return node->run.set.count > 1 || node->run.length.min < node->run.length.max;
    return node->kind == NODE_ALTERNATION || node->kind == NODE_REPEAT;
}

/* The blame goes to the outermost repeat, as that multiplies all inside it. */
static void add_node(struct automaton *self, const struct node *node)
{
    if (!has_room(self)) {
        self->too_large = self->too_large ? self->too_large : node;
        return;
    }
    if (can_vary(node))
        add(self, (struct state){node, STATE_OPEN});
    add_contents(self, node);
    if (can_vary(node))
        add(self, (struct state){node, STATE_CLOSE});
    if (!has_room(self) && (!self->too_large || node->kind == NODE_REPEAT))
        self->too_large = node;
}

struct automaton automaton_build(const struct node *root)
{
    struct automaton automaton = {0};
    add_node(&automaton, root);
    add(&automaton, (struct state){root, STATE_ACCEPT});
    return automaton;
}
