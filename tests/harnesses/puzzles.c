/* Failures that chance does not reach, each for one way in which `hill` follows the subject. Most
 * come twice: in raw bytes, and among a generator's choices. */
#include <bediv.h>

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static volatile int sink;

/* Keeps the compiler from folding a computation into the comparison that follows it. */
static uint64_t opaque(uint64_t value)
{
    __asm__ volatile("" : "+r"(value));
    return value;
}

static uint64_t little(const char *at, size_t size)
{
    uint64_t value = 0;
    memcpy(&value, at, size);
    return value;
}

static uint32_t big(const char *at, size_t size)
{
    return __builtin_bswap32((uint32_t)little(at, size)) >> 8 * (4 - size);
}

static bd_slice draw_input(bd_case *c, size_t least)
{
    bd_slice input = bd_bytes(c, 0, 512);
    bd_input(c, input.data, input.size);
    BD_ASSUME(c, input.size >= least);
    return input;
}

/* With a NUL after it. */
static char *draw_text(bd_case *c)
{
    bd_slice input = draw_input(c, 0);
    return memcpy(bd_alloc(c, input.size + 1), input.data, input.size);
}

/* Draws other choices, so that the one that matters is one among many. */
static void pad(bd_case *c)
{
    BD_REPEAT(c, 2, 8)
        if (bd_int(c, 0, 999) > 500)
            sink++;
}

static uint64_t draw_among_others(bd_case *c, uint64_t hi)
{
    pad(c);
    uint64_t number = bd_uint64(c, 0, hi);
    pad(c);
    return number;
}

