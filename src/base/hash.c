#include "base/hash.h"

#include "base/rng.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* The seed goes in afterwards, as XXH3's own seeding builds a 192-byte secret for each long input. */
uint64_t hash_bytes(const void *data, size_t size, uint64_t seed)
{
    return rng_mix(XXH3_64bits(data, size) + rng_mix(seed));
}

uint64_t hash_string(const char *string, uint64_t seed)
{
    return hash_bytes(string, strlen(string), seed);
}
