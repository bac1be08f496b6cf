/* One property for each thing that a JUnit or SARIF file has to say. */
#include <bediv.h>

#include <stdlib.h>

BD_PROPERTY(holds, c)
{
    BD_CHECK(c, bd_int(c, 0, 9) < 10);
}

BD_PROPERTY(fails, c)
{
    BD_CHECK(c, bd_int(c, 0, 9) < 9);
}

BD_PROPERTY(crashes, c)
{
    if (bd_int(c, 0, 9) == 9)
        abort();
}

BD_PROPERTY(cannot_run, c)
{
    bd_int(c, 9, 0);
}

BD_PROPERTY(hostile, c)
{
    static const char text[] = "<b a=\"'\">&amp;]]> \x01\x1b[0m \xff\xc0\x80 \xed\xa0\x80 "
                               "\xef\xbf\xbf {0} [a](1) \\ \xc3\xa9";
    bd_input(c, text, sizeof text);
    if (bd_int(c, 0, 9) == 9)
        bd_fail(c, "%s", text);
}
