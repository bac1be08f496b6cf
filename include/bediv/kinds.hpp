// Says how a type is drawn, and refuses one that cannot be.
#ifndef BEDIV_KINDS_HPP
#define BEDIV_KINDS_HPP

#include "members.hpp"

namespace bd_impl
{
struct unspecialized {
};

// As an argument of bd::arbitrary, it keeps the linker from taking two files' generators for one.
namespace // NOLINT(cert-dcl59-cpp)
{
struct this_file;
}
} // namespace bd_impl

namespace bd
{
// Specialise it with `static T draw(bd_case *c)`. The second parameter is for std::enable_if_t.
template <class T, class = void, class = bd_impl::this_file>
struct arbitrary : bd_impl::unspecialized {
};
} // namespace bd

namespace bd_impl
{
template <class T>
inline constexpr bool has_generator = !std::is_base_of_v<unspecialized, bd::arbitrary<T>>;

template <class C> constexpr bool is_drawn_as_bytes()
{
    if constexpr (has_bytes<C>)
        return !has_generator<typename C::value_type>;
    return false;
}

template <class T> constexpr bool points_to_concrete()
{
    if constexpr (is_unique<T> || is_shared<T>)
        return !std::is_abstract_v<typename T::element_type>;
    return false;
}

enum class kind { scalar, optional, pointer, variant, members, array, container, unknown };

template <class T> constexpr kind kind_of()
{
    if (std::is_arithmetic_v<T> || std::is_same_v<T, std::byte> || std::is_null_pointer_v<T> ||
        is_duration<T> || is_time_point<T> || is_bitset<T> || is_string<T> ||
        is_drawn_as_bytes<T>())
        return kind::scalar;
    if (is_optional<T>)
        return kind::optional;
    if (points_to_concrete<T>())
        return kind::pointer;
    if (is_variant<T>)
        return kind::variant;
    if (is_std_array<T> || std::is_array_v<T>)
        return kind::array;
    if (can_grow<T> && std::is_default_constructible_v<T>)
        return kind::container;
    return is_tuple<T> || is_complex<T> || is_struct<T> ? kind::members : kind::unknown;
}

// ---- The types that it is made of ----

template <template <class...> class Template, class... A>
types<A...> arguments_of(Template<A...> *);
template <class T> using template_arguments = decltype(bd_impl::arguments_of(std::declval<T *>()));

template <class C, bool = is_map<C>> struct element_of {
    using type = typename C::value_type;
};

template <class C> struct element_of<C, true> {
    using type = std::pair<typename C::key_type, typename C::mapped_type>;
};

template <class C> using element = typename element_of<C>::type;

template <class T> constexpr auto parts_of()
{
    if constexpr (kind_of<T>() == kind::scalar)
        return types<>{};
    else if constexpr (kind_of<T>() == kind::pointer)
        return types<typename T::element_type>{};
    else if constexpr (kind_of<T>() == kind::variant)
        return template_arguments<variant_of<T>>{};
    else if constexpr (std::is_array_v<T>)
        return types<std::remove_extent_t<T>>{};
    else if constexpr (kind_of<T>() != kind::members)
        return types<element<T>>{};
    else if constexpr (is_complex<T>)
        return types<typename T::value_type, typename T::value_type>{};
    else if constexpr (is_tuple<T>)
        return template_arguments<T>{};
    else
        return member_types<T>{};
}

// ---- Refusing. The search comes first, so that the error has no long chain of instantiations ----

template <class T> struct unknown {
};

template <class... Seen> struct search {
};

template <class T, class Next> unknown<T> operator+(unknown<T>, types<Next>);
template <class T, class... Seen> auto operator+(search<Seen...>, types<T>);

template <class Search, class... T>
auto search_all(Search, types<T...>) -> decltype((Search{} + ... + types<std::remove_cv_t<T>>{}));

template <class T, class... Seen> auto operator+(search<Seen...>, types<T>)
{
    if constexpr ((std::is_same_v<T, Seen> || ...) || has_generator<T>)
        return search<Seen...>{};
    else if constexpr (std::is_reference_v<T>)
        return unknown<T>{};
    else if constexpr (kind_of<T>() == kind::scalar)
        return search<Seen...>{};
    else if constexpr (kind_of<T>() == kind::unknown)
        return unknown<T>{};
    else
        return decltype(bd_impl::search_all(search<T, Seen...>{}, parts_of<T>())){};
}

template <class List> using searched = decltype(bd_impl::search_all(search<>{}, List{}));

template <class Searched> inline constexpr bool is_drawable = true;
template <class T> inline constexpr bool is_drawable<unknown<T>> = false;

template <class Result, class T> [[noreturn]] Result cannot_draw(unknown<T>)
{
    static_assert(!std::is_enum_v<T>, "bediv does not know the values of this enum T. At global "
                                      "scope, write: BD_ENUM(T, T::first, T::second);");
    static_assert(std::is_enum_v<T>,
                  "bediv cannot draw this type T. At global scope, write: template <> struct "
                  "bd::arbitrary<T> { static T draw(bd_case *c) { ... } };");
    __builtin_unreachable();
}
} // namespace bd_impl

#endif
