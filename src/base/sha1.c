#include "base/sha1.h"

#include <endian.h>
#include <inttypes.h>
#include <string.h>

enum { BLOCK = 64, ROUNDS = 80, WORDS = 5 };

static uint32_t rotate(uint32_t word, unsigned bits)
{
    return word << bits | word >> (32 - bits);
}

static uint32_t mix(size_t round, uint32_t b, uint32_t c, uint32_t d)
{
    switch (round / 20) {
    case 0:
        return ((b & c) | (~b & d)) + 0x5a827999;
    case 1:
        return (b ^ c ^ d) + 0x6ed9eba1;
    case 2:
        return ((b & c) | (b & d) | (c & d)) + 0x8f1bbcdc;
    default:
        return (b ^ c ^ d) + 0xca62c1d6;
    }
}

static void absorb(uint32_t *state, const char *block)
{
    uint32_t w[ROUNDS];
    uint32_t v[WORDS];
    memcpy(w, block, BLOCK);
    memcpy(v, state, sizeof v);
    for (size_t t = 0; t < ROUNDS; t++) {
        w[t] = t < 16 ? be32toh(w[t]) : rotate(w[t - 3] ^ w[t - 8] ^ w[t - 14] ^ w[t - 16], 1);
        uint32_t next = rotate(v[0], 5) + mix(t, v[1], v[2], v[3]) + v[4] + w[t];
        memcpy(v, (uint32_t[]){next, v[0], rotate(v[1], 30), v[2], v[3]}, sizeof v);
    }
    for (size_t i = 0; i < WORDS; i++)
        state[i] += v[i];
}

struct sha1 sha1_of(struct view message)
{
    uint32_t state[WORDS] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0};
    uint64_t bits = htobe64((uint64_t)message.size * 8);
    for (; message.size >= BLOCK; message = view_skip(message, BLOCK))
        absorb(state, message.data);
    char tail[2 * BLOCK] = {0};
    size_t size = message.size + 1 + sizeof bits <= BLOCK ? BLOCK : sizeof tail;
    memcpy(tail, message.data, message.size);
    tail[message.size] = (char)0x80;
    memcpy(tail + size - sizeof bits, &bits, sizeof bits);
    for (size_t at = 0; at < size; at += BLOCK)
        absorb(state, tail + at);
    struct sha1 sum;
    for (size_t i = 0; i < WORDS; i++)
        snprintf(sum.digits + 8 * i, sizeof sum.digits - 8 * i, "%08" PRIx32, state[i]);
    return sum;
}
