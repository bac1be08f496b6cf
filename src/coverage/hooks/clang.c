/* clang's callbacks. In a program they are exported, so they also serve shared objects that were
 * instrumented without bediv-cc. A shared object keeps its copy to itself. */
#include "coverage/hooks/hooks.h"

#ifdef FOR_SHARED_OBJECTS
#define CALLBACK __attribute__((visibility("hidden")))
#else
#define CALLBACK EXPORTED
#endif

CALLBACK void __sanitizer_cov_8bit_counters_init(uint8_t *start, uint8_t *end);
CALLBACK void __sanitizer_cov_pcs_init(const uintptr_t *start, const uintptr_t *end);

void __sanitizer_cov_8bit_counters_init(uint8_t *start, uint8_t *end)
{
    REGISTER(add_counters, start, end);
}

void __sanitizer_cov_pcs_init(const uintptr_t *start, const uintptr_t *end)
{
    REGISTER(add_places, start, end);
}

/* -fsanitize=fuzzer-no-link and its kin also ask for these, of which bediv makes no use. */
#define UNUSED_CALLBACK(name, type)                                         \
    CALLBACK __attribute__((weak)) void __sanitizer_cov_trace_##name(type); \
    void __sanitizer_cov_trace_##name(type value)                           \
    {                                                                       \
        (void)value;                                                        \
    }
UNUSED_CALLBACK(pc_indir, uintptr_t)
UNUSED_CALLBACK(gep, uintptr_t)
CALLBACK __attribute__((weak)) _Thread_local uintptr_t __sancov_lowest_stack;

/* A sanitizer's runtime has weak callbacks of the same names, so a reference to those would not
 * take this file from the archive. The engine refers to this name instead. */
CALLBACK extern const char bd_impl_clang_hooks;
const char bd_impl_clang_hooks = 0;
