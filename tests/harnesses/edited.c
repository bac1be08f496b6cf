/* A subject that the tests edit and rebuild. */
#include <bediv.h>

#include <signal.h>

/* a comment */
__attribute__((noinline)) static void crash_on(int n)
{
    if (n == 3)
        raise(SIGSEGV);
}

BD_PROPERTY(edited, c)
{
    int n = bd_int(c, 0, 20);
    crash_on(n);
    BD_CHECK(c, n < 10);
}
