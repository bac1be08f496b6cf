#include "quota.h"

#include <stdlib.h>

enum { MAX_WORK = 10000 * QUOTA_STEP, MAX_BLOCK_BYTES = 256 << 10, MAX_BYTES = 16 << 20 };

struct header {
    _Alignas(max_align_t) size_t size;
};

static size_t work, bytes;

void quota_renew(void)
{
    work = bytes = 0;
}

bool quota_allows(enum quota_step step)
{
    work += step;
    return work <= MAX_WORK;
}

size_t quota_size_of(const void *block)
{
    return block ? ((const struct header *)block)[-1].size : 0;
}

void *quota_resize(void *block, size_t size)
{
    struct header *header = block ? (struct header *)block - 1 : NULL;
    size_t others = bytes - quota_size_of(block);
    if (size == 0) {
        free(header);
        bytes = others;
        return NULL;
    }
    if (size > MAX_BLOCK_BYTES || others + size > MAX_BYTES)
        return NULL;
    header = realloc(header, sizeof *header + size);
    if (!header)
        return NULL;
    header->size = size;
    bytes = others + size;
    return header + 1;
}
