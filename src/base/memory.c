#include "base/memory.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

void memory_exhausted(size_t size)
{
    fprintf(stderr,
            "bediv: error: cannot get %zu bytes of memory. If `ulimit -v` is set, lift it: bediv "
            "reserves far more address space than it uses.\n",
            size);
    _exit(STATUS_ERROR);
}

void *memory_zeroed(size_t count, size_t size)
{
    void *block = calloc(MAX(count, 1), size);
    if (!block)
        memory_exhausted(count * size);
    return block;
}

void *memory_resize(void *block, size_t count, size_t size)
{
    size_t total = 0;
    if (__builtin_mul_overflow(MAX(count, 1), size, &total))
        memory_exhausted(SIZE_MAX);
    block = realloc(block, total);
    if (!block)
        memory_exhausted(total);
    return block;
}

void *memory_copy(const void *data, size_t size)
{
    char *copy = memory_zeroed(size + 1, 1);
    return size ? memcpy(copy, data, size) : copy;
}

void *memory_grow(void *array, size_t count, size_t size)
{
    bool full = (count & (count - 1)) == 0;
    return full ? memory_resize(array, count * 2, size) : array;
}
