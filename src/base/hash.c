#include "base/hash.h"

#include "base/rng.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static uint64_t xxh3(const void *data, size_t size)
{
#ifdef __x86_64__
    if (size > XXH3_MIDSIZE_MAX && __builtin_cpu_supports("avx2"))
        return hash_with_avx2(data, size);
#endif
    return XXH3_64bits(data, size);
}

/* The seed is mixed in afterwards, as XXH3's own seeding would build a 192-byte secret for each
 * long input. */
uint64_t hash_bytes(const void *data, size_t size, uint64_t seed)
{
    return rng_mix(xxh3(data, size) + rng_mix(seed));
}

uint64_t hash_string(const char *string, uint64_t seed)
{
    return hash_bytes(string, strlen(string), seed);
}
