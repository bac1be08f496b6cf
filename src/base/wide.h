/* Compiles a function twice, for the baseline processor and for AVX2, and picks one at run time. It
 * is for loops that the compiler vectorises. */
#ifndef BEDIV_BASE_WIDE_H
#define BEDIV_BASE_WIDE_H

#include "base/base.h"

/* Defines `name` as a call of `body`, which must be ALWAYS_INLINE. */
#ifdef __x86_64__
#define WIDE(type, name, body, parameters, arguments)                                   \
    __attribute__((target("avx2"))) static type body##_avx2 parameters                  \
    {                                                                                   \
        return body arguments;                                                          \
    }                                                                                   \
    type name parameters                                                                \
    {                                                                                   \
        return __builtin_cpu_supports("avx2") ? body##_avx2 arguments : body arguments; \
    }
#else
#define WIDE(type, name, body, parameters, arguments) \
    type name parameters                              \
    {                                                 \
        return body arguments;                        \
    }
#endif

#endif
