#include "coverage/cmp_trace.h"

#include "coverage/cmp_log.h"
#include "coverage/code.h"
#include "coverage/hooks/hooks.h"

#if defined(__x86_64__) && !defined(__ILP32__)

enum { STACK_POINTER = 4, FRAME_POINTER = 5, REGISTER_COUNT = 16 };
enum { REX_B = 1, REX_X = 2, REX_R = 4, REX_W = 8, REX = 0x40 };
enum { TEST = 0x85, DIVIDE = 0xf7 };
enum { ADD = 0 }; /* in the field that tells ADD from SUB, XOR and CMP */

struct frame {
    uint64_t registers[REGISTER_COUNT]; /* in the order of their numbers */
    const uint8_t *instruction;
};

// clang-format off
#define EACH_REGISTER(X) \
    X(rax, 0) X(rcx, 8) X(rdx, 16) X(rbx, 24) X(rbp, 40) X(rsi, 48) X(rdi, 56) X(r8, 64) X(r9, 72) \
    X(r10, 80) X(r11, 88) X(r12, 96) X(r13, 104) X(r14, 112) X(r15, 120)
#define SAVE(name, at) "mov %" #name ", " #at "(%rsp)\n"
#define RESTORE(name, at) "mov " #at "(%rsp), %" #name "\n"

__asm__(".pushsection .text\n"
        ".globl cmp_trace\n"
        ".hidden cmp_trace\n"
        ".type cmp_trace, @function\n"
        "cmp_trace:\n"
        ".cfi_startproc\n"
        "endbr64\n"
        "sub $128, %rsp\n"
        ".cfi_adjust_cfa_offset 128\n"
        EACH_REGISTER(SAVE)
        ".cfi_rel_offset %rbx, 24\n"
        "mov %rsp, %rbx\n"
        ".cfi_def_cfa_register %rbx\n"
        "mov %rsp, %rdi\n"
        "and $-16, %rsp\n"
        "call cmp_trace_frame\n"
        "mov %rbx, %rsp\n"
        ".cfi_def_cfa_register %rsp\n"
        EACH_REGISTER(RESTORE)
        ".cfi_restore %rbx\n"
        "add $128, %rsp\n"
        ".cfi_adjust_cfa_offset -128\n"
        "ret\n"
        ".cfi_endproc\n"
        ".size cmp_trace, .-cmp_trace\n"
        ".popsection\n");
// clang-format on

struct decoder {
    const uint64_t *registers;
    const uint8_t *at;
    unsigned rex;
    bool has_size_prefix;
};

struct comparison {
    uint64_t destination, source;
    unsigned width;
    bool is_constant; /* its source */
    bool is_real;
    bool is_division; /* its destination is the divisor, and its source 0 */
};

static uint64_t load(const uint8_t *at, unsigned width)
{
    uint64_t number = 0;
    for (unsigned i = 0; i < width; i++)
        number |= (uint64_t)((const volatile uint8_t *)at)[i] << 8 * i;
    return number;
}

static uint64_t take_signed(struct decoder *decoder, unsigned width)
{
    unsigned shift = 64 - 8 * width;
    decoder->at += width;
    return (uint64_t)((int64_t)(load(decoder->at - width, width) << shift) >> shift);
}

static unsigned extend(const struct decoder *decoder, unsigned field, unsigned rex_bit)
{
    return field % 8 + (decoder->rex & rex_bit ? 8 : 0);
}

/* Without a REX prefix, four of the numbers mean the second bytes of the first four registers. */
static uint64_t general_register(const struct decoder *decoder, unsigned number, unsigned width)
{
    return width == 1 && !decoder->rex && number >= 4 ? decoder->registers[number - 4] >> 8
                                                      : decoder->registers[number];
}

