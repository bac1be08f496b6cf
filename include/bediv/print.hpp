// Prints a value as the C++ that would make it again, unless its type has an operator<<.
#ifndef BEDIV_PRINT_HPP
#define BEDIV_PRINT_HPP

#include "draw.hpp"

#include <sstream>

namespace bd_impl
{
// How much of its type a value's text must give. A struct is named wherever it has no declaration.
// An optional or a pointer needs to know the class inside it, and a variant the exact type.
enum class naming { declared, plain, classes, exact };

struct printer {
    bd_impl_printer *out;

    BD_IMPL_UNMEASURED explicit printer(bd_case *c = nullptr) : out(bd_impl_printer_new(c))
    {
    }
    BD_IMPL_UNMEASURED ~printer()
    {
        bd_impl_printer_free(out);
    }
    printer(const printer &) = delete;
};

template <class T> BD_IMPL_LOCAL void print(bd_impl_printer *out, const T &value, naming how);

template <class T> BD_IMPL_LOCAL void print_type(bd_impl_printer *out, const char *after)
{
    bd_impl_print_type(out, type_signature<T>());
    bd_impl_print(out, after);
}

template <class T> BD_IMPL_LOCAL void open_braces(bd_impl_printer *out, bool is_named)
{
    if (is_named)
        bd_impl::print_type<T>(out, "");
    bd_impl_print(out, "{");
}

// ---- operator<< ----

namespace streams
{
// It beats an operator that needs a conversion, so only one that is meant for the type is found.
struct none;
template <class Stream, class T> none *operator<<(Stream &, const T &);

BD_IMPL_DETECT(
    is_exact,
    std::enable_if_t<!std::is_same_v<decltype(an<std::ostream>() << an<const T>()), none *>>);
} // namespace streams

BD_IMPL_DETECT(has_inserter, decltype(operator<<(an<std::ostream>(), an<const T>())));

template <class T> constexpr bool is_streamed()
{
    if constexpr (std::is_enum_v<T> && !std::is_convertible_v<T, int>)
        return has_inserter<T>;
    else if constexpr (std::is_enum_v<T>)
        return streams::is_exact<T>;
    else if constexpr (is_string<T> || is_unique<T> || is_shared<T> || is_duration<T> ||
                       is_time_point<T> || is_bitset<T> || is_path<T> || is_complex<T>)
        return false;
    else
        return (std::is_class_v<T> || std::is_union_v<T>)&&has_inserter<T>;
}

template <class T> BD_IMPL_LOCAL void print_streamed(bd_impl_printer *out, const T &value)
{
    std::ostringstream stream;
    stream.precision(std::numeric_limits<double>::max_digits10);
#ifdef __cpp_exceptions
    try {
        stream << value;
    } catch (const std::exception &) {
        stream << "/* operator<< threw an exception */";
    }
#else
    stream << value;
#endif
    const std::string text = stream.str();
    bd_impl_print_bytes(out, text.data(), text.size());
}

// ---- Scalars ----

template <class T> BD_IMPL_LOCAL void print_integer(bd_impl_printer *out, T value)
{
    if constexpr (sizeof(T) > sizeof(uint64_t)) {
        if (value != static_cast<T>(static_cast<int64_t>(value)) ||
            (std::is_unsigned_v<T> && value >> 64)) {
            bd_impl_print(out, "static_cast<unsigned __int128>(");
            bd_impl_print_integer(out, static_cast<uint64_t>(value >> 64), false);
            bd_impl_print(out, ") << 64 | ");
            return bd_impl_print_integer(out, static_cast<uint64_t>(value), false);
        }
    }
    bd_impl_print_integer(out, static_cast<uint64_t>(value), std::is_signed_v<T>);
}

template <class T> BD_IMPL_LOCAL void print_number(bd_impl_printer *out, T value, bool is_cast)
{
    if (is_cast) {
        bd_impl_print(out, "static_cast<");
        bd_impl::print_type<T>(out, ">(");
    }
    if constexpr (std::is_same_v<T, bool>)
        bd_impl_print(out, value ? "true" : "false");
    else if constexpr (std::is_same_v<T, char>)
        bd_impl_print_char(out, value);
    else if constexpr (std::is_floating_point_v<T>)
        bd_impl_print_real(out, static_cast<long double>(value), sizeof(T));
    else if constexpr (std::is_enum_v<T>)
        bd_impl::print_integer(out, static_cast<std::underlying_type_t<T>>(value));
    else
        bd_impl::print_integer(out, value);
    bd_impl_print(out, is_cast ? ")" : "");
}

template <class T> BD_IMPL_LOCAL bool has_literal(T value)
{
    if constexpr (std::is_same_v<T, int>)
        return value != std::numeric_limits<int>::min();
    else if constexpr (std::is_floating_point_v<T>)
        return __builtin_isfinite(value);
    else
        return std::is_same_v<T, bool> || std::is_same_v<T, char>;
}

template <class T, auto... Values>
BD_IMPL_LOCAL bool print_name(bd_impl_printer *out, T value, enumerators<Values...>)
{
    static constexpr T values[] = {Values...};
    static constexpr const char *signatures[] = {value_signature<Values>()...};
    for (size_t i = 0; i < sizeof...(Values); i++)
        if (values[i] == value)
            return bd_impl_print_enumerator(out, signatures[i]);
    return false;
}

template <class T, size_t... I>
enumerators<static_cast<T>(I)...> first_values(std::index_sequence<I...>);

BD_IMPL_DETECT(has_enumerators, typename bd::arbitrary<T>::listed);
BD_IMPL_DETECT(holds_any_integer, decltype(T{an<std::underlying_type_t<T>>()}));

template <class T> BD_IMPL_LOCAL void print_enum(bd_impl_printer *out, T value)
{
    bool has_name = false;
    if constexpr (has_enumerators<T>)
        has_name = bd_impl::print_name(out, value, typename bd::arbitrary<T>::listed{});
    else if constexpr (holds_any_integer<T>)
        has_name = bd_impl::print_name(
            out, value, decltype(bd_impl::first_values<T>(std::make_index_sequence<32>{})){});
    if (!has_name)
        bd_impl::print_number(out, value, true);
}

// A literal alone would end at its first NUL.
template <class T> BD_IMPL_LOCAL void print_string(bd_impl_printer *out, const T &text, naming how)
{
    using unit = typename T::value_type;
    const char *prefix = std::is_same_v<unit, wchar_t> ? "L"
                         : sizeof(unit) == 4           ? "U"
                         : sizeof(unit) == 2           ? "u"
                         : std::is_same_v<unit, char>  ? ""
                                                       : "u8";
    bool has_nul = text.find(unit{}) != T::npos;
    bool is_named = has_nul || how == naming::exact;
    if (is_named)
        bd_impl::print_type<T>(out, "(");
    bd_impl_print_string(out, prefix, text.data(), text.size(), sizeof(unit));
    if (has_nul) {
        bd_impl_print(out, ", ");
        bd_impl_print_integer(out, text.size(), false);
    }
    bd_impl_print(out, is_named ? ")" : "");
}

template <class T> BD_IMPL_LOCAL void print_pointer(bd_impl_printer *out, T pointer)
{
    if constexpr (std::is_convertible_v<T, const char *>)
        if (pointer)
            return bd_impl::print_string(out, std::string_view(pointer), naming::plain);
    bd_impl_print_address(out, reinterpret_cast<uintptr_t>(pointer));
}

// ---- Values with parts ----

namespace // NOLINT(cert-dcl59-cpp): see BD_IMPL_LOCAL
{
struct list_printer {
    bd_impl_printer *out;
    const char *separator = "";

