/* A set of Unicode characters, as a list of intervals. The zero value is empty. */
#ifndef BEDIV_GENERATORS_CHARSET_H
#define BEDIV_GENERATORS_CHARSET_H

#include "base/view.h"

enum { LAST_CHARACTER = 0x10ffff };

struct charset {
    struct interval {
        uint32_t lo, hi;
    } * items;
    size_t count;
};

static inline bool character_is_surrogate(uint32_t character)
{
    return character >= 0xd800 && character <= 0xdfff;
}

static inline bool character_is_ascii_letter(uint32_t character)
{
    return (character | 0x20) - 'a' <= 'z' - 'a';
}

/* Ignores bounds that are not a range of characters, which a reader may pass after a syntax
 * error. */
void charset_add(struct charset *set, uint32_t lo, uint32_t hi);
void charset_add_all(struct charset *set, const struct charset *other);

/* Sorts and joins the intervals, which the next two need. `is_negated` takes the complement. */
void charset_normalise(struct charset *set, bool is_negated);

/* The lowest member from `least` up, or a number above LAST_CHARACTER. */
uint32_t charset_next(const struct charset *set, uint32_t least);
bool charset_has(const struct charset *set, uint32_t character);
void charset_free(struct charset *set);

#endif
