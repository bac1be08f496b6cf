// A value that the user draws is one entry in a report's list of draws, and its generator's code is
// not the subject's.
#ifndef BEDIV_VALUES_HPP
#define BEDIV_VALUES_HPP

#include "print.hpp"

namespace bd_impl
{
// While it lives, code is not measured as the subject's, unless it has no case.
struct pause_scope {
    bd_case *c;

    BD_IMPL_UNMEASURED explicit pause_scope(bd_case *owner) : c(owner)
    {
        if (c)
            bd_impl_pause(c);
    }
    BD_IMPL_UNMEASURED ~pause_scope()
    {
        if (c)
            bd_impl_resume(c);
    }
    pause_scope(const pause_scope &) = delete;
};

// While it lives, the draws are those of one value. A number needs no pause, which costs as much as
// a look at all the subject's counters.
struct value_scope {
    bd_case *c;
    bool is_listed;
    pause_scope paused;

    BD_IMPL_UNMEASURED value_scope(bd_case *owner, bool runs_other_code)
        : c(owner), is_listed(bd_impl_value_begin(c)), paused(runs_other_code ? c : nullptr)
    {
    }
    BD_IMPL_UNMEASURED ~value_scope()
    {
        bd_impl_value_end(c);
    }
};

template <class T> BD_IMPL_LOCAL void list(const value_scope &scope, const T &value, void *caller)
{
    if (scope.is_listed) {
        printer text;
        bd_impl::print_whole(text.out, value);
        bd_impl_list_value(scope.c, text.out, caller);
    }
}

template <class T> BD_IMPL_LOCAL T draw_any(bd_case *c, void *caller)
{
    value_scope scope(c, !std::is_arithmetic_v<T> || has_generator<T>);
    T value = bd_impl::draw<T>(c);
    bd_impl::list(scope, value, caller);
    return value;
}

template <class T> BD_IMPL_LOCAL T draw_derived(bd_case *c, void *caller)
{
    value_scope scope(c, true);
    part self(c, &type_address<types<T>>, traits_of<T>());
    T value = bd_impl::derive<T>(c);
    bd_impl::list(scope, value, caller);
    return value;
}

template <class Range> BD_IMPL_LOCAL auto draw_one_of(bd_case *c, const Range &range, void *caller)
{
    value_scope scope(c, true);
    auto count = static_cast<size_t>(std::distance(std::begin(range), std::end(range)));
    if (!count)
        bd_impl_reject(c, "bd::one_of", "there is something to choose from");
    auto chosen = std::next(std::begin(range), static_cast<ptrdiff_t>(bd_impl_pick(c, count)));
    typename std::iterator_traits<decltype(chosen)>::value_type value = *chosen;
    bd_impl::list(scope, value, caller);
    return value;
}

struct any_elements {
};

template <class C, class Generator>
BD_IMPL_LOCAL C draw_sized_by(bd_case *c, size_t min, size_t max, Generator &generator)
{
    static_assert(can_grow<C>, "bd::container needs a type that can grow, such as a std::vector");
    if constexpr (!std::is_same_v<Generator, any_elements>)
        return bd_impl::draw_elements<C>(c, min, max, generator);
    else if constexpr (std::is_same_v<C, std::string>)
        return bd_impl::from_units<C>(bd_impl_sized_text(c, min, max));
    else if constexpr (is_drawn_as_bytes<C>())
        return bd_impl::from_units<C>(bd_bytes(c, min, max));
    else
        return bd_impl::draw_elements<C>(c, min, max, draw_element<element<C>>);
}

template <class C, class Generator>
BD_IMPL_LOCAL C draw_sized(bd_case *c, size_t min, size_t max, Generator generator, void *caller)
{
    if (min > max)
        bd_impl_misuse_at(c, caller, "bd::container: min is above max");
    value_scope scope(c, true);
    part self(c, &type_address<types<C, Generator>>, BD_IMPL_CONTAINER);
    C value = bd_impl::draw_sized_by<C>(c, min, max, generator);
    bd_impl::list(scope, value, caller);
    return value;
}
} // namespace bd_impl

#endif
