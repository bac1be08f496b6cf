/* Four draws and an empty subject: all of the time is the engine's. */
#include <bediv.h>

__attribute__((noinline)) static void subject(bool a, size_t b, int c, int d)
{
    __asm__ volatile("" : : "r"(a), "r"(b), "r"(c), "r"(d));
}

BD_PROPERTY(empty, c)
{
    bool flag = bd_maybe(c);
    size_t kind = bd_choose(c, 10);
    int small = bd_int(c, 0, 100);
    int large = bd_int(c, -1000000, 1000000);
    subject(flag, kind, small, large);
}
