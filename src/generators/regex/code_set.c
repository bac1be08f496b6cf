#include "generators/regex/code_set.h"

enum { TRIES = 8, RANGE_END_ONE_IN = 8 };

void code_set_add(struct code_set *set, uint32_t first, uint32_t last)
{
    charset_add(&set->members, first, last);
}

static uint32_t find_simplest(const struct code_set *set)
{
    for (size_t i = 0; i < ASCII_COUNT; i++)
        if (code_set_has(set, (uint8_t)language_ascii_order[i]))
            return (uint8_t)language_ascii_order[i];
    return charset_next(&set->members, 0);
}

void code_set_finish(struct code_set *set)
{
    CLEANUP(charset_free) struct charset given = set->members;
    *set = (struct code_set){0};
    for (size_t i = 0; i < given.count; i++) {
        code_set_add(set, given.items[i].lo, MIN(given.items[i].hi, FIRST_SURROGATE - 1));
        code_set_add(set, MAX(given.items[i].lo, LAST_SURROGATE + 1), given.items[i].hi);
    }
    charset_normalise(&set->members, false);
    for (size_t i = 0; i < set->members.count; i++) {
        struct interval range = set->members.items[i];
        set->count += range.hi - range.lo + 1;
        for (uint32_t each = range.lo; each <= MIN(range.hi, LAST_ASCII); each++)
            set->ascii[each / 64] |= UINT64_C(1) << each % 64;
    }
    set->simplest = find_simplest(set);
}

void code_set_add_others(struct code_set *set, const struct code_set *lacking, uint32_t first,
                         uint32_t last)
{
    for (size_t i = 0; i < lacking->members.count; i++) {
        struct interval range = lacking->members.items[i];
        if (range.lo > first)
            code_set_add(set, first, MIN(range.lo - 1, last));
        first = MAX(first, range.hi + 1);
    }
    code_set_add(set, first, last);
}

void code_set_free(struct code_set *set)
{
    charset_free(&set->members);
    *set = (struct code_set){0};
}

/* ---- Drawing ---- */

static uint32_t draw_uniform(const struct code_set *set, struct rng *rng)
{
    const struct interval *range = set->members.items;
    uint32_t index = rng_below(rng, set->count);
    for (; index > range->hi - range->lo; range++)
        index -= range->hi - range->lo + 1;
    return range->lo + index;
}

/* This also gives a lone character a chance beside a whole script. */
static uint32_t draw_range_end(const struct code_set *set, struct rng *rng)
{
    const struct interval *range =
        &set->members.items[rng_below(rng, (uint32_t)set->members.count)];
    return rng_below(rng, 2) ? range->lo : range->hi;
}

/* It need not be a member of any set. */
static uint32_t draw_odd(struct rng *rng)
{
    // clang-format off
    static const uint32_t awkward[] = {
        /* the ends of each encoded length, of Latin-1 and of the gap for surrogates */
        0, 0x7f, 0x80, 0xff, 0x100, 0x7ff, 0x800, 0xd7ff, 0xe000, 0xffff, 0x10000, 0x10ffff,
        /* the byte order mark, its mirror image, the replacement character, a noncharacter */
        0xfeff, 0xfffe, 0xfffd, 0xfdd0,
        /* line ends, blanks and what has no width */
        '\t', '\n', '\r', 0x1b, 0x85, 0x2028, 0x2029, 0xa0, 0x3000, 0xad, 0x200b, 0x200d,
        /* combining marks, a variation selector, a skin tone, and Hangul that composes */
        0x300, 0x301, 0x308, 0x323, 0x345, 0x20dd, 0xfe0f, 0x1f3fb, 0x1100, 0x1161, 0xac00,
        /* bidi controls, and letters that run from right to left */
        0x61c, 0x200e, 0x200f, 0x202c, 0x202e, 0x2066, 0x2069, 0x5d0, 0x627,
        /* letters whose other case has another length, is ASCII, or depends on the context */
        0xb5, 0xdf, 0x130, 0x131, 0x149, 0x17f, 0x1c5, 0x23a, 0x390, 0x3a3, 0x3c2, 0x1e9e, 0x212a,
        0xfb03, 0x10400,
        /* what normalisation changes, and digits beyond ASCII */
        0xe9, 0x212b, 0x2100, 0xfdfa, 0xff0f, 0xb2, 0x660, 0x1d7d8,
        /* two columns wide, and half of a flag */
        0x4e2d, 0x1f600, 0x1f1e6,
    };
    // clang-format on
    static const uint32_t limits[] = {' ', 0x800, 0x10000, LAST_CHARACTER + 1};
    if (rng_below(rng, 4))
        return awkward[rng_below(rng, LENGTH(awkward))];
    return rng_below(rng, limits[rng_below(rng, LENGTH(limits))]);
}

uint32_t code_set_draw(const struct code_set *set, struct rng *rng, unsigned oddness)
{
    if (set->count == 1)
        return set->simplest;
    if (set->count <= LAST_CHARACTER / 2)
        return rng_below(rng, RANGE_END_ONE_IN) ? draw_uniform(set, rng) : draw_range_end(set, rng);
    bool is_odd = rng_below(rng, CODE_SET_ALWAYS) < oddness;
    for (int tries = 0; tries < 2 * TRIES; tries++) {
        uint32_t character =
            is_odd || tries >= TRIES ? draw_odd(rng) : ' ' + rng_below(rng, PRINTABLE_COUNT);
        if (code_set_has(set, character))
            return character;
    }
    return draw_uniform(set, rng);
}
