/* Reads a segment of code as plain bytes. Some linkers put constants there too, and those have
 * AddressSanitizer's redzones between them. So these are unchecked, and call nothing that it
 * intercepts, such as memchr. */
#ifndef BEDIV_COVERAGE_CODE_H
#define BEDIV_COVERAGE_CODE_H

#include "base/base.h"

#define CODE_READER __attribute__((no_sanitize("address"), unused)) static

/* The first such byte before `end`, or NULL. */
CODE_READER const uint8_t *code_find(const uint8_t *at, const uint8_t *end, uint8_t byte)
{
    while (at < end && *at != byte)
        at++;
    return at < end ? at : NULL;
}

CODE_READER uint8_t code_byte(const uint8_t *at)
{
    return *at;
}

CODE_READER uint32_t code_word(const uint8_t *at)
{
    typedef uint32_t any_word __attribute__((aligned(1), may_alias));
    return *(const any_word *)at;
}

/* Where the four bytes at `at` point, as the last of an x86 instruction. */
static inline uintptr_t code_relative_address(const uint8_t *at)
{
    return (uintptr_t)at + sizeof(int32_t) + (uintptr_t)(intptr_t)(int32_t)code_word(at);
}

#endif
