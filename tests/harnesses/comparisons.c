/* Comparisons in the forms that compilers give them. Each property but the last two fails on values
 * that chance does not reach. */
#include <bediv.h>

#include <stdlib.h>
#include <string.h>

static volatile int sink;

static uint32_t any_word(bd_case *c)
{
    return (uint32_t)bd_uint64(c, 0, UINT32_MAX);
}

#define CASE(n)                   \
    case n:                       \
        sink = (int)((n) % 1000); \
        sink++;                   \
        break;

/* The cases are close together, so nearly every value takes the same way through their tree. */
BD_PROPERTY(sparse_switch, c)
{
    switch (any_word(c)) {
        CASE(0x49441000)
        CASE(0x49442100)
        CASE(0x49443200)
        CASE(0x49444300)
        CASE(0x49445400)
    case 0x49446500:
        bd_fail(c, "reached");
        CASE(0x49447600)
        CASE(0x49448700)
        CASE(0x49449800)
        CASE(0x4944a900)
        CASE(0x4944ba00)
        CASE(0x4944cb00)
        CASE(0x4944dc00)
        CASE(0x4944ed00)
    default:
        break;
    }
}

BD_PROPERTY(jump_table, c)
{
    switch (any_word(c)) {
    case 71234560:
        bd_note(c, "first");
        break;
        CASE(71234561)
        CASE(71234563)
        CASE(71234565)
    case 71234567:
        bd_fail(c, "reached");
        CASE(71234568)
        CASE(71234570)
        CASE(71234572)
    default:
        break;
    }
}

BD_PROPERTY(range, c)
{
    uint32_t word = any_word(c);
    BD_CHECK(c, word < 0x5a3c7710 || word > 0x5a3c7713);
}

/* As a number, it could be an address. */
BD_PROPERTY(six_bytes, c)
{
    BD_CHECK(c, bd_uint64(c, 0, UINT64_MAX) != 0x613938464947);
}

BD_PROPERTY(in_memory, c)
{
    static volatile uint32_t wanted[] = {0x7c91e2a5, 0x3d08b7f1};
    for (size_t i = 0; i < 2; i++)
        if (any_word(c) != wanted[i])
            return;
    bd_fail(c, "reached");
}

BD_PROPERTY(reserved_fields, c)
{
    struct {
        uint32_t magic, reserved;
        uint64_t offset;
        uint32_t kind;
    } header;
    memcpy(&header, bd_bytes(c, sizeof header, sizeof header).data, sizeof header);
    BD_ASSUME(c, header.magic == 0x7c91e2a5);
    BD_ASSUME(c, header.reserved == 0);
    BD_ASSUME(c, header.kind == 0x3d08b7f1);
    BD_ASSUME(c, header.offset == 0);
    bd_fail(c, "reached");
}

BD_PROPERTY(float_in_bytes, c)
{
    float number = 0;
    memcpy(&number, bd_bytes(c, 8, 8).data + 3, sizeof number);
    BD_CHECK(c, number != 2.7182817F);
}

/* No branch of the subject's lies between the two. */
BD_PROPERTY(joined, c)
{
    uint32_t words[2];
    memcpy(words, bd_bytes(c, sizeof words, sizeof words).data, sizeof words);
    if ((words[0] == 0x7c91e2a5) & (words[1] == 0x3d08b7f1))
        bd_fail(c, "reached");
}

/* A leaf, whose numbers stay in vector registers or below the stack pointer while it compares. */
#define MIX(name, attributes)                                        \
    attributes static double name(const int *items, size_t count)    \
    {                                                                \
        volatile double spilled[4] = {0};                            \
        double sum = 0;                                              \
        double product = 1;                                          \
        for (size_t i = 0; i < count; i++) {                         \
            if (items[i] > 1234 && sum < 5000.5)                     \
                sum += items[i] * product;                           \
            else                                                     \
                product = product / 2 + (double)(items[i] % 7 == 3); \
            spilled[i % 4] += sum;                                   \
        }                                                            \
        return spilled[0] + spilled[1] + spilled[2] + spilled[3];    \
    }

MIX(traced, __attribute__((noinline)))
#ifdef __clang__
MIX(untraced, __attribute__((noinline, no_sanitize("coverage"))))
#else
MIX(untraced, __attribute__((noinline, no_sanitize_coverage)))
#endif

BD_PROPERTY(keeps_registers, c)
{
    int items[12];
    size_t count = 0;
    BD_REPEAT(c, 0, 12)
        items[count++] = bd_int(c, 0, 3000);
    BD_CHECK(c, traced(items, count) == untraced(items, count));
}

BD_PROPERTY(compares_addresses, c)
{
    bd_slice bytes = bd_bytes(c, 0, 64);
    char *volatile block = malloc(bytes.size + 1);
    char *volatile end = block + bytes.size;
    for (char *at = block; at < end; at++)
        if (bytes.data[at - block] == (char)('a' + (at - block)))
            sink++;
    free(block);
}
