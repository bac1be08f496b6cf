/* A clock, a stopwatch, and memory that a benchmark's harness shares with its later workers and
 * with the Python script that runs it. */
#ifndef BENCH_SHARED_H
#define BENCH_SHARED_H

#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

/* The file that an environment variable names, grown to `size`. */
static inline void *map_file_in(const char *variable, size_t size)
{
    const char *path = getenv(variable);
    int fd = path ? open(path, O_RDWR) : -1;
    if (fd < 0 || ftruncate(fd, (off_t)size) != 0)
        abort();
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (memory == MAP_FAILED)
        abort();
    close(fd);
    return memory;
}

static inline double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* If $STOPWATCH names a file, the time inside the subject adds up there. */
struct stopwatch {
    double seconds;
    uint64_t laps;
};

static inline struct stopwatch *stopwatch_open(void)
{
    return getenv("STOPWATCH") ? map_file_in("STOPWATCH", sizeof(struct stopwatch)) : NULL;
}

static inline double stopwatch_start(const struct stopwatch *stopwatch)
{
    return stopwatch ? seconds_now() : 0;
}

static inline void stopwatch_stop(struct stopwatch *stopwatch, double start)
{
    if (stopwatch) {
        stopwatch->seconds += seconds_now() - start;
        stopwatch->laps++;
    }
}

#endif
