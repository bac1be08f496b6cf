// What <bediv.hpp> needs to know of a type. Containers are known by their members, so that their
// headers need not be included, and other libraries' containers serve too.
#ifndef BEDIV_TRAITS_HPP
#define BEDIV_TRAITS_HPP

#include "typed.h"

#include <cstddef>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <variant>

// Each source file has its own copy of a function, as it may have its own generators and printers.
#define BD_IMPL_LOCAL BD_IMPL_UNMEASURED static

namespace bd_impl
{
template <class... T> struct types {
};

template <class T> using bare = std::remove_cv_t<std::remove_reference_t<T>>;
template <class T> inline constexpr bool never = false;

template <class T> BD_IMPL_UNMEASURED constexpr const char *type_signature()
{
    return __PRETTY_FUNCTION__;
}

template <auto Value> BD_IMPL_UNMEASURED constexpr const char *value_signature()
{
    return __PRETTY_FUNCTION__;
}

BD_IMPL_UNMEASURED constexpr bool names_std(const char *signature)
{
    while (*signature != '=')
        signature++;
    const char *name = signature + 2;
    return name[0] == 's' && name[1] == 't' && name[2] == 'd' && name[3] == ':';
}

template <class T> inline constexpr bool is_std = names_std(type_signature<T>());

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name to declare
#define BD_IMPL_DETECT(name, ...)                                        \
    template <class T, class = void> inline constexpr bool name = false; \
    template <class T> inline constexpr bool name<T, std::void_t<__VA_ARGS__>> = true
// NOLINTEND(bugprone-macro-parentheses)

template <class T> T &an(); // only for decltype

BD_IMPL_DETECT(is_complete, decltype(sizeof(T)));

// ---- Strings ----

template <class T> inline constexpr bool is_string = false;
template <class... A> inline constexpr bool is_string<std::basic_string<A...>> = true;
template <class... A> inline constexpr bool is_string<std::basic_string_view<A...>> = true;

template <class T>
inline constexpr bool is_byte =
    std::is_same_v<T, char> || std::is_same_v<T, unsigned char> || std::is_same_v<T, std::byte>;

// ---- Values that hold one other, or none ----

template <class T> inline constexpr bool is_optional = false;
template <class T> inline constexpr bool is_optional<std::optional<T>> = true;

template <class T> inline constexpr bool is_unique = false;
template <class T> inline constexpr bool is_unique<std::unique_ptr<T>> = !std::is_array_v<T>;

template <class T> inline constexpr bool is_shared = false;
template <class T>
inline constexpr bool is_shared<std::shared_ptr<T>> = !std::is_array_v<T> && !std::is_void_v<T>;

// A recursive variant has to be a class, which then derives from std::variant and adds no data.
template <class... A> std::variant<A...> variant_base(const std::variant<A...> *);
template <class T> using variant_of = decltype(bd_impl::variant_base(std::declval<T *>()));
BD_IMPL_DETECT(is_variant, std::enable_if_t<sizeof(variant_of<T>) == sizeof(T)>);

template <class T> inline constexpr bool is_tuple = false;
template <class... A> inline constexpr bool is_tuple<std::tuple<A...>> = true;
template <class A, class B> inline constexpr bool is_tuple<std::pair<A, B>> = true;

BD_IMPL_DETECT(is_duration, typename T::period, decltype(an<T>().count()));
BD_IMPL_DETECT(is_time_point, typename T::clock, decltype(an<T>().time_since_epoch()));
BD_IMPL_DETECT(is_bitset, decltype(an<T>().to_ullong()), std::enable_if_t<is_std<T>>);
BD_IMPL_DETECT(is_path, decltype(an<T>().lexically_normal()), std::enable_if_t<is_std<T>>);
BD_IMPL_DETECT(is_complex, decltype(an<T>().imag()), std::enable_if_t<is_std<T>>);

// ---- Containers ----

// A path and a JSON value are ranges of their own kind, which says nothing of what is in them.
BD_IMPL_DETECT(is_range, decltype(an<const T>().begin() != an<const T>().end()),
               std::enable_if_t<!std::is_same_v<bare<decltype(*an<const T>().begin())>, T>>);

BD_IMPL_DETECT(is_std_array, decltype(std::tuple_size<T>::value), typename T::value_type);
BD_IMPL_DETECT(is_adaptor, typename T::container_type, decltype(an<T>().pop()));
BD_IMPL_DETECT(is_map, typename T::mapped_type);
BD_IMPL_DETECT(is_unordered, typename T::hasher);
BD_IMPL_DETECT(has_comparator, typename T::value_compare);
BD_IMPL_DETECT(has_size, decltype(an<T>().size()));
BD_IMPL_DETECT(has_max_size, decltype(an<T>().max_size()));
BD_IMPL_DETECT(has_bits, decltype(an<T>().flip()));

template <class T> using an_element = std::add_rvalue_reference_t<typename T::value_type>;
BD_IMPL_DETECT(has_push_back, decltype(an<T>().push_back(std::declval<an_element<T>>())));
BD_IMPL_DETECT(has_reverse, decltype(an<T>().before_begin()), decltype(an<T>().reverse()));
BD_IMPL_DETECT(has_keys, typename T::key_type, decltype(an<T>().size()));
BD_IMPL_DETECT(has_bytes, std::enable_if_t<is_byte<typename T::value_type> && is_std<T>>,
               decltype(an<T>().reserve(0)), decltype(an<T>().data()));

template <class T>
inline constexpr bool can_grow = is_adaptor<T> || (is_range<T> && (has_push_back<T> ||
                                                                   has_reverse<T> || has_keys<T>));
} // namespace bd_impl

#endif
