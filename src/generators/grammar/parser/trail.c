#include "generators/grammar/parser/trail.h"

#include "generators/grammar/parser/lookahead.h"

/* An empty way can be exponentially long. */
enum { LEAST_STEPS = 1 << 22, STEPS_PER_SYMBOL = 1000, MOST_CHOICES = 8 * CHOICE_LIMIT };

static enum trail_kind kind_of(uint32_t trail)
{
    return (enum trail_kind)(trail >> TRAIL_VALUE_BITS);
}

/* ---- Collecting ---- */

void trails_begin_collection(struct trails *self)
{
    self->moves = memory_zeroed(self->joints.count + 1, sizeof *self->moves);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it is called as trails_update is */
void trails_keep(struct trails *self, uint32_t *trail)
{
    if (*trail && kind_of(*trail) == TRAIL_JOINED)
        self->moves[*trail] = 1;
}

void trails_update(struct trails *self, uint32_t *trail)
{
    if (kind_of(*trail) == TRAIL_JOINED)
        *trail = self->moves[*trail];
}

/* A joint is newer than its parts. So one pass down marks all that is kept, and one pass up moves
 * it. */
void trails_compact(struct trails *self)
{
    struct joint *joints = self->joints.items;
    uint32_t count = 0;
    for (uint32_t trail = self->joints.count; trail; trail--) {
        if (self->moves[trail]) {
            trails_keep(self, &joints[trail - 1].first);
            trails_keep(self, &joints[trail - 1].second);
        }
    }
    for (uint32_t trail = 1; trail <= self->joints.count; trail++) {
        if (self->moves[trail]) {
            joints[count] = joints[trail - 1];
            trails_update(self, &joints[count].first);
            trails_update(self, &joints[count].second);
            self->moves[trail] = ++count;
        }
    }
    self->joints.count = count;
}

void trails_end_collection(struct trails *self)
{
    free(self->moves);
    self->moves = NULL;
}

/* ---- Writing ---- */

struct trail_writer {
    const struct grammar *grammar;
    const struct symbols *symbols;
    struct choices *choices;
    LIST_OF(uint32_t) pending; /* the last is written first */
};

static void write_empty_step(struct trail_writer *self, enum trail_kind kind, uint32_t number)
{
    const struct network *network = self->grammar->network;
    const struct lookahead *lookahead = self->grammar->lookahead;
    const struct network_node *node = &network->nodes[number];
    if (node->kind == NODE_RETURN)
        return;
    uint32_t edge =
        (kind == TRAIL_EMPTY ? lookahead->empty_edges : lookahead->final_edges)[number] - 1;
    LIST_PUSH(self->pending, trail_leaf(kind, network_edges(network, node)[edge]));
    if (node->kind == NODE_CALL)
        LIST_PUSH(self->pending, trail_leaf(kind, network->entries[node->target]));
    else if (node->kind == NODE_CHOICE || node->kind == NODE_LOOP)
        choices_add(self->choices, node->kind == NODE_LOOP ? CHOICE_REPEAT : CHOICE_WEIGHTED, edge);
}

static void write_leaf(struct trail_writer *self, uint32_t trail)
{
    enum trail_kind kind = kind_of(trail);
    uint32_t value = trail & ((1U << TRAIL_VALUE_BITS) - 1);
    if (kind == TRAIL_TOKEN) {
        struct symbol token = symbols_at(self->symbols, value);
        choices_add_text(
            self->choices, CHOICE_TOKEN,
            (struct view){self->symbols->text.data + token.start, token.end - token.start});
    } else if (kind == TRAIL_CHOICE || kind == TRAIL_LOOP) {
        choices_add(self->choices, kind == TRAIL_LOOP ? CHOICE_REPEAT : CHOICE_WEIGHTED, value);
    } else {
        write_empty_step(self, kind, value);
    }
}

bool trails_write(const struct trails *self, uint32_t trail, const struct grammar *grammar,
                  const struct symbols *symbols, struct choices *choices)
{
    struct trail_writer writer = {grammar, symbols, choices};
    size_t steps = LEAST_STEPS + (size_t)STEPS_PER_SYMBOL * symbols_count(symbols);
    if (trail)
        LIST_PUSH(writer.pending, trail);
    while (writer.pending.count && steps-- && choices->count < MOST_CHOICES) {
        for (trail = LIST_POP(writer.pending); kind_of(trail) == TRAIL_JOINED;
             trail = self->joints.items[trail - 1].first)
            LIST_PUSH(writer.pending, self->joints.items[trail - 1].second);
        write_leaf(&writer, trail);
    }
    free(writer.pending.items);
    return !writer.pending.count;
}
