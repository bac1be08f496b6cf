/* What a grammar needs to know of Unicode: the sets that \p{...} names, and each letter's other
 * case. */
#ifndef BEDIV_GENERATORS_GRAMMAR_UNICODE_H
#define BEDIV_GENERATORS_GRAMMAR_UNICODE_H

#include "generators/charset.h"

/* Adds the characters of \p{NAME}. Case, spaces, hyphens and underscores do not count in the name.
 * Fails if it is unknown. */
bool unicode_add_property(struct charset *set, struct view name);

/* A letter in its other case, or else the character itself. */
uint32_t unicode_other_case(uint32_t character);

/* Adds each interval's other case. Beyond ASCII that is done as ANTLR does it: only if the other
 * cases of the bounds make an interval of the same size. */
void unicode_add_other_case(struct charset *set);

/* Like utf8_decode, but a byte that is not UTF-8 is read too. It is taken for Latin-1, or for
 * U+FFFD where Latin-1 has only controls. */
size_t unicode_decode_leniently(struct view text, uint32_t *character);

#endif
