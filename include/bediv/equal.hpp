// BD_CHECK_EQ. A type's own == decides where it has one. The standard library's types and plain
// structs are compared by their parts, so that NaN equals NaN there too, and no part needs an ==.
#ifndef BEDIV_EQUAL_HPP
#define BEDIV_EQUAL_HPP

#include "print.hpp"

namespace bd_impl
{
// Two arrays would be compared as addresses.
template <class A, class B, class = void> inline constexpr bool has_equals = false;
template <class A, class B>
inline constexpr bool
    has_equals<A, B,
               decltype(void(static_cast<bool>(
                   an<const A>() ==
                   an<std::enable_if_t<!std::is_array_v<A> || !std::is_array_v<B>, const B>>())))> =
        true;

// This == beats any that needs a conversion, as to bool or to a base class, and no other.
namespace exact
{
struct none;
template <class A, class B> none *operator==(const A &, const B &);
BD_IMPL_DETECT(lacks_equals,
               std::enable_if_t<std::is_same_v<decltype(an<T>() == an<T>()), none *>>);
} // namespace exact

// A shared_ptr has an identity, which is what counts unless it is a member of a struct.
template <class T> BD_IMPL_LOCAL bool equal(const T &a, const T &b, bool is_member);

namespace // NOLINT(cert-dcl59-cpp): see BD_IMPL_LOCAL
{
struct members_matcher {
    const void *const *others;

