/* For a loop that the compiler vectorises: a second copy in the widest vectors that serve well. */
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
