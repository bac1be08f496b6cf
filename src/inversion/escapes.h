/* Reads back the usual ways in which a generator escapes the characters of a text. */
#ifndef BEDIV_INVERSION_ESCAPES_H
#define BEDIV_INVERSION_ESCAPES_H

#include "inversion/decision.h"

struct unescaped {
    size_t taken; /* bytes of the file; 0 if they are no character of such a text */
    size_t size;
    char bytes[4];
};

/* The first character of a text that is not empty. */
struct unescaped escapes_read(enum escaping escaping, struct view text);

/* Whether a text starts with an escape. */
bool escapes_start(enum escaping escaping, struct view text);

#endif