static uint64_t vector_register(unsigned number)
{
    uint64_t bits = 0;
    switch (number) {
#define READ(n)                                                \
    case n:                                                    \
        __asm__ volatile("movq %%xmm" #n ", %0" : "=r"(bits)); \
        break;
        // clang-format off
        READ(0) READ(1) READ(2) READ(3) READ(4) READ(5) READ(6) READ(7)
        READ(8) READ(9) READ(10) READ(11) READ(12) READ(13) READ(14) READ(15)
            // clang-format on
            default : break;
    }
    return bits;
}

/* The address that follows a ModRM byte. One that is relative counts from the instruction's end. */
static const uint8_t *take_address(struct decoder *decoder, unsigned modrm, unsigned immediate_size)
{
    unsigned mode = modrm >> 6;
    bool has_sib = modrm % 8 == STACK_POINTER;
    unsigned sib = has_sib ? *decoder->at++ : STACK_POINTER << 3 | modrm % 8;
    unsigned index = has_sib ? extend(decoder, sib >> 3, REX_X) : STACK_POINTER;
    uint64_t address = index == STACK_POINTER ? 0 : decoder->registers[index] << (sib >> 6);
    if (!mode && sib % 8 == FRAME_POINTER) {
        address += take_signed(decoder, 4);
        return (const uint8_t *)(address + (has_sib ? 0 : (uintptr_t)decoder->at + immediate_size));
    }
    address += decoder->registers[extend(decoder, sib, REX_B)];
    return (const uint8_t *)(address + (mode ? take_signed(decoder, mode == 1 ? 1 : 4) : 0));
}

static uint64_t take_operand(struct decoder *decoder, unsigned modrm, unsigned width,
                             unsigned immediate_size)
{
    return modrm >> 6 == 3 ? general_register(decoder, extend(decoder, modrm, REX_B), width)
                           : load(take_address(decoder, modrm, immediate_size), width);
}

/* After the opcode of COMISS, UCOMISD or the like. */
static struct comparison decode_reals(struct decoder *decoder)
{
    unsigned modrm = *decoder->at++;
    uint64_t destination = vector_register(extend(decoder, modrm >> 3, REX_R));
    uint64_t source = modrm >> 6 == 3
                          ? vector_register(extend(decoder, modrm, REX_B))
                          : load(take_address(decoder, modrm, 0), decoder->has_size_prefix ? 8 : 4);
    return decoder->has_size_prefix
               ? (struct comparison){destination, source, 8, .is_real = true}
               : (struct comparison){(uint32_t)destination, (uint32_t)source, 4, .is_real = true};
}

static unsigned width_of(const struct decoder *decoder, unsigned opcode)
{
    return !(opcode & 1) ? 1 : decoder->rex & REX_W ? 8 : decoder->has_size_prefix ? 2 : 4;
}

/* ADD, SUB, XOR and CMP have the same forms. */
static struct comparison decode_integers(struct decoder *decoder, unsigned opcode)
{
    unsigned width = width_of(decoder, opcode);
    bool is_group = opcode >= 0x80;
    bool is_accumulator = !is_group && opcode & 4;
    unsigned immediate_size = opcode == 0x83 ? 1 : is_group || is_accumulator ? MIN(width, 4) : 0;
    unsigned modrm = is_accumulator ? 3 << 6 : *decoder->at++;
    uint64_t first = take_operand(decoder, modrm, width, immediate_size);
    uint64_t second = immediate_size
                          ? take_signed(decoder, immediate_size)
                          : general_register(decoder, extend(decoder, modrm >> 3, REX_R), width);
    if ((is_group ? modrm : opcode) / 8 % 8 == ADD)
        second = -second;
    uint64_t mask = UINT64_MAX >> (64 - 8 * width);
    return !immediate_size && opcode & 2
               ? (struct comparison){second & mask, first & mask, width}
               : (struct comparison){first & mask, second & mask, width, immediate_size};
}

/* A register that is tested against itself, or a divisor. */
static struct comparison decode_against_zero(struct decoder *decoder, unsigned opcode)
{
    unsigned width = width_of(decoder, opcode);
    uint64_t value = take_operand(decoder, *decoder->at++, width, 0);
    return (struct comparison){value & UINT64_MAX >> (64 - 8 * width), 0, width, true,
                               .is_division = opcode != TEST};
}

/* VEX has the bits of REX inverted, and a field for the size prefix. */
static void take_vex(struct decoder *decoder, bool is_long)
{
    decoder->rex = REX | ((*decoder->at ^ 0xffU) >> 5 & (is_long ? REX_R | REX_X | REX_B : REX_R));
    decoder->at += is_long;
    decoder->has_size_prefix = *decoder->at++ & 1;
}

/* Its width is 0 if it has a form that is not known. An assembler may pad with idle prefixes. */
static struct comparison decode(struct decoder *decoder)
{
    for (; *decoder->at == 0x66 || *decoder->at == 0x2e || *decoder->at == 0x3e; decoder->at++)
        decoder->has_size_prefix |= *decoder->at == 0x66;
    if (*decoder->at >> 4 == REX >> 4)
        decoder->rex = *decoder->at++;
    unsigned opcode = *decoder->at++;
    if (opcode == 0xc4 || opcode == 0xc5)
        take_vex(decoder, opcode == 0xc4);
    if (opcode == 0xc4 || opcode == 0xc5 || opcode == 0x0f)
        return (*decoder->at++ | 1) == 0x2f ? decode_reals(decoder) : (struct comparison){0};
    if (opcode == TEST || (opcode | 1) == DIVIDE)
        return decode_against_zero(decoder, opcode);
    bool is_known = opcode < 0x40 ? opcode % 8 < 6 : opcode >= 0x80 && opcode <= 0x83;
    return is_known ? decode_integers(decoder, opcode) : (struct comparison){0};
}

static const struct site_cases *take_cases(struct decoder *decoder)
{
    enum { NOP = 0x051f0f, OPCODE_SIZE = 3 };
    if (load(decoder->at, OPCODE_SIZE) != NOP)
        return NULL;
    decoder->at += OPCODE_SIZE + sizeof(int32_t);
    return (const struct site_cases *)code_relative_address(decoder->at - sizeof(int32_t));
}

/* By the condition of a jump, SET or CMOV that comes straight after the comparison. */
static enum relation relation_at(const uint8_t *at)
{
    enum { SHORT_JUMP = 7, ESCAPE = 0x0f, MOVE = 4, LONG_JUMP = 8, SET = 9 };
    static const uint8_t relations[] = {RELATION_UNKNOWN, RELATION_BELOW,     RELATION_EQUAL,
                                        RELATION_AT_MOST, RELATION_LESS,      RELATION_UNKNOWN,
                                        RELATION_LESS,    RELATION_NO_GREATER};
    at += *at >> 4 == REX >> 4;
    bool is_long = *at == ESCAPE;
    unsigned group = at[is_long] >> 4;
    bool has_condition =
        is_long ? group == MOVE || group == LONG_JUMP || group == SET : group == SHORT_JUMP;
    return has_condition ? relations[at[is_long] % 16 / 2] : RELATION_UNKNOWN;
}

__attribute__((used)) void cmp_trace_frame(struct frame *frame);

void cmp_trace_frame(struct frame *frame)
{
    struct number_pair pair = {0};
    if (!cmp_log_admits((uintptr_t)frame->instruction, &pair))
        return;
    frame->registers[STACK_POINTER] = (uintptr_t)(frame + 1);
    struct decoder decoder = {frame->registers, frame->instruction};
    const struct site_cases *cases = take_cases(&decoder);
    struct comparison found = decode(&decoder);
    if (!found.width)
        return;
    pair.width = (uint8_t)found.width;
    pair.is_a_constant = found.is_constant || cases;
    if (cases) {
        pair.b = (cases->is_source ? found.source : found.destination) - cases->offset;
        cmp_log_cases(&pair, cases->values, cases->count);
        return;
    }
    pair.a = found.source;
    pair.b = found.destination;
    pair.is_real = found.is_real;
    pair.relation = (uint8_t)(found.is_division ? RELATION_EQUAL : relation_at(decoder.at));
    cmp_log_numbers(&pair);
}

#else

/* Only code for x86-64 has sites. */
void cmp_trace(void)
{
}

#endif
