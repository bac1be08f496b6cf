/* gcc's callback. Each program and shared object has its own, with its own map, so a call is direct
 * and looks nothing up. */
#include "coverage/hooks/hooks.h"

static struct call_map map;

__attribute__((visibility("hidden"))) void __sanitizer_cov_trace_pc(void);

static inline bool count(uintptr_t site)
{
    uintptr_t offset = site - map.start;
    if (UNLIKELY(offset >= map.size))
        return false;
    map.counters[map.index[offset / CALL_GRANULE]]++;
    return true;
}

/* The linker takes this file for any mention of the callback, as in ThinLTO's or a debugger's
 * tables. So calls that cannot be seen in the code are believed only once one is made. */
__attribute__((noinline, cold)) static void register_unseen_calls(uintptr_t site)
{
    if (!map.size && !__atomic_exchange_n(&map.is_called, true, __ATOMIC_RELAXED))
        REGISTER(add_calls, &map, (uintptr_t)__sanitizer_cov_trace_pc);
    count(site);
}

void __sanitizer_cov_trace_pc(void)
{
    uintptr_t site = (uintptr_t)__builtin_return_address(0);
    if (!count(site) && !map.is_called)
        register_unseen_calls(site);
}

__attribute__((constructor(101))) static void register_with_engine(void)
{
    if (!map.size)
        REGISTER(add_calls, &map, (uintptr_t)__sanitizer_cov_trace_pc);
}
