// Draws a value from its type. The draws that a type makes are a format: a saved case must go on
// making the same value.
#ifndef BEDIV_DRAW_HPP
#define BEDIV_DRAW_HPP

#include "kinds.hpp"

#include <limits>

namespace bd_impl
{
template <auto First, auto... Rest> struct enumerators {
    using listed = enumerators;

    BD_IMPL_UNMEASURED static decltype(First) draw(bd_case *c)
    {
        static constexpr decltype(First) all[] = {First, Rest...};
        return all[bd_impl_pick(c, 1 + sizeof...(Rest))];
    }
};

template <class T> static char type_address;

struct part : bd_impl_part {
    BD_IMPL_UNMEASURED part(bd_case *c, const void *type, unsigned its_traits)
    {
        bd_impl_part_begin(c, this, type, its_traits);
    }
    BD_IMPL_UNMEASURED ~part()
    {
        bd_impl_part_end(this);
    }
    part(const part &) = delete;
};

template <class T> BD_IMPL_LOCAL T draw(bd_case *c, unsigned traits = 0);

// ---- Numbers ----

template <class T> BD_IMPL_LOCAL T draw_between(bd_case *c, T lo, T hi)
{
    if constexpr (std::is_floating_point_v<T>)
        return static_cast<T>(bd_double(c, static_cast<double>(lo), static_cast<double>(hi)));
    else if constexpr (std::is_signed_v<T>)
        return static_cast<T>(bd_int64(c, lo, hi));
    else
        return static_cast<T>(bd_uint64(c, lo, hi));
}

template <class T> BD_IMPL_LOCAL T draw_number(bd_case *c)
{
    if constexpr (std::is_same_v<T, char>) {
        return bd_impl_any_char(c);
    } else if constexpr (std::is_same_v<T, float>) {
        return bd_impl_any_float(c);
    } else if constexpr (std::is_floating_point_v<T>) {
        return static_cast<T>(bd_any_double(c));
    } else if constexpr (sizeof(T) > sizeof(uint64_t)) {
        using bits = std::make_unsigned_t<T>;
        auto high = static_cast<bits>(bd_int64(c, INT64_MIN, INT64_MAX));
        auto low = static_cast<bits>(bd_int64(c, INT64_MIN, INT64_MAX));
        return static_cast<T>(high << 64 ^ low);
    } else {
        return draw_between<T>(c, std::numeric_limits<T>::min(), std::numeric_limits<T>::max());
    }
}

// ---- Containers ----

template <class C, class Generator>
BD_IMPL_LOCAL C draw_elements(bd_case *c, size_t min, size_t max, Generator &&generator)
{
    C result;
    if constexpr (has_max_size<C>)
        if (result.max_size() < INT32_MAX && result.max_size() < max)
            max = result.max_size();
    bd_impl_loop loop __attribute__((cleanup(bd_impl_loop_end))) =
        bd_impl_elements_begin(c, min, max);
    for (size_t size = 0, dropped = 0; bd_impl_elements_next(&loop, &dropped, size);) {
        if constexpr (is_adaptor<C>)
            result.push(generator(c));
        else if constexpr (has_reverse<C>)
            result.push_front(generator(c));
        else if constexpr (has_push_back<C>)
            result.push_back(generator(c));
        else
            result.insert(generator(c));
        if constexpr (has_keys<C>)
            size = result.size();
        else
            size++;
        if constexpr (has_size<C>)
            if (static_cast<size_t>(result.size()) != size)
                bd_impl_cannot_grow(c, type_signature<C>());
    }
    if constexpr (has_reverse<C>)
        result.reverse();
    return result;
}

template <class T> BD_IMPL_LOCAL T draw_element(bd_case *c)
{
    return bd_impl::draw<T>(c);
}

template <class C> BD_IMPL_LOCAL C from_units(bd_slice text)
{
    const auto *units = reinterpret_cast<const typename C::value_type *>(text.data);
    if constexpr (is_string<C>)
        return C(units, text.size);
    else
        return C(units, units + text.size);
}

template <class T> BD_IMPL_LOCAL void fill(bd_case *c, T &value)
{
    if constexpr (std::is_array_v<T>) {
        part self(c, &type_address<T>, BD_IMPL_PRINTS_AS_DRAWN);
        for (auto &each : value)
            bd_impl::fill(c, each);
    } else {
        value = bd_impl::draw<T>(c);
    }
}

// ---- Structs and tuples. The initialisers in braces run in order ----

namespace // NOLINT(cert-dcl59-cpp): see BD_IMPL_LOCAL
{
struct filler {
    bd_case *c;

