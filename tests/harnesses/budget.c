/* Draws with wide bounds, generators that run away, and subjects that loop through a mock. */
#include <bediv.h>

#include <limits.h>
#include <stdlib.h>

static volatile long sink;

BD_PROPERTY(long_bytes, c)
{
    BD_CHECK(c, bd_bytes(c, 0, 1 << 20).size < 1 << 20);
}

BD_PROPERTY(two_long_strings, c)
{
    size_t first = bd_string(c, "aé", 30000, 40000).size;
    size_t second = bd_string(c, NULL, 30000, 40000).size;
    BD_CHECK(c, first < 30000 || second < 30000);
}

BD_PROPERTY(long_loop, c)
{
    int rounds = 0;
    BD_REPEAT(c, 0, 20000) {
        sink = bd_int(c, 0, 9);
        sink = bd_maybe(c);
        rounds++;
    }
    BD_CHECK(c, rounds < 20000);
}

/* ---- These are the generator's doing ---- */

BD_PROPERTY(huge_count, c)
{
    for (int i = bd_int(c, 0, INT_MAX); i > 0; i--)
        sink = bd_int(c, 0, 9);
}

BD_PROPERTY(retries_until_distinct, c)
{
    for (int i = bd_int(c, 0, 9) * 1000; i > 0; i--) {
        int first = bd_int(c, 0, 5);
        while (bd_int(c, 0, 5) == first)
            continue;
    }
}

static void branch(bd_case *c)
{
    if (bd_choose(c, 4) == 3)
        return;
    branch(c);
    branch(c);
}

BD_PROPERTY(leaf_comes_last, c)
{
    branch(c);
}

/* ---- And these the subject's ---- */

struct stream {
    int (*read)(void *context);
    void *context;
};

static int draw_byte(void *c)
{
    return bd_int(c, -1, 255);
}

__attribute__((noinline)) static void skip_comment(const struct stream *in)
{
    while (in->read(in->context) != 256) /* no byte is */
        sink++;
}

BD_PROPERTY(loops_through_a_mock, c)
{
    if (draw_byte(c) == '#')
        skip_comment(&(struct stream){draw_byte, c});
}

__attribute__((noinline)) static void read_nested(const struct stream *in)
{
    if (in->read(in->context) < 256)
        read_nested(in);
    sink++;
}

BD_PROPERTY(recurses_through_a_mock, c)
{
    if (bd_int(c, 0, 9) == 4)
        read_nested(&(struct stream){draw_byte, c});
}
