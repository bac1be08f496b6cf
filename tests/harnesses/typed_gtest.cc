// BD_TEST beside GoogleTest's own tests, under a main that sets something up.
#include <bediv_gtest.hpp>
#include <gmock/gmock.h>

#include <fstream>
#include <thread>
#include <unistd.h>
#include <vector>

static const int *limit;

static void log_step(const char *step)
{
    std::ofstream("steps.log", std::ios::app) << step << "\n";
}

TEST(Numbers, Plain)
{
    log_step("plain");
}

BD_TEST(Numbers, AreSmall, c, const std::vector<int> &numbers, bool other)
{
    SCOPED_TRACE("in <a> & b");
    EXPECT_THAT(numbers, testing::Each(testing::Lt(*limit))) << other;
}

BD_TEST(Numbers, Pass, c, uint8_t n)
{
    if (n % 2)
        GTEST_SKIP();
    EXPECT_LT(n, 3 * *limit);
}

BD_TEST(Numbers, AreAllSkipped, c)
{
    GTEST_SKIP();
}

BD_TEST(Numbers, AreAllRejected, c)
{
    BD_ASSUME(c, !limit);
}

BD_TEST(Numbers, FailOnAThread, c, bool b)
{
    std::thread([b] { EXPECT_FALSE(b); }).join();
}

BD_TEST(Numbers, DISABLED_Fail, c)
{
    FAIL();
}

BD_TEST(Numbers, Die, c, bool b)
{
    EXPECT_DEATH(b ? abort() : _exit(1), "");
}

BD_FORALL(without_a_suite, c, bool b)
{
    ASSERT_FALSE(b);
}

class Store : public testing::Test
{
  protected:
    static void SetUpTestSuite()
    {
        first = std::make_unique<int>(5);
    }
    static void TearDownTestSuite()
    {
        log_step("suite torn down");
    }
    void SetUp() override
    {
        items.push_back(*first);
    }
    void TearDown() override
    {
        EXPECT_NE(items.back(), 77);
    }

    static inline std::unique_ptr<int> first;
    std::vector<int> items; // NOLINT(misc-non-private-member-variables-in-classes)
};

TEST_F(Store, Plain)
{
    EXPECT_EQ(items.size(), 1U);
}

BD_TEST_F(Store, IsFresh, c, bool b)
{
    items.push_back(b);
    EXPECT_EQ(items.size(), 2U);
}

BD_TEST_F(Store, FailsInTearDown, c, int8_t n)
{
    items.push_back(n);
}

struct Sink {
    MOCK_METHOD(void, take, (int));
};

BD_TEST(Mocks, ExpectACall, c, bool calls)
{
    Sink sink;
    EXPECT_CALL(sink, take(1));
    if (calls)
        sink.take(1);
}

int main(int argc, char **argv)
{
    static const int hundred = 100;
    testing::InitGoogleTest(&argc, argv);
    if (argc > 1 || getenv("REFUSE")) {
        printf("main refuses\n");
        return 0;
    }
    if (getenv("THREAD"))
        std::thread(pause).detach();
    limit = &hundred;
    return RUN_ALL_TESTS();
}
