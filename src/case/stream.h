/* A stream of untyped bytes, and how it decodes into choices. This file alone says how likely each
 * value is, so a fresh case has the same distribution under every strategy. */
#ifndef BEDIV_STREAM_H
#define BEDIV_STREAM_H

#include "base/memory.h"
#include "base/rng.h"
#include "case/domain.h"

/* Counts and lengths are uniform up to this max - min; integers up to the next. */
enum { UNIFORM_COUNT_SPREAD = 8, UNIFORM_INTEGER_SPREAD = 1024 };

struct stream {
    uint8_t *bytes;
    size_t size;     /* read past it, and the stream grows by random bytes */
    size_t position; /* of the next byte to read */
    struct rng *rng;
};

/* An empty stream with room for any case within the budget, and 8 bytes more. */
struct stream stream_create(struct shared *shared, size_t max_choices, struct rng *rng);

/* Starts to read a copy of some bytes. */
static inline void stream_load(struct stream *stream, const uint8_t *bytes, size_t size)
{
    if (size)
        memcpy(stream->bytes, bytes, size);
    stream->size = size;
    stream->position = 0;
}

/* Answers a draw, as a source does. */
uint64_t stream_decode(struct stream *stream, const struct domain *domain);

/* Passes on another source's answer, and appends bytes that decode to it. A word that is no longer
 * in the dictionary is encoded as one that is. */
uint64_t stream_copy(struct stream *stream, struct source *from, const struct domain *domain);

/* The odds in 2^32 that a loop goes on, after `extra` of at most `spread` optional elements. */
uint32_t stream_odds_of_more(uint64_t extra, uint64_t spread);

#endif
