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

#ifdef ASSERTS
BD_PROPERTY(asserts, c)
{
    int n = bd_int(c, 0, 9);
    EXPECT_NE(n, 3);
    ASSERT_TRUE(n != 5) << "with a remark";
}

TEST(Fuzz, Asserting)
{
    EXPECT_EQ(bd_test("asserts"), 0);
}

int main(int argc, char **argv)
{
    testing::InitGoogleTest(&argc, argv);
    return argc > 1 ? bd_main(argc, argv) : RUN_ALL_TESTS();
}
#endif
