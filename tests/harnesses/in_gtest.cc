// Properties as GoogleTest tests, under its main.
#include <bediv.h>
#include <gtest/gtest.h>

#include <stdexcept>
#include <string>

BD_PROPERTY(throws, c)
{
    int n = bd_int(c, 0, 9);
    if (n >= 3)
        throw std::runtime_error("thrown on " + std::to_string(n));
}

BD_PROPERTY(passes, c)
{
    BD_CHECK(c, bd_int(c, 0, 9) < 10);
}

TEST(Fuzz, Throwing)
{
    EXPECT_EQ(bd_test("throws"), 0);
}

TEST(Fuzz, Passing)
{
    EXPECT_EQ(bd_test("passes"), 0);
}
