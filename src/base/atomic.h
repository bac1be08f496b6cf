/* What <stdatomic.h> lacks. */
#ifndef BEDIV_BASE_ATOMIC_H
#define BEDIV_BASE_ATOMIC_H

#include "base/base.h"

#include <stdatomic.h>

/* Makes the value at least that much, and returns whether it was less. */
static inline bool atomic_raise(_Atomic uint64_t *value, uint64_t least)
{
    for (uint64_t old = *value; old < least;)
        if (atomic_compare_exchange_weak(value, &old, least))
            return true;
    return false;
}

#endif
