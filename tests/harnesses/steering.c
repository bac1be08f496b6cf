/* Failures that chance does not reach, each for one part of the strategy hill. */
#include <bediv.h>

#include <string.h>
#include <strings.h>

static volatile int sink;

/* Draws other choices, so that the one that matters is one among many. */
static void pad(bd_case *c)
{
    BD_REPEAT(c, 0, 8)
        if (bd_int(c, 0, 999) > 500)
            sink++;
}

BD_PROPERTY(magic_number, c)
{
    pad(c);
    uint64_t number = bd_uint64(c, 0, UINT64_MAX);
    pad(c);
    BD_CHECK(c, number != 0x9c3f51e2a7d4b860);
}

BD_PROPERTY(magic_halves, c)
{
    uint64_t high = bd_uint64(c, 0, UINT32_MAX);
    volatile uint64_t number = high << 32 | bd_uint64(c, 0, UINT32_MAX);
    BD_CHECK(c, number != 0x9c3f51e2a7d4b860);
}

BD_PROPERTY(negative_case, c)
{
    pad(c);
    switch (bd_int(c, INT32_MIN, INT32_MAX)) {
    case 71234567:
        sink = 1;
        break;
    case 1999888777:
        sink = 2;
        break;
    case -1357924680:
        bd_fail(c, "reached");
    default:
        sink = 3;
    }
}

BD_PROPERTY(bytes_compared, c)
{
    pad(c);
    bd_slice bytes = bd_bytes(c, 0, 64);
    BD_CHECK(c, bytes.size < 15 || memcmp(bytes.data + 3, "\x89open\0sesame", 12) != 0);
}

BD_PROPERTY(letters_compared, c)
{
    char text[16] = "";
    size_t size = 0;
    BD_REPEAT(c, 0, 15)
        text[size++] = (char)('a' + bd_choose(c, 26));
    BD_CHECK(c, size < 12 || memcmp(text, "unbelievable", 12) != 0);
}

BD_PROPERTY(keywords, c)
{
    bd_slice verb = bd_string(c, NULL, 0, 20);
    bd_slice noun = bd_string(c, NULL, 0, 20);
    BD_ASSUME(c, strcmp(verb.data, "transmogrify") == 0);
    BD_CHECK(c, strncasecmp(noun.data, "everything", 10) != 0);
}

/* No comparison shows this to the search. */
BD_PROPERTY(equal_keys, c)
{
    static const char verdicts[2] = {'y', 'n'};
    uint64_t first = bd_uint64(c, UINT64_C(1) << 50, UINT64_C(1) << 60);
    pad(c);
    uint64_t second = bd_uint64(c, UINT64_C(1) << 50, UINT64_C(1) << 60);
    int bits = __builtin_popcountll(first);
    volatile int index =
        (__builtin_popcountll(first ^ second) + 63) / 64 | (bits < 20) | (bits > 40);
    BD_CHECK(c, verdicts[index] == 'n');
}

/* A tree from bd_int alone, with no span. A path of eight given keys is one case in 10^10. */
static int follow(bd_case *c, int depth, bool is_on_path)
{
    int key = bd_int(c, 0, 15);
    int children = depth < 7 ? bd_int(c, 0, 2) : 0;
    int reached = 0;
    is_on_path &= (key * 7 + depth) % 16 * 3 == 9;
    for (int i = 0; i < children; i++) {
        int below = follow(c, depth + 1, is_on_path);
        reached = below > reached ? below : reached;
    }
    return is_on_path ? reached + 1 : 0;
}

BD_PROPERTY(plain_tree, c)
{
    int reached = follow(c, 0, true);
    bd_begin(c);
#define STEP(n)        \
    if (reached > (n)) \
    sink = (n)
    STEP(0);
    STEP(1);
    STEP(2);
    STEP(3);
    STEP(4);
    STEP(5);
    STEP(6);
    BD_CHECK(c, reached < 8);
}