/* Two properties that pass a number of `size` bytes to a test. */
#define NUMBER_PUZZLE(name, size, is_solved)                                    \
    static void check_##name(bd_case *c, uint64_t x)                            \
    {                                                                           \
        BD_CHECK(c, !(is_solved));                                              \
    }                                                                           \
    BD_PROPERTY(name##_in_bytes, c)                                             \
    {                                                                           \
        check_##name(c, little(draw_input(c, 32).data + 13, size));             \
    }                                                                           \
    BD_PROPERTY(name##_in_choices, c)                                           \
    {                                                                           \
        check_##name(c, draw_among_others(c, UINT64_MAX >> (64 - 8 * (size)))); \
    }

/* ---- Comparisons ---- */

NUMBER_PUZZLE(range, 8, (int64_t)x > 4102444800123 && ++sink && (int64_t)x < 4102444800126)
NUMBER_PUZZLE(sum, 8, opaque(x + 0x1b873593cc9e2d51) == 0x7c91e2a5d4b86033)
NUMBER_PUZZLE(mask, 4, opaque(x ^ 0x5bd1e995) == 0x3c6ef372)
NUMBER_PUZZLE(high_bits, 8, opaque(x >> 19) == 0x1234567abc)
NUMBER_PUZZLE(product, 4, opaque(x * 1237 + 77) == UINT64_C(3000000019) * 1237 + 77)
NUMBER_PUZZLE(overflow, 4, opaque((uint32_t)(x * 0x9e3779b1)) == 0x51afd7ed)
NUMBER_PUZZLE(square, 4, opaque(x *x) == UINT64_C(1987654321) * 1987654321)
NUMBER_PUZZLE(division, 4, (sink = (int)(1000 / opaque(3 * x - 3 * UINT64_C(987654321)))) == -7)

BD_PROPERTY(two_values, c)
{
    uint64_t first = draw_among_others(c, 1 << 30);
    uint64_t second = draw_among_others(c, 1 << 30);
    BD_CHECK(c, opaque(3 * first + 7 * second) != 5000000029);
}

BD_PROPERTY(narrow_real, c)
{
    pad(c);
    double x = bd_double(c, -1e6, 1e6);
    double y = x * x * x - 5 * x;
    BD_CHECK(c, !(y > 123456789.25 && ++sink && y < 123456789.26));
}

/* The field is one of hundreds of zeros, and its neighbours must stay so. */
BD_PROPERTY(among_zeros, c)
{
    bd_slice input = bd_bytes(c, 2048, 2048);
    char zeros[64] = {0};
    BD_ASSUME(c, memcmp(input.data + 1200, zeros, 8) == 0 || memcmp(input.data, zeros, 64) == 0);
    BD_CHECK(c, opaque(big(input.data + 1208, 4) - 1000) != 0x4d2f81c7);
}

BD_PROPERTY(decimal_in_bytes, c)
{
    const char *text = draw_text(c);
    BD_ASSUME(c, strncmp(text, "port=", 5) == 0);
    BD_CHECK(c, strtoll(text + 5, NULL, 10) != -73905512846);
}

BD_PROPERTY(decimal_in_choices, c)
{
    pad(c);
    BD_CHECK(c, strtoll(bd_string(c, "0123456789", 1, 18).data, NULL, 10) != 73905512846);
}

BD_PROPERTY(printed_number, c)
{
    char text[32];
    snprintf(text, sizeof text, "id-%lu", (unsigned long)draw_among_others(c, UINT32_MAX));
    BD_CHECK(c, strcmp(text, "id-3141592653") != 0);
}

BD_PROPERTY(hex_number, c)
{
    const char *text = draw_text(c);
    BD_ASSUME(c, strncmp(text, "#x", 2) == 0);
    BD_CHECK(c, strtoull(text + 2, NULL, 16) != 0xfeedc0ffee42);
}

BD_PROPERTY(hex_bytes, c)
{
    pad(c);
    bd_slice text = bd_string(c, "0123456789abcdef", 16, 16);
    uint64_t key = __builtin_bswap64(strtoull(text.data, NULL, 16));
    BD_CHECK(c, memcmp(&key, "\x8f\x13\xa7\x02\xee\x5c\x91\x3d", sizeof key) != 0);
}

BD_PROPERTY(decimal_fraction, c)
{
    const char *text = draw_text(c);
    BD_ASSUME(c, strncmp(text, "v=", 2) == 0);
    volatile double wanted = 6.02214076;
    BD_CHECK(c, strtod(text + 2, NULL) != wanted);
}

BD_PROPERTY(enciphered_text, c)
{
    bd_slice input = draw_input(c, 8);
    char text[8];
    for (size_t i = 0; i < sizeof text; i++)
        text[i] = (char)(input.data[i] + 17 * (char)i);
    BD_CHECK(c, memcmp(text, "treasure", sizeof text) != 0);
}

/* ---- Stack depth. The counters wrap round long before the limit ---- */

static const char *nest(bd_case *c, const char *at, int depth)
{
    BD_CHECK(c, depth < 1500);
    while (*at == '(')
        at = nest(c, at + 1, depth + 1);
    return at + (*at == ')');
}

BD_PROPERTY(deep_bytes, c)
{
    bd_slice input = bd_bytes(c, 0, 4096);
    nest(c, memcpy(bd_alloc(c, input.size + 1), input.data, input.size), 0);
}

static void draw_nest(bd_case *c, bd_buf *out)
{
    BD_SPAN(c);
    bd_puts(out, "(");
    for (int i = 0; i < 2; i++)
        if (bd_chance(c, 0.3))
            draw_nest(c, out);
    bd_puts(out, ")");
}

BD_PROPERTY(deep_choices, c)
{
    bd_buf *out = bd_buf_new(c);
    draw_nest(c, out);
    bd_begin(c);
    nest(c, bd_buf_slice(out).data, 1200);
}

/* ---- Lengths, offsets and checksums ---- */

#define SIDE(n)                \
    if ((value >> (n)&1) != 0) \
    sink += (n)

/* Some branches, for a parser to lose when it goes astray. */
#define WORK(name)                                        \
    __attribute__((noinline)) static void name(int value) \
    {                                                     \
        SIDE(0);                                          \
        SIDE(1);                                          \
        SIDE(2);                                          \
    }
WORK(after_record)
WORK(after_table)

/* Each is a tag, a length and that many bytes, which hold the next one and then a mark. */
static void read_records(bd_case *c, bd_slice rest, int depth)
{
    BD_ASSUME(c, rest.size >= 3 && rest.data[0] == 'R' + depth);
    size_t size = big(rest.data + 1, 2);
    BD_ASSUME(c, size + 5 == rest.size && big(rest.data + 3 + size, 2) == 0xe0f1);
    bd_slice inner = {rest.data + 3, size};
    if (depth < 3) {
        read_records(c, inner, depth + 1);
        return;
    }
    after_record(7);
    BD_CHECK(c, size < 300);
}

BD_PROPERTY(nested_lengths, c)
{
    read_records(c, draw_input(c, 0), 0);
}

/* A name of any length, and then three tables that the head has the offsets of. */
BD_PROPERTY(offsets, c)
{
    bd_slice input = draw_input(c, 12);
    size_t start = 12;
    size_t first = little(input.data, 4);
    for (size_t i = 0; i < 3; i++) {
        size_t offset = little(input.data + 4 * i, 4);
        BD_ASSUME(c, offset >= start && offset + 4 <= input.size);
        BD_ASSUME(c, opaque((uint32_t)(big(input.data + offset, 4) * UINT64_C(0x9e3779b1))) ==
                         (uint32_t)((0x54414230 + i) * 0x9e3779b1U));
        start = offset + 4;
    }
    after_table(7);
    BD_CHECK(c, first < 200 || start + 50 < input.size);
}

/* Each is a length in digits, a colon, that many bytes and a comma. */
__attribute__((noinline)) static void read_netstring(bd_case *c, char *at, const char *end,
                                                     int depth)
{
    BD_ASSUME(c, isdigit((unsigned char)*at));
    size_t size = strtoul(at, &at, 10);
    BD_ASSUME(c, *at++ == ':' && size + 1 == (size_t)(end - at) && at[size] == ',');
    if (depth < 3)
        read_netstring(c, at, at + size, depth + 1);
    after_record(7);
    BD_CHECK(c, size < 300);
}

BD_PROPERTY(decimal_lengths, c)
{
    char *text = draw_text(c);
    read_netstring(c, text, text + strlen(text), 0);
}

__attribute__((noinline)) static uint32_t checksum(const char *data, size_t size)
{
    uint32_t sum = 0x811c9dc5;
    for (size_t i = 0; i < size; i++)
        sum = (sum ^ (uint8_t)data[i]) * 0x01000193;
    return sum;
}

/* Each step needs a mutation that no comparison points to. */
static void follow_steps(bd_case *c, const char *data)
{
    static const uint8_t is_right[][16] = {{[6] = 1}, {[11] = 1}, {[13] = 1}, {[9] = 1}};
#define STEP(n)                     \
    if (!is_right[n][data[n] & 15]) \
        return;                     \
    sink = (n)
    STEP(0);
    STEP(1);
    STEP(2);
    STEP(3);
    bd_fail(c, "reached");
}

BD_PROPERTY(checksums_in_bytes, c)
{
    bd_slice input = draw_input(c, 12);
    BD_ASSUME(c, big(input.data + input.size - 4, 4) == checksum(input.data, input.size - 4));
    BD_ASSUME(c, little(input.data, 4) == checksum(input.data + 4, input.size - 8));
    follow_steps(c, input.data + 4);
}

BD_PROPERTY(checksum_in_choices, c)
{
    char body[4];
    for (size_t i = 0; i < sizeof body; i++)
        body[i] = (char)bd_int(c, 0, 127);
    BD_ASSUME(c, draw_among_others(c, UINT32_MAX) == checksum(body, sizeof body));
    follow_steps(c, body);
}

/* ---- A user's objectives ---- */

/* The walk has no branch that depends on where it is. */
static void walk(bd_case *c, const char *moves, size_t count)
{
    static const char maze[] = "#############"
                               "#   #     # #"
                               "### # ### # #"
                               "#   # #   # #"
                               "# ### # ### #"
                               "#   # #   # #"
                               "### # ### # #"
                               "#     #     #"
                               "#############";
    static const int steps[] = {1, -1, 13, -13};
    int at = 14;
    for (size_t i = 0; i < count && maze[at + steps[moves[i] & 3]] != '#'; i++) {
        at += steps[moves[i] & 3];
        bd_event(NULL, "square", at);
        BD_CHECK(c, opaque((uint64_t)at * 77 % 251 / 250 + (at == 24)) != 1 || at != 24);
    }
}

BD_PROPERTY(maze_in_bytes, c)
{
    bd_slice moves = draw_input(c, 0);
    walk(c, moves.data, moves.size);
}

BD_PROPERTY(maze_in_choices, c)
{
    char moves[100];
    size_t count = 0;
    BD_REPEAT(c, 0, sizeof moves)
        moves[count++] = (char)bd_choose(c, 4);
    walk(c, moves, count);
}

/* The verdict goes by a table, so no comparison shows the score. */
static void check_score(bd_case *c, unsigned score, unsigned goal)
{
    static const char verdicts[2] = {'n', 'y'};
    bd_maximize(c, "score", score);
    BD_CHECK(c, verdicts[opaque(score / goal)] == 'n');
}

BD_PROPERTY(maximum_in_bytes, c)
{
    bd_slice input = draw_input(c, 16);
    check_score(c,
                (unsigned)(__builtin_popcountll(little(input.data, 8) ^ 0x7c91e2a5d4b86033) +
                           __builtin_popcountll(little(input.data + 8, 8) ^ 0x1b873593cc9e2d51)),
                128);
}

BD_PROPERTY(maximum_in_choices, c)
{
    unsigned score = 0;
    int target = 0;
    BD_REPEAT(c, 0, 20)
        score += 1000 - (unsigned)abs(bd_int(c, 0, 1000) - (target = (target + 377) % 1000));
    check_score(c, score, 20 * 1000);
}

/* ---- Validity that depends on the whole case ---- */

struct node {
    struct node *children[2];
    int key;
};

static struct node *draw_any_tree(bd_case *c, int depth)
{
    BD_SPAN(c);
    struct node *node = BD_NEW(c, struct node);
    node->key = bd_int(c, 0, 100);
    for (int side = 0; side < 2; side++)
        if (depth < 6 && bd_maybe(c))
            node->children[side] = draw_any_tree(c, depth + 1);
    return node;
}

/* Negative unless it is an AVL tree whose keys lie between the two. */
static int height_of(const struct node *node, int lo, int hi)
{
    if (!node)
        return 0;
    if (node->key <= lo || node->key >= hi)
        return -9;
    int left = height_of(node->children[0], lo, node->key);
    int right = height_of(node->children[1], node->key, hi);
    return left < 0 || right < 0 || abs(left - right) > 1 ? -9 : 1 + (left > right ? left : right);
}

/* One bit for each place that has a node, with the root's children at 2 and 3. */
static uint64_t shape_of(const struct node *node, unsigned place)
{
    return !node || place > 63 ? 0
                               : UINT64_C(1) << place | shape_of(node->children[0], 2 * place) |
                                     shape_of(node->children[1], 2 * place + 1);
}

/* Its shape has the fewest nodes that a height of 4 allows. No comparison shows how near another
 * is. */
BD_PROPERTY(avl_of_seven, c)
{
    static const char verdicts[2] = {'y', 'n'};
    struct node *root = draw_any_tree(c, 0);
    bd_begin(c);
    BD_ASSUME(c, height_of(root, -1, 101) > 0);
    uint64_t differences = (uint64_t)__builtin_popcountll(shape_of(root, 1) ^ 0x87e);
    BD_CHECK(c, verdicts[opaque((differences + 63) / 64)] == 'n');
}
