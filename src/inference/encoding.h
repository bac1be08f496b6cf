/* The ways in which an input's bytes can hold a number. */
#ifndef BEDIV_INFERENCE_ENCODING_H
#define BEDIV_INFERENCE_ENCODING_H

#include "base/view.h"

enum encoding { ENCODING_LITTLE, ENCODING_BIG, ENCODING_DECIMAL, ENCODING_HEX };

/* Where a number is in some bytes. */
struct number_place {
    uint32_t at;
    uint8_t size, encoding;
};

enum { ENCODING_ROOM = 24 };

static inline uint64_t sign_extend(uint64_t number, size_t width)
{
    unsigned shift = 64 - 8 * (unsigned)width;
    return (uint64_t)((int64_t)(number << shift) >> shift);
}

static inline uint64_t truncate_to(uint64_t number, size_t width)
{
    return width < sizeof number ? number % (UINT64_C(1) << 8 * width) : number;
}

/* The fewest bytes, out of 1, 2, 4 and 8, that hold both numbers as signed or unsigned. */
size_t encoding_width(uint64_t a, uint64_t b);

/* The place must lie within the bytes. A decimal number may start with a minus sign. */
uint64_t encoding_read(const char *bytes, struct number_place place);

/* The bytes that should replace a place's. Digits may change its size, but keep its leading zeros
 * and its letters' case. `bytes` may be NULL for a binary number. */
struct view encoding_write(const char *bytes, struct number_place place, uint64_t number,
                           char room[ENCODING_ROOM]);

/* The run of decimal or hex digits that has this offset. Its size is 0 if there is none, or if it
 * is too long for a number. */
struct number_place encoding_digits_at(struct view bytes, size_t at, enum encoding encoding);

/* Whether some bytes look like text, by their start. */
bool encoding_is_text(struct view bytes);

#endif
