/* Properties as cmocka tests. cmocka has handlers of its own for crashes. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <bediv.h>
#include <cmocka.h>

#include <signal.h>

BD_PROPERTY(passes, c)
{
    BD_CHECK(c, bd_int(c, 0, 9) < 10);
}

BD_PROPERTY(crashes, c)
{
    if (bd_int(c, 0, 9) >= 3)
        raise(SIGSEGV);
}

static void passing(void **state)
{
    (void)state;
    assert_int_equal(bd_test("passes"), 0);
}

static void crashing(void **state)
{
    (void)state;
    assert_int_equal(bd_test("crashes"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(passing), cmocka_unit_test(crashing),
                                       cmocka_unit_test(passing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
