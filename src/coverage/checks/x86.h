/* Splits x86-64 code into instructions. It knows each one's length and fields, but not its meaning.
 */
#ifndef BEDIV_COVERAGE_CHECKS_X86_H
#define BEDIV_COVERAGE_CHECKS_X86_H

#include "base/base.h"

/* An opcode's second byte is its map, so 0F 84 is X86_0F | 0x84. */
enum { X86_0F = 0x100, X86_0F38 = 0x200, X86_0F3A = 0x300 };

struct x86_instruction {
    unsigned size;
    unsigned opcode;
    unsigned extension; /* the middle field of the ModRM byte, which extends some opcodes */
    enum { X86_NO_ADDRESS, X86_RELATIVE, X86_ABSOLUTE } addressing;
    int32_t displacement; /* a relative one counts from the instruction's end */
    int32_t immediate;    /* if it has 1 or 4 bytes, as a jump's distance has */
};

/* False if the bytes start with no whole instruction. */
bool x86_decode(const uint8_t *code, size_t size, struct x86_instruction *instruction);

/* Whether an instruction starts at `at`, rather than that being in the middle of one. One starts at
 * `known`, which is no later, and the code goes on to `end`. */
bool x86_is_start(const uint8_t *known, const uint8_t *at, const uint8_t *end);

#endif
