// Properties as tests of GoogleTest, 1.10 or later. Its assertions and matchers are the verdict.
//
//     BD_TEST(Orders, SortKeepsSize, c, std::vector<int> numbers)
//     {
//         EXPECT_EQ(sorted(numbers).size(), numbers.size());
//     }
//
// The manual is docs/cpp.md.
#ifndef BEDIV_GTEST_HPP
#define BEDIV_GTEST_HPP

#include "bediv.hpp"

#include <gtest/gtest-spi.h>
#include <gtest/gtest.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

// BD_TEST(Suite, Name, c, declarations...) { } defines the test and the property Suite.Name.
#define BD_TEST(suite, name, ...)                                \
    BD_IMPL_TEST(#suite "." #name, suite, name, ::testing::Test, \
                 ::testing::internal::GetTestTypeId(), #__VA_ARGS__, __VA_ARGS__)

// The same with a fixture, as for TEST_F. Each case gets a new one.
#define BD_TEST_F(fixture, name, ...)                        \
    BD_IMPL_TEST(#fixture "." #name, fixture, name, fixture, \
                 ::testing::internal::GetTypeId<fixture>(), #__VA_ARGS__, __VA_ARGS__)

// Here it is the test bediv.NAME, as nothing else would run it.
#undef BD_FORALL
#define BD_FORALL(name, ...)                                                                \
    BD_IMPL_TEST(#name, bediv, name, ::testing::Test, ::testing::internal::GetTestTypeId(), \
                 #__VA_ARGS__, __VA_ARGS__)

// ================ All that follows serves the macros above ================

namespace bd_impl
{
// While it lives, GoogleTest's results on any thread go to the case. A worker has GoogleTest raise
// a signal on a failure, which serves other properties but is of no use here.
class verdict_reporter final : testing::ScopedFakeTestPartResultReporter
{
  public:
    BD_IMPL_UNMEASURED explicit verdict_reporter(bd_case *owner)
        : ScopedFakeTestPartResultReporter(INTERCEPT_ALL_THREADS, nullptr), c(owner),
          breaks(testing::GTEST_FLAG(break_on_failure))
    {
        testing::GTEST_FLAG(break_on_failure) = false;
    }

    BD_IMPL_UNMEASURED ~verdict_reporter() override
    {
        testing::GTEST_FLAG(break_on_failure) = breaks;
    }

    BD_IMPL_UNMEASURED void ReportTestPartResult(const testing::TestPartResult &result) override
    {
        if (result.failed())
            bd_impl_assertion_failed(c, result.file_name(), result.line_number(), result.summary());
        else if (result.skipped())
            bd_impl_skipped(c);
    }

  private:
    bd_case *c;
    bool breaks;
};

BD_IMPL_LOCAL inline void report_to(bd_case *c)
{
    bd_impl::keep(c, ::new (room_for<verdict_reporter>(c)) verdict_reporter(c));
}

// The property's body is a member of a class that derives from this.
template <class Fixture> struct case_fixture : Fixture {
    BD_IMPL_UNMEASURED static void bd_impl_set_up_suite()
    {
        Fixture::SetUpTestSuite();
#ifndef GTEST_REMOVE_LEGACY_TEST_CASEAPI_
        Fixture::SetUpTestCase();
#endif
    }

    BD_IMPL_UNMEASURED static void bd_impl_tear_down_suite()
    {
        Fixture::TearDownTestSuite();
#ifndef GTEST_REMOVE_LEGACY_TEST_CASEAPI_
        Fixture::TearDownTestCase();
#endif
    }

    using Fixture::SetUp;
    using Fixture::TearDown;

    BD_IMPL_UNMEASURED void TestBody() override
    {
    }
};

// What GoogleTest runs in the fixture's place, as it would otherwise have one open all the while.
template <class Fixture> struct suite_fixture : testing::Test {
    BD_IMPL_UNMEASURED static void SetUpTestSuite()
    {
        case_fixture<Fixture>::bd_impl_set_up_suite();
    }

    BD_IMPL_UNMEASURED static void TearDownTestSuite()
    {
        case_fixture<Fixture>::bd_impl_tear_down_suite();
    }
};

template <class Body> struct member_caller {
    struct open_fixture final : Body {
        BD_IMPL_UNMEASURED ~open_fixture() override
        {
            this->TearDown();
        }
    };

    // A death test of the other style starts the program again, which would not come to this case.
    template <class... A> BD_IMPL_UNMEASURED void operator()(bd_case *c, A &&...each) const
    {
        auto *test = ::new (room_for<open_fixture>(c)) open_fixture();
        bd_impl::keep(c, test);
        test->SetUp();
        testing::GTEST_FLAG(death_test_style) = "fast";
        bd_impl_leave_if_judged(c);
        int made = 0;
        test->bd_body({c, made}, c, static_cast<A &&>(each)..., {c, made});
    }
};

BD_IMPL_UNMEASURED inline void select_test(const char *name)
{
    const std::string_view prefix = std::strchr(name, '.') ? "" : "bediv.";
    testing::GTEST_FLAG(filter) = std::string(prefix) + name;
    testing::GTEST_FLAG(output) = "";
    testing::GTEST_FLAG(repeat) = 1;
    unsetenv("GTEST_TOTAL_SHARDS");
    unsetenv("GTEST_SHARD_INDEX");
    testing::GTEST_FLAG(also_run_disabled_tests) = true;
}

// A command on several properties runs them all from the first one's test.
template <class Fixture> BD_IMPL_UNMEASURED void set_up_test(const char *name)
{
    static bool is_done;
    const testing::TestSuite *running = testing::UnitTest::GetInstance()->current_test_suite();
    const std::string_view whole(name);
    if (!is_done && !(running && whole.substr(0, whole.find('.')) == running->name()))
        case_fixture<Fixture>::bd_impl_set_up_suite();
    is_done = true;
}

template <class Fixture>
inline constexpr bd_impl_test_hooks test_hooks = {select_test, set_up_test<Fixture>};

BD_IMPL_UNMEASURED inline void run_test(const char *name, const char *file, int line)
{
#if GTEST_HAS_DEATH_TEST
    using namespace testing; // the flag has moved from one to the other
    using namespace testing::internal;
    if (!GTEST_FLAG(internal_run_death_test).empty()) {
        std::fputs("bediv: error: a property's death tests must have the style \"fast\"\n", stderr);
        std::_Exit(2);
    }
#endif
    const char *report = nullptr;
    int status = bd_impl_test(name, &report);
    if (status == BD_IMPL_ALL_SKIPPED)
        GTEST_SKIP() << report;
    if (status != 0)
        ADD_FAILURE_AT(file, line) << report;
}
} // namespace bd_impl

#define BD_IMPL_TEST(property, suite, name, ...) \
    BD_IMPL_TEST_AS(property, suite, name, bd_test_##suite##_##name, __VA_ARGS__)

// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are types and names to declare
#define BD_IMPL_TEST_AS(property, suite, name, body, fixture, fixture_id, parameters, ...) \
    struct body : bd_impl::case_fixture<fixture> {                                         \
        __attribute__((noinline)) void bd_body(BD_IMPL_PARAMETERS(__VA_ARGS__));           \
    };                                                                                     \
    BD_IMPL_UNMEASURED static void bd_impl_draw_##body(bd_case *bd_impl_case)              \
    {                                                                                      \
        bd_impl::report_to(bd_impl_case);                                                  \
        bd_impl::forall(bd_impl_case, parameters, bd_impl::member_caller<body>{},          \
                        BD_IMPL_SIGNATURE(__VA_ARGS__));                                   \
    }                                                                                      \
    BD_IMPL_REGISTER(property, bd_impl_draw_##body, &bd_impl::test_hooks<fixture>)         \
    GTEST_TEST_(suite, name, bd_impl::suite_fixture<fixture>, fixture_id)                  \
    {                                                                                      \
        bd_impl::run_test(property, __FILE__, __LINE__);                                   \
    }                                                                                      \
    void body::bd_body(BD_IMPL_PARAMETERS(__VA_ARGS__))
// NOLINTEND(bugprone-macro-parentheses)

#endif
