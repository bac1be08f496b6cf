/* Wrappers for malloc and the rest of names.h, to which bediv-cc has the linker send the subject's
 * calls. Each may fail (case/allocations.h), and otherwise jumps to the real function or to a
 * sanitizer's, so that it is in no allocation's stack. */
#include "coverage/hooks/hooks.h"
#include "coverage/hooks/names.h"

#include <errno.h>

IF_LINKED extern _Atomic bool bd_impl_fails_allocations;
IF_LINKED bool bd_impl_allocation_fails(const void *caller);

#define WRAP(name, type, parameters, arguments, may_fail, failure)                             \
    type __real_##name parameters;                                                             \
    STAND_IN type __wrap_##name parameters;                                                    \
    type __wrap_##name parameters                                                              \
    {                                                                                          \
        if (UNLIKELY(&bd_impl_fails_allocations && bd_impl_fails_allocations) && (may_fail) && \
            bd_impl_allocation_fails(__builtin_return_address(0))) {                           \
            errno = ENOMEM;                                                                    \
            return failure;                                                                    \
        }                                                                                      \
        return __real_##name arguments;                                                        \
    }

ALLOCATING_FUNCTIONS(WRAP)
