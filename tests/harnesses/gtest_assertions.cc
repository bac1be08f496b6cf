// Properties that use GoogleTest's assertions, in a program with a thread.
#include <bediv.h>
#include <gtest/gtest.h>

#include <csignal>
#include <sys/stat.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

BD_PROPERTY(asserts, c)
{
    int n = bd_int(c, 0, 9);
    EXPECT_NE(n, 3);
    ASSERT_TRUE(n != 5) << "with a remark";
}

BD_PROPERTY(asserts_in_a_child, c)
{
    int n = bd_int(c, 0, 9);
    if (fork() == 0) {
        EXPECT_NE(n, 3);
        _exit(0);
    }
    wait(nullptr);
}

BD_PROPERTY(skips, c)
{
    if (bd_maybe(c))
        GTEST_SKIP();
}

static void assume_a_coin(bd_case *c)
{
    BD_ASSUME(c, bd_maybe(c));
}

BD_PROPERTY(is_rejected_inside_an_assertion, c)
{
    EXPECT_NO_THROW(assume_a_coin(c));
}

static int limit;

BD_PROPERTY(is_below_the_limit, c)
{
    EXPECT_LT(bd_int(c, 0, 9), limit);
}

struct Limit : testing::TestWithParam<int> {
};

TEST_P(Limit, Holds)
{
    limit = GetParam();
    EXPECT_EQ(bd_test("is_below_the_limit"), 0);
}

INSTANTIATE_TEST_SUITE_P(Each, Limit, testing::Values(20, 30, 5, 40));

TEST(Scratch, Folder)
{
    mkdir("scratch", 0700);
    ASSERT_EQ(chdir("scratch"), 0);
    EXPECT_EQ(bd_test("asserts"), 0);
}

int main(int argc, char **argv)
{
    if (getenv("THREAD"))
        std::thread(pause).detach();
    if (getenv("TRAP_HANDLER"))
        signal(SIGTRAP, [](int) {});
    testing::InitGoogleTest(&argc, argv);
    return argc > 1 ? bd_main(argc, argv) : RUN_ALL_TESTS();
}