    template <class List, class... M>
    BD_IMPL_UNMEASURED bool operator()(List, const M &...each) const
    {
        [[maybe_unused]] const void *const *other = others;
        return (bd_impl::equal(*static_cast<const M *>(*other++), each, true) && ...);
    }
};

template <class T> struct members_comparer {
    const T &other;

    template <class List, class... M>
    BD_IMPL_UNMEASURED bool operator()(List, const M &...each) const
    {
        const void *const addresses[] = {std::addressof(each)..., nullptr};
        return bd_impl::visit_members(other, members_matcher{addresses});
    }
};
} // namespace

template <class T, size_t... I>
BD_IMPL_LOCAL bool equal_parts(const T &a, const T &b, [[maybe_unused]] bool is_member,
                               std::index_sequence<I...>)
{
    if constexpr (is_tuple<T>)
        return (bd_impl::equal(std::get<I>(a), std::get<I>(b), is_member) && ...);
    else
        return a.index() == b.index() &&
               ((a.index() != I ||
                 bd_impl::equal(*std::get_if<I>(&a), *std::get_if<I>(&b), is_member)) &&
                ...);
}

template <class T> BD_IMPL_LOCAL bool equal_elements(const T &a, const T &b, bool is_member)
{
    auto other = std::begin(b);
    for (auto &&each : a) {
        if (other == std::end(b) || !bd_impl::equal<bare<decltype(each)>>(each, *other, is_member))
            return false;
        ++other;
    }
    return other == std::end(b);
}

template <class T> constexpr bool is_compared_by_elements()
{
    if constexpr (is_std_array<T> || can_grow<T>)
        return is_std<T> && !is_string<T> && !is_unordered<T> && !is_adaptor<T> && !has_bits<T>;
    return std::is_array_v<T>;
}

template <class T> constexpr bool is_compared_as_variant()
{
    if constexpr (is_variant<T>)
        return std::is_same_v<T, variant_of<T>> || exact::lacks_equals<T>;
    return false;
}

template <class T> constexpr bool is_compared_by_members()
{
    if constexpr (is_struct<T>)
        return exact::lacks_equals<T>;
    return false;
}

// Its author may have left out a const.
BD_IMPL_DETECT(has_member_equals, decltype(static_cast<bool>(an<T>().operator==(an<T>()))));
BD_IMPL_DETECT(has_const_member_equals, decltype(an<const T>().operator==(an<const T>())));

template <class T> BD_IMPL_LOCAL bool equal_scalars(T a, T b)
{
    if constexpr (std::is_floating_point_v<T>)
        return (a <= b && a >= b) || (__builtin_isnan(a) && __builtin_isnan(b));
    else if constexpr (std::is_same_v<T, const char *> || std::is_same_v<T, char *>)
        return a && b ? std::string_view(a) == b : a == b;
    else
        return a == b;
}

// A polymorphic one may be only a part of its object.
template <class T> constexpr bool is_comparable_pointee()
{
    if constexpr (is_complete<T>)
        return !std::is_polymorphic_v<T> && (has_equals<T, T> || is_struct<T> || is_variant<T>);
    return false;
}

template <class T> BD_IMPL_LOCAL bool equal_holders(const T &a, const T &b, bool is_member)
{
    if (!a || !b)
        return !a && !b;
    if constexpr (is_optional<T>)
        return bd_impl::equal(*a, *b, is_member);
    else if constexpr (is_comparable_pointee<std::remove_cv_t<typename T::element_type>>())
        return a == b || ((is_member || is_unique<T>)&&bd_impl::equal(*a, *b, is_member));
    else
        return a == b;
}

template <class T> BD_IMPL_LOCAL bool equal(const T &a, const T &b, [[maybe_unused]] bool is_member)
{
    if constexpr (std::is_scalar_v<T>)
        return bd_impl::equal_scalars<std::remove_cv_t<T>>(a, b);
    else if constexpr (std::is_same_v<T, bd_slice>)
        return std::string_view(a.data, a.size) == std::string_view(b.data, b.size);
    else if constexpr (is_optional<T> || is_unique<T> || is_shared<T>)
        return bd_impl::equal_holders(a, b, is_member);
    else if constexpr (is_complex<T>)
        return bd_impl::equal_scalars(a.real(), b.real()) &&
               bd_impl::equal_scalars(a.imag(), b.imag());
    else if constexpr (is_tuple<T>)
        return bd_impl::equal_parts(a, b, is_member,
                                    std::make_index_sequence<std::tuple_size_v<T>>{});
    else if constexpr (is_compared_as_variant<T>())
        return bd_impl::equal_parts<variant_of<T>>(
            a, b, is_member, std::make_index_sequence<std::variant_size_v<variant_of<T>>>{});
    else if constexpr (is_compared_by_elements<T>())
        return bd_impl::equal_elements(a, b, is_member);
    else if constexpr (is_compared_by_members<T>())
        return bd_impl::visit_members(a, members_comparer<T>{b});
    else if constexpr (has_member_equals<T> && !has_const_member_equals<T>)
        return static_cast<bool>(const_cast<T &>(a).operator==(const_cast<T &>(b)));
    else if constexpr (has_equals<T, T>)
        return static_cast<bool>(a == b);
    else
        static_assert(never<T>, "BD_CHECK_EQ cannot compare this type. Give it an operator==.");
    return false;
}

// What <bediv.h> compares by itself: numbers whatever their signs, and texts by their contents.
template <class T> constexpr bool is_simple()
{
    if constexpr (is_string<T>)
        return std::is_same_v<typename T::value_type, char>;
    else if constexpr (std::is_array_v<T>)
        return std::is_same_v<std::remove_extent_t<T>, char>;
    else if constexpr (std::is_integral_v<T>)
        return sizeof(T) <= sizeof(uint64_t);
    else
        return std::is_same_v<T, bd_slice> || std::is_function_v<T> ||
               (std::is_scalar_v<T> && !std::is_member_pointer_v<T>);
}

BD_IMPL_DETECT(
    has_value,
    std::enable_if_t<std::is_same_v<decltype(bd_impl::value(an<const T>())), bd_impl_value>>);

template <class T>
inline constexpr bool has_named_values =
    std::is_enum_v<T> || std::is_same_v<T, bool> || std::is_same_v<T, char>;

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsign-compare"

template <class A, class B>
__attribute__((noinline)) BD_IMPL_LOCAL void check_equal(bd_case *c, const char *place,
                                                         const char *sides, const A &a, const B &b)
{
    constexpr bool are_alike = std::is_same_v<std::remove_cv_t<A>, std::remove_cv_t<B>>;
    constexpr bool are_simple = is_simple<A>() && is_simple<B>();
    if constexpr ((are_simple && !(are_alike && has_named_values<A>)) ||
                  (!has_equals<A, B> && has_value<A> && has_value<B> && !is_struct<A> &&
                   !(std::is_array_v<A> && std::is_array_v<B>))) {
        bd_impl_check_eq(c, place, sides, bd_impl::value(a), bd_impl::value(b));
    } else if constexpr (are_alike || has_equals<A, B>) {
        bool are_equal = false;
        if constexpr (are_alike)
            are_equal = bd_impl::equal<A>(a, b, false);
        else
            are_equal = static_cast<bool>(a == b);
        if (are_equal)
            return;
        bd_impl_pause(c);
        bd_impl_printer *left = bd_impl_printer_new(nullptr);
        bd_impl_printer *right = bd_impl_printer_new(nullptr);
        bd_impl::print_whole(left, a);
        bd_impl::print_whole(right, b);
        bd_impl_fail_unequal(c, place, sides, left, right);
    } else {
        static_assert(never<A>, "BD_CHECK_EQ cannot compare these two types. Give them an "
                                "operator==, or convert one to the other.");
    }
}

#pragma GCC diagnostic pop
} // namespace bd_impl

#endif
