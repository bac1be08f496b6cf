/* Subjects that fail in each way that a campaign must survive. Each fails on one input in ten. */
#include <bediv.h>

#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile int sink;

static bool is_bad(bd_case *c)
{
    bd_slice input = bd_string(c, "0123456789", 1, 1);
    bd_input(c, input.data, input.size);
    bd_note(c, "the digit is %s", input.data);
    return input.data[0] == '7';
}

__attribute__((noinline, no_sanitize("undefined"))) static void write_to(int *volatile address)
{
    *address = 1; // NOLINT(clang-analyzer-core.NullDereference): the planted fault
}

__attribute__((noinline)) static int recurse(int depth)
{
    volatile char frame[200] = {0};
    return depth < 0 ? 0 : recurse(depth + 1) + frame[depth % 200];
}

BD_PROPERTY(check, c)
{
    BD_CHECK(c, !is_bad(c));
}

BD_PROPERTY(names_its_number, c)
{
    int n = bd_int(c, 0, 100000);
    if (n >= 100)
        bd_fail(c, "n is %d", n);
}

BD_PROPERTY(needs_a_file, c)
{
    BD_ASSUME(c, access("fixture", F_OK) == 0);
    bd_fail(c, "they differ:\nplace: Oslo\ngot: Bergen");
}

BD_PROPERTY(crash, c)
{
    if (is_bad(c)) {
        puts("about to crash");
        write_to(NULL);
    }
}

BD_PROPERTY(two_bugs, c)
{
    if (is_bad(c))
        write_to(NULL);
    if (is_bad(c))
        abort();
}

/* The second bug hides among the cases that are simpler than the first one's. */
BD_PROPERTY(bug_behind_bug, c)
{
    int n = bd_int(c, 0, 1000);
    BD_CHECK(c, n != 0);
    BD_CHECK(c, n < 100);
}

BD_PROPERTY(crashes_on_json, c)
{
    bd_slice json = bd_json(c, NULL);
    bd_input(c, json.data, json.size);
    if (strstr(json.data, ":[true"))
        write_to(NULL);
}

/* Four ways to end a recursion. Each leaves out a draw at the limit. */
enum style { NO_IS_LEAF, YES_IS_LEAF, COINS_AFTER, EMPTY_SPANS };
enum { DEEPEST = 4 };

static void put_pair(bd_case *c, bd_buf *out, enum style style, int depth)
{
    BD_SPAN(c);
    bool may_branch = depth < DEEPEST;
    if (may_branch && bd_maybe(c) == (style == NO_IS_LEAF)) {
        bd_puts(out, "(");
        put_pair(c, out, style, depth + 1);
        put_pair(c, out, style, depth + 1);
        bd_puts(out, ")");
    } else {
        bd_printf(out, "%d", bd_int(c, 0, 3));
    }
}

static void put_node(bd_case *c, bd_buf *out, enum style style, int depth)
{
    BD_SPAN(c);
    if (style == EMPTY_SPANS && (depth > DEEPEST || !bd_maybe(c)))
        return;
    bd_printf(out, "(%d", bd_int(c, 0, 3));
    for (int child = 0; child < 2; child++)
        if (style == EMPTY_SPANS || (depth < DEEPEST && bd_maybe(c)))
            put_node(c, out, style, depth + 1);
    bd_puts(out, ")");
}

static void look_for(bd_case *c, enum style style, const char *bad)
{
    bd_buf *out = bd_buf_new(c);
    (style <= YES_IS_LEAF ? put_pair : put_node)(c, out, style, 0);
    bd_slice text = bd_buf_slice(out);
    bd_input(c, text.data, text.size);
    BD_CHECK(c, !strstr(text.data, bad));
}

BD_PROPERTY(no_is_leaf, c)
{
    look_for(c, NO_IS_LEAF, "(32)");
}

BD_PROPERTY(yes_is_leaf, c)
{
    look_for(c, YES_IS_LEAF, "(32)");
}

BD_PROPERTY(coins_after, c)
{
    look_for(c, COINS_AFTER, "(1(3)(2))");
}

BD_PROPERTY(empty_spans, c)
{
    look_for(c, EMPTY_SPANS, "(1(3)(2))");
}

