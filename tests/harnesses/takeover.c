/* A program of cmocka's whose property needs its fixture, for --bediv. */
#include <bediv.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmocka.h>

static const int *limit;

BD_PROPERTY(is_small, c)
{
    int n = bd_int(c, 0, 99);
    BD_CHECK(c, n < *limit);
}

BD_PROPERTY(is_never_called, c)
{
    BD_CHECK(c, bd_int(c, 0, 9) < 10);
}

static int set_up(void **state)
{
    static const int fifty = 50;
    (void)state;
    limit = &fifty;
    mkdir("scratch", 0777);
    return chdir("scratch");
}

static void small(void **state)
{
    (void)state;
    assert_int_equal(bd_test("is_small"), 0);
}

static void later(void **state)
{
    (void)state;
    fputs("the later test ran\n", stderr);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test_setup(small, set_up),
                                       cmocka_unit_test(later)};
    puts("main has started");
    fflush(stdout);
    if (getenv("CRASH"))
        abort();
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
