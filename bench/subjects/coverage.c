/* Measures the coverage of any fuzzer's corpus on one build of a subject, which must be clang's.
 *
 *     PROGRAM FILE...   prints the branches that all the files cover, and that the valid ones do
 *     PROGRAM           prints the words of the subject's XML language, one a line
 *
 * A file that crashes or hangs the subject covers nothing. */
#include "subject.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define UNCOUNTED __attribute__((no_sanitize("coverage")))

enum { BY_ANY = 1, BY_VALID = 2, MAX_INPUT = 1 << 21, SECONDS_FOR_INPUT = 2 };

extern uint8_t counters[] __asm__("__start___sancov_cntrs");
extern uint8_t counters_end[] __asm__("__stop___sancov_cntrs");

/* Shared with the child that runs the files, so that another can go on after a crash. */
struct progress {
    int next; /* the index in argv of the next file */
    uint8_t covered[];
};

UNCOUNTED static void run_file(const char *path, uint8_t *covered)
{
    static char text[MAX_INPUT + 1];
    size_t count = (size_t)(counters_end - counters);
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        _exit(2);
    }
    size_t size = fread(text, 1, MAX_INPUT, file);
    text[size] = '\0';
    fclose(file);
    alarm(SECONDS_FOR_INPUT);
    void *state = subject.open();
    memset(counters, 0, count);
    uint8_t marks = subject.run(state, text, size) ? BY_ANY | BY_VALID : BY_ANY;
    for (size_t i = 0; i < count; i++)
        covered[i] |= counters[i] ? marks : 0;
    subject.close(state);
}

UNCOUNTED static void print_words(const struct language *language)
{
    if (language->syntax != LANGUAGE_XML)
        return;
    if (language->root_namespace)
        printf("xmlns\n%s\n", language->root_namespace);
    for (const char *const *word = language->roots; *word; word++)
        puts(*word);
    for (const char *const *word = language->words; *word; word++)
        puts(*word);
}

UNCOUNTED int main(int argc, char **argv)
{
    if (argc == 1) {
        print_words(&subject.language);
        return 0;
    }
    size_t count = (size_t)(counters_end - counters);
    struct progress *progress = mmap(NULL, sizeof *progress + count, PROT_READ | PROT_WRITE,
                                     MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (progress == MAP_FAILED)
        return 2;
    subject.set_up();
    for (progress->next = 1; progress->next < argc;) {
        pid_t child = fork();
        while (!child && progress->next < argc)
            run_file(argv[progress->next++], progress->covered);
        if (!child)
            _exit(0);
        int status = 0;
        if (waitpid(child, &status, 0) != child || (WIFEXITED(status) && WEXITSTATUS(status)))
            return 2;
    }
    size_t by_any = 0;
    size_t by_valid = 0;
    for (size_t i = 0; i < count; i++) {
        by_any += progress->covered[i] != 0;
        by_valid += (progress->covered[i] & BY_VALID) != 0;
    }
    printf("%zu %zu\n", by_any, by_valid);
    return 0;
}