BD_PROPERTY(hangs_on_text, c)
{
    bd_slice text = bd_string(c, "aéz", 0, 30);
    bd_input(c, text.data, text.size);
    for (volatile bool bad = strstr(text.data, "zé"); bad;)
        sink++;
}

BD_PROPERTY(slower_with_size, c)
{
    int n = bd_int(c, 0, 1000);
    usleep(n >= 3 ? 10000000 : n ? 100000 : 0);
}

BD_PROPERTY(needs_double_and_bytes, c)
{
    double number = bd_any_double(c);
    bd_slice bytes = bd_bytes(c, 0, 100);
    BD_CHECK(c, !(number > 1234.5 && bytes.size > 2 && (unsigned char)bytes.data[1] > 'M'));
}

BD_PROPERTY(hang, c)
{
    for (volatile bool bad = is_bad(c); bad;)
        sink++;
}

BD_PROPERTY(hangs_with_signals_blocked, c)
{
    sigset_t all;
    sigfillset(&all);
    for (volatile bool bad = is_bad(c); bad; pause())
        sigprocmask(SIG_BLOCK, &all, NULL);
}

__attribute__((noinline)) static void step(void)
{
    sink++;
}

__attribute__((noinline)) static void count_for(int rounds)
{
    for (int i = 0; i < rounds; i++)
        step();
}

/* Many samples of this loop are in its callees. It has work of its own too, as a processor may take
 * no interrupt in a function that only calls. */
__attribute__((noinline)) static void outer_loop(void)
{
    for (;;) {
        count_for(20);
        step();
        for (int i = 0; i < 50; i++)
            sink--;
    }
}

__attribute__((always_inline)) static inline void inlined_loop(void)
{
    for (;;)
        sink--;
}

__attribute__((noinline)) static void reach_outer_loop(void)
{
    outer_loop();
}

BD_PROPERTY(three_hangs, c)
{
    int way = bd_int(c, 0, 19);
    if (way == 16)
        outer_loop();
    if (way == 17)
        reach_outer_loop();
    if (way == 18)
        inlined_loop();
    if (way == 19)
        sleep(1000);
}

/* A signal would end the sleep early, and fail the check. */
BD_PROPERTY(hang_beside_slow_runs, c)
{
    static int cases;
    if (is_bad(c))
        inlined_loop();
    if (++cases == 3)
        BD_CHECK(c, usleep(30000) == 0);
}

BD_PROPERTY(overflow, c)
{
    sink = recurse(is_bad(c) ? 0 : -1);
}

__attribute__((noinline)) static void generate_deeply(bd_case *c)
{
    volatile char frame[4000] = {0};
    if (!bd_chance(c, 1e-9))
        generate_deeply(c);
    sink = (unsigned char)frame[0];
}

BD_PROPERTY(generator_runs_away, c)
{
    if (is_bad(c))
        generate_deeply(c);
}

BD_PROPERTY(hangs_with_a_child, c)
{
    if (is_bad(c) && fork() >= 0)
        sleep(1000);
}

BD_PROPERTY(kills_itself, c)
{
    if (is_bad(c))
        raise(SIGKILL);
}

BD_PROPERTY(only_draws, c)
{
    int sum = 0;
    BD_REPEAT(c, 0, 5)
        sum += bd_int(c, 0, 9);
    bd_slice json = bd_json(c, NULL);
    BD_CHECK(c, sum < 7 || json.data[0] != '[');
}

BD_PROPERTY(exits, c)
{
    if (is_bad(c))
        exit(0);
}

BD_PROPERTY(exits_silently, c)
{
    if (is_bad(c))
        _exit(0);
}

BD_PROPERTY(eats_memory, c)
{
    static char *volatile block;
    for (volatile bool bad = is_bad(c); bad; usleep(1000)) {
        block = malloc(1 << 20);
        if (block)
            memset(block, 1, 1 << 20);
    }
}

BD_PROPERTY(grows_slowly, c)
{
    static char *volatile blocks[25000];
    static size_t count;
    blocks[count] = malloc(1 << 14);
    BD_CHECK(c, blocks[count] && count + 1 < 25000);
    memset(blocks[count++], 1, 1 << 14);
    usleep(10);
}

