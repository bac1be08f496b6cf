#include "coverage/checks/x86.h"

#include "coverage/code.h"

enum { LONGEST = 15, REX_WIDE = 0x08 };

/* Decoding from any byte falls into step with the real instructions after a few of them. */
enum { BYTES_TO_SYNCHRONISE = 128 };

/* What follows each opcode, in the rows and columns of the processor manuals' opcode maps:
 *
 *   .  nothing         b  1 byte      z  2 or 4 bytes, by the operand size
 *   m  ModRM           w  2 bytes     v  2, 4 or 8 bytes, by the operand size
 *   B  ModRM and b     e  3 bytes     a  4 or 8 bytes, by the address size
 *   Z  ModRM and z     d  4 bytes     t  B or Z for TEST, and otherwise m
 *   p  it is a prefix  x  it is invalid, or an escape to another map */
static const char one_byte_map[] = "mmmmbzxxmmmmbzxx"
                                   "mmmmbzxxmmmmbzxx"
                                   "mmmmbzpxmmmmbzpx"
                                   "mmmmbzpxmmmmbzpx"
                                   "pppppppppppppppp"
                                   "................"
                                   "xxxmppppzZbB...."
                                   "bbbbbbbbbbbbbbbb"
                                   "BZxBmmmmmmmmmmmm"
                                   "..........x....."
                                   "aaaa....bz......"
                                   "bbbbbbbbvvvvvvvv"
                                   "BBw.xxBZe.w..bx."
                                   "mmmmxxx.mmmmmmmm"
                                   "bbbbbbbbddxb...."
                                   "p.pp..tt......mm";

static const char two_byte_map[] = "mmmmx.....x.xm.B"
                                   "mmmmmmmmmmmmmmmm"
                                   "mmmmxxxxmmmmmmmm"
                                   "......x.xxxxxxxx"
                                   "mmmmmmmmmmmmmmmm"
                                   "mmmmmmmmmmmmmmmm"
                                   "mmmmmmmmmmmmmmmm"
                                   "BBBBmmm.mmmmmmmm"
                                   "dddddddddddddddd"
                                   "mmmmmmmmmmmmmmmm"
                                   "...mBmxx...mBmmm"
                                   "mmmmmmmmmmBmmmmm"
                                   "mmBmBBBm........"
                                   "mmmmmmmmmmmmmmmm"
                                   "mmmmmmmmmmmmmmmm"
                                   "mmmmmmmmmmmmmmmm";

/* Past the end it reads zeros, and the instruction is then refused for its length. */
struct reader {
    const uint8_t *code;
    size_t size, at;
    bool has_short_operands, has_wide_operands, has_short_addresses;
};

static unsigned peek(const struct reader *reader)
{
    return reader->at < reader->size ? code_byte(reader->code + reader->at) : 0;
}

static unsigned take(struct reader *reader)
{
    unsigned byte = peek(reader);
    reader->at++;
    return byte;
}

static int32_t take_number(struct reader *reader, size_t size)
{
    int32_t number = size == 1 ? (int32_t)(peek(reader) ^ 0x80) - 0x80 : 0;
    if (size == sizeof number && reader->at + size <= reader->size)
        number = (int32_t)code_word(reader->code + reader->at);
    reader->at += size;
    return number;
}

static void take_prefixes(struct reader *reader)
{
    while (one_byte_map[peek(reader)] == 'p') {
        unsigned prefix = take(reader);
        reader->has_short_operands |= prefix == 0x66;
        reader->has_short_addresses |= prefix == 0x67;
        reader->has_wide_operands = prefix >> 4 == 4 && prefix & REX_WIDE;
    }
}

/* Takes the escape bytes, or the VEX or EVEX prefix, that choose a map. */
static unsigned take_opcode(struct reader *reader)
{
    unsigned first = take(reader);
    unsigned map = X86_0F;
    if (first == 0x0f) {
        if (peek(reader) == 0x38 || peek(reader) == 0x3a)
            map = take(reader) == 0x38 ? X86_0F38 : X86_0F3A;
    } else if (first == 0xc5) {
        reader->at++;
    } else if (first == 0xc4 || first == 0x62) {
        map = (take(reader) & 7) << 8;
        reader->at += first == 0xc4 ? 1 : 2;
    } else {
        return first;
    }
    return map | take(reader);
}

static char form_of(unsigned opcode)
{
    if (opcode < X86_0F)
        return one_byte_map[opcode];
    if (opcode < X86_0F38)
        return two_byte_map[opcode - X86_0F];
    return (opcode & ~0xffU) == X86_0F3A ? 'B' : 'm';
}

static void take_modrm(struct reader *reader, struct x86_instruction *instruction)
{
    enum { REGISTER = 3, HAS_INDEX = 4, NO_BASE = 5 };
    unsigned modrm = take(reader);
    unsigned mode = modrm >> 6;
    instruction->extension = modrm >> 3 & 7;
    if (mode == REGISTER)
        return;
    bool has_index = (modrm & 7) == HAS_INDEX;
    unsigned base = (has_index ? take(reader) : modrm) & 7;
    if (mode == 0 && base == NO_BASE)
        instruction->addressing = has_index ? X86_ABSOLUTE : X86_RELATIVE;
    instruction->displacement =
        take_number(reader, mode == 2 || instruction->addressing ? 4 : mode);
}

static size_t immediate_size(const struct reader *reader, char form,
                             const struct x86_instruction *instruction)
{
    size_t operand = reader->has_short_operands && !reader->has_wide_operands ? 2 : 4;
    switch (form) {
    case 'b':
    case 'B':
        return 1;
    case 'w':
        return 2;
    case 'e':
        return 3;
    case 'd':
        return 4;
    case 'z':
    case 'Z':
        return operand;
    case 'v':
        return reader->has_wide_operands ? 8 : operand;
    case 'a':
        return reader->has_short_addresses ? 4 : 8;
    case 't':
        return instruction->extension > 1 ? 0 : instruction->opcode & 1 ? operand : 1;
    default:
        return 0;
    }
}

bool x86_decode(const uint8_t *code, size_t size, struct x86_instruction *instruction)
{
    struct reader reader = {code, MIN(size, LONGEST)};
    take_prefixes(&reader);
    *instruction = (struct x86_instruction){.opcode = take_opcode(&reader)};
    char form = form_of(instruction->opcode);
    if (form == 'm' || form == 'B' || form == 'Z' || form == 't')
        take_modrm(&reader, instruction);
    instruction->immediate = take_number(&reader, immediate_size(&reader, form, instruction));
    instruction->size = (unsigned)reader.at;
    return form != 'x' && form != 'p' && reader.at <= reader.size;
}

bool x86_is_start(const uint8_t *known, const uint8_t *at, const uint8_t *end)
{
    const uint8_t *next = at - MIN(at - known, BYTES_TO_SYNCHRONISE);
    for (struct x86_instruction instruction; next < at;)
        next += x86_decode(next, (size_t)(end - next), &instruction) ? instruction.size : 1;
    return next == at;
}
