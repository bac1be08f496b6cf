/* A libFuzzer harness that knows nothing of bediv. An input that starts with a command does what
 * that says. TARGET_LOG names a file that gets each input in hexadecimal, and with TARGET_TRAP the
 * text of that variable is a crash wherever it stands. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static FILE *log_file;
static const char *trap;
static bool obeys;
static void *volatile kept;
static volatile int sink;
static int *volatile nowhere = (int *)8192;

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    log_file = getenv("TARGET_LOG") ? fopen(getenv("TARGET_LOG"), "a") : NULL;
    trap = getenv("TARGET_TRAP");
    obeys = getenv("TARGET_OBEYS");
    if (*argc > 1 && strcmp((*argv)[*argc - 1], "-thrice=1") == 0)
        (*argv)[*argc - 1] = "-runs=3";
    return 0;
}

static bool says(const uint8_t *data, size_t size, const char *command)
{
    return size >= strlen(command) && memcmp(data, command, strlen(command)) == 0;
}

static int recur(int depth) // NOLINT(misc-no-recursion)
{
    return depth < 0 ? 0 : (sink = recur(depth + 1));
}

static void obey(const uint8_t *data, size_t size)
{
    if (says(data, size, "abort"))
        abort();
    if (says(data, size, "exit"))
        exit(0);
    while (says(data, size, "hang"))
        sink++;
    while (says(data, size, "swell"))
        kept = memset(malloc(1 << 20), 1, 1 << 20); // NOLINT(clang-analyzer-unix.Malloc)
    if (says(data, size, "overrun"))
        sink = data[size];
    if (says(data, size, "wild"))
        *nowhere = 1;
    if (says(data, size, "recur"))
        recur(0);
    if (says(data, size, "huge"))
        free(kept = malloc(500 << 20));
    if (says(data, size, "edit"))
        ((uint8_t *)data)[size - 1]++;
    if (says(data, size, "slow"))
        usleep(100000);
    for (int i = 0; i < 20 && says(data, size, "leak"); i++)
        kept = malloc(size);
    if (says(data, size, "speak")) {
        puts("said aloud");
        fputs("said aside\n", stderr);
    }
}

static bool has_trap(const uint8_t *data, size_t size)
{
    for (size_t at = 0; trap && at < size; at++)
        if (says(data + at, size - at, trap))
            return true;
    return false;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (size_t i = 0; log_file && i <= size; i++)
        fprintf(log_file, i < size ? "%02x" : "\n", i < size ? data[i] : 0);
    if (log_file)
        fflush(log_file);
    if (obeys)
        obey(data, size);
    if (has_trap(data, size))
        abort();
    if (size && data[0] == 'A')
        sink = 1;
    if (size && data[0] == 'B')
        sink = 2;
    return size && data[0] == 'R' ? -1 : 0;
}
