/* A set of characters to draw from, such as a pattern's bracket expression stands for. */
#ifndef BEDIV_GENERATORS_REGEX_CODE_SET_H
#define BEDIV_GENERATORS_REGEX_CODE_SET_H

#include "case/domain.h"
#include "generators/charset.h"

enum {
    LAST_ASCII = 0x7f,
    FIRST_SURROGATE = 0xd800,
    LAST_SURROGATE = 0xdfff,
};

/* The zero value is empty. Ranges are added in any order, and code_set_finish makes it usable. */
struct code_set {
    struct charset members;
    uint32_t count;    /* of members */
    uint32_t simplest; /* by language_compare */
    uint64_t ascii[2]; /* a bit for each member */
};

void code_set_add(struct code_set *set, uint32_t first, uint32_t last);

/* Leaves out the surrogates, which UTF-8 cannot hold. */
void code_set_finish(struct code_set *set);

/* Adds those from `first` to `last` that a finished set lacks. */
void code_set_add_others(struct code_set *set, const struct code_set *lacking, uint32_t first,
                         uint32_t last);

void code_set_free(struct code_set *set);

static inline bool code_set_has(const struct code_set *set, uint32_t character)
{
    return character <= LAST_ASCII ? set->ascii[character / 64] >> character % 64 & 1
                                   : charset_has(&set->members, character);
}

/* A random member. A set with most of Unicode gives printable ASCII, except `oddness` times in
 * CODE_SET_ALWAYS, when it favours the characters that programs get wrong. Others are near
 * uniform. */
enum { CODE_SET_ALWAYS = 16 };
uint32_t code_set_draw(const struct code_set *set, struct rng *rng, unsigned oddness);

#endif
