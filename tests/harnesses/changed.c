/* A subject whose lines are reached in known ways. The tests take each marked one for a change. */
#include <bediv.h>

#include <stdlib.h>

static volatile int sink;

static inline int doubled(int number)
{
    return 2 * number + sink; /* inlined */
}

__attribute__((noinline)) static void unused(int number)
{
    sink = number; /* unreachable */
}

__attribute__((noinline)) static void classify(int kind, int number)
{
    sink = kind; /* always */
    switch (kind) {
    case 0:
        sink += 3;
        sink ^= 5; /* first case */
        break;
    case 1:
        sink *= doubled(number);
        break;
    case 2:
        sink -= 7;
        break;
    case 3:
        sink |= 11;
        break;
    case 4:
        sink /= 13;
        break;
    case 9:
        sink %= 17; /* missing case */
        unused(number);
        break;
    default:
        break;
    }
    /* only a comment */
    for (int i = 0; i < number; i++)
        sink++;
    sink = -sink; /* after the loop */
}

BD_PROPERTY(lines, c)
{
    int kind = bd_int(c, 0, 4);
    classify(kind, bd_int(c, 0, 9));
}

BD_PROPERTY(elsewhere, c)
{
    if (bd_maybe(c))
        sink = 1;
}

BD_PROPERTY(failing, c)
{
    if (bd_int(c, 0, 9) == 3)
        abort(); /* fails */
}

#define HANDLER(n)                                         \
    __attribute__((noinline)) static void handle##n(int x) \
    {                                                      \
        for (int bit = 0; bit < 8; bit++)                  \
            if (x >> bit & 1)                              \
                sink += (n);                               \
    }
#define HANDLERS(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
#define ALL(X) \
    HANDLERS(X, 1) HANDLERS(X, 2) HANDLERS(X, 3) HANDLERS(X, 4) HANDLERS(X, 5) HANDLERS(X, 6)
#define NAME(n) handle##n,

ALL(HANDLER)

__attribute__((noinline)) static void handle_rarely(int x)
{
    bd_event(NULL, "aimed", 1); /* one of many */
    for (int bit = 0; bit < 8; bit++)
        if (x >> bit & 1)
            sink--;
}

BD_PROPERTY(wide, c)
{
    static void (*const handlers[])(int) = {ALL(NAME) handle_rarely};
    BD_REPEAT(c, 1, 3) {
        void (*handle)(int) = BD_PICK(c, handlers);
        handle(bd_int(c, 0, 255));
    }
}
