/* Subjects whose traces can be counted by hand. */
#include <bediv.h>

#include <pthread.h>

static volatile int sink;

__attribute__((noinline)) static void three_ifs(bool a, bool b, bool c)
{
    if (a)
        sink = 1;
    if (b)
        sink = 2;
    if (c)
        sink = 3;
}

static void draw_three_ifs(bd_case *c)
{
    bool first = bd_maybe(c);
    bool second = bd_maybe(c);
    three_ifs(first, second, bd_maybe(c));
}

__attribute__((noinline)) static void spin(int times)
{
    for (volatile int i = 0; i < times; i++)
        sink = i;
}

BD_PROPERTY(ifs, c)
{
    draw_three_ifs(c);
}

BD_PROPERTY(half_valid, c)
{
    bool first = bd_maybe(c);
    bool second = bd_maybe(c);
    bool third = bd_maybe(c);
    bd_begin(c);
    three_ifs(first, second, third);
    bd_end(c);
    BD_ASSUME(c, first);
}

BD_PROPERTY(many_states, c)
{
    for (int i = 0; i < 1000; i++)
        sink = bd_int(c, 0, 63);
}

BD_PROPERTY(hit_counts, c)
{
    spin(bd_int(c, 1, 40));
}

BD_PROPERTY(noisy, c)
{
    static int calls;
    spin(3 + calls++ % 97);
    draw_three_ifs(c);
}

__attribute__((noinline)) static void generate_or_tear_down(int *times)
{
    for (volatile int i = 0; i < *times; i++)
        sink = -i;
}

BD_PROPERTY(windows, c)
{
    int *times = BD_NEW(c, int);
    *times = bd_int(c, 0, 50);
    BD_DEFER(c, generate_or_tear_down, times);
    generate_or_tear_down(times);
    BD_ASSUME(c, *times > 40);
    bd_begin(c);
    draw_three_ifs(c);
    bd_end(c);
    generate_or_tear_down(times);
    bd_begin(c);
    spin(bd_int(c, 1, 2));
}

static void *on_thread(void *flags)
{
    const bool *flag = flags;
    three_ifs(flag[0], flag[1], flag[2]);
    return NULL;
}

BD_PROPERTY(threaded, c)
{
    bool flags[3];
    flags[0] = bd_maybe(c);
    flags[1] = bd_maybe(c);
    flags[2] = bd_maybe(c);
    pthread_t thread;
    pthread_create(&thread, NULL, on_thread, flags);
    pthread_join(thread, NULL);
}

/* Each step is one chance in 16, so all six are one in 16 million without feedback. */
BD_PROPERTY(ladder, c)
{
    int steps[6];
    for (int i = 0; i < 6; i++) {
        steps[i] = bd_int(c, 0, 15);
        for (int padding = 0; padding < 12; padding++)
            bd_int(c, 0, 1);
    }
    volatile int climbed = 0;
    while (climbed < 6 && steps[climbed] == climbed + 3)
        climbed++;
    three_ifs(climbed == 3, climbed == 5, false);
    BD_CHECK(c, climbed < 6);
}

BD_PROPERTY(json_with_a_bug, c)
{
    bd_slice json = bd_json(c, NULL);
    int depth = 0;
    for (size_t i = 0; i < json.size; i++) {
        three_ifs(json.data[i] == '\\', json.data[i] == '.', json.data[i] == ':');
        depth += json.data[i] == '[' ? 1 : json.data[i] == ']' ? -1 : 0;
        BD_CHECK(c, depth < 3);
    }
}

#define ONE_BRANCH() (cases == __COUNTER__ ? (void)(sink = 1) : (void)0)
#define BRANCHES_4() ONE_BRANCH(), ONE_BRANCH(), ONE_BRANCH(), ONE_BRANCH()
#define BRANCHES_16() BRANCHES_4(), BRANCHES_4(), BRANCHES_4(), BRANCHES_4()
#define BRANCHES_64() BRANCHES_16(), BRANCHES_16(), BRANCHES_16(), BRANCHES_16()

/* Each case takes a branch that none before it has, so masking does not catch up. */
BD_PROPERTY(never_settles, c)
{
    static volatile int cases;
    BRANCHES_64(), BRANCHES_64(), BRANCHES_64();
    cases++;
    bd_maybe(c);
}

/* 64 loops with 7 buckets each, of which a case reaches one. */
BD_PROPERTY(many_buckets, c)
{
    static volatile int rounds;
    int loop = bd_int(c, 0, 63);
    int count = 1 << bd_int(c, 0, 6);
#define LOOP(n)                                    \
    for (int i = 0; loop == (n) && i < count; i++) \
        rounds = rounds + 1;
#define FOUR(n) LOOP(n) LOOP((n) + 1) LOOP((n) + 2) LOOP((n) + 3)
#define SIXTEEN(n) FOUR(n) FOUR((n) + 4) FOUR((n) + 8) FOUR((n) + 12)
    SIXTEEN(0) SIXTEEN(16) SIXTEEN(32) SIXTEEN(48)
}
