/* Zest's queue of parents, its schedule and its mutation. BeDivFuzz uses all three. */
#ifndef BEDIV_STRATEGY_ZEST_QUEUE_H
#define BEDIV_STRATEGY_ZEST_QUEUE_H

#include "case/stream.h"
#include "shm/append_log.h"

enum { QUEUE_MAX_PARENTS = 1 << 20, QUEUE_MAX_STREAMS = 2 };

struct parent {
    _Atomic bool favoured; /* it was the first to hit some branch */
    uint32_t branches;
    uint32_t sizes[QUEUE_MAX_STREAMS];
    uint8_t bytes[]; /* one stream after the other */
};

/* One worker's place in the queue. The zero value is before the first parent. */
struct turn {
    struct parent *parent;
    size_t next;
    size_t children_left;
};

struct append_log *queue_create(struct shared *shared);

/* Adds the bytes that some streams have read. Returns false if the queue is full. */
bool queue_add(const struct append_log *queue, const struct stream *streams, size_t count,
               size_t branches, bool favoured);

/* Moves to the next parent, and gives it children by its share of the `covered` branches. The turn
 * has no parent while the queue is empty. */
void queue_next_turn(const struct append_log *queue, struct turn *turn, size_t covered);

/* Loads the streams from a parent, or empties them if there is none. */
void queue_load(const struct parent *parent, struct stream *streams, size_t count);

/* Overwrites a few stretches of a stream with random bytes, or with zeros. */
void queue_mutate(struct stream *stream);

#endif