    template <class List, class... M> BD_IMPL_UNMEASURED void operator()(List, M &...each) const
    {
        (bd_impl::fill(c, each), ...);
    }
};
} // namespace

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion" // a bit-field takes the low bits
template <class T, class... M>
BD_IMPL_LOCAL T draw_members([[maybe_unused]] bd_case *c, types<M...>)
{
    if constexpr ((std::is_array_v<M> || ...)) {
        T result{};
        bd_impl::visit_members(result, filler{c});
        return result;
    } else {
        return T{bd_impl::draw<std::remove_cv_t<M>>(c)...};
    }
} // NOLINT(clang-analyzer-cplusplus.NewDeleteLeaks): it loses sight of what goes into braces
#pragma GCC diagnostic pop

// ---- Variants ----

template <class T> constexpr bool is_finite();

template <class... T> constexpr bool are_finite(types<T...>)
{
    return (bd_impl::is_finite<std::remove_cv_t<T>>() && ...);
}

// Whether a type is sure to end a recursion.
template <class T> constexpr bool is_finite()
{
    if constexpr (is_optional<T> || is_tuple<T>)
        return bd_impl::are_finite(template_arguments<T>{});
    else if constexpr (is_struct<T> && !has_generator<T> && !std::is_trivially_copyable_v<T>)
        return bd_impl::are_finite(member_types<T>{});
    else
        return is_string<T> || std::is_trivially_copyable_v<T>;
}

template <class T, size_t I> BD_IMPL_LOCAL T draw_alternative(bd_case *c)
{
    using alternative = std::remove_cv_t<std::variant_alternative_t<I, variant_of<T>>>;
    if constexpr (std::is_aggregate_v<T>)
        return T{variant_of<T>(std::in_place_index<I>, bd_impl::draw<alternative>(c))};
    else if constexpr (std::is_constructible_v<T, std::in_place_index_t<I>, alternative>)
        return T(std::in_place_index<I>, bd_impl::draw<alternative>(c));
    else
        return T(bd_impl::draw<alternative>(c));
}

template <class T, size_t... I> BD_IMPL_LOCAL T draw_variant(bd_case *c, std::index_sequence<I...>)
{
    static constexpr T (*generators[])(bd_case *) = {draw_alternative<T, I>...};
    static constexpr bool finite[] = {
        bd_impl::is_finite<std::remove_cv_t<std::variant_alternative_t<I, variant_of<T>>>>()...};
    constexpr size_t finite_count = (size_t{finite[I]} + ...);
    const size_t rank = bd_impl_alternative(c, finite_count, sizeof...(I));
    size_t index = 0;
    for (size_t i = 0, next_finite = 0, next_other = finite_count; i < sizeof...(I); i++)
        if ((finite[i] ? next_finite : next_other)++ == rank)
            index = i;
    return generators[index](c);
}

// ---- Any type ----

template <class T> constexpr unsigned traits_of()
{
    if constexpr (can_grow<T>)
        return BD_IMPL_CONTAINER |
               (is_std<T> && !is_adaptor<T> && !has_keys<T> ? BD_IMPL_PRINTS_AS_DRAWN : 0);
    return BD_IMPL_PRINTS_AS_DRAWN;
}

template <class T> BD_IMPL_LOCAL T draw_scalar([[maybe_unused]] bd_case *c)
{
    if constexpr (std::is_arithmetic_v<T>)
        return bd_impl::draw_number<T>(c);
    else if constexpr (std::is_same_v<T, std::byte>)
        return std::byte{bd_impl::draw_number<unsigned char>(c)};
    else if constexpr (is_duration<T>)
        return T(bd_impl::draw_number<typename T::rep>(c));
    else if constexpr (is_time_point<T>)
        return T(bd_impl::draw_scalar<typename T::duration>(c));
    else if constexpr (std::is_null_pointer_v<T>)
        return nullptr;
    else if constexpr (is_bitset<T>)
        return T(bd_string(c, "01", T().size(), T().size()).data);
    else if constexpr (is_string<T>)
        return bd_impl::from_units<T>(bd_impl_any_text(c, sizeof(typename T::value_type)));
    else
        return bd_impl::from_units<T>(bd_impl_any_bytes(c));
}

template <class T, class Inner> BD_IMPL_LOCAL T draw_if_present(bd_case *c, types<Inner>)
{
    using inner = std::remove_cv_t<Inner>;
    if (!bd_impl_is_present(c))
        return T();
    if constexpr (is_optional<T>)
        return T(std::in_place, bd_impl::draw<inner>(c));
    else
        return std::make_unique<inner>(bd_impl::draw<inner>(c));
}

template <class T> BD_IMPL_LOCAL T derive(bd_case *c)
{
    constexpr kind its = kind_of<T>();
    if constexpr (its == kind::scalar) {
        return bd_impl::draw_scalar<T>(c);
    } else if constexpr (its == kind::optional || its == kind::pointer) {
        return bd_impl::draw_if_present<T>(c, parts_of<T>());
    } else if constexpr (its == kind::variant) {
        return bd_impl::draw_variant<T>(
            c, std::make_index_sequence<std::variant_size_v<variant_of<T>>>{});
    } else if constexpr (its == kind::array) {
        T result{};
        for (auto &each : result)
            bd_impl::fill(c, each);
        return result;
    } else if constexpr (its == kind::container) {
        return bd_impl::draw_elements<T>(c, 0, SIZE_MAX, draw_element<element<T>>);
    } else {
        return bd_impl::draw_members<T>(c, parts_of<T>());
    }
}

template <class T> BD_IMPL_LOCAL T draw(bd_case *c, unsigned traits)
{
    if constexpr (has_generator<T>) {
        part self(c, &type_address<T>, traits);
        return bd::arbitrary<T>::draw(c);
    } else {
        part self(c, &type_address<T>, traits | traits_of<T>());
        return bd_impl::derive<T>(c);
    }
}
} // namespace bd_impl

#endif
