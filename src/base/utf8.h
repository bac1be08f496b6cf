/* Encodes and decodes single characters of UTF-8. */
#ifndef BEDIV_BASE_UTF8_H
#define BEDIV_BASE_UTF8_H

#include "base/base.h"

#define UTF8_BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Reads the character at the start of `size` bytes, at least one. Returns its length, or 0 if the
 * bytes are not well-formed UTF-8. */
size_t utf8_decode(const char *data, size_t size, uint32_t *character);

bool utf8_is_ascii(const char *data, size_t size);

/* Writes a character as at most four bytes, and returns how many. */
size_t utf8_encode(char *out, uint32_t character);

#endif
