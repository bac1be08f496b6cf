/* Subjects that hang or crash on one input in 100, for recovery.py. */
#include "../lib/shared.h"

#include <bediv.h>

#include <signal.h>

static volatile int sink;

__attribute__((noinline)) static void work_for(double seconds)
{
    for (double end = seconds_now() + seconds; seconds_now() < end;)
        continue;
}

__attribute__((noinline)) static void spin(void)
{
    for (;;)
        sink++;
}

/* The input is hashed, so one in 100 is bad under any strategy. */
static bool takes_a_while_and_is_bad(bd_case *c)
{
    uint64_t hash = 0;
    for (int i = 0; i < 8; i++)
        hash = (hash + (uint64_t)bd_int(c, 0, 999) + 1) * 0x9e3779b97f4a7c15;
    bd_begin(c);
    for (uint64_t i = hash >> 60; i; i--)
        sink++;
    bd_end(c);
    work_for(0.0005);
    return (hash >> 20) % 100 == 0;
}

BD_PROPERTY(spins, c)
{
    if (takes_a_while_and_is_bad(c))
        spin();
}

BD_PROPERTY(sleeps, c)
{
    if (takes_a_while_and_is_bad(c))
        pause();
}

BD_PROPERTY(crashes, c)
{
    if (takes_a_while_and_is_bad(c))
        raise(SIGSEGV);
}
