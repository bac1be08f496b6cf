/* Subjects whose cases are large, so that a few dozen of them fill a small store. CASE_BYTES gives
 * their size. With -DAS_TARGET it is a libFuzzer harness. */
#include <bediv.h>

#include <stdlib.h>

enum { PLACES = 128 };

static volatile int sink;

#define ONE(n)      \
    case n:         \
        sink = (n); \
        break;
#define FOUR(n) ONE(n) ONE((n) + 1) ONE((n) + 2) ONE((n) + 3)
#define SIXTEEN(n) FOUR(n) FOUR((n) + 4) FOUR((n) + 8) FOUR((n) + 12)
#define SIXTY_FOUR(n) SIXTEEN(n) SIXTEEN((n) + 16) SIXTEEN((n) + 32) SIXTEEN((n) + 48)

__attribute__((noinline)) static void visit(int place)
{
    switch (place) {
        SIXTY_FOUR(0) SIXTY_FOUR(64) default : break;
    }
}

#ifdef AS_TARGET

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size >= 20000)
        visit(data[0] % PLACES);
    return 0;
}

#else

static size_t case_bytes = 20000;
static bool knows_key;

BD_SETUP
{
    const char *size = getenv("CASE_BYTES");
    case_bytes = size ? strtoul(size, NULL, 10) : case_bytes;
    knows_key = getenv("KNOWS_KEY");
}

/* Each place needs a case of its own. */
BD_PROPERTY(spread, c)
{
    visit(bd_int(c, 0, PLACES - 1));
    bd_bytes(c, case_bytes, case_bytes);
}

/* The same behind a key, which is drawn by chance only if KNOWS_KEY is set. */
BD_PROPERTY(keyed, c)
{
    const uint64_t key = 0x5bd1e9955bd1e995;
    int place = bd_int(c, 0, PLACES - 1);
    uint64_t guess = bd_uint64(c, knows_key ? key : 0, knows_key ? key + 1 : UINT64_MAX);
    bd_bytes(c, case_bytes, case_bytes);
    if (guess - key <= 1)
        visit(place);
}

/* Each level is reached only by mutating a case that reached the one before. */
BD_PROPERTY(levels, c)
{
    int level = 0;
    bd_bytes(c, case_bytes, case_bytes);
    while (level < PLACES && bd_int(c, 0, 3) == level % 3 + 1)
        level++;
    visit(level);
    BD_CHECK(c, level < PLACES);
}

#endif
