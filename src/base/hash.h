/* 64-bit hashes, by XXH3. They name things that are stored, so they must be the same on every
 * machine. */
#ifndef BEDIV_BASE_HASH_H
#define BEDIV_BASE_HASH_H

#include "base/base.h"

uint64_t hash_bytes(const void *data, size_t size, uint64_t seed);
uint64_t hash_string(const char *string, uint64_t seed);

/* For hash.c alone. */
uint64_t hash_with_avx2(const void *data, size_t size);

#endif
