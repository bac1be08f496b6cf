/* Properties that use cmocka's assertions. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <bediv.h>
#include <cmocka.h>

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

BD_PROPERTY(asserts, c)
{
    int n = bd_int(c, 0, 9);
    assert_int_not_equal(n, 3);
    assert_true(n != 5);
}

BD_PROPERTY(asserts_in_a_child, c)
{
    int n = bd_int(c, 0, 9);
    if (fork() == 0) {
        assert_true(n != 3);
        abort(); /* which a child may do */
    }
    wait(NULL);
}

BD_PROPERTY(skips, c)
{
    if (bd_int(c, 0, 99) == 3)
        skip();
}

static void asserting(void **state)
{
    (void)state;
    assert_int_equal(bd_test("asserts"), 0);
}

static void skipping(void **state)
{
    (void)state;
    assert_int_equal(bd_test("skips"), 0);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(skipping), cmocka_unit_test(asserting)};
    return argc > 1 ? bd_main(argc, argv) : cmocka_run_group_tests(tests, NULL, NULL);
}
