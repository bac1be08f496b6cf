/* The API from C. The properties named fails_ must fail, those named misuses_ are errors, and the
 * rest must pass. */
#include <bediv.h>

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int setups;

BD_SETUP
{
    setups++;
    if (getenv("HANG_IN_SETUP"))
        pause();
    if (getenv("BREAK_SETUP")) {
        fputs("no such database\n", stderr);
        abort();
    }
}

BD_PROPERTY(setup_runs_once, c)
{
    BD_CHECK_EQ(c, setups, 1);
}

static char order[8];

static int append(const char *letter)
{
    order[strlen(order)] = *letter;
    return 0;
}

BD_PROPERTY(deferred_calls_run_last_first, c)
{
    BD_CHECK(c, !*order || strcmp(order, "cba") == 0);
    memset(order, 0, sizeof order);
    char *in_arena = bd_alloc(c, 1);
    *in_arena = 'a';
    BD_DEFER(c, append, in_arena);
    BD_DEFER(c, append, "b");
    BD_DEFER(c, append, "c");
    BD_DEFER(c, free, malloc(10));
    BD_ASSUME(c, bd_maybe(c));
}

BD_PROPERTY(memory_is_zeroed_and_aligned, c)
{
    struct wide {
        _Alignas(256) char first;
    };
    size_t size = (size_t)bd_int(c, 0, 200000);
    char *block = bd_alloc(c, size);
    BD_CHECK(c, block && (!size || (!block[0] && memcmp(block, block + 1, size - 1) == 0)));
    memset(block, 0xff, size);
    BD_CHECK_EQ(c, (uintptr_t)BD_NEW(c, struct wide) % 256, 0);
    BD_CHECK_EQ(c, (*BD_NEW(c, int[3]))[2], 0);
}

BD_PROPERTY(text_grows, c)
{
    static char expected[4096];
    size_t size = 0;
    bd_buf *buf = bd_buf_new(c);
    bd_puts(buf, "start");
    bd_slice early = bd_buf_slice(buf);
    size += (size_t)snprintf(expected, sizeof expected, "start");
    BD_REPEAT(c, 0, 4) {
        int width = bd_int(c, 1, 900);
        bd_slice word = bd_string(c, NULL, 0, 20);
        bd_printf(buf, "%*d", width, 7);
        bd_puts(buf, word.data);
        bd_write(buf, word.data, word.size);
        size += (size_t)snprintf(expected + size, sizeof expected - size, "%*d%s%s", width, 7,
                                 word.data, word.data);
    }
    BD_CHECK_EQ(c, bd_buf_slice(buf), expected);
    BD_CHECK_EQ(c, bd_buf_slice(buf).data, expected);
    BD_CHECK_EQ(c, early, "start");
}

BD_PROPERTY(text_takes_its_own_slice, c)
{
    static char expected[1 << 14];
    static char before[1 << 12];
    bd_buf *buf = bd_buf_new(c);
    bd_printf(buf, "%*d", bd_int(c, 1, 1100), 7);
    BD_REPEAT(c, 1, 2) {
        snprintf(before, sizeof before, "%s", bd_buf_slice(buf).data);
        snprintf(expected, sizeof expected, "%s(%s)", before, before);
        bd_printf(buf, "(%s)", bd_buf_slice(buf).data);
        BD_CHECK_EQ(c, bd_buf_slice(buf), expected);
    }
}

BD_PROPERTY(bounds_hold, c)
{
    static const short primes[] = {2, 3, 5};
    int64_t lo = bd_int64(c, INT64_MIN, INT64_MAX);
    int64_t hi = bd_int64(c, lo, INT64_MAX);
    int64_t n = bd_int64(c, lo, hi);
    BD_CHECK(c, lo <= n && n <= hi);
    double least = bd_double(c, -HUGE_VAL, HUGE_VAL);
    double most = bd_double(c, least, HUGE_VAL);
    double x = bd_double(c, least, most);
    BD_CHECK(c, least <= x && x <= most);
    BD_CHECK(c, 30 % BD_PICK(c, primes) == 0);
    BD_CHECK(c, BD_PICK(c, (const int[]){4, 6}) % 2 == 0);
}

BD_PROPERTY(repeat_reads_its_bounds_once, c)
{
    size_t min = 3;
    size_t max = 3;
    int rounds = 0;
    BD_REPEAT(c, min++, max++)
        BD_REPEAT(c, 2, 2) {
            if (++rounds % 2)
                continue;
        }
    BD_CHECK(c, min == 4 && max == 4);
    BD_CHECK_EQ(c, rounds, 6);
}

BD_PROPERTY(equal_things, c)
{
    struct {
        unsigned bits : 3;
    } small = {5};
    int once = 0;
    const char *none = NULL;
    BD_CHECK_EQ(c, once++, 0);
    BD_CHECK_EQ(c, once, 1UL);
    BD_CHECK_EQ(c, small.bits, 5.0);
    BD_CHECK_EQ(c, (signed char)-1, -1LL);
    BD_CHECK_EQ(c, NAN, -NAN);
    BD_CHECK_EQ(c, &once, &once);
    BD_CHECK_EQ(c, none, NULL);
    BD_CHECK_EQ(c, ((bd_slice){"abcd", 3}), "abc");
}

BD_PROPERTY(fails_on_sign, c)
{
    BD_CHECK_EQ(c, -1, UINT64_MAX);
}

BD_PROPERTY(fails_on_fraction, c)
{
    BD_CHECK_EQ(c, 1.25F, 1.5L);
}

BD_PROPERTY(fails_on_text, c)
{
    BD_CHECK_EQ(c, ((bd_slice){"a\0b", 3}), "a");
}

BD_PROPERTY(fails_first, c)
{
    BD_EXPECT(c, 5 % 2 == 0);
    BD_EXPECT(c, false);
    BD_ASSUME(c, false);
}

static void check_later(bd_case *c)
{
    bd_fail(c, "in a deferred call");
}

BD_PROPERTY(fails_when_deferred, c)
{
    BD_DEFER(c, check_later, c);
}

/* The simplest values do not end it. */
static void nest(bd_case *c, bool is_deep)
{
    BD_SPAN(c);
    if (!bd_chance(c, 1e-9) && is_deep)
        nest(c, is_deep);
}

BD_PROPERTY(runs_away, c)
{
    nest(c, bd_maybe(c));
}

BD_PROPERTY(misuses_bounds, c)
{
    bd_int(c, 5, 3);
}

BD_PROPERTY(misuses_counts, c)
{
    bd_bytes(c, 5, 3);
}

BD_PROPERTY(misuses_chance, c)
{
    bd_chance(c, 50);
}

BD_PROPERTY(misuses_root, c)
{
    bd_xml(c, &(bd_xml_options){.root = "no name"});
}

BD_PROPERTY(misuses_depth, c)
{
    bd_json(c, &(bd_json_options){.max_depth = 1000000});
}

static void *draw_on_thread(void *c)
{
    bd_maybe(c);
    return NULL;
}

BD_PROPERTY(misuses_thread, c)
{
    pthread_t thread;
    pthread_create(&thread, NULL, draw_on_thread, c);
    pthread_join(thread, NULL);
}

BD_PROPERTY(misuses_assumptions, c)
{
    BD_ASSUME(c, bd_int(c, 0, 9) > 0);
    BD_ASSUME(c, 2 + 2 == 5);
}

BD_PROPERTY(misuses_choose, c)
{
    bd_weighted(c, (const unsigned[]){0, 0}, 2);
}
