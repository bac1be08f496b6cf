#include "strategy/queue.h"

#include <endian.h>

enum {
    MAX_BYTES = 1 << 30,
    CHILDREN = 50,        /* of a parent that hits every covered branch */
    FAVOURED_FACTOR = 20, /* times as many */
    ROUNDS_BITS = 3,      /* a mutation has 2^3 rounds on average */
    STRETCH_BITS = 2,     /* a round overwrites 2^2 bytes on average */
    ONE_ZEROED_CHILD_IN = 10,
};

struct log *queue_create(struct shared *shared)
{
    struct log *queue = shared_scratch(shared, sizeof *queue);
    *queue = log_create(shared, QUEUE_MAX_PARENTS, MAX_BYTES);
    return queue;
}

bool queue_add(const struct log *queue, const struct stream *streams, size_t count, size_t branches,
               bool favoured)
{
    size_t size = sizeof(struct parent);
    for (size_t i = 0; i < count; i++)
        size += streams[i].position;
    struct parent *parent = log_reserve(queue, size);
    if (!parent)
        return false;
    parent->favoured = favoured;
    parent->branches = (uint32_t)branches;
    uint8_t *to = parent->bytes;
    for (size_t i = 0; i < count; i++) {
        parent->sizes[i] = (uint32_t)streams[i].position;
        to = mempcpy(to, streams[i].bytes, streams[i].position);
    }
    log_publish(queue, parent, size);
    return true;
}

void queue_next_turn(const struct log *queue, struct turn *turn, size_t covered)
{
    size_t size = 0;
    size_t index = turn->next < log_count(queue) ? turn->next : 0;
    struct parent *parent = log_get(queue, index, &size);
    if (!parent) {
        *turn = (struct turn){.children_left = 1};
        return;
    }
    size_t children = MAX(1, CHILDREN * (size_t)parent->branches / MAX(covered, 1));
    *turn = (struct turn){parent, index + 1, children * (parent->favoured ? FAVOURED_FACTOR : 1)};
}

void queue_load(const struct parent *parent, struct stream *streams, size_t count)
{
    const uint8_t *from = parent ? parent->bytes : NULL;
    for (size_t i = 0; i < count; i++) {
        stream_load(&streams[i], from, parent ? parent->sizes[i] : 0);
        from = parent ? from + parent->sizes[i] : NULL;
    }
}

/* A word at a time, which may pass the stream's end; the bytes there are never read as its own. */
static inline void overwrite(uint8_t *bytes, size_t size, struct rng *rng, uint64_t keep_bits)
{
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        size_t width = MIN(size - at, sizeof(uint64_t));
        uint64_t mask = htole64(UINT64_MAX >> (64 - 8 * width));
        uint64_t word = 0;
        memcpy(&word, bytes + at, sizeof word);
        word = (word & ~mask) | (htole64(rng_next(rng)) & keep_bits & mask);
        memcpy(bytes + at, &word, sizeof word);
    }
}

void queue_mutate(struct stream *stream)
{
    if (!stream->size)
        return;
    struct rng rng = *stream->rng;
    uint64_t keep_bits = rng_below(&rng, ONE_ZEROED_CHILD_IN) ? UINT64_MAX : 0;
    for (unsigned rounds = rng_geometric(&rng, ROUNDS_BITS); rounds; rounds--) {
        size_t offset = rng_below(&rng, (uint32_t)stream->size);
        size_t size = rng_geometric(&rng, STRETCH_BITS);
        overwrite(stream->bytes + offset, MIN(size, stream->size - offset), &rng, keep_bits);
    }
    *stream->rng = rng;
}
