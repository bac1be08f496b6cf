/* Drives any of the subjects from a fuzzer of bytes: libFuzzer, or AFL++ through its own main. */
#include "subject.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerInitialize(const int *argc, char **const *argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerInitialize(const int *argc, char **const *argv)
{
    (void)argc, (void)argv;
    subject.set_up();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = calloc(size + 1, 1);
    void *state = subject.open();
    if (!text || !state)
        abort();
    subject.run(state, memcpy(text, data, size), size);
    subject.close(state);
    free(text);
    return 0;
}
