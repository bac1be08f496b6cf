/* Subjects for LeakSanitizer. */
#include <bediv.h>

#include <stdlib.h>
#include <string.h>

static void *volatile held;

__attribute__((noinline)) static void lose_small(void)
{
    held = malloc(10);
    held = NULL;
}

__attribute__((noinline)) static void lose_large(void)
{
    held = malloc(1000);
    held = NULL;
}

/* What it keeps is in use, and no leak. */
__attribute__((noinline)) static void add_to_cache(void)
{
    static void *volatile cache;
    void **entry = malloc(sizeof *entry);
    *entry = cache;
    cache = entry;
}

BD_SETUP
{
    lose_large();
}

#ifdef LEAKY_HOST
__attribute__((constructor)) static void leak_before_main(void)
{
    for (int i = 0; i < 10; i++)
        lose_small();
}
#endif

BD_PROPERTY(keeps_a_cache, c)
{
    add_to_cache();
    BD_DEFER(c, free, strdup(bd_json(c, NULL).data));
    BD_ASSUME(c, bd_maybe(c));
}

BD_PROPERTY(common_and_rare_leak, c)
{
    int n = bd_int(c, 0, 999);
    bd_note(c, "n is %d", n);
    add_to_cache();
    if (n >= 500)
        lose_large();
    if (n == 333)
        lose_small();
}

BD_PROPERTY(leaves_without_freeing, c)
{
    held = malloc(10);
    bool is_valid = bd_maybe(c);
    if (!is_valid)
        held = NULL;
    BD_ASSUME(c, is_valid);
    free(held);
}