/* Each case is still running whenever the supervisor looks. */
BD_PROPERTY(grows_in_slow_cases, c)
{
    static char *volatile blocks[100];
    static size_t count;
    blocks[count] = malloc(30 << 20);
    BD_CHECK(c, blocks[count] && count < 15);
    memset(blocks[count++], 1, 30 << 20);
    usleep(100000);
}

/* It takes longer than the timeout to get there, but it is no hang. */
BD_PROPERTY(eats_memory_slowly, c)
{
    static char *volatile block;
    for (;; usleep(2000)) {
        block = malloc(1 << 19);
        if (block)
            memset(block, 1, 1 << 19);
    }
}

/* Any case fails as a worker's third, and one in ten fails by itself. */
BD_PROPERTY(sometimes_needs_history, c)
{
    static int cases;
    bool bad = is_bad(c);
    BD_CHECK(c, ++cases < 3 && !bad);
}

BD_PROPERTY(needs_history, c)
{
    static int cases;
    bd_maybe(c);
    BD_CHECK(c, ++cases < 50);
}

BD_PROPERTY(floods_and_closes, c)
{
    printf("%100000d\n", 1);
    if (is_bad(c)) {
        close(STDOUT_FILENO);
        close(STDERR_FILENO);
        abort();
    }
}

BD_PROPERTY(forks, c)
{
    bool crashes = bd_maybe(c);
    pid_t child = fork();
    if (!child && crashes)
        abort();
    if (child)
        waitpid(child, NULL, 0);
}

BD_PROPERTY(raises_sigterm, c)
{
    if (is_bad(c))
        raise(SIGTERM);
}

BD_PROPERTY(terminates_a_child, c)
{
    int status = 0;
    pid_t child = fork();
    if (!child) {
        sleep(5);
        _exit(0);
    }
    kill(child, SIGTERM);
    waitpid(child, &status, 0);
    BD_CHECK(c, WIFSIGNALED(status));
}

BD_PROPERTY(crashes_past_budget, c)
{
    bool bad = is_bad(c);
    BD_REPEAT(c, bad ? 100 : 0, bad ? 100 : 0)
        bd_maybe(c);
    if (bad)
        write_to(NULL);
}

static void *check_on_thread(void *c)
{
    BD_EXPECT(c, 1 + 1 == 3);
    return NULL;
}

BD_PROPERTY(expects_on_thread, c)
{
    pthread_t thread;
    if (is_bad(c) && pthread_create(&thread, NULL, check_on_thread, c) == 0)
        pthread_join(thread, NULL);
}

BD_PROPERTY(hostile_text, c)
{
    bd_input(c, "\033[2J\0\xff", 6);
    bd_note(c, "\033]0;title\a");
    bd_fail(c, "\033[31m%s", "red<&\"");
}

/* ---- These need a sanitizer to fail ---- */

BD_PROPERTY(overruns_alloc, c)
{
    char *block = bd_alloc(c, 10);
    block[is_bad(c) ? 10 : 9] = 1;
}

BD_PROPERTY(overruns_bytes, c)
{
    bd_slice bytes = bd_bytes(c, 0, 4);
    if (is_bad(c))
        sink = (unsigned char)bytes.data[bytes.size];
}

BD_PROPERTY(overruns_text, c)
{
    bd_buf *buf = bd_buf_new(c);
    bd_puts(buf, "ab");
    bd_buf_slice(buf);
    bd_puts(buf, "c");
    sink = (unsigned char)bd_buf_slice(buf).data[is_bad(c) ? 4 : 3];
}

BD_PROPERTY(fails_then_overruns, c)
{
    char *block = bd_alloc(c, 10);
    block[BD_EXPECT(c, !is_bad(c)) ? 9 : 10] = 1;
}

static void *add_one(void *unused)
{
    sink++;
    return unused;
}

BD_PROPERTY(races, c)
{
    pthread_t thread;
    if (is_bad(c) && pthread_create(&thread, NULL, add_one, NULL) == 0) {
        usleep(2000);
        sink++;
        pthread_join(thread, NULL);
    }
}

BD_PROPERTY(undefined, c)
{
    volatile int most = INT_MAX;
    sink = most + is_bad(c);
}
