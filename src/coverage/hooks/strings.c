/* Wrappers for memcmp, strcmp and the rest of names.h, to which bediv-cc has the linker send the
 * subject's calls. Each logs its operands and goes on to the real function, or to a sanitizer's. */
#include "coverage/hooks/hooks.h"
#include "coverage/hooks/names.h"

#define WRAP(name, type, parameters, arguments, max_size, are_strings)                       \
    type __real_##name parameters;                                                           \
    STAND_IN type __wrap_##name parameters;                                                  \
    type __wrap_##name parameters                                                            \
    {                                                                                        \
        const struct cmp_listener *now = listener;                                           \
        if (UNLIKELY(now))                                                                   \
            now->bytes((uintptr_t)__builtin_return_address(0), a, b, max_size, are_strings); \
        return __real_##name arguments;                                                      \
    }

WRAPPED_FUNCTIONS(WRAP)
