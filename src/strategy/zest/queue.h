/* Zest's queue of parents, its schedule and its mutation, all of which BeDivFuzz uses too. A worker
 * goes round the queue, and makes a batch of children from each parent. */
#ifndef BEDIV_STRATEGY_ZEST_QUEUE_H
#define BEDIV_STRATEGY_ZEST_QUEUE_H

#include "case/stream.h"
#include "shm/append_log.h"

enum { QUEUE_MAX_STREAMS = 2 };

struct parent {
    _Atomic bool favoured; /* it was the first to hit some branch */
    uint32_t branches;
    uint32_t sizes[QUEUE_MAX_STREAMS];
    uint8_t bytes[]; /* one stream after the other */
};

/* One worker's place in the queue. The zero value is before the first parent. */
struct batch {
    struct parent *parent;
    size_t next;
    size_t children_left;
};

struct append_log *queue_create(struct shared *shared);

/* Adds the bytes that some streams have read. Returns false if the queue is full. */
bool queue_add(const struct append_log *queue, const struct stream *streams, size_t count,
               size_t branches, bool favoured);

/* Moves to the next parent, whose number of children follows its share of the `covered` branches.
 * While the queue is empty, a batch is one case with no parent. */
void queue_next_batch(const struct append_log *queue, struct batch *batch, size_t covered);

/* Loads the streams from a parent, or empties them if there is none. */
void queue_load(const struct parent *parent, struct stream *streams, size_t count);

/* Overwrites a few short ranges of a stream with random bytes, or with zeros. */
void queue_mutate(struct stream *stream);

#endif
