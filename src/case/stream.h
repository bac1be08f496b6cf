/* Decodes a stream of untyped bytes into choices, as Zest's parametric generators do, and encodes
 * choices back into bytes.
 *
 * Any bytes decode to a value inside the draw's domain, and a stream that runs out grows by random
 * bytes. So a strategy may mutate the bytes blindly and still get an input of the generator's, and
 * an empty stream gives a fresh random one. A number takes the same count of bytes whatever its
 * value, so changing it does not shift the draws after it. Every value also has an encoding, so a
 * case from any source can become a stream.
 *
 * This file alone says how likely each value is, so a fresh case has the same distribution under
 * every strategy. */
#ifndef BEDIV_CASE_STREAM_H
#define BEDIV_CASE_STREAM_H

#include "base/rng.h"
#include "case/domain.h"
#include "shm/mapping.h"

#include <endian.h>

/* A domain's spread is hi - lo. Up to these spreads, values are uniform. Above them, counts and
 * lengths are mostly small, and integers favour small and boundary values. */
enum { UNIFORM_COUNT_SPREAD = 8, UNIFORM_INTEGER_SPREAD = 1024 };

enum { STREAM_GROWTH = 64 }; /* random bytes are added this many at a time */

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

static inline uint64_t source_ask(struct source *source, const struct domain *domain)
{
    if (source->supply)
        return source->supply(source, domain);
    return stream_decode(choice_is_structural(domain->kind) ? source->structure : source->values,
                         domain);
}

/* Passes on another source's answer, and appends bytes that decode to it. */
uint64_t stream_copy(struct stream *stream, struct source *from, const struct domain *domain);

/* Most draws are plain: a flag or a uniform integer, from at most four bytes. draw.h decodes those
 * inline, without building a domain. */
enum { PLAIN_BYTES = 4 };

ALWAYS_INLINE bool stream_is_plain(enum choice_kind kind, uint64_t spread)
{
    if (kind == CHOICE_INT || kind == CHOICE_UINT)
        return spread <= UNIFORM_INTEGER_SPREAD;
    if (kind == CHOICE_CHOOSE || kind == CHOICE_PICK)
        return spread < UINT32_MAX;
    return kind == CHOICE_MAYBE || kind == CHOICE_CHANCE || kind == CHOICE_REPEAT;
}

/* The stream has at least PLAIN_BYTES left. */
ALWAYS_INLINE uint64_t stream_decode_plain(struct stream *stream, enum choice_kind kind,
                                           uint64_t lo, uint64_t hi, uint32_t odds)
{
    uint32_t raw = 0;
    memcpy(&raw, stream->bytes + stream->position, sizeof raw);
    raw = le32toh(raw);
    if (kind == CHOICE_MAYBE) {
        stream->position++;
        return raw & 1;
    }
    if (kind == CHOICE_CHANCE || kind == CHOICE_REPEAT) {
        stream->position += (hi - lo) * sizeof raw;
        return lo | (hi & (raw > UINT32_MAX - odds));
    }
    stream->position += sizeof raw;
    return lo + raw % (uint32_t)(hi - lo + 1);
}

/* As stream_decode, for a stream that is only a supply of random bytes. */
static inline uint64_t stream_draw(struct stream *stream, const struct domain *domain)
{
    if (LIKELY(stream->position + PLAIN_BYTES <= stream->size &&
               stream_is_plain(domain->kind, domain->hi - domain->lo)))
        return stream_decode_plain(stream, domain->kind, domain->lo, domain->hi, domain->odds);
    if (stream->position + PLAIN_BYTES > STREAM_GROWTH)
        stream_load(stream, NULL, 0);
    return stream_decode(stream, domain);
}

/* The alternative that a ticket below the sum of the weights falls in. It counts the running sums
 * that the ticket reaches, as a loop that stops early would be mispredicted. */
ALWAYS_INLINE uint64_t stream_weighted_index(uint64_t ticket, const unsigned *weights, size_t count)
{
    uint64_t index = 0;
    uint64_t sum = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i + 1 < count; i++) {
        sum += weights[i];
        index += ticket >= sum;
    }
    return index;
}

uint32_t stream_odds_of_more_wide(uint64_t extra, uint64_t spread);

/* The chance, out of 2^32, that a loop goes on after `extra` of at most `spread` optional elements.
 * It is P(count > extra) / P(count >= extra), so a loop that decides one element at a time has the
 * same distribution as a length that is drawn at once. */
ALWAYS_INLINE uint32_t stream_odds_of_more(uint64_t extra, uint64_t spread)
{
#define ALL_BUT_ONE_IN(n) (UINT32_MAX - UINT32_MAX / (n))
    static const uint32_t uniform[UNIFORM_COUNT_SPREAD + 1] = {
        ALL_BUT_ONE_IN(1), ALL_BUT_ONE_IN(2), ALL_BUT_ONE_IN(3),
        ALL_BUT_ONE_IN(4), ALL_BUT_ONE_IN(5), ALL_BUT_ONE_IN(6),
        ALL_BUT_ONE_IN(7), ALL_BUT_ONE_IN(8), ALL_BUT_ONE_IN(9)};
    return spread <= UNIFORM_COUNT_SPREAD ? uniform[spread - extra]
                                          : stream_odds_of_more_wide(extra, spread);
}

#endif
