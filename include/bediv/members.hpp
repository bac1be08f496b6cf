// The members of an aggregate. C++ cannot list them, but it can tell how many initialisers a type
// takes, and a structured binding of that many names then gives each member.
#ifndef BEDIV_MEMBERS_HPP
#define BEDIV_MEMBERS_HPP

#include "traits.hpp"

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wmissing-braces"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

namespace bd_impl
{
inline constexpr size_t most_members = 32;

template <size_t> struct any_member {
    template <class T> operator T() const;
};

template <class Derived> struct any_base {
    template <class T, class = std::enable_if_t<std::is_base_of_v<T, Derived> &&
                                                !std::is_same_v<T, Derived>>>
    operator T() const;
};

// `visit` calls a function with the members' declared types, and then with the members.
template <size_t Count> struct members {
    template <class T> static void takes(...);
};

template <> struct members<0> {
    template <class T, class... More> static decltype(T{More{}...}) * takes(int);
    template <class...> static void takes(...);
    template <class T, class F> BD_IMPL_UNMEASURED static auto visit(T &, F function)
    {
        return function(types<>{});
    }
};

// clang-format off
#define BD_IMPL_LIST_1(X) X(1)
#define BD_IMPL_LIST_2(X) BD_IMPL_LIST_1(X), X(2)
#define BD_IMPL_LIST_3(X) BD_IMPL_LIST_2(X), X(3)
#define BD_IMPL_LIST_4(X) BD_IMPL_LIST_3(X), X(4)
#define BD_IMPL_LIST_5(X) BD_IMPL_LIST_4(X), X(5)
#define BD_IMPL_LIST_6(X) BD_IMPL_LIST_5(X), X(6)
#define BD_IMPL_LIST_7(X) BD_IMPL_LIST_6(X), X(7)
#define BD_IMPL_LIST_8(X) BD_IMPL_LIST_7(X), X(8)
#define BD_IMPL_LIST_9(X) BD_IMPL_LIST_8(X), X(9)
#define BD_IMPL_LIST_10(X) BD_IMPL_LIST_9(X), X(10)
#define BD_IMPL_LIST_11(X) BD_IMPL_LIST_10(X), X(11)
#define BD_IMPL_LIST_12(X) BD_IMPL_LIST_11(X), X(12)
#define BD_IMPL_LIST_13(X) BD_IMPL_LIST_12(X), X(13)
#define BD_IMPL_LIST_14(X) BD_IMPL_LIST_13(X), X(14)
#define BD_IMPL_LIST_15(X) BD_IMPL_LIST_14(X), X(15)
#define BD_IMPL_LIST_16(X) BD_IMPL_LIST_15(X), X(16)
#define BD_IMPL_LIST_17(X) BD_IMPL_LIST_16(X), X(17)
#define BD_IMPL_LIST_18(X) BD_IMPL_LIST_17(X), X(18)
#define BD_IMPL_LIST_19(X) BD_IMPL_LIST_18(X), X(19)
#define BD_IMPL_LIST_20(X) BD_IMPL_LIST_19(X), X(20)
#define BD_IMPL_LIST_21(X) BD_IMPL_LIST_20(X), X(21)
#define BD_IMPL_LIST_22(X) BD_IMPL_LIST_21(X), X(22)
#define BD_IMPL_LIST_23(X) BD_IMPL_LIST_22(X), X(23)
#define BD_IMPL_LIST_24(X) BD_IMPL_LIST_23(X), X(24)
#define BD_IMPL_LIST_25(X) BD_IMPL_LIST_24(X), X(25)
#define BD_IMPL_LIST_26(X) BD_IMPL_LIST_25(X), X(26)
#define BD_IMPL_LIST_27(X) BD_IMPL_LIST_26(X), X(27)
#define BD_IMPL_LIST_28(X) BD_IMPL_LIST_27(X), X(28)
#define BD_IMPL_LIST_29(X) BD_IMPL_LIST_28(X), X(29)
#define BD_IMPL_LIST_30(X) BD_IMPL_LIST_29(X), X(30)
#define BD_IMPL_LIST_31(X) BD_IMPL_LIST_30(X), X(31)
#define BD_IMPL_LIST_32(X) BD_IMPL_LIST_31(X), X(32)
#define BD_IMPL_BRACES(i) {}
#define BD_IMPL_NAME(i) m##i
#define BD_IMPL_TYPE(i) decltype(m##i)

#define BD_IMPL_MEMBERS(n)                                                                         \
    template <> struct members<n> {                                                                \
        template <class T, class... More>                                                          \
        static decltype(T{BD_IMPL_LIST_##n(BD_IMPL_BRACES), More{}...}) *takes(int);               \
        template <class...> static void takes(...);                                                \
        template <class T, class F> BD_IMPL_UNMEASURED static auto visit(T &value, F function)     \
        {                                                                                          \
            auto &[BD_IMPL_LIST_##n(BD_IMPL_NAME)] = value;                                        \
            return function(types<BD_IMPL_LIST_##n(BD_IMPL_TYPE)>{},                               \
                            BD_IMPL_LIST_##n(BD_IMPL_NAME));                                       \
        }                                                                                          \
    };

BD_IMPL_MEMBERS(1) BD_IMPL_MEMBERS(2) BD_IMPL_MEMBERS(3) BD_IMPL_MEMBERS(4)
BD_IMPL_MEMBERS(5) BD_IMPL_MEMBERS(6) BD_IMPL_MEMBERS(7) BD_IMPL_MEMBERS(8)
BD_IMPL_MEMBERS(9) BD_IMPL_MEMBERS(10) BD_IMPL_MEMBERS(11) BD_IMPL_MEMBERS(12)
BD_IMPL_MEMBERS(13) BD_IMPL_MEMBERS(14) BD_IMPL_MEMBERS(15) BD_IMPL_MEMBERS(16)
BD_IMPL_MEMBERS(17) BD_IMPL_MEMBERS(18) BD_IMPL_MEMBERS(19) BD_IMPL_MEMBERS(20)
BD_IMPL_MEMBERS(21) BD_IMPL_MEMBERS(22) BD_IMPL_MEMBERS(23) BD_IMPL_MEMBERS(24)
BD_IMPL_MEMBERS(25) BD_IMPL_MEMBERS(26) BD_IMPL_MEMBERS(27) BD_IMPL_MEMBERS(28)
BD_IMPL_MEMBERS(29) BD_IMPL_MEMBERS(30) BD_IMPL_MEMBERS(31) BD_IMPL_MEMBERS(32)
    // clang-format on

    template <class T, size_t Count, class... More>
    inline constexpr bool takes_braces =
        !std::is_void_v<decltype(members<Count>::template takes<T, More...>(0))>;

template <class T, size_t... I> constexpr bool takes_values(std::index_sequence<I...>)
{
    return takes_braces<T, 0, any_member<I>...>;
}

// It is above the limit if no count serves.
template <class T, size_t Count = most_members + 1> constexpr size_t count_by_values()
{
    if constexpr (bd_impl::takes_values<T>(std::make_index_sequence<Count>{}))
        return Count;
    else if constexpr (Count == 0)
        return most_members + 1;
    else
        return count_by_values<T, Count - 1>();
}

// Empty braces count an array as one member, where values would count its elements. But they do not
// serve a member that has no default constructor.
template <class T, size_t Count = 0> constexpr size_t count_members()
{
    if constexpr (takes_braces<T, Count + 1>)
        return count_members<T, Count + 1>();
    else if constexpr (takes_braces<T, Count> && !takes_braces<T, Count, any_member<0>>)
        return Count;
    else
        return count_by_values<T>();
}

template <class T> inline constexpr size_t member_count = count_members<T>();

template <class T> constexpr bool has_plain_members()
{
    if constexpr (!std::is_class_v<T> || !std::is_aggregate_v<T> || is_std_array<T>)
        return false;
    else
        return !takes_braces<T, 0, any_base<T>> && member_count<T> <= most_members;
}

template <class T> inline constexpr bool is_struct = has_plain_members<T>();

template <class T, class F> BD_IMPL_LOCAL auto visit_members(T &value, F function)
{
    return members<member_count<bare<T>>>::visit(value, function);
}

struct types_taker {
    template <class List, class... M> List operator()(List, const M &...) const
    {
        return {};
    }
};

template <class T> using member_types = decltype(bd_impl::visit_members(an<T>(), types_taker{}));
} // namespace bd_impl

#pragma GCC diagnostic pop

#endif
