/* The build compiles this file for AVX2 on x86-64. XXH3 gives the same hash with any vectors. */
#include "base/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t hash_with_avx2(const void *data, size_t size)
{
    return XXH3_64bits(data, size);
}
