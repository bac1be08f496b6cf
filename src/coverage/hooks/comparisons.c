/* The compilers' callbacks for comparisons. Each program and shared object has its own, so a call
 * is direct, and the engine can find it and switch it off. */
#include "coverage/hooks/hooks.h"

#include <string.h>

const struct cmp_listener *volatile listener;

#define SITE ((uintptr_t)__builtin_return_address(0))

/* A program's callbacks also serve shared objects that were instrumented without bediv-cc. */
#ifdef FOR_SHARED_OBJECTS
#define OWN __attribute__((visibility("hidden")))
#else
#define OWN __attribute__((visibility("protected")))
#endif

#define NUMBERS(X)                \
    X(cmp1, uint8_t, false)       \
    X(cmp2, uint16_t, false)      \
    X(cmp4, uint32_t, false)      \
    X(cmp8, uint64_t, false)      \
    X(const_cmp1, uint8_t, true)  \
    X(const_cmp2, uint16_t, true) \
    X(const_cmp4, uint32_t, true) \
    X(const_cmp8, uint64_t, true) \
    X(cmpf, float, false)         \
    X(cmpd, double, false)

static inline uint64_t bits_of(double number)
{
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

#define BITS(x)                              \
    _Generic(x, float                        \
             : bits_of((double)(x)), double  \
             : bits_of((double)(x)), default \
             : (uint64_t)(x))
#define WIDTH(x) _Generic(x, float : sizeof(double), default : sizeof(x))

#define DEFINE(name, type, is_a_constant)                                  \
    OWN void __sanitizer_cov_trace_##name(type a, type b);                 \
    void __sanitizer_cov_trace_##name(type a, type b)                      \
    {                                                                      \
        const struct cmp_listener *now = listener;                         \
        if (now)                                                           \
            now->numbers(SITE, WIDTH(a), BITS(a), BITS(b), is_a_constant); \
    }
NUMBERS(DEFINE)

OWN void __sanitizer_cov_trace_switch(uint64_t value, void *cases);

/* `cases` holds their number and their width in bits, and then their values. */
void __sanitizer_cov_trace_switch(uint64_t value, void *cases)
{
    const struct cmp_listener *now = listener;
    const uint64_t *words = cases;
    if (now)
        now->cases(SITE, (unsigned)MIN(MAX(words[1] / 8, 1), sizeof value), value, words + 2,
                   MIN(words[0], CASES_PER_SITE));
}

OWN void register_sites(uintptr_t stub, void (**tracer)(void)) __asm__(SITES_HOOK);

void register_sites(uintptr_t stub, void (**tracer)(void))
{
    REGISTER(add_sites, stub, tracer);
}

__attribute__((constructor(101))) static void register_with_engine(void)
{
#define ADDRESS(name, type, is_a_constant) (void (*)(void)) __sanitizer_cov_trace_##name,
    static void (*const callbacks[])(void) = { NUMBERS(ADDRESS) ADDRESS(switch, , ) };
    REGISTER(add_comparisons, &listener, callbacks, LENGTH(callbacks));
}
