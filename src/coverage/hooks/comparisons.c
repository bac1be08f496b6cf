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

#define NUMBERS(X)                                  \
    X(cmp1, uint8_t, OPERANDS_PLAIN)                \
    X(cmp2, uint16_t, OPERANDS_PLAIN)               \
    X(cmp4, uint32_t, OPERANDS_PLAIN)               \
    X(cmp8, uint64_t, OPERANDS_PLAIN)               \
    X(const_cmp1, uint8_t, OPERANDS_WITH_CONSTANT)  \
    X(const_cmp2, uint16_t, OPERANDS_WITH_CONSTANT) \
    X(const_cmp4, uint32_t, OPERANDS_WITH_CONSTANT) \
    X(const_cmp8, uint64_t, OPERANDS_WITH_CONSTANT) \
    X(cmpf, float, OPERANDS_REAL)                   \
    X(cmpd, double, OPERANDS_REAL)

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

#define DEFINE(name, type, operands)                                  \
    OWN void __sanitizer_cov_trace_##name(type a, type b);            \
    void __sanitizer_cov_trace_##name(type a, type b)                 \
    {                                                                 \
        const struct cmp_listener *now = listener;                    \
        if (now)                                                      \
            now->numbers(SITE, WIDTH(a), BITS(a), BITS(b), operands); \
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

/* A divisor is logged as if it were compared with 0. */
#define DIVISORS(X) X(div4, uint32_t, ) X(div8, uint64_t, )
#define DEFINE_DIVISION(name, type, unused)                                         \
    OWN void __sanitizer_cov_trace_##name(type divisor);                            \
    void __sanitizer_cov_trace_##name(type divisor)                                 \
    {                                                                               \
        const struct cmp_listener *now = listener;                                  \
        if (now)                                                                    \
            now->numbers(SITE, sizeof divisor, 0, divisor, OPERANDS_WITH_CONSTANT); \
    }
DIVISORS(DEFINE_DIVISION)

OWN void register_sites(uintptr_t stub, void (**tracer)(void)) __asm__(SITES_HOOK);

void register_sites(uintptr_t stub, void (**tracer)(void))
{
    REGISTER(add_sites, stub, tracer);
}

__attribute__((constructor(101))) static void register_with_engine(void)
{
#define ADDRESS(name, type, operands) (void (*)(void)) __sanitizer_cov_trace_##name,
    static void (*const callbacks[])(void) = {
        NUMBERS(ADDRESS) DIVISORS(ADDRESS) ADDRESS(switch, , )
    };
    REGISTER(add_comparisons, &listener, callbacks, LENGTH(callbacks));
}
