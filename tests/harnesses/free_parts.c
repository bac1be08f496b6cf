/* Failures of which only some draws matter. */
#include <bediv.h>

#include <stdlib.h>

BD_PROPERTY(mixed, c)
{
    int above = bd_int(c, 0, 99);
    int but_one = bd_int(c, 0, 99);
    (void)bd_int(c, -100000, 100000);
    (void)bd_json(c, NULL);
    BD_REPEAT(c, 0, 5)
        (void)bd_maybe(c);
    int first = bd_int(c, -100000, 100000);
    int second = bd_int(c, -100000, 100000);
    BD_CHECK(c, above < 7 || but_one == 57 || first == second);
}

BD_PROPERTY(noted, c)
{
    int key = bd_int(c, 0, 99);
    int value = bd_int(c, 0, 99);
    bd_note(c, "put %d %d", key, value);
    if (key == 9)
        abort();
}

/* Its other values fail too, but in another way. */
BD_PROPERTY(other_failure, c)
{
    int n = bd_int(c, 0, 99);
    BD_CHECK(c, n > 49);
    BD_CHECK(c, n < 50);
}

BD_PROPERTY(only_valid_value, c)
{
    int n = bd_int(c, 0, 9);
    int m = bd_int(c, 4, 4);
    BD_ASSUME(c, n == 3);
    bd_fail(c, "always, with %d", m);
}
