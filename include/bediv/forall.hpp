// Runs a property whose arguments come from their types.
#ifndef BEDIV_FORALL_HPP
#define BEDIV_FORALL_HPP

#include "values.hpp"

namespace bd_impl
{
// A property's first and last parameter. A compiler makes the arguments from one end to the other,
// and destroys them in reverse. So the later of the two brackets the property's body and no more,
// where otherwise the moves and destructors of its arguments would be measured too.
struct boundary {
    bd_case *c;

    BD_IMPL_UNMEASURED boundary(bd_case *owner, int &made) : c(made++ ? owner : nullptr)
    {
        if (c)
            bd_impl_resume(c);
    }
    BD_IMPL_UNMEASURED ~boundary()
    {
        if (c)
            bd_impl_pause(c);
    }
    boundary(const boundary &) = delete;
};

template <class T> BD_IMPL_LOCAL void destroy(T *object)
{
    object->~T();
}

// The case destroys what is made in its room. Without exceptions, nothing else would after a
// verdict.
template <class T> BD_IMPL_LOCAL void *room_for(bd_case *c)
{
    return bd_impl_new(c, sizeof(T), alignof(T));
}

template <class T> BD_IMPL_LOCAL T &keep(bd_case *c, T *object)
{
    if constexpr (!std::is_trivially_destructible_v<T>)
        bd_impl::defer(c, destroy<T>, object);
    return *object;
}

template <class T>
BD_IMPL_LOCAL void *draw_argument(bd_case *c, const char *parameters, size_t number)
{
    value_scope scope(c, false);
    T &value = bd_impl::keep(c, ::new (room_for<T>(c)) T(bd_impl::draw<T>(c, BD_IMPL_ARGUMENT)));
    if (scope.is_listed) {
        printer text(c);
        bd_impl::print(text.out, value, naming::declared);
        bd_impl_list_argument(text.out, parameters, number);
    }
    return std::addressof(value);
}

template <class Function> struct function_caller {
    Function *function;

    template <class... A> BD_IMPL_UNMEASURED void operator()(bd_case *c, A &&...each) const
    {
        int made = 0;
        function({c, made}, c, static_cast<A &&>(each)..., {c, made});
    }
};

template <class Caller, class... A, size_t... I>
BD_IMPL_LOCAL void run_with(bd_case *c, [[maybe_unused]] const char *parameters, Caller caller,
                            types<A...>, std::index_sequence<I...>)
{
    bd_impl_arguments_begin(c);
    [[maybe_unused]] void *const all[] = {draw_argument<bare<A>>(c, parameters, I + 1)..., nullptr};
    caller(c, static_cast<A &&>(*static_cast<bare<A> *>(all[I]))...);
}

template <class Caller, class... A>
BD_IMPL_LOCAL void forall(bd_case *c, const char *parameters, Caller caller,
                          void (*)(bd_case *, A...))
{
    using found = searched<types<bare<A>...>>;
    if constexpr (is_drawable<found>)
        bd_impl::run_with(c, parameters, caller, types<A...>{}, std::index_sequence_for<A...>{});
    else
        bd_impl::cannot_draw<void>(found{});
}
} // namespace bd_impl

// The variable arguments are the case's name, and then the declarations of the others. A report's
// stack ends at a frame whose name starts with bd_impl_draw_.
#define BD_IMPL_PARAMETERS(...) \
    bd_impl::boundary, [[maybe_unused]] bd_case *__VA_ARGS__, bd_impl::boundary

#define BD_IMPL_SIGNATURE(...) static_cast<void (*)(bd_case * __VA_ARGS__)>(nullptr)

#define BD_IMPL_FORALL(name, fn, parameters, ...)                                             \
    __attribute__((noinline)) static void fn(BD_IMPL_PARAMETERS(__VA_ARGS__));                \
    BD_IMPL_UNMEASURED static void bd_impl_draw_##fn(bd_case *bd_impl_case)                   \
    {                                                                                         \
        bd_impl::forall(bd_impl_case, parameters, bd_impl::function_caller<decltype(fn)>{fn}, \
                        BD_IMPL_SIGNATURE(__VA_ARGS__));                                      \
    }                                                                                         \
    BD_IMPL_REGISTER(name, bd_impl_draw_##fn, nullptr)                                        \
    static void fn(BD_IMPL_PARAMETERS(__VA_ARGS__))

#endif