    template <class T> BD_IMPL_UNMEASURED void add(const T &value)
    {
        bd_impl_print(out, separator);
        separator = ", ";
        bd_impl::print(out, value, naming::plain);
    }

    template <class List, class... M> BD_IMPL_UNMEASURED void operator()(List, const M &...each)
    {
        (add(each), ...);
        bd_impl_print(out, "}");
    }
};
} // namespace

template <class T> BD_IMPL_LOCAL void print_elements(bd_impl_printer *out, const T &range)
{
    list_printer list{out};
    for (auto &&each : range)
        if constexpr (has_bits<T>)
            list.add<bool>(each);
        else
            list.add(each);
    bd_impl_print(out, "}");
}

template <class T, size_t... I>
BD_IMPL_LOCAL void print_tuple(bd_impl_printer *out, const T &tuple, std::index_sequence<I...>)
{
    list_printer{out}(0, std::get<I>(tuple)...);
}

template <class T> struct adaptor_access : T {
    BD_IMPL_UNMEASURED static const typename T::container_type &container(const T &adaptor)
    {
        return adaptor.*&adaptor_access::c;
    }
};

template <class T> BD_IMPL_LOCAL void print_adaptor(bd_impl_printer *out, const T &adaptor)
{
    bd_impl::print_type<T>(out, has_comparator<T> ? "({}, " : "(");
    bd_impl::print(out, adaptor_access<T>::container(adaptor), naming::classes);
    bd_impl_print(out, ")");
}

// An alternative's type says which it is, unless another could be made from that too.
template <class T, size_t I, class... A>
BD_IMPL_LOCAL bool print_alternative(bd_impl_printer *out, const std::variant<A...> &variant,
                                     naming how)
{
    using alternative = std::variant_alternative_t<I, std::variant<A...>>;
    if (variant.index() != I)
        return false;
    bool has_index = (int{std::is_same_v<A, alternative>} + ...) > 1;
    bool is_named = has_index || how >= naming::classes || !std::is_same_v<T, std::variant<A...>>;
    if (is_named)
        bd_impl::open_braces<T>(out, true);
    if (has_index) {
        bd_impl_print(out, "std::in_place_index<");
        bd_impl_print_integer(out, I, false);
        bd_impl_print(out, ">, ");
    }
    bd_impl::print(out, *std::get_if<I>(&variant), naming::exact);
    bd_impl_print(out, is_named ? "}" : "");
    return true;
}

template <class T, size_t... I>
BD_IMPL_LOCAL void print_variant(bd_impl_printer *out, const T &value, naming how,
                                 std::index_sequence<I...>)
{
    const variant_of<T> &variant = value;
    if (!(bd_impl::print_alternative<T, I>(out, variant, how) || ...))
        bd_impl_print(out, "/* valueless */");
}

template <class T>
BD_IMPL_LOCAL void print_optional(bd_impl_printer *out, const T &value, naming how)
{
    if (how >= naming::classes)
        bd_impl::open_braces<T>(out, true);
    if (value)
        bd_impl::print(out, *value, naming::classes);
    else
        bd_impl_print(out, "std::nullopt");
    bd_impl_print(out, how >= naming::classes ? "}" : "");
}

template <class T>
BD_IMPL_LOCAL void print_owner(bd_impl_printer *out, const T &pointer, naming how)
{
    if (!pointer)
        return how >= naming::classes ? bd_impl::print_type<T>(out, "{}")
                                      : bd_impl_print(out, "nullptr");
    if constexpr (is_complete<typename T::element_type>) {
        bd_impl_print(out, is_unique<T> ? "std::make_unique<" : "std::make_shared<");
        bd_impl::print_type<typename T::element_type>(out, ">(");
        bd_impl::print(out, *pointer, naming::classes);
        bd_impl_print(out, ")");
    } else {
        bd_impl::print_pointer(out, pointer.get());
    }
}

template <class T> BD_IMPL_LOCAL void print_array(bd_impl_printer *out, const T &array)
{
    bool needs_braces = !std::is_scalar_v<typename T::value_type> && !array.empty();
    bd_impl_print(out, needs_braces ? "{" : "");
    bd_impl::print_elements(out, array);
    bd_impl_print(out, needs_braces ? "}" : "");
}

template <class T> BD_IMPL_LOCAL void print_unknown(bd_impl_printer *out)
{
    bd_impl_print(out, "/* ");
    bd_impl::print_type<T>(out, " has no operator<< */}");
}

template <class T>
BD_IMPL_LOCAL void print_in_braces(bd_impl_printer *out, const T &value, naming how)
{
    constexpr bool is_by_members = is_struct<T> && !can_grow<T>;
    bd_impl::open_braces<T>(out, how >= naming::classes || is_duration<T> || is_time_point<T> ||
                                     is_bitset<T> || is_path<T> ||
                                     (is_by_members && how != naming::declared));
    if constexpr (is_tuple<T>)
        bd_impl::print_tuple(out, value, std::make_index_sequence<std::tuple_size_v<T>>{});
    else if constexpr (is_duration<T>)
        list_printer{out}(0, value.count());
    else if constexpr (is_time_point<T>)
        list_printer{out}(0, value.time_since_epoch());
    else if constexpr (is_bitset<T>)
        list_printer{out}(0, value.to_string());
    else if constexpr (is_path<T>)
        list_printer{out}(0, value.native());
    else if constexpr (is_complex<T>)
        list_printer{out}(0, value.real(), value.imag());
    else if constexpr (is_std_array<T>)
        bd_impl::print_array(out, value);
    else if constexpr (is_by_members)
        bd_impl::visit_members(value, list_printer{out});
    else if constexpr (std::is_array_v<T> || is_range<T>)
        bd_impl::print_elements(out, value);
    else
        bd_impl::print_unknown<T>(out);
}

// ---- Any type ----

// As a std::atomic<int> does.
BD_IMPL_DETECT(stands_for_number, std::enable_if_t<std::is_arithmetic_v<decltype(+an<const T>())>>);

template <class T> BD_IMPL_LOCAL void print_scalar(bd_impl_printer *out, T value, naming how)
{
    if constexpr (std::is_arithmetic_v<T>)
        bd_impl::print_number(out, value,
                              (std::is_integral_v<T> && sizeof(T) > sizeof(uint64_t)) ||
                                  (how == naming::exact && !bd_impl::has_literal(value)));
    else if constexpr (std::is_enum_v<T>)
        bd_impl::print_enum(out, value);
    else if constexpr (std::is_pointer_v<T>)
        bd_impl::print_pointer(out, value);
    else
        bd_impl_print(out, value == nullptr ? "nullptr" : "/* a member */");
}

template <class T>
BD_IMPL_LOCAL void print_by_type(bd_impl_printer *out, const T &value, naming how)
{
    if constexpr (is_streamed<T>())
        bd_impl::print_streamed(out, value);
    else if constexpr (std::is_scalar_v<T>)
        bd_impl::print_scalar<std::remove_cv_t<T>>(out, value, how);
    else if constexpr (is_string<T>)
        bd_impl::print_string(out, value, how);
    else if constexpr (std::is_same_v<T, bd_slice>)
        bd_impl_print_string(out, "", value.data, value.size, 1);
    else if constexpr (std::is_same_v<T, std::nullopt_t>)
        bd_impl_print(out, "std::nullopt");
    else if constexpr (is_optional<T>)
        bd_impl::print_optional(out, value, how);
    else if constexpr (is_unique<T> || is_shared<T>)
        bd_impl::print_owner(out, value, how);
    else if constexpr (is_variant<T>)
        bd_impl::print_variant(out, value, how,
                               std::make_index_sequence<std::variant_size_v<variant_of<T>>>{});
    else if constexpr (is_adaptor<T>)
        bd_impl::print_adaptor(out, value);
    else if constexpr (stands_for_number<T> && !is_struct<T>)
        bd_impl::print_scalar(out, +value, how);
    else
        bd_impl::print_in_braces(out, value, how);
}

template <class T> BD_IMPL_LOCAL void print(bd_impl_printer *out, const T &value, naming how)
{
    bd_impl_printed_part printed = bd_impl_print_begin(out);
    if (!printed.is_too_deep)
        bd_impl::print_by_type(out, value, how);
    bd_impl_print_end(out, printed);
}

// Outside a struct, an array of char is a string.
template <class T> BD_IMPL_LOCAL void print_whole(bd_impl_printer *out, const T &value)
{
    if constexpr (std::is_array_v<T> && std::is_same_v<std::remove_extent_t<T>, char>) {
        const std::string_view all(value, sizeof value);
        bd_impl::print(out, all.substr(0, all.find('\0')), naming::plain);
    } else {
        bd_impl::print(out, value, naming::plain);
    }
}
} // namespace bd_impl

#endif
