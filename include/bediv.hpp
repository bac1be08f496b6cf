// bediv for C++17 and later: properties whose arguments come from their types.
//
//     struct Order { std::string name; std::optional<int> count; std::vector<double> prices; };
//
//     BD_FORALL(round_trip, c, const Order &order, bool pretty)
//     {
//         BD_CHECK_EQ(c, parse(print(order, pretty)), order);
//     }
//
// All of <bediv.h> serves here too. The manual is docs/cpp.md.
#ifndef BEDIV_HPP
#define BEDIV_HPP

#if __cplusplus < 201703L
#error "<bediv.hpp> needs -std=c++17 or later. <bediv.h> works from C++11 on."
#include <stop_here_as_bediv_hpp_needs_cxx17>
#endif

#include "bediv/equal.hpp"
#include "bediv/forall.hpp"

// BD_FORALL(name, c, declarations...) { } defines a property. Its arguments are drawn as by
// bd::any, and a failure's report lists them.
#define BD_FORALL(name, ...) BD_IMPL_FORALL(#name, bd_property_##name, #__VA_ARGS__, __VA_ARGS__)

// At global scope: the values of an enum that are to be drawn, the simplest first.
#define BD_ENUM(type, ...)                                                       \
    template <> struct bd::arbitrary<type> : bd_impl::enumerators<__VA_ARGS__> { \
    }

// As in C, and for any other two values that have an ==, or that are made of such parts.
#undef BD_CHECK_EQ
#define BD_CHECK_EQ(c, a, ...) \
    bd_impl::check_equal(c, BD_IMPL_HERE, #a ", " #__VA_ARGS__, a, __VA_ARGS__)

// A report has the line that called such a function.
#define BD_IMPL_DRAW __attribute__((noinline)) BD_IMPL_LOCAL

namespace bd
{
// Any value of the type: from bd::arbitrary<T> if there is one, and otherwise from its parts.
template <class T> BD_IMPL_DRAW std::remove_cv_t<T> any(bd_case *c)
{
    using type = std::remove_cv_t<T>;
    using found = bd_impl::searched<bd_impl::types<T>>;
    if constexpr (bd_impl::is_drawable<found>)
        return bd_impl::draw_any<type>(c, __builtin_return_address(0));
    else
        return bd_impl::cannot_draw<type>(found{});
}

// The same from its parts alone, for a bd::arbitrary<T> that then mends the value.
template <class T> BD_IMPL_DRAW T derived(bd_case *c)
{
    static_assert(bd_impl::kind_of<T>() != bd_impl::kind::unknown,
                  "bd::derived cannot see this type's parts; draw them one by one");
    using found = bd_impl::searched<decltype(bd_impl::parts_of<T>())>;
    if constexpr (bd_impl::is_drawable<found>)
        return bd_impl::draw_derived<T>(c, __builtin_return_address(0));
    else
        return bd_impl::cannot_draw<T>(found{});
}

// A number from lo to hi, both included.
template <class T> BD_IMPL_DRAW T in_range(bd_case *c, T lo, T hi)
{
    static_assert(std::is_floating_point_v<T> ||
                      (std::is_integral_v<T> && sizeof(T) <= sizeof(uint64_t)),
                  "bd::in_range takes two numbers of up to 64 bits; for an enum, use bd::one_of");
    if (!(lo <= hi))
        bd_impl_misuse_at(c, __builtin_return_address(0), "bd::in_range: lo is above hi, or NaN");
    bd_impl::value_scope scope(c, false);
    T value = bd_impl::draw_between<T>(c, lo, hi);
    bd_impl::list(scope, value, __builtin_return_address(0));
    return value;
}

// A copy of one element. If there is none, the case is invalid.
template <class Range> BD_IMPL_DRAW auto one_of(bd_case *c, const Range &range)
{
    return bd_impl::draw_one_of(c, range, __builtin_return_address(0));
}

template <class T> BD_IMPL_DRAW T one_of(bd_case *c, std::initializer_list<T> list)
{
    return bd_impl::draw_one_of(c, list, __builtin_return_address(0));
}

// A container or a string of min to max elements, each from `generator(c)`.
template <class Container, class Generator>
BD_IMPL_DRAW Container container(bd_case *c, size_t min, size_t max, Generator generator)
{
    return bd_impl::draw_sized<Container>(c, min, max, std::move(generator),
                                          __builtin_return_address(0));
}

// The same with any elements.
template <class Container> BD_IMPL_DRAW Container container(bd_case *c, size_t min, size_t max)
{
    using found = bd_impl::searched<bd_impl::types<bd_impl::element<Container>>>;
    if constexpr (bd_impl::is_drawable<found>)
        return bd_impl::draw_sized<Container>(c, min, max, bd_impl::any_elements{},
                                              __builtin_return_address(0));
    else
        return bd_impl::cannot_draw<Container>(found{});
}

// Its text by operator<<, or else as the C++ that would make it.
template <class T> BD_IMPL_DRAW std::string show(const T &value)
{
    bd_impl::pause_scope paused(bd_impl_running_case());
    bd_impl::printer text;
    bd_impl::print_whole(text.out, value);
    bd_slice result = bd_impl_printer_text(text.out);
    return {result.data, result.size};
}
} // namespace bd

#endif
