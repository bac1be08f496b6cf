#include "shm/mapping.h"

#include "base/error.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct mapping {
    void *start;
    size_t size;
    int fd; /* or -1 */
};

static void *map_guarded(struct shared *shared, size_t size, int sharing)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t inner = (size + page) / page * page;
    size_t outer = inner + 2 * page;
    char *start = mmap(NULL, outer, PROT_NONE, sharing | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED || mprotect(start + page, inner, PROT_READ | PROT_WRITE) != 0)
        memory_exhausted(size);
    madvise(start, outer, MADV_DONTDUMP);
    APPEND(shared->mappings, shared->count, (struct mapping){start, outer, -1});
    return start + page;
}

void *shared_alloc(struct shared *shared, size_t size)
{
    return map_guarded(shared, size, MAP_SHARED);
}

void *private_alloc(struct shared *shared, size_t size)
{
    return map_guarded(shared, size, MAP_PRIVATE);
}

void *shared_alloc_file(struct shared *shared, size_t size, int *fd)
{
    void *start = private_alloc(shared, size);
    shared->mappings[shared->count - 1].fd = *fd = memfd_create("bediv", MFD_CLOEXEC);
    if (*fd < 0 || ftruncate(*fd, (off_t)size) != 0 ||
        mmap(start, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, *fd, 0) == MAP_FAILED)
        _exit((int)error_printf("cannot make a file of %zu bytes in memory: %s", size,
                                strerror(errno)));
    return start;
}

void shared_discard(void *start, size_t size)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t head = MIN(-(uintptr_t)start % page, size);
    size_t whole = (size - head) / page * page;
    char *pages = (char *)start + head;
    memset(start, 0, head);
    if (madvise(pages, whole, MADV_REMOVE) != 0)
        memset(pages, 0, whole);
    memset(pages + whole, 0, size - head - whole);
}

_Atomic uint64_t *shared_drop_counter(struct shared *shared, enum store store)
{
    if (!shared->drops)
        shared->drops = shared_alloc(shared, STORE_COUNT * sizeof *shared->drops);
    return &shared->drops[store];
}

void shared_free(struct shared *shared)
{
    for (size_t i = 0; i < shared->count; i++) {
        munmap(shared->mappings[i].start, shared->mappings[i].size);
        if (shared->mappings[i].fd >= 0)
            close(shared->mappings[i].fd);
    }
    free(shared->mappings);
    *shared = (struct shared){0};
}
