#include "coverage/registration.h"

#include "coverage/cmp_patch.h"
#include "coverage/module.h"

const char registration_anchor = 0;

void bd_impl_add_comparisons(const struct cmp_listener *volatile *slot,
                             void (*const *callbacks)(void), size_t count)
{
    cmp_patch_add(slot, callbacks, count);
}

void bd_impl_add_sites(uintptr_t stub, void (**tracer)(void))
{
    cmp_patch_add_sites(stub, tracer);
}

void bd_impl_add_counters(uint8_t *start, const uint8_t *end)
{
    module_add_counters(start, end);
}

void bd_impl_add_places(const uintptr_t *start, const uintptr_t *end)
{
    module_add_places(start, end);
}

void bd_impl_add_increments(uint8_t *start, const uint8_t *end, uintptr_t code)
{
    module_add_increments(start, end, code);
}

void bd_impl_add_calls(struct call_map *map, uintptr_t callback)
{
    module_add_calls(map, callback);
}
