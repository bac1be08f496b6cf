/* The answers that the inverter tries for a draw of bytes, a string, a word or a token. */
#ifndef BEDIV_INVERSION_TEXTS_H
#define BEDIV_INVERSION_TEXTS_H

#include "inversion/decision.h"

/* The longest that starts at a place in the file, or NO_TEXT if the draw can give none. */
struct answer texts_longest(const struct domain *domain, struct view file, size_t start,
                            enum escaping escaping);

/* The same, but it ends before any `delimiter` that it can end before. */
struct answer texts_before(const struct domain *domain, struct view file, struct answer longest,
                           char delimiter);

/* The options are the shorter texts from the same start, the longest first. */
uint16_t texts_count_options(const struct domain *domain, struct answer longest);

/* Writes it into the domain's room, as a source does. Fails if it is not in the domain. */
bool texts_put(const struct domain *domain, struct view file, struct answer answer, uint64_t *size);

bool texts_are_wildcards(const struct domain *domain, struct view text);

/* `offset` is how much had been written at the draw. */
void texts_list_repairs(const struct domain *domain, struct view file, size_t offset,
                        const struct mismatch *mismatch, struct repairs *repairs);

#endif
