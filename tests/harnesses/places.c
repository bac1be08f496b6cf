/* A subject whose functions are common, rare and unreachable, for the tool's tests.
 * </div></script><script>document.title = "source"</script> */
#include <bediv.h>

#include <string.h>

static volatile int sink;

__attribute__((noinline)) static void common(int rounds)
{
    for (int i = 0; i < rounds; i++)
        sink++;
}

__attribute__((noinline)) static void seldom(void)
{
    sink += 2;
}

__attribute__((noinline)) static void unreachable(void)
{
    sink += 3;
}

BD_PROPERTY(places, c)
{
    int rounds = bd_int(c, 0, 199);
    bd_buf *text = bd_buf_new(c);
    bd_printf(text, "%d", rounds);
    bd_write(text, "\0\xff", 2);
    bd_input(c, bd_buf_slice(text).data, bd_buf_slice(text).size);
    common(rounds);
    if (rounds >= 197)
        seldom();
    if (sink < 0)
        unreachable();
}

BD_PROPERTY(markup, c)
{
    static const char input[] =
        "\n</script></pre><script>document.title = 'input'</script>&amp;\x1b";
    bd_input(c, input, strlen(input));
    if (bd_int(c, 0, 50) == 50)
        bd_fail(c, "</td><img src=x onerror=\"document.title = 'cause'\">");
}

BD_PROPERTY(never_valid, c)
{
    BD_ASSUME(c, bd_int(c, 0, 9) > 9);
}

BD_PROPERTY(misused, c)
{
    bd_int(c, 1, 0);
}

/* Case k of the switch comes up about once in k^2 runs, so discovery slows but goes on. */
#define ONE(k)       \
    case k:          \
        sink += (k); \
        break;
#define FOUR(k) ONE(4 * (k)) ONE(4 * (k) + 1) ONE(4 * (k) + 2) ONE(4 * (k) + 3)
#define SIXTEEN(k) FOUR(4 * (k)) FOUR(4 * (k) + 1) FOUR(4 * (k) + 2) FOUR(4 * (k) + 3)
#define SIXTY_FOUR(k) \
    SIXTEEN(4 * (k)) SIXTEEN(4 * (k) + 1) SIXTEEN(4 * (k) + 2) SIXTEEN(4 * (k) + 3)

BD_PROPERTY(long_tail, c)
{
    switch (1000000 / (bd_choose(c, 1000000) + 1)) {
        SIXTY_FOUR(0)
        SIXTY_FOUR(1) SIXTY_FOUR(2) SIXTY_FOUR(3) SIXTY_FOUR(4) SIXTY_FOUR(5) default : break;
    }
}
