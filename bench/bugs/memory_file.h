/* An input as a file in memory, for libraries that seek in what they read. */
#ifndef BENCH_MEMORY_FILE_H
#define BENCH_MEMORY_FILE_H

#include <linux/memfd.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Returns the file's path. Each call overwrites the same file. */
static inline const char *memory_file_of(const uint8_t *data, size_t size)
{
    static int fd = -1;
    static char path[32];
    if (fd < 0) {
        fd = (int)syscall(SYS_memfd_create, "input", MFD_CLOEXEC);
        snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    }
    if (pwrite(fd, data, size, 0) != (ssize_t)size || ftruncate(fd, (off_t)size) != 0)
        abort();
    return path;
}

#endif
