/* Numbers and strings as literals of C++, which give the very same value when they are compiled. */
#ifndef BEDIV_TYPED_LITERALS_H
#define BEDIV_TYPED_LITERALS_H

#include "base/text.h"

void literal_integer(struct text *out, uint64_t value, bool is_signed);

/* `width` is the size of its type. It has the fewest digits that serve. */
void literal_real(struct text *out, long double value, size_t width);

void literal_char(struct text *out, char value);

/* Of code units that have `width` bytes each. It is all printable ASCII. */
void literal_string(struct text *out, const void *units, size_t count, size_t width);

#endif
