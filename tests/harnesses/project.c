/* Properties for one budget. With FAULT, `fragile` has a finding. NIGHT only makes another build.
 */
#include <bediv.h>

#include <stdlib.h>
#include <unistd.h>

#ifndef NIGHT
#define NIGHT 0
#endif

static volatile int sink = NIGHT;

BD_SETUP
{
    if (getenv("SETUP_HANGS"))
        pause();
}

#define STEP(n)                   \
    if (word % 251 != (n) % 251u) \
        return;                   \
    word = bd_uint64(c, 0, 999);  \
    sink = (n);
#define STEPS(n) STEP(n) STEP((n) + 1) STEP((n) + 2) STEP((n) + 3) STEP((n) + 4)
#define MANY_STEPS(n) STEPS(n) STEPS((n) + 5) STEPS((n) + 10) STEPS((n) + 15) STEPS((n) + 20)
#define HUNDRED_STEPS(n) \
    MANY_STEPS(n) MANY_STEPS((n) + 25) MANY_STEPS((n) + 50) MANY_STEPS((n) + 75)

/* Each branch lies behind the last, so the search goes on finding them. */
// NOLINTNEXTLINE(readability-function-cognitive-complexity, readability-function-size)
BD_PROPERTY(deep, c)
{
    uint64_t word = bd_uint64(c, 0, 999);
    HUNDRED_STEPS(1);
    HUNDRED_STEPS(101);
    HUNDRED_STEPS(201);
    sink = (int)word;
}

BD_PROPERTY(shallow, c)
{
    if (bd_maybe(c))
        sink = 1;
}

BD_PROPERTY(fragile, c)
{
    int number = bd_int(c, 0, 20);
    bd_note(c, "number %d", number);
#ifdef FAULT
    BD_CHECK(c, number != 7);
#endif
#ifdef SECOND_FAULT
    BD_CHECK(c, number != 13);
#endif
    if (number > 10)
        sink = number;
}

#ifdef UNTESTABLE
BD_PROPERTY(untestable, c)
{
    BD_ASSUME(c, bd_int(c, 0, 9) > 9);
}

BD_PROPERTY(misused, c)
{
    sink = bd_int(c, 9, 0);
}
#endif
