#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct mapping {
    void *start;
    size_t size;
};

static _Noreturn void run_out(size_t size)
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
        run_out(count * size);
    return block;
}

void *memory_resize(void *block, size_t count, size_t size)
{
    size_t total = 0;
    if (__builtin_mul_overflow(MAX(count, 1), size, &total))
        run_out(SIZE_MAX);
    block = realloc(block, total);
    if (!block)
        run_out(total);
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

static void *map_guarded(struct shared *shared, size_t size, int sharing)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t inner = (size + page) / page * page;
    size_t outer = inner + 2 * page;
    char *start = mmap(NULL, outer, PROT_NONE, sharing | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED || mprotect(start + page, inner, PROT_READ | PROT_WRITE) != 0)
        run_out(size);
    madvise(start, outer, MADV_DONTDUMP);
    shared->mappings = memory_grow(shared->mappings, shared->count, sizeof *shared->mappings);
    shared->mappings[shared->count++] = (struct mapping){start, outer};
    return start + page;
}

void *shared_alloc(struct shared *shared, size_t size)
{
    return map_guarded(shared, size, MAP_SHARED);
}

void *shared_scratch(struct shared *shared, size_t size)
{
    return map_guarded(shared, size, MAP_PRIVATE);
}

void shared_free(struct shared *shared)
{
    for (size_t i = 0; i < shared->count; i++)
        munmap(shared->mappings[i].start, shared->mappings[i].size);
    free(shared->mappings);
    *shared = (struct shared){0};
}
