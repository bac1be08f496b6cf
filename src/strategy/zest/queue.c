#include "strategy/zest/queue.h"

enum {
    CHILDREN = 50,        /* of a parent that hits every covered branch */
    FAVOURED_FACTOR = 20, /* a favoured parent has this many times as many */
    ROUNDS_BITS = 3,      /* a mutation has 2^3 rounds on average */
    RANGE_BITS = 2,       /* a round overwrites 2^2 bytes on average */
    ONE_ZEROED_CHILD_IN = 10,
};

struct append_log *queue_create(struct shared *shared)
{
    struct append_log *queue = private_alloc(shared, sizeof *queue);
    *queue = append_log_create_store(shared, STORE_QUEUE);
    return queue;
}

bool queue_add(const struct append_log *queue, const struct stream *streams, size_t count,
               size_t branches, bool favoured)
{
    size_t size = sizeof(struct parent);
    for (size_t i = 0; i < count; i++)
        size += streams[i].position;
    struct parent *parent = append_log_reserve(queue, size);
    if (!parent)
        return false;
    parent->favoured = favoured;
    parent->branches = (uint32_t)branches;
    uint8_t *to = parent->bytes;
    for (size_t i = 0; i < count; i++) {
        parent->sizes[i] = (uint32_t)streams[i].position;
        to = mempcpy(to, streams[i].bytes, streams[i].position);
    }
    append_log_publish(queue, parent, size);
    return true;
}

void queue_next_batch(const struct append_log *queue, struct batch *batch, size_t covered)
{
    size_t size = 0;
    size_t index = batch->next < append_log_count(queue) ? batch->next : 0;
    struct parent *parent = append_log_get(queue, index, &size);
    if (!parent) {
        *batch = (struct batch){.children_left = 1};
        return;
    }
    __builtin_prefetch((const char *)parent + size + 256); /* the parents to come */
    size_t children = MAX(1, CHILDREN * (size_t)parent->branches / MAX(covered, 1));
    *batch = (struct batch){parent, index + 1, children * (parent->favoured ? FAVOURED_FACTOR : 1)};
}

void queue_load(const struct parent *parent, struct stream *streams, size_t count)
{
    const uint8_t *from = parent ? parent->bytes : NULL;
    for (size_t i = 0; i < count; i++) {
        stream_load(&streams[i], from, parent ? parent->sizes[i] : 0);
        from = parent ? from + parent->sizes[i] : NULL;
    }
}

static inline void blend(uint8_t *bytes, uint64_t fresh, uint64_t mask)
{
    uint64_t word = 0;
    memcpy(&word, bytes, sizeof word);
    word = (word & ~mask) | (fresh & mask);
    memcpy(bytes, &word, sizeof word);
}

/* Writes a word at a time, which may pass the stream's end. The mask leaves those bytes as they
 * are. */
static inline void overwrite(uint8_t *bytes, size_t size, struct rng *rng, uint64_t keep_bits)
{
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        size_t width = MIN(size - at, sizeof(uint64_t));
        uint64_t mask = htole64(UINT64_MAX >> (64 - 8 * width));
        blend(bytes + at, htole64(rng_next(rng)) & keep_bits, mask);
    }
}

struct range {
    size_t offset, size;
};

/* A uniform offset and a geometric size. One random word nearly always gives both. */
static inline struct range pick_range(struct rng *rng, size_t stream_size)
{
    _Static_assert(RANGE_BITS == 2, "a trial is a pair of bits");
    uint64_t word = rng_next(rng);
    uint32_t successes = (uint32_t)(word & word >> 1) & 0x55555555;
    size_t size = LIKELY(successes) ? 1 + (size_t)__builtin_ctz(successes) / RANGE_BITS
                                    : 16 + rng_geometric(rng, RANGE_BITS);
    size_t offset = (word >> 32) * stream_size >> 32;
    return (struct range){offset, MIN(size, stream_size - offset)};
}

/* In a short stream the ranges overlap, and each write would stall on the one before. Writing their
 * union once gives the same distribution. `chosen` has a bit for each byte. */
static inline void overwrite_chosen(uint8_t *bytes, uint64_t chosen, size_t size, struct rng *rng,
                                    uint64_t keep_bits)
{
    const uint64_t ones = 0x0101010101010101;
    for (size_t at = 0; at < size; at += sizeof(uint64_t), chosen >>= 8) {
        uint64_t own_bits = (chosen & 0xff) * ones & 0x8040201008040201;
        uint64_t mask = htole64(((own_bits + 0x7f * ones) >> 7 & ones) * 0xff);
        blend(bytes + at, htole64(rng_next(rng)) & keep_bits, mask);
    }
}

void queue_mutate(struct stream *stream)
{
    if (!stream->size)
        return;
    struct rng rng = *stream->rng;
    uint64_t keep_bits = rng_below(&rng, ONE_ZEROED_CHILD_IN) ? UINT64_MAX : 0;
    bool is_short = stream->size < 64;
    uint64_t chosen = 0;
    for (unsigned rounds = rng_geometric(&rng, ROUNDS_BITS); rounds; rounds--) {
        struct range range = pick_range(&rng, stream->size);
        if (is_short)
            chosen |= ((UINT64_C(1) << range.size) - 1) << range.offset;
        else
            overwrite(stream->bytes + range.offset, range.size, &rng, keep_bits);
    }
    if (is_short)
        overwrite_chosen(stream->bytes, chosen, stream->size, &rng, keep_bits);
    *stream->rng = rng;
}
