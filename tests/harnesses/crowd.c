/* Subjects for several workers, and for several shards. */
#include <bediv.h>

#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static volatile int rounds;

#define LOOP(n)                                    \
    for (int i = 0; loop == (n) && i < count; i++) \
        rounds = rounds + 1;
#define FOUR(n) LOOP(n) LOOP((n) + 1) LOOP((n) + 2) LOOP((n) + 3)

__attribute__((noinline)) static void spin(int loop, int count)
{
    FOUR(0) FOUR(4) FOUR(8) FOUR(12)
}

/* The bytes make each case one of a kind, so two corpora share a file only if it was passed on. */
static int draw_spins(bd_case *c)
{
    int total = 0;
    bd_bytes(c, 16, 16);
    BD_REPEAT(c, 1, 6) {
        int loop = bd_int(c, 0, 15);
        int count = bd_int(c, 1, 20);
        spin(loop, count);
        total += count;
    }
    return total;
}

BD_PROPERTY(spins, c)
{
    BD_ASSUME(c, draw_spins(c) % 4);
}

BD_PROPERTY(planted, c)
{
    int total = draw_spins(c);
    bd_input(c, "spins", 5);
    BD_CHECK(c, total != 77);
}

static _Atomic unsigned long *failures;

__attribute__((constructor)) static void share_a_count(void)
{
    failures =
        mmap(NULL, sizeof *failures, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
}

/* Only a worker that explains a failure has no buffer for its output. There the case waits until
 * the search has failed some more times, and each of those takes a new worker. */
BD_PROPERTY(waits_for_the_search, c)
{
    if (bd_int(c, 0, 9) != 7)
        return;
    fputs(" ", stdout);
    for (unsigned long goal = ++*failures + 5; __fbufsize(stdout) == 1 && *failures < goal;)
        usleep(1000);
    bd_fail(c, "seven");
}
