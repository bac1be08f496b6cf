/* gcc's callback. Each program and shared object has its own, with its own map, so a call is direct
 * and looks nothing up. */
#include "coverage/hooks/hooks.h"

static struct call_map map;

__attribute__((visibility("hidden"))) void __sanitizer_cov_trace_pc(void);

void __sanitizer_cov_trace_pc(void)
{
    uintptr_t offset = (uintptr_t)__builtin_return_address(0) - map.start;
    if (LIKELY(offset < map.size))
        map.counters[map.index[offset / CALL_GRANULE]]++;
}

__attribute__((constructor(101))) static void register_with_engine(void)
{
    if (bd_impl_add_calls)
        bd_impl_add_calls(&map, (uintptr_t)__sanitizer_cov_trace_pc);
}
