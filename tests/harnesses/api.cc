// The API from C++. The properties named fails_ must fail, and the rest must pass.
#include <bediv.h>

#include <cstdlib>
#include <stdexcept>
#include <string>
#include <vector>

namespace
{
int alive;

struct counted {
    counted()
    {
        alive++;
    }
    counted(const counted &) = delete;
    ~counted()
    {
        alive--;
    }
};

struct point {
    int x, y;
};

enum class colour : short { red = -1 };
} // namespace

BD_PROPERTY(whole_api, c)
{
    static const char *const names[] = {"a", "bc"};
    BD_SPAN(c);
    std::vector<int> numbers;
    BD_REPEAT(c, 1, 5)
        numbers.push_back(bd_int(c, 0, 9));
    BD_DEFER(c, free, std::malloc(1));
    BD_DEFER(
        c, [](point *p) { p->x = 1; }, BD_NEW(c, point));
    std::string name = BD_PICK(c, names);
    BD_CHECK(c, std::is_same<int, int>::value && !numbers.empty());
    BD_CHECK_EQ(c, name + "!", (name + "!").c_str());
    BD_CHECK_EQ(c, colour::red, -1);
    BD_CHECK_EQ(c, numbers.data(), &numbers[0]);
    BD_CHECK_EQ(c, static_cast<point *>(nullptr), nullptr);
    BD_CHECK_EQ(c, &bd_maybe, &bd_maybe);
    BD_CHECK_EQ(c, std::vector<bool>(1, true)[0], true);
    bd_xml_options options{};
    options.root = "r";
    BD_CHECK(c, bd_xml(c, &options).size > 0);
}

#ifdef __cpp_exceptions
BD_PROPERTY(destructors_run, c)
{
    BD_CHECK_EQ(c, alive, 0);
    counted guard;
    BD_ASSUME(c, bd_maybe(c));
    bd_choose(c, bd_maybe(c) ? 1 : 0);
}

BD_PROPERTY(fails_by_exception, c)
{
    throw std::out_of_range("index 9 of 3");
}

BD_PROPERTY(fails_by_any_throw, c)
{
    throw 42;
}

BD_PROPERTY(fails_though_caught, c)
{
    try {
        BD_CHECK_EQ(c, std::string("one"), "two");
    } catch (...) {
        bd_note(c, "caught");
    }
    BD_CHECK(c, false);
}

static void assume_without_throwing(bd_case *c) noexcept
{
    BD_ASSUME(c, bd_chance(c, 0.99));
}

BD_PROPERTY(assumes_inside_noexcept, c)
{
    assume_without_throwing(c);
}

static void cannot_throw(bd_case *c) noexcept
{
    BD_CHECK(c, alive < 0);
}

BD_PROPERTY(fails_inside_noexcept, c)
{
    cannot_throw(c);
}
#endif
